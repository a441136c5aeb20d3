package conform

import (
	"cmp"
	"math"
	"slices"
	"sort"

	"github.com/clgo-dev/clgo/cl/array"
)

func reducingChecks[T array.Number]() []entry {
	return []entry{
		{name: "reduce-sum", run: sumOf[T]().checkReduce, tier: 1, everyType: true},
		{name: "reduce-last", run: lastOf[T]().checkReduce, tier: 1},
		{name: "reduce-max", run: maxOf[T]().checkReduce, tier: 2},
		{name: "reduce-min", run: minOf[T]().checkReduce, tier: 3},
		{name: "reduce-product", run: productOf[T]().checkReduce, tier: 3},
		{name: "func-reduce-sum", run: sumOf[T]().checkFuncReduce, tier: 1},
		{name: "func-reduce-last", run: lastOf[T]().checkFuncReduce, tier: 3},
		{name: "dot", run: checkDot[T], tier: 1},
		{name: "arg-min", run: func(t *trial) { checkArgExtreme(t, array.ArgMin[T], minOf[T]()) }, tier: 1},
		{name: "arg-max", run: func(t *trial) { checkArgExtreme(t, array.ArgMax[T], maxOf[T]()) }, tier: 1},
		{name: "histogram", run: checkHistogram[T], tier: 1},
	}
}

func (o operator[T]) checkReduce(t *trial) {
	a := input(t, "a", t.shape(0, maxRank), o.operands(t))
	r := t.reduction(a.shape)
	result := array.Reduce(t.s, o.op, a.array, r.options...)
	expect(t, "the result", result, r.shape, reduceLines(r, a.data, o.fold), sameValue)
}

func (o operator[T]) checkFuncReduce(t *trial) {
	x, y, shape := smallPair[T](t)
	r := t.reduction(shape)
	args := []any{3, x.array, y.array}
	for _, option := range r.options {
		args = append(args, option)
	}
	want := reduceLines(r, scaledAndAdded(shape, 3, x, y), o.fold)
	expect(t, "the reduction of 3*x + y", scaleAndAdd[T]().Reduce(t.s, o.op, args...), r.shape, want, sameValue)
}

func checkDot[T array.Number](t *trial) {
	shape := t.shape(1, maxRank)
	last := len(shape) - 1
	x := input(t, "x", slices.Concat(t.maybeShrink(shape[:last]), shape[last:]), summable[T](t))
	y := input(t, "y", t.maybeShrink(shape), summable[T](t))
	shape = broadcastShapes(x.shape, y.shape)
	last = len(shape) - 1

	xs, ys := x.broadcastTo(shape), y.broadcastTo(shape)
	want := make([]T, product(shape[:last]))
	for i := range xs {
		want[i/shape[last]] += xs[i] * ys[i]
	}
	expect(t, "the result", array.Dot(t.s, x.array, y.array), shape[:last], want, sameValue)
}

type argExtreme[T array.Number] func(*array.Scope, *array.Array[T], ...array.OpOption) *array.Array[int32]

func checkArgExtreme[T array.Number](t *trial, call argExtreme[T], extreme operator[T]) {
	a := input(t, "a", t.shape(0, maxRank), varied[T](t))
	r := t.reduction(a.shape)
	want := reduceLines(r, a.data, func(line []T) int32 {
		best := extreme.fold(line)
		return int32(slices.IndexFunc(line, func(x T) bool { return cmp.Compare(x, best) == 0 }))
	})
	expect(t, "the result", call(t.s, a.array, r.options...), r.shape, want, sameBits)
}

func checkHistogram[T array.Number](t *trial) {
	values := varied[T](t)
	a := input(t, "a", t.shape(0, maxRank), values)

	// Some edges are among the elements. In a long round there are more bins than fit in local memory.
	edges := append(values.take(t.length(1, 30)), 0, 1)
	if t.scale() == long && t.oneIn(2) {
		edges = append(edges, generate(5000, func(i int) T { return T(i * i) })...)
	}
	edges = slices.DeleteFunc(edges, isNaN)
	slices.Sort(edges)
	edges = slices.Compact(edges)
	bins := len(edges) - 1
	t.notef("%d edges from %v to %v", len(edges), edges[0], edges[bins])

	want := make([]int64, bins)
	for _, x := range a.data {
		if edges[0] <= x && x <= edges[bins] {
			above := sort.Search(bins, func(i int) bool { return edges[i] > x })
			want[above-1]++
		}
	}
	expect(t, "the counts", array.Histogram(t.s, a.array, edges), []int{bins}, want, sameBits)
}

func isNaN[T array.Number](x T) bool { return math.IsNaN(float64(x)) }
