package matmul

import (
	"math"
	"sync/atomic"

	"github.com/clgo-dev/clgo/cl/internal/engine"
)

// A part of k is a multiple of minPart, which keeps it aligned, and is short enough for an int.
const minPart, maxPart = 128, 1 << 30

// A plan cuts a product into tasks: tiles, and parts of k. Each part but the last is partDepth long.
type plan struct {
	*tiling
	tiles, parts, partDepth int
	time                    float64 // an estimate, in µs
}

func (p plan) tasks() int { return p.tiles * p.parts }

// cut is the plan with at most so many parts, unless those would be too long.
func (g *gemm) cut(t engine.Target, shape *tiling, tiles, parts int) plan {
	depth := min(max(engine.CeilDiv(g.k, parts*minPart), 1)*minPart, maxPart)
	p := plan{tiling: shape, tiles: tiles, parts: max(engine.CeilDiv(g.k, depth), 1), partDepth: depth}
	p.time = g.estimate(t, &p)
	return p
}

// A question is all that a plan depends on. The first of some tilings stands for them all.
type question struct {
	shapes                *tiling
	units, batch, m, n, k int
}

type answer struct {
	question
	plan
}

// recentAnswers spares a small product the search, which takes a third as long as a launch.
var recentAnswers [251]atomic.Pointer[answer]

// fastest picks a tiling, and cuts k if that fills the device better.
func (g *gemm) fastest(t engine.Target, shapes []tiling) plan {
	q := question{&shapes[0], t.Units, g.batch, g.m, g.n, g.k}
	slot := &recentAnswers[uint(len(shapes)+17*q.batch+19*q.m+23*q.n+29*q.k)%uint(len(recentAnswers))]
	known := slot.Load()
	if known == nil || known.question != q {
		known = &answer{q, g.search(t, shapes)}
		slot.Store(known)
	}
	return known.plan
}

func (g *gemm) search(t engine.Target, shapes []tiling) plan {
	best := plan{time: math.Inf(1)}
	for i := range shapes {
		shape := &shapes[i]
		m, n := g.sides(shape)
		if !shape.takes(m, n, g.k) {
			continue
		}
		tiles := max(g.batch*engine.CeilDiv(m, shape.rows)*engine.CeilDiv(n, shape.columns), 1)
		places := t.Units * shape.resident
		for _, parts := range [...]int{1, t.Units / tiles, places / tiles, 2 * places / tiles} {
			if parts > 0 {
				best = faster(best, g.cut(t, shape, tiles, parts))
			}
			if g.k <= minPart || tiles > places {
				break
			}
		}
	}
	return best
}

func faster(p, q plan) plan {
	if q.time < p.time {
		return q
	}
	return p
}

// takes reports whether a tiling may make a result of these sizes. The thin kernels read all of b for
// each row of tiles, and the one for small matrices shares too little for a large one, unless k is tiny.
func (t *tiling) takes(m, n, k int) bool {
	switch t.source {
	case thinSource:
		return m <= t.rows
	case smallSource:
		return max(m, n) <= mostSmallSide || k <= mostSmallDepth
	}
	return true
}
