package main

import (
	"fmt"
	"math/rand/v2"

	"github.com/clgo-dev/clgo/examples/pagerank/edgelist"
)

// web makes a graph of pages, the same each time. A page has up to 15 links, which favour the pages
// with low numbers. Some pages have no links.
func web(pages int) *edgelist.Graph {
	random := rand.New(rand.NewPCG(1, 2))
	name := func(page int) string { return fmt.Sprintf("page-%d", page) }
	var g edgelist.Graph
	for page := range pages {
		for range random.IntN(16) {
			x := random.Float64()
			g.Add(name(page), name(int(x*x*x*float64(pages))), 1)
		}
	}
	return &g
}
