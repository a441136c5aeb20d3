package conform

import (
	"math"

	"github.com/clgo-dev/clgo/cl/array"
	"github.com/clgo-dev/clgo/cl/internal/conform/plain"
	"github.com/clgo-dev/clgo/cl/nn"
)

// networkChecks are of package nn.
func networkChecks[T array.Float]() []entry {
	var strategies []string
	if typeOf[T]().name == "float16" {
		strategies = tensorCores
	}
	return []entry{
		{name: "softmax", run: checkSoftmax[T], tier: 1, everyType: true},
		{name: "log-softmax", run: checkLogSoftmax[T], tier: 2},
		{name: "layer-norm", run: checkLayerNorm[T], tier: 1, everyType: true},
		{name: "rms-norm", run: checkRMSNorm[T], tier: 2},
		{name: "linear", run: checkLinear[T], tier: 1, everyType: true, strategies: strategies},
		{name: "attention", run: checkAttention[T], tier: 1, everyType: true, strategies: strategies},
	}
}

// layerInput is a view of values from -2 to 2. If it is dense, kernels may read it in vectors.
func layerInput[T array.Float](t *trial, name string, shape []int, dense bool) (*array.Array[T], operand[T]) {
	x := input(t, name, shape, func() T { return narrow[T](fromFloat(float64(t.between(-64, 64)) / 32)) })
	if dense {
		return array.Copy(t.s, x.array), x
	}
	return x.array, x
}

// roundedOnce allows for some roundings in the type that T is computed in, of a result's own size plus a
// scale. A half also has its own.
func roundedOnce[T array.Float](epsilons, scale float64) agreement[T] {
	if typeOf[T]().name == "float16" {
		return within[T](1.01, scale/8+0x1p-14)
	}
	return within[T](epsilons, scale)
}

// normalisedShape also decides whether the arrays are dense. Then the rows are whole vectors.
func (t *trial) normalisedShape() (shape []int, length int, dense bool) {
	shape, dense = t.shape(1, maxRank), t.oneIn(2)
	last := len(shape) - 1
	if dense {
		shape[last] = (shape[last] + 7) / 8 * 8
	}
	return shape, shape[last], dense
}

func checkSoftmax[T array.Float](t *trial) {
	checkScores(t, nn.Softmax[T], plain.Softmax, roundedOnce[T](32, 0))
}

func checkLogSoftmax[T array.Float](t *trial) {
	checkScores(t, nn.LogSoftmax[T], plain.LogSoftmax, roundedOnce[T](16, 1))
}

func checkScores[T array.Float](t *trial, ours func(*array.Scope, *array.Array[T], ...nn.Option) *array.Array[T],
	reference func([]float64, float64) []float64, agree agreement[T]) {
	shape, length, dense := t.normalisedShape()
	x, scores := layerInput[T](t, "x", shape, dense)
	scale := choose(t, 1, 0.25, 3)
	want := plain.ByRows(converted[float64](scores.data), length, func(row []float64) []float64 { return reference(row, scale) })
	expect(t, "the result", ours(t.s, x, nn.Scale(scale)), shape, converted[T](want), agree)
}

func checkLayerNorm[T array.Float](t *trial) { checkNorm[T](t, true) }
func checkRMSNorm[T array.Float](t *trial)   { checkNorm[T](t, false) }

func checkNorm[T array.Float](t *trial, isLayerNorm bool) {
	const epsilon = 0x1p-10
	shape, length, dense := t.normalisedShape()
	x, values := layerInput[T](t, "x", shape, dense)
	sums := converted[float64](values.data)
	var options []nn.Option
	if t.oneIn(2) {
		r, residual := layerInput[T](t, "residual", t.maybeShrink(shape), dense)
		options = append(options, nn.Residual(r))
		addTo(sums, residual.broadcastTo(shape))
	}
	vector := func(name string) (*array.Array[T], []float64) {
		if t.oneIn(4) {
			return nil, nil
		}
		a, o := layerInput[T](t, name, []int{length}, dense)
		return a, converted[float64](o.data)
	}
	gain, gains := vector("gain")

	var got *array.Array[T]
	var want []float64
	if isLayerNorm {
		bias, biases := vector("bias")
		got = nn.LayerNorm(t.s, x, gain, bias, epsilon, options...)
		want = plain.ByRows(sums, length, func(row []float64) []float64 { return plain.LayerNorm(row, gains, biases, epsilon) })
	} else {
		got = nn.RMSNorm(t.s, x, gain, epsilon, options...)
		want = plain.ByRows(sums, length, func(row []float64) []float64 { return plain.RMSNorm(row, gains, nil, epsilon) })
	}
	expect(t, "the result", got, shape, converted[T](want), roundedOnce[T](16, 2))
}

func addTo[T array.Float](sums []float64, terms []T) {
	for i, term := range terms {
		sums[i] += toFloat(term)
	}
}

// Each pair of layouts and each set of options has programs of its own, so this keeps to one.
func checkLinear[T array.Float](t *trial) {
	p := t.multiplication()
	rows := append(p.aBatch, p.m)
	shape := append(rows[:len(rows):len(rows)], p.n)
	x, inputs := layerInput[T](t, "x", append(rows, p.k), true)
	weight, weights := layerInput[T](t, "weight", []int{p.n, p.k}, true)
	bias, biases := layerInput[T](t, "bias", []int{p.n}, t.oneIn(2))
	r, residual := layerInput[T](t, "residual", t.maybeShrink(shape), t.oneIn(2))

	want := plain.Linear(converted[float64](inputs.data), converted[float64](weights.data), converted[float64](biases.data), product(rows), p.k, p.n)
	want = plain.Each(want, plain.GELU)
	addTo(want, residual.broadcastTo(shape))
	expect(t, "the result", nn.Linear(t.s, x, weight, bias, nn.GELU(), nn.Residual(r)), shape, converted[T](want), roundedOnce[T](8, 2))
}

func (t *trial) attention(dense bool) plain.Attention {
	a := plain.Attention{Batch: t.between(1, 3), KeyHeads: t.between(1, 2), Queries: t.length(1, 9), Keys: t.length(1, 9), Causal: t.oneIn(2)}
	a.Depth = t.length(1, 32)
	if !t.Short {
		a.Depth = choose(t, a.Depth, t.between(33, 64), t.between(65, 128))
	}
	a.ValueDepth = choose(t, a.Depth, t.between(1, a.Depth))
	if dense {
		a.Depth, a.ValueDepth = (a.Depth+7)/8*8, (a.ValueDepth+7)/8*8
	}
	switch side := int(math.Sqrt(float64(t.budget()))) * 2; t.scale() {
	case empty:
		*choose(t, &a.Batch, &a.Queries, &a.Keys) = 0
	case medium:
		a.Batch, a.Queries, a.Keys = min(a.Batch, 2), t.length(side/4, side), t.length(side/4, side)
	case long:
		a.Batch = 1
		*choose(t, &a.Queries, &a.Keys) = t.longLength() / 32
	}
	a.Heads, a.Scale = a.KeyHeads*t.between(1, 2), 1/math.Sqrt(float64(a.Depth))
	if t.oneIn(2) {
		a.KeyLengths = generate(a.Batch, func(int) int32 { return int32(choose(t, 0, a.Keys, t.between(0, a.Keys), t.between(0, a.Keys))) })
	}
	t.notef("%+v", a)
	return a
}

func checkAttention[T array.Float](t *trial) {
	dense := t.oneIn(2)
	a := t.attention(dense)
	qShape, kShape, vShape, shape := a.Shapes()
	q, queries := layerInput[T](t, "q", qShape, dense)
	k, keys := layerInput[T](t, "k", kShape, dense)
	v, values := layerInput[T](t, "v", vShape, dense)
	var options []nn.Option
	if a.Causal {
		options = append(options, nn.Causal())
	}
	if a.KeyLengths != nil {
		options = append(options, nn.KeyLengths(given(t, "lengths", []int{a.Batch}, a.KeyLengths).array))
	}
	want := a.Of(converted[float64](queries.data), converted[float64](keys.data), converted[float64](values.data))
	got := array.Copy(t.s, nn.Attention(t.s, q, k, v, options...))
	expect(t, "the result", got, shape, converted[T](want), roundedOnce[T](16, 8))
}
