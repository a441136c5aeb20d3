package conform

import (
	"cmp"
	"slices"

	"github.com/clgo-dev/clgo/cl/array"
)

// finishingChecks are of what a product of T goes on to do with its sums, which have type S.
func finishingChecks[S float32 | float64, T array.Float]() []entry {
	return []entry{
		{name: "matmul-then", run: checkMatMulThen[S, T], tier: 1, everyType: true, strategies: tensorCores},
		{name: "gemm-then", run: checkGemmThen[S, T], tier: 2, strategies: tensorCores},
		{name: "matmul-top-k", run: checkMatMulTopK[S, T], tier: 1},
	}
}

// layerOperands have the layouts of a layer of a model, since each other pair has programs of its own.
func layerOperands[T array.Float](t *trial, p multiplication) (a, b *array.Array[T], product []float64) {
	x := input(t, "a", p.a, summable[T](t))
	y := input(t, "b", p.b, summable[T](t))
	a, b = array.Copy(t.s, x.array), y.array
	if len(p.b) > 1 {
		b = array.Copy(t.s, b.T()).T()
	}
	return a, b, p.multiply(converted[float64](x.data), converted[float64](y.data))
}

func layerFunc[S float32 | float64]() *array.Func[S] {
	return array.Define[S]("sum, bias, int32 floor, residual", "max(sum + bias, floor) - residual")
}

const layerFloor = -3

func layerValues[T array.Float](shape []int, sums []float64, bias operand[int32], residual operand[T]) []float64 {
	biases, residuals := bias.broadcastTo(shape), residual.broadcastTo(shape)
	return generate(len(sums), func(i int) float64 {
		return max(sums[i]+float64(biases[i]), layerFloor) - toFloat(residuals[i])
	})
}

func checkMatMulThen[S float32 | float64, T array.Float](t *trial) {
	p := t.multiplication()
	a, b, sums := layerOperands[T](t, p)
	bias := input(t, "bias", t.shrink(p.result), whole[int32](t, -9, 9))
	residual := input(t, "residual", t.maybeShrink(p.result), summable[T](t))
	biases, residuals := bias.array, residual.array
	if t.oneIn(2) { // which a kernel can read as vectors
		biases, residuals = array.Copy(t.s, biases), array.Copy(t.s, residuals)
	}
	options := append(productOptions[T](t), array.Then(layerFunc[S](), biases, layerFloor, residuals))
	want := layerValues(p.result, sums, bias, residual)
	expect(t, "the result", array.MatMulTo[S](t.s, a, b, options...), p.result, converted[S](want), sameValue)
}

// The residual is dst itself, or may overlap it in any other way.
func checkGemmThen[S float32 | float64, T array.Float](t *trial) {
	p := t.multiplication()
	a, b, sums := layerOperands[T](t, p)
	bias := input(t, "bias", t.shrink(p.result), whole[int32](t, -9, 9))
	dst, in := destination(t, summable[T](t), p.result, p.result)
	residual := choose(t, dst, in[0])
	options := append(productOptions[T](t), array.Then(layerFunc[S](), bias.array, layerFloor, residual.array))
	array.Gemm(t.s, 2, a, b, -1, dst.array, options...)
	for i := range sums {
		sums[i] = 2*sums[i] - toFloat(dst.data[i])
	}
	dst.shouldBecome(converted[T](layerValues(p.result, sums, bias, residual)), sameValue)
}

func checkMatMulTopK[S float32 | float64, T array.Float](t *trial) {
	sizes := t.multiplication()
	m, depth, n := sizes.m, sizes.k, sizes.n
	p := multiplication{m: m, k: depth, n: n, a: []int{m, depth}, b: []int{depth, n}, result: []int{m, n}}
	a, b, sums := layerOperands[T](t, p)
	k, sign, direction := t.length(1, 40), -1.0, array.Descending()
	if t.oneIn(2) {
		sign, direction = 1, array.Ascending()
	}
	t.notef("k = %d, ascending: %t", k, sign > 0)

	var wantValues []S
	var wantIndices []int32
	for row := range m {
		line := sums[row*n:][:n]
		order := generate(n, func(i int) int32 { return int32(i) })
		slices.SortStableFunc(order, func(i, j int32) int { return cmp.Compare(sign*line[i], sign*line[j]) })
		for _, column := range order[:min(k, n)] {
			wantValues, wantIndices = append(wantValues, S(line[column])), append(wantIndices, column)
		}
	}
	values, indices := array.MatMulTopK[S](t.s, a, b, k, direction)
	expect(t, "the array of indices", indices, []int{m, min(k, n)}, wantIndices, sameBits)
	expect(t, "the array of values", values, []int{m, min(k, n)}, wantValues, sameValue)
}
