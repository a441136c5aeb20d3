package matmul

import (
	"fmt"
	"slices"
	"sync"

	"github.com/x448/float16"

	"github.com/clgo-dev/clgo/cl/internal/dtype"
	"github.com/clgo-dev/clgo/cl/internal/engine"
)

// A prober tries a tiling for tensor cores on whole numbers, for which every type is exact. Inline PTX
// is no part of OpenCL, so a driver that compiles it has promised nothing about the result.
type prober struct {
	form
	then   engine.Formula
	tiling *tiling
}

// The sides are whole chunks of every type. They reach every warp of a group, in several tiles, and
// the depth goes round any ring of stages.
const probeM, probeN, probeK = 136, 264, 840

// A knownProduct is its operands and its result, by rows.
type knownProduct struct{ a, b, want []int32 }

var (
	smallNumbers = sync.OnceValue(func() knownProduct { return knowProduct(1) })
	wideNumbers  = sync.OnceValue(func() knownProduct { return knowProduct(2049) }) // which need a low part
)

// knowProduct scales a at even steps of k, and b at odd ones.
func knowProduct(scale int32) knownProduct {
	p := knownProduct{make([]int32, probeM*probeK), make([]int32, probeK*probeN), make([]int32, probeM*probeN)}
	scales := [...]int32{scale, 1}
	for i := range p.a {
		p.a[i] = int32(i%251*i%251%7-3) * scales[i%2]
	}
	for i := range p.b {
		p.b[i] = int32(i%241*i%241%5-2) * scales[1-i/probeN%2]
	}
	for i, x := range p.a {
		sums := p.want[i/probeK*probeN:][:probeN]
		for j, y := range p.b[i%probeK*probeN:][:probeN] {
			sums[j] += x * y
		}
	}
	return p
}

// Probe asks for partial sums, which come before the user's formula.
func (p prober) Probe(c *engine.Call, kernels engine.Kernels) {
	known := smallNumbers
	if p.precision == Split {
		known = wideNumbers
	}
	g := &gemm{kind: kind{form: p.form, then: p.then}, batch: 1, m: probeM, n: probeN, k: probeK}
	g.a = p.operand(c, known().a, probeM, probeK, !p.aAlong)
	g.b = p.operand(c, known().b, probeK, probeN, p.bAlong)
	g.out = c.Alloc(p.sum(), probeM, probeN)
	upload(c, g.out, make([]int32, probeM*probeN)) // its memory may hold an earlier probe's result
	for i := 1; i < len(p.then.Params) && p.then.Params[i] != dtype.None; i++ {
		g.args = append(g.args, engine.Operand{Scalar: 0})
		if p.then.Inputs[i] != dtype.None {
			g.args[i-1].View = g.out
		}
	}

	tiles := engine.CeilDiv(probeM, p.tiling.rows) * engine.CeilDiv(probeN, p.tiling.columns)
	whole := g.cut(c.Target, p.tiling, tiles, 1)
	if p.tiling.source == wgmmaSource {
		g.prepareForWgmma(c)
		c.Launch(kernels["multiply_tiles"], 1, append(g.arguments(c, whole, g.out.Mem), nil)...)
	} else {
		c.Launch(kernels["multiply_tiles"], tiles, g.arguments(c, whole, g.out.Mem)...)
	}
	holds := holdsOnly[float32]
	if p.sum() == dtype.Float64 {
		holds = holdsOnly[float64]
	}
	if !holds(c, g.out, known().want) {
		c.Check(fmt.Errorf("%w for a known product of %v on tensor cores", engine.ErrWrongResult, p.t))
	}
}

// operand makes a matrix of values that are given by rows.
func (p prober) operand(c *engine.Call, values []int32, rows, columns int, transposed bool) matrices {
	v := c.Alloc(p.t, rows, columns)
	if transposed {
		byColumns := make([]int32, len(values))
		for i, x := range values {
			byColumns[i%columns*rows+i/columns] = x
		}
		v, values = v.As(columns, rows), byColumns
	}
	upload(c, v, values)
	if transposed {
		v = v.With(v.Transpose())
	}
	x, _ := describe(v)
	return x
}

func upload(c *engine.Call, v engine.View, values []int32) {
	switch v.Type {
	case dtype.Float16:
		uploadAs(c, v, values, func(x int32) float16.Float16 { return float16.Fromfloat32(float32(x)) })
	case dtype.Float32:
		uploadAs(c, v, values, func(x int32) float32 { return float32(x) })
	default:
		uploadAs(c, v, values, func(x int32) float64 { return float64(x) })
	}
}

func uploadAs[T any](c *engine.Call, v engine.View, values []int32, from func(int32) T) {
	data := make([]T, len(values))
	for i, x := range values {
		data[i] = from(x)
	}
	engine.Upload(c, v, data)
}

func holdsOnly[T float32 | float64](c *engine.Call, v engine.View, want []int32) bool {
	got := make([]T, len(want))
	engine.Download(c, v, got)
	return slices.EqualFunc(got, want, func(x T, y int32) bool { return x == T(y) })
}
