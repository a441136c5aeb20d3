package main

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"slices"
	"strconv"
)

// printTop prints the rank and the name of the best nodes, or of all if count is 0.
func printTop(w io.Writer, names []string, ranks []float32, count int) error {
	type node struct {
		number int
		rank   float64
	}
	// Ranks are compared as they are printed, so that their last bits do not decide a tie.
	const format = "%#.6g"
	nodes := make([]node, len(ranks))
	for i, rank := range ranks {
		rounded, err := strconv.ParseFloat(fmt.Sprintf(format, rank), 64)
		if err != nil {
			return err
		}
		nodes[i] = node{i, rounded}
	}
	slices.SortFunc(nodes, func(a, b node) int {
		return cmp.Or(cmp.Compare(b.rank, a.rank), cmp.Compare(a.number, b.number))
	})
	if count > 0 {
		nodes = nodes[:min(count, len(nodes))]
	}
	out := bufio.NewWriter(w)
	for _, n := range nodes {
		fmt.Fprintf(out, format+"\t%s\n", n.rank, names[n.number])
	}
	return out.Flush()
}
