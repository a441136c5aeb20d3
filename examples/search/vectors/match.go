package vectors

import (
	"cmp"
	"fmt"
	"math"
	"slices"
)

// A Match is a row, and its cosine with a query.
type Match struct {
	Index int     `json:"index"`
	Score float32 `json:"score"`
}

// Best sorts matches, best first and then by index, and keeps k.
func Best(matches []Match, k int) []Match {
	slices.SortFunc(matches, func(a, b Match) int { return cmp.Or(cmp.Compare(b.Score, a.Score), a.Index-b.Index) })
	return matches[:min(k, len(matches))]
}

// An Answer is what a service gave as the K best matches for a query of length one.
type Answer struct {
	Query   []float32
	K       int
	Matches []Match
}

// Verify checks answers against brute force, in one pass over the source. Near ties may come in any
// order.
func Verify(source Source, answers ...Answer) error {
	rows, _ := source.Shape()
	best := make([][]Match, len(answers))
	err := Stream(source, 0, rows, func(first int, piece Set) error {
		for i, answer := range answers {
			for row := range piece.Rows {
				best[i] = append(best[i], Match{first + row, dot(answer.Query, piece.Row(row))})
			}
			best[i] = Best(best[i], answer.K)
		}
		return nil
	})
	if err != nil {
		return err
	}
	for i, answer := range answers {
		if err := answer.compare(source, best[i]); err != nil {
			return fmt.Errorf("%w: got %v; brute force gives %v", err, answer.Matches, best[i])
		}
	}
	return nil
}

// compare checks that a has the best scores, and that each belongs to the row that a names.
func (a Answer) compare(source Source, best []Match) error {
	if len(a.Matches) != len(best) {
		return fmt.Errorf("%d matches are due", len(best))
	}
	rows, dim := source.Shape()
	row := NewSet(1, dim)
	seen := map[int]bool{}
	for i, match := range a.Matches {
		if match.Index < 0 || match.Index >= rows || seen[match.Index] {
			return fmt.Errorf("row %d is repeated or out of range", match.Index)
		}
		seen[match.Index] = true
		if err := source.Read(match.Index, row); err != nil {
			return err
		}
		if !near(match.Score, best[i].Score) || !near(match.Score, dot(a.Query, row.Data)) {
			return fmt.Errorf("match %d is wrong", i)
		}
	}
	return nil
}

func near(a, b float32) bool { return math.Abs(float64(a-b)) < 1e-6 }

func dot(a, b []float32) float32 {
	var sum float64
	for i, x := range a {
		sum += float64(x) * float64(b[i])
	}
	return float32(sum)
}

// Verify is the function [Verify] for one answer to a query of length one.
func (s Set) Verify(query []float32, k int, answer []Match) error {
	return Verify(s, Answer{query, k, answer})
}
