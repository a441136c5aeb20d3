package main

import (
	"context"
	"fmt"

	"github.com/clgo-dev/clgo/cl/array"
	"github.com/clgo-dev/clgo/cl/sparse"
	"github.com/clgo-dev/clgo/examples/pagerank/edgelist"
)

// This is the power method. Its usual step, for n nodes, is:
//
//	followed = damping * (links @ ranks)
//	ranks = followed + (1 - followed.sum()) / n
//
// The second line shares out all that did not follow an edge, which includes the ranks of nodes that
// have none. But rounding keeps such ranks moving for ever, by about 1e-7 in float32. So this file
// takes the same steps by computing each one's change from the last, which does shrink to nothing:
//
//	ranks = change = np.full(n, 1/n)
//	while abs(change).sum() > tolerance:
//	    followed = links @ change
//	    change = damping * (followed - followed.mean())
//	    ranks = ranks + change

type floats = array.Array[float32]

// stepsPerCheck is how many steps are queued before the program waits to see the size of the change.
const stepsPerCheck = 10

var (
	nextChange = array.Define[float32]("damping, followed, mean", "damping * (followed - mean)")
	absolute   = array.Define[float32]("x", "fabs(x)")
)

// A method holds the settings of the power method.
type method struct {
	damping, tolerance float64
	maxSteps           int
}

// rank returns each node's rank, and the number of steps that it took.
func (m method) rank(ctx context.Context, engine *array.Engine, g *edgelist.Graph) ([]float32, int, error) {
	n := len(g.Names)
	links, err := sparse.FromTriplets(ctx, engine, n, n, g.Targets, g.Sources, shares(g))
	if err != nil {
		return nil, 0, err
	}
	defer links.Release()
	s, err := engine.Begin(ctx)
	if err != nil {
		return nil, 0, err
	}
	defer s.End()

	ranks := array.Full(s, 1/float32(n), n)
	change := array.Copy(s, ranks)
	for steps := 1; ; steps++ {
		array.Temp(s, func() *floats {
			followed := links.Mul(s, change)
			nextChange.MapInto(s, change, m.damping, followed, array.Mean(s, followed))
			array.Assign(s, ranks, array.Add(s, ranks, change))
			return nil
		})
		if steps%stepsPerCheck != 0 && steps < m.maxSteps {
			continue
		}
		total := absolute.Reduce(s, array.OpSum, change)
		moved, err := total.Read(s)
		total.Release()
		switch {
		case err != nil:
			return nil, 0, err
		case float64(moved[0]) <= m.tolerance:
			result, err := ranks.Read(s)
			return result, steps, err
		case steps == m.maxSteps:
			return nil, 0, fmt.Errorf("the ranks did not converge: step %d still moved them by %.2g; raise -steps, or -tolerance from %g",
				steps, moved[0], m.tolerance)
		}
	}
}

// shares returns, for each edge, the part of its source's rank that follows it.
func shares(g *edgelist.Graph) []float32 {
	totals := make([]float64, len(g.Names))
	for i, source := range g.Sources {
		totals[source] += g.Weights[i]
	}
	parts := make([]float32, len(g.Sources))
	for i, source := range g.Sources {
		if g.Weights[i] > 0 {
			parts[i] = float32(g.Weights[i] / totals[source])
		}
	}
	return parts
}
