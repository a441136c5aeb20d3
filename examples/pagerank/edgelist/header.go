package edgelist

import (
	"regexp"
	"slices"
	"strings"
)

// maxCaptions is how many rows may stand above the header.
const maxCaptions = 10

// These match titles in lower case, with "_" between their words.
var (
	sourceTitle = titlePattern("source|src|from|origin|sender|citing|follower")
	targetTitle = titlePattern("target|tgt|dst|dest|destination|to|receiver|recipient|cited|followee|followed")
	weightTitle = regexp.MustCompile(`^(edge_?)?weights?$`)
	firstOfPair = regexp.MustCompile(`^(\pL\D+)(1|_a)$`) // node1 or gene_a, which go with node2 and gene_b
)

var (
	camelHump = regexp.MustCompile(`(\p{Ll})(\p{Lu})`)
	wordGap   = regexp.MustCompile(`[^\pL\pN]+`)
	number    = regexp.MustCompile(`^[-+]?[.,]?\d[\d.,]*([eE][-+]?\d+)?$`)
)

func titlePattern(words string) *regexp.Regexp {
	return regexp.MustCompile(`(^|_)(` + words + `)s?(node|vertex)?(id)?(_|$)`)
}

// titles returns a row's cells in one spelling: "FromNodeId" becomes "from_node_id".
func titles(r row) []string {
	all := make([]string, len(r.cells))
	for i, cell := range r.cells {
		words := wordGap.ReplaceAllString(camelHump.ReplaceAllString(cell, "${1}_$2"), "_")
		all[i] = strings.ToLower(strings.Trim(words, "_"))
	}
	return all
}

// matching returns the columns whose titles match a pattern.
func matching(r row, pattern *regexp.Regexp) []int {
	var columns []int
	for column, title := range titles(r) {
		if pattern.MatchString(title) {
			columns = append(columns, column)
		}
	}
	return columns
}

// namedEnds returns the columns that a row names as sources and as targets, in the usual words.
func namedEnds(r row) (sources, targets []int) {
	sources, targets = matching(r, sourceTitle), matching(r, targetTitle)
	if len(sources) > 0 && len(targets) > 0 && !slices.Equal(sources, targets) {
		return sources, targets
	}
	sources, targets = nil, nil
	all := titles(r)
	for first, title := range all {
		if parts := firstOfPair.FindStringSubmatch(title); parts != nil {
			partner := parts[1] + strings.NewReplacer("1", "2", "a", "b").Replace(parts[2])
			if second := slices.Index(all, partner); second >= 0 {
				sources, targets = append(sources, first), append(targets, second)
			}
		}
	}
	return sources, targets
}

// hasUsualWords reports whether a row names a source and a target.
func hasUsualWords(r row) bool {
	sources, _ := namedEnds(r)
	return len(sources) > 0
}

// isTextAboveNumbers reports whether the first row has no numbers, but heads a column of only those.
func isTextAboveNumbers(rows []row) bool {
	if len(rows) == 1 || slices.ContainsFunc(rows[0].cells, number.MatchString) {
		return false
	}
	return slices.ContainsFunc(rows[0].filled(), func(column int) bool {
		return !slices.ContainsFunc(rows[1:], func(r row) bool { return !number.MatchString(r.cell(column)) })
	})
}

// countCaptions counts the rows above a header in the usual words, if none of them has as many cells.
func countCaptions(rows []row) int {
	for i := range min(len(rows), maxCaptions+1) {
		asWide := func(r row) bool { return len(r.filled()) == len(rows[i].filled()) }
		if hasUsualWords(rows[i]) && !slices.ContainsFunc(rows[:i], asWide) {
			return i
		}
	}
	return 0
}
