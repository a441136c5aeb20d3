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
	return verify(source, answers, func(a Answer, best []Match) error {
		return a.compare(source, best, float32Tolerance)
	})
}

// VerifyFloat16 is [Verify] for a service that rounds the vectors and the queries to float16. It
// allows each score the error that this can cause, 2^-10 + (dim+4) × 2^-22.
func VerifyFloat16(source Source, answers ...Answer) error {
	_, dim := source.Shape()
	tolerance := float16Tolerance(dim)
	return verify(source, answers, func(a Answer, best []Match) error {
		if err := a.compare(source, best, tolerance); err != nil {
			return err
		}
		return a.checkRanking(best, tolerance)
	})
}

const float32Tolerance = 1e-6

// float16Tolerance bounds the error in the dot product of two unit vectors, when both are rounded to
// float16 and the sum is taken in float32.
//
// Rounding moves an element by at most 2^-11 of itself, or by 2^-25 if it is subnormal. So it moves a
// vector by at most e = 2^-11 + 2^-25 × √dim, and the dot product by at most 2e + e². The products of
// the elements are exact in float32, and each addition loses at most 2^-23, even if it truncates as
// tensor cores do. The second term covers all of this but the 2^-10, and float32's own rounding of
// the vectors too.
func float16Tolerance(dim int) float64 { return 0x1p-10 + float64(dim+4)*0x1p-22 }

// verify finds the best matches for each answer's query, and lets judge compare the two.
func verify(source Source, answers []Answer, judge func(a Answer, best []Match) error) error {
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
		if err := judge(answer, best[i]); err != nil {
			return fmt.Errorf("%w: got %v; brute force gives %v", err, answer.Matches, best[i])
		}
	}
	return nil
}

// compare checks that a has the best scores, and that each belongs to the row that a names. If no
// score is off by the tolerance, then neither is the best, the second best, and so on.
func (a Answer) compare(source Source, best []Match, tolerance float64) error {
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
		if !near(match.Score, best[i].Score, tolerance) || !near(match.Score, dot(a.Query, row.Data), tolerance) {
			return fmt.Errorf("match %d is wrong", i)
		}
	}
	return nil
}

// checkRanking finds what a wide tolerance hides from compare among close scores: matches out of
// order, and a missing row that must have beaten the last match.
func (a Answer) checkRanking(best []Match, tolerance float64) error {
	given := map[int]bool{}
	last := math.Inf(1)
	for i, match := range a.Matches {
		if float64(match.Score) > last {
			return fmt.Errorf("match %d is out of order", i)
		}
		given[match.Index] = true
		last = float64(match.Score)
	}
	for _, match := range best {
		if !given[match.Index] && float64(match.Score) > last+tolerance {
			return fmt.Errorf("row %d is missing", match.Index)
		}
	}
	return nil
}

func near(a, b float32, tolerance float64) bool { return math.Abs(float64(a-b)) < tolerance }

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
