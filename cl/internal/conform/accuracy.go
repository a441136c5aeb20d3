package conform

import (
	"math"
	"slices"

	"github.com/clgo-dev/clgo/cl/array"
)

// The promised relative errors in float32, on positive input.
const (
	sumError  = 1e-6
	scanError = 4e-6
)

var accuracyChecks = []entry{
	{name: "accuracy-of-sum", run: checkSumAccuracy, tier: 1},
	{name: "accuracy-of-func-sum", run: checkFuncSumAccuracy, tier: 1},
	{name: "accuracy-of-scan", run: checkScanAccuracy, tier: 1, strategies: lookBack},
	{name: "accuracy-of-scatter", run: checkScatterAccuracy, tier: 1, strategies: sortingOrTables},
	{name: "accuracy-of-segments", run: checkSegmentAccuracy, tier: 1},
}

// Terms are positive numbers of the shape outer × length × inner, to be summed along the middle axis.
// They are too many for the model of a chain of views.
type terms struct {
	outer, length, inner int
	data                 []float32
	array                *array.Array[float32]
}

// terms are random in every third round. In the others they are equal, so that their rounding errors
// do not cancel. The first rounds have millions of them on one long axis.
func (t *trial) terms() terms {
	total, least := 1<<16, 64
	switch {
	case t.Short:
		total = 1 << 12
	case t.round < 3:
		total, least = 1<<22, 1<<20
	}
	x := terms{length: t.length(least, total), outer: 1, inner: 1}
	others := total / x.length
	switch t.IntN(3) {
	case 0:
		x.outer = others
	case 1:
		x.inner = others
	default:
		x.inner = t.length(1, others)
		x.outer = others / x.inner
	}

	n := x.outer * x.length * x.inner
	if t.round%3 == 2 {
		t.notef("the terms are random, in (0, 1]")
		x.data = generate(n, func(int) float32 { return 1 - t.Float32() })
	} else {
		value := choose(t, 0.1, 0.3, 1+t.Float32())
		t.notef("the terms are all %v", value)
		x.data = slices.Repeat([]float32{value}, n)
	}
	t.notef("they have the shape %v, and are summed along axis 1", []int{x.outer, x.length, x.inner})
	x.array = array.From(t.s, x.data, x.outer, x.length, x.inner)
	return x
}

// sums adds the terms at each index i along the axis to the sums of group(i). The result has the shape
// outer × groups × inner.
func (x terms) sums(groups int, group func(i int) int) []float64 {
	sums := make([]float64, x.outer*groups*x.inner)
	for outer := range x.outer {
		for i := range x.length {
			from := (outer*x.length + i) * x.inner
			to := (outer*groups + group(i)) * x.inner
			for inner := range x.inner {
				sums[to+inner] += float64(x.data[from+inner])
			}
		}
	}
	return sums
}

func (x terms) totals() []float64 { return x.sums(1, func(int) int { return 0 }) }

// expectAccurate checks the relative error of each element.
func expectAccurate(t *trial, result *array.Array[float32], shape []int, want []float64, bound float64) {
	got, _ := readResult(t, "the result", result, shape)
	for i, x := range got {
		if off := math.Abs(float64(x) - want[i]); !(off <= bound*want[i]) {
			t.failf("the result has %v at %v; want %.9g within %g, but it is off by %.2g",
				x, indexOf(i, shape), want[i], bound, off/want[i])
			return
		}
	}
}

func checkSumAccuracy(t *trial) {
	x := t.terms()
	result := array.Reduce(t.s, array.OpSum, x.array, array.Axis(1))
	expectAccurate(t, result, []int{x.outer, x.inner}, x.totals(), sumError)
}

// checkFuncSumAccuracy sums 0*x + x, with the axes in reverse order.
func checkFuncSumAccuracy(t *trial) {
	x := t.terms()
	turned := x.array.Permute(2, 1, 0)
	result := scaleAndAdd[float32]().Reduce(t.s, array.OpSum, 0, turned, turned, array.Axis(1))
	expectAccurate(t, array.Copy(t.s, result.T()), []int{x.outer, x.inner}, x.totals(), sumError)
}

func checkScanAccuracy(t *trial) {
	x := t.terms()
	want := make([]float64, len(x.data))
	for i, term := range x.data {
		want[i] = float64(term)
		if i/x.inner%x.length > 0 {
			want[i] += want[i-x.inner]
		}
	}
	result := array.Scan(t.s, array.OpSum, x.array, array.Axis(1))
	expectAccurate(t, result, []int{x.outer, x.length, x.inner}, want, scanError)
}

func checkScatterAccuracy(t *trial) {
	x := t.terms()
	groups := t.length(1, 20)
	list := t.indices(x.length, groups)
	t.notef("they go to %d rows", groups)
	dst := array.Full[float32](t.s, 0, x.outer, groups, x.inner)
	indices := array.From(t.s, asIndices[int32](list))
	array.ScatterReduce(t.s, array.OpSum, dst.Permute(1, 0, 2), indices, x.array.Permute(1, 0, 2))
	want := x.sums(groups, func(i int) int { return list[i] })
	expectAccurate(t, dst, []int{x.outer, groups, x.inner}, want, sumError)
}

func checkSegmentAccuracy(t *trial) {
	x := t.terms()
	groups := t.length(1, 20)
	offsets := t.offsets(groups, x.length)
	offsets[0] = 0
	offsets[groups] = x.length
	t.notef("offsets = %v", offsets)
	var segmentOf []int
	for i := range groups {
		segmentOf = append(segmentOf, slices.Repeat([]int{i}, offsets[i+1]-offsets[i])...)
	}
	result := array.ReduceSegments(t.s, array.OpSum, x.array.Permute(1, 0, 2), array.From(t.s, asIndices[int32](offsets)))
	want := x.sums(groups, func(i int) int { return segmentOf[i] })
	expectAccurate(t, array.Copy(t.s, result.Permute(1, 0, 2)), []int{x.outer, groups, x.inner}, want, sumError)
}
