package conform

import (
	"math"
	"slices"

	"github.com/clgo-dev/clgo/cl/array"
)

func truthChecks[T array.Value]() []entry {
	return []entry{
		{name: "any", run: checkAny[T], tier: 1},
		{name: "all", run: checkAll[T], tier: 1},
	}
}

func momentChecks[T array.Float]() []entry {
	return []entry{
		{name: "mean", run: checkMean[T], tier: 1},
		{name: "variance", run: checkVariance[T], tier: 1},
	}
}

func quantileChecks[T float32 | float64]() []entry {
	return []entry{{name: "quantile", run: checkQuantile[T], tier: 1}}
}

func checkAny[T array.Value](t *trial) {
	a := input(t, "a", t.shape(0, maxRank), withZeros(t, varied[T](t)))
	r := t.reduction(a.shape)
	want := reduceLines(r, a.data, func(line []T) array.Bool { return toBool(len(nonZero(line)) > 0) })
	expect(t, "the result", array.Any(t.s, a.array, r.options...), r.shape, want, sameBits)
}

func checkAll[T array.Value](t *trial) {
	a := input(t, "a", t.shape(0, maxRank), withZeros(t, varied[T](t)))
	r := t.reduction(a.shape)
	want := reduceLines(r, a.data, func(line []T) array.Bool { return toBool(len(nonZero(line)) == len(line)) })
	expect(t, "the result", array.All(t.s, a.array, r.options...), r.shape, want, sameBits)
}

// sample is whole numbers that may lie far from zero, where a careless variance loses its digits and
// a sum overflows a float16.
func sample[T array.Float](t *trial) operand[T] {
	centre := choose(t, 0, 100)
	return input(t, "a", t.shape(0, maxRank), whole[T](t, centre-4, centre+4))
}

func mean[T array.Float](line []T) float64 {
	sum := 0.0
	for _, x := range line {
		sum += toFloat(x)
	}
	return sum / float64(len(line))
}

// nearStatistic allows for the rounding of a few steps. A float16 is rounded only once, at the end.
func nearStatistic[T array.Float](epsilons float64) agreement[T] {
	if typeOf[T]().name == "float16" {
		return within[T](1, 0.01)
	}
	return within[T](epsilons, 1)
}

func checkMean[T array.Float](t *trial) {
	a := sample[T](t)
	r := t.reduction(a.shape)
	want := reduceLines(r, a.data, func(line []T) T { return narrow[T](fromFloat(mean(line))) })
	expect(t, "the result", array.Mean(t.s, a.array, r.options...), r.shape, want, nearStatistic[T](8))
}

func checkVariance[T array.Float](t *trial) {
	a := sample[T](t)
	r := t.reduction(a.shape)
	correction := t.IntN(2)
	if correction != 0 {
		t.notef("Correction(%d)", correction)
		r.options = append(r.options, array.Correction(correction))
	}
	want := reduceLines(r, a.data, func(line []T) T {
		centre := mean(line)
		squares := generate(len(line), func(i int) float64 { return math.Pow(toFloat(line[i])-centre, 2) })
		return narrow[T](fromFloat(pairwiseSum(squares) / float64(max(len(line)-correction, 0))))
	})
	expect(t, "the result", array.Variance(t.s, a.array, r.options...), r.shape, want, nearStatistic[T](64))
}

// pairwiseSum is accurate enough to judge a sum of float64s by.
func pairwiseSum(terms []float64) float64 {
	switch len(terms) {
	case 0:
		return 0
	case 1:
		return terms[0]
	}
	half := len(terms) / 2
	return pairwiseSum(terms[:half]) + pairwiseSum(terms[half:])
}

func checkQuantile[T float32 | float64](t *trial) {
	const spread = 100
	values := generate(t.budget(), func(int) T { return T(spread * (2*t.Float64() - 1)) })
	if t.oneIn(3) {
		values[0] = T(math.NaN())
		values = values[:t.length(2, len(values))]
	}
	a := input(t, "a", t.shape(0, maxRank-1), oneOf(t, values...))
	r := t.reduction(a.shape)
	q := generate(t.between(1, 4), func(int) float64 { return choose(t, 0, 0.5, 1, t.Float64(), t.Float64()) })
	t.notef("q = %v", q)

	sorted := reduceLines(r, a.data, func(line []T) []T { return slices.Sorted(slices.Values(line)) })
	var want []T
	for _, fraction := range q {
		for _, line := range sorted {
			want = append(want, quantile(line, fraction))
		}
	}
	result := array.Quantile(t.s, a.array, q, r.options...)
	expect(t, "the result", result, withAxis(r.shape, 0, len(q)), want, within[T](8, spread))
}

// quantile interpolates in a line that is sorted with NaN first.
func quantile[T float32 | float64](sorted []T, fraction float64) T {
	if len(sorted) == 0 || isNaN(sorted[0]) {
		return T(math.NaN())
	}
	index, weight := math.Modf(fraction * float64(len(sorted)-1))
	below := float64(sorted[int(index)])
	above := float64(sorted[min(int(index)+1, len(sorted)-1)])
	return T(below + weight*(above-below))
}
