package attention

import (
	"fmt"
	"math"
	"slices"

	"github.com/x448/float16"

	"github.com/clgo-dev/clgo/cl/internal/dtype"
	"github.com/clgo-dev/clgo/cl/internal/engine"
)

// A prober tries a kernel for tensor cores. Inline PTX is no part of OpenCL, so a driver that compiles
// it has promised nothing about the result.
type prober struct{ depth, rows int }

// The queries reach every warp of a group, and the keys go round any ring of stages.
const probeQueries, probeKeys, probeScale, probeTolerance = 136, 300, 0.125, 0.01

func (p prober) Probe(c *engine.Call, program engine.Program, kernels engine.Kernels) {
	j := &Job{Causal: true, Scale: probeScale}
	var q, k, v []float64
	j.Q, q = p.operand(c, probeQueries, 251)
	j.K, k = p.operand(c, probeKeys, 241)
	j.V, v = p.operand(c, probeKeys, 239)
	j.allocate(c)
	var want []float64
	for row := range probeQueries {
		seen := (row + 1 + probeKeys - probeQueries) * p.depth
		want = append(want, p.attend(q[row*p.depth:][:p.depth], k[:seen], v)...)
	}

	m := method{program, p.rows}
	isNear := func(got float16.Float16, want float64) bool {
		return math.Abs(float64(got.Float32())-want) <= probeTolerance
	}
	for _, kernel := range kernels {
		got := make([]float16.Float16, len(want))
		engine.Upload(c, j.out, got) // the memory could still hold the right result
		c.Launch(kernel, j.tasks(m), j.arguments(c, m)...)
		engine.Download(c, j.out, got)
		if !slices.EqualFunc(got, want, isNear) {
			c.Check(fmt.Errorf("%w for known attention on tensor cores", engine.ErrWrongResult))
		}
	}
}

// operand is one head of whole numbers from -2 to 2, which repeat with a period.
func (p prober) operand(c *engine.Call, rows, period int) (engine.View, []float64) {
	v := c.Alloc(dtype.Float16, 1, 1, rows, p.depth)
	values, halves := make([]float64, v.Len()), make([]float16.Float16, v.Len())
	for i := range values {
		values[i] = float64(i%period*i%period%5 - 2)
		halves[i] = float16.Fromfloat32(float32(values[i]))
	}
	engine.Upload(c, v, halves)
	return v, values
}

// attend is the result for one query.
func (p prober) attend(query, k, v []float64) []float64 {
	sums, total := make([]float64, p.depth), 0.0
	for start := 0; start < len(k); start += p.depth {
		score := 0.0
		for i, x := range query {
			score += x * k[start+i]
		}
		weight := math.Exp(score * probeScale)
		total += weight
		for i := range sums {
			sums[i] += weight * v[start+i]
		}
	}
	for i := range sums {
		sums[i] /= total
	}
	return sums
}
