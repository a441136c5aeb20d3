package main

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// palette lists the distinct replacements, a line each, with their shares of the weight. The largest
// share comes first.
func palette(replacements []colour, weights []int64) string {
	sums := map[colour]int64{}
	var total int64
	for i, c := range replacements {
		sums[c] += weights[i]
		total += weights[i]
	}
	byShare := func(a, b colour) int {
		return cmp.Or(cmp.Compare(sums[b], sums[a]), cmp.Compare(a.key(), b.key()))
	}
	var text strings.Builder
	for _, c := range slices.SortedFunc(maps.Keys(sums), byShare) {
		fmt.Fprintf(&text, "#%06x  %6.2f%%\n", c.key(), 100*float64(sums[c])/float64(total))
	}
	return text.String()
}
