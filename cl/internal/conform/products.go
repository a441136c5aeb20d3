package conform

import (
	"math"
	"slices"

	"github.com/clgo-dev/clgo/cl/array"
)

func productChecks[T array.Float]() []entry {
	return []entry{
		{name: "matmul", run: checkMatMul[T], tier: 1, everyType: true, strategies: tensorCores},
		{name: "gemm", run: checkGemm[T], tier: 1, strategies: tensorCores},
	}
}

// A multiplication is the shapes of a batch of products of m×k and k×n matrices.
type multiplication struct {
	m, k, n        int
	aBatch, bBatch []int
	a, b, result   []int // as the operation sees them, where a vector lacks an axis
}

func (t *trial) multiplication() multiplication {
	sizes := generate(3, func(int) int { return t.length(1, 9) })
	batch := generate(t.IntN(3), func(int) int { return t.between(1, 3) })
	switch t.scale() {
	case empty:
		all := append(sizes, batch...)
		all[t.IntN(len(all))] = 0
		sizes, batch = all[:3], all[3:]
	case deep:
		sizes = generate(3, func(int) int { return t.between(2, 3) })
		batch = slices.Repeat([]int{2}, maxRank-2)
	case medium:
		side := int(math.Sqrt(float64(t.budget())))
		sizes = generate(3, func(int) int { return t.length(side/8, side) })
		batch = batch[:min(len(batch), 1)]
	case long:
		sizes[t.IntN(3)] = t.longLength() / 8
		batch = batch[:min(len(batch), 1)]
	}

	p := multiplication{m: sizes[0], k: sizes[1], n: sizes[2], aBatch: t.maybeShrink(batch), bBatch: t.maybeShrink(batch)}
	rows, columns := []int{p.m}, []int{p.n}
	if t.scale() != deep && t.oneIn(8) {
		p.m, p.aBatch, rows = 1, nil, nil
	}
	if t.scale() != deep && t.oneIn(8) {
		p.n, p.bBatch, columns = 1, nil, nil
	}
	p.a = slices.Concat(p.aBatch, rows, []int{p.k})
	p.b = slices.Concat(p.bBatch, []int{p.k}, columns)
	p.result = slices.Concat(broadcastShapes(p.aBatch, p.bBatch), rows, columns)
	return p
}

// multiply is the products of the elements of a and b.
func (p multiplication) multiply(a, b []float64) []float64 {
	batch := broadcastShapes(p.aBatch, p.bBatch)
	aMatrices := dense(p.aBatch...).broadcast(batch).at
	bMatrices := dense(p.bBatch...).broadcast(batch).at
	return generate(product(p.result), func(position int) float64 {
		matrix, i, j := position/(p.m*p.n), position/p.n%p.m, position%p.n
		aFirst := aMatrices[matrix] * p.m * p.k
		bFirst := bMatrices[matrix] * p.k * p.n
		sum := 0.0
		for l := range p.k {
			sum += a[aFirst+i*p.k+l] * b[bFirst+l*p.n+j]
		}
		return sum
	})
}

// productOptions often asks for TF32, whole or split. It holds small whole numbers exactly.
func productOptions[T array.Float](t *trial) []array.OpOption {
	switch {
	case typeOf[T]().name != "float32" || t.oneIn(3):
		return nil
	case t.oneIn(2):
		t.notef("SplitTF32()")
		return []array.OpOption{array.SplitTF32()}
	}
	t.notef("TF32()")
	return []array.OpOption{array.TF32()}
}

func checkMatMul[T array.Float](t *trial) {
	p := t.multiplication()
	a := input(t, "a", p.a, summable[T](t))
	b := input(t, "b", p.b, summable[T](t))
	want := p.multiply(converted[float64](a.data), converted[float64](b.data))
	result := array.MatMul(t.s, a.array, b.array, productOptions[T](t)...)
	expect(t, "the product", result, p.result, converted[T](want), sameValue)
}

func checkGemm[T array.Float](t *trial) {
	p := t.multiplication()
	alpha := choose(t, 1, 1, -1, 0.5, 2, 0)
	beta := choose(t, 0.0, 0, 1, -2)
	t.notef("alpha = %v, beta = %v", alpha, beta)

	// What has a factor of zero must not be read, so it may as well be NaN.
	nan := oneOf(t, narrow[T](fromFloat(math.NaN())))
	var dst operand[T]
	var in []operand[T]
	switch {
	case alpha == 0:
		dst, _ = destination(t, summable[T](t), p.result)
		in = []operand[T]{input(t, "a", p.a, nan), input(t, "b", p.b, nan)}
	case beta == 0 && t.oneIn(2):
		dst, _ = destination(t, nan, p.result)
		in = []operand[T]{input(t, "a", p.a, summable[T](t)), input(t, "b", p.b, summable[T](t))}
	default:
		dst, in = destination(t, summable[T](t), p.result, p.a, p.b)
	}
	array.Gemm(t.s, alpha, in[0].array, in[1].array, beta, dst.array, productOptions[T](t)...)

	products := p.multiply(converted[float64](in[0].data), converted[float64](in[1].data))
	want := make([]float64, len(products))
	for i := range want {
		if alpha != 0 {
			want[i] += alpha * products[i]
		}
		if beta != 0 {
			want[i] += beta * toFloat(dst.data[i])
		}
	}
	dst.shouldBecome(converted[T](want), sameValue)
}
