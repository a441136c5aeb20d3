package matmul

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"
	"sync"

	"github.com/x448/float16"

	"github.com/clgo-dev/clgo/cl/internal/dtype"
	"github.com/clgo-dev/clgo/cl/internal/engine"
)

// A prober tries a tiling for tensor cores on whole numbers, for which every type is exact. Inline PTX
// is no part of OpenCL, so a driver that compiles it has promised nothing about the result.
type prober struct {
	form
	stored dtype.Type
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

// Probe tries each way of loading that the kernel has.
func (t *tiling) Probe(c *engine.Call, program engine.Program, kernels engine.Kernels) {
	p := prober{t.of, program.U, program.Formula, t}
	p.try(c, kernels["multiply_tiles"], false)
	if p.tiling.source == wgmmaSource && p.precision != Split {
		p.try(c, kernels["multiply_tiles"], true)
	}
}

// try asks for partial sums, which come before the user's formula. Without one, it also checks the result.
func (p prober) try(c *engine.Call, kernel *engine.Kernel, mapped bool) {
	known := smallNumbers
	if p.precision == Split {
		known = wideNumbers
	}
	g := &gemm{kind: kind{form: p.form, then: p.then}, batch: 1, m: probeM, n: probeN, k: probeK, alpha: 1}
	g.a = p.operand(c, known().a, probeM, probeK, !p.aAlong)
	g.b = p.operand(c, known().b, probeK, probeN, p.bAlong)
	sums := blank(c, p.sum())
	g.out = blank(c, p.stored)
	for i := 1; i < len(p.then.Params) && p.then.Params[i] != dtype.None; i++ {
		g.args = append(g.args, engine.Operand{Scalar: 0})
		if p.then.Inputs[i] != dtype.None {
			g.args[i-1].View = g.out
		}
	}

	m, n := g.sides(p.tiling)
	tiles := engine.CeilDiv(m, p.tiling.rows) * engine.CeilDiv(n, p.tiling.columns)
	whole, groups, more := g.cut(c.Target, p.tiling, tiles, 1), tiles, []any{}
	if p.tiling.source == wgmmaSource {
		groups, more = 1, []any{nil, g.prepareForWgmma(c, 1, mapped)}
	}
	check := func(partial any, written engine.View) {
		c.Launch(kernel, groups, append(g.arguments(c, whole, partial), more...)...)
		if !holds(c, written, known().want) {
			c.Check(fmt.Errorf("%w for a known product of %v on tensor cores", engine.ErrWrongResult, p.t))
		}
	}
	check(sums.Mem, sums)
	if p.plain {
		check(nil, g.out)
	}
}

// blank is a result of zeros. New memory could still hold the right one, from an earlier probe.
func blank(c *engine.Call, t dtype.Type) engine.View {
	v := c.Alloc(t, probeM, probeN)
	upload(c, v, make([]int32, v.Len()))
	return v
}

// operand makes a matrix of values that are given by rows.
func (p prober) operand(c *engine.Call, values []int32, rows, columns int, transposed bool) matrices {
	v := c.Alloc(p.t, rows, columns)
	upload(c, v, byColumnsIf(transposed, values, columns))
	if transposed {
		v = v.With(v.As(columns, rows).Transpose())
	}
	x, _ := describe(v)
	return x
}

func byColumnsIf(transposed bool, byRows []int32, columns int) []int32 {
	if !transposed {
		return byRows
	}
	byColumns, rows := make([]int32, len(byRows)), len(byRows)/columns
	for i, x := range byRows {
		byColumns[i%columns*rows+i/columns] = x
	}
	return byColumns
}

// bytesOf is whole numbers as elements of a float type.
func bytesOf(t dtype.Type, values []int32) []byte {
	data := make([]byte, 0, len(values)*t.Size())
	for _, x := range values {
		switch t {
		case dtype.Float16:
			data = binary.NativeEndian.AppendUint16(data, float16.Fromfloat32(float32(x)).Bits())
		case dtype.Float32:
			data = binary.NativeEndian.AppendUint32(data, math.Float32bits(float32(x)))
		default:
			data = binary.NativeEndian.AppendUint64(data, math.Float64bits(float64(x)))
		}
	}
	return data
}

// upload and holds take a new array, which starts at the first byte of its memory.
func upload(c *engine.Call, v engine.View, values []int32) {
	engine.Upload(c, v, bytesOf(v.Type, values))
}

func holds(c *engine.Call, v engine.View, want []int32) bool {
	got := make([]byte, v.Len()*v.Type.Size())
	engine.Download(c, v, got)
	return bytes.Equal(got, bytesOf(v.Type, want))
}
