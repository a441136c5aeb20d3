package main

import (
	"math"
	"strconv"
	"testing"

	"github.com/clgo-dev/clgo/cl/array"
	"github.com/clgo-dev/clgo/cl/cltest"
	"github.com/clgo-dev/clgo/examples/pagerank/edgelist"
	"github.com/clgo-dev/clgo/internal/check"
	"gonum.org/v1/gonum/graph/network"
	"gonum.org/v1/gonum/graph/simple"
)

func newEngine(t *testing.T, opts ...array.Option) *array.Engine {
	return check.Own(array.NewEngine(cltest.Open(t).Context(), opts...))(t)
}

// near checks a rank to within a few units of its sixth digit.
func near(t *testing.T, name string, got float32, want float64) {
	t.Helper()
	if !(math.Abs(float64(got)-want) <= 2e-5*want) {
		t.Fatalf("%s has the rank %v, want %v", name, got, want)
	}
}

func TestRanksAgreeWithGonum(t *testing.T) {
	// Gonum's simple graphs have no repeated edges and no loops, so this one sums and drops those.
	var g edgelist.Graph
	reference := simple.NewWeightedDirectedGraph(0, 0)
	pages := web(500)
	for i, source := range pages.Sources {
		if source == pages.Targets[i] {
			continue
		}
		weight := float64(1 + i%5)
		g.Add(pages.Names[source], pages.Names[pages.Targets[i]], weight)
		from, to := simple.Node(g.Sources[len(g.Sources)-1]), simple.Node(g.Targets[len(g.Targets)-1])
		earlier, _ := reference.Weight(from.ID(), to.ID())
		reference.SetWeightedEdge(reference.NewWeightedEdge(from, to, earlier+weight))
	}
	engine := newEngine(t)
	for _, damping := range []float64{0.3, 0.85, 0.99} {
		ranks, _, err := method{damping, 1e-8, 10000}.rank(t.Context(), engine, &g)
		check.OK(t, err)
		want := network.PageRank(reference, damping, 1e-12)
		check.Equal(t, len(ranks), len(want))
		for node, rank := range ranks {
			near(t, g.Names[node], rank, want[int64(node)])
		}
	}
}

// In a star, rank swings between the hub and the leaves, and settles as slowly as it can.
func TestAStarSettlesInBoundedMemory(t *testing.T) {
	const leaves, damping = 20000, 0.95
	var g edgelist.Graph
	for leaf := range leaves {
		g.Add("hub", strconv.Itoa(leaf), 1)
	}
	g.AddReverses()
	const vectorBytes = 4 * leaves
	engine := newEngine(t, array.WithMemoryLimit(16*vectorBytes))
	ranks, steps, err := method{damping, 1e-12, 10000}.rank(t.Context(), engine, &g)
	check.OK(t, err)
	check.Equal(t, steps > 500, true)
	hub := (1 + damping*leaves) / ((1 + damping) * (leaves + 1))
	near(t, "the hub", ranks[0], hub)
	near(t, "a leaf", ranks[leaves], (1-hub)/leaves)
}
