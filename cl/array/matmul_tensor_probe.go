package array

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/x448/float16"

	"github.com/clgo-dev/clgo/cl"
)

// probeSide is whole chunks of every type, reaches every warp of a group, and is deep enough to go
// round the ring of stages.
const probeSide = 136

// probe multiplies small whole numbers, for which every type is exact. Inline PTX is no part of
// OpenCL, so a driver that compiles it has promised nothing about the result.
func (p tensorProduct) probe(e *Engine, kernels map[string]*kernel) error {
	switch p.t {
	case f16:
		return probeTensorCores(e, p, kernels, func(x int) float16.Float16 { return float16.Fromfloat32(float32(x)) })
	case f32:
		return probeTensorCores(e, p, kernels, func(x int) float32 { return float32(x) })
	}
	return probeTensorCores(e, p, kernels, func(x int) float64 { return float64(x) })
}

// probeTensorCores has a queue and buffers of its own, so that no scope waits or pays for it.
func probeTensorCores[T Float](e *Engine, p tensorProduct, kernels map[string]*kernel, from func(int) T) error {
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

	q, err := e.context.CreateCommandQueue(e.device, 0)
	if err != nil {
		return err
	}
	defer q.Release()
	memory, err := cl.NewBuffer[T](e.context, len(data))
	if err != nil {
		return err
	}
	defer memory.Release()
	matrix := func(index int, transposed bool) view {
		v := viewOf(memory, e, nil, []int{side, side})
		v.offset, v.transposed = index*size, transposed
		return v
	}
	c := &call{scope: &scope{engine: e, ctx: context.Background(), queue: q}, target: e.target, op: "probe"}
	c.check(memory.Write(c.ctx, q, 0, data))
	p.launch(c, kernels, &gemm{
		a: matrix(0, p.transposeA), b: matrix(1, p.transposeB), out: matrix(2, false),
		batch: 1, m: side, n: side, k: side, alpha: 1,
	})
	got := data[2*size:]
	if err := errors.Join(c.err, memory.Read(c.ctx, q, 2*size, got)); err != nil {
		return err
	}
	if !slices.Equal(got, want) {
		return fmt.Errorf("%w for a known product of %v on tensor cores", errWrongResult, p.t)
	}
	return nil
}
