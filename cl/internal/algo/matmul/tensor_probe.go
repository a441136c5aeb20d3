package matmul

import (
	"fmt"
	"slices"

	"github.com/x448/float16"

	"github.com/clgo-dev/clgo/cl/internal/dtype"
	"github.com/clgo-dev/clgo/cl/internal/engine"
)

// probeSide is whole chunks of every type, reaches every warp of a group, and is deep enough to go
// round the ring of stages.
const probeSide = 136

// Probe multiplies small whole numbers, for which every type is exact. Inline PTX is no part of
// OpenCL, so a driver that compiles it has promised nothing about the result.
func (p tensorProduct) Probe(c *engine.Call, kernels engine.Kernels) {
	switch p.t {
	case dtype.Float16:
		probe(c, p, kernels, func(x int) float16.Float16 { return float16.Fromfloat32(float32(x)) })
	case dtype.Float32:
		probe(c, p, kernels, func(x int) float32 { return float32(x) })
	default:
		probe(c, p, kernels, func(x int) float64 { return float64(x) })
	}
}

func probe[T comparable](c *engine.Call, p tensorProduct, kernels engine.Kernels, from func(int) T) {
	const side, size = probeSide, probeSide * probeSide
	data, want := make([]T, 3*size), make([]T, size) // data is a, b and the result
	at := func(row, column int, transposed bool) int {
		if transposed {
			return column*side + row
		}
		return row*side + column
	}
	whole := make([]int, 2*size)
	for i := range whole {
		whole[i] = i*i%251%7 - 3
		data[i] = from(whole[i])
	}
	for i := range want {
		sum := 0
		for j := range side {
			sum += whole[at(i/side, j, p.transposeA)] * whole[size+at(j, i%side, p.transposeB)]
		}
		want[i] = from(sum)
	}

	memory := c.Alloc(p.t, 3, side, side)
	matrix := func(index int, transposed bool) matrices {
		v := c.Index(memory, 0, index)
		if transposed {
			v = v.With(v.Transpose())
		}
		return matrices{v, transposed, side}
	}
	engine.Upload(c, memory, data)
	g := &gemm{
		kind: kind{t: p.t}, a: matrix(0, p.transposeA), b: matrix(1, p.transposeB), out: matrix(2, false),
		batch: 1, m: side, n: side, k: side, alpha: 1,
	}
	launchTensorCores(c, kernels["multiply_tiles"], g)
	got := data[2*size:]
	engine.Download(c, g.out.View, got)
	if !slices.Equal(got, want) {
		c.Check(fmt.Errorf("%w for a known product of %v on tensor cores", engine.ErrWrongResult, p.t))
	}
}
