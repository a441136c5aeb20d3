package conform

import (
	"slices"

	"github.com/clgo-dev/clgo/cl/array"
)

func groupingChecks[T array.Number]() []entry {
	return []entry{
		{name: "scatter-sum", run: with(checkScatterReduce[T, int32], sumOf[T]()), tier: 1, strategies: sortingOrTables},
		{name: "scatter-last", run: with(checkScatterReduce[T, int64], lastOf[T]()), tier: 2, strategies: sortingOrTables},
		{name: "scatter-min", run: with(checkScatterReduce[T, int64], minOf[T]()), tier: 3, strategies: sortingOrTables},
		{name: "segments-sum", run: with(checkSegments[T, int32], sumOf[T]()), tier: 1},
		{name: "segments-last", run: with(checkSegments[T, int64], lastOf[T]()), tier: 2},
		{name: "segments-min", run: with(checkSegments[T, int64], minOf[T]()), tier: 3},
		{name: "by-key-sum", run: with(checkReduceByKey[T, T], sumOf[T]()), tier: 1},
		{name: "by-key-last", run: with(checkReduceByKey[int64, T], lastOf[T]()), tier: 3},
		{name: "unique", run: checkUnique[T], tier: 1},
	}
}

// with gives a check its operator.
func with[T array.Number](check func(*trial, operator[T]), o operator[T]) func(*trial) {
	return func(t *trial) { check(t, o) }
}

// combineRows combines row i of src into row rows[i] of dst, in order.
func (o operator[T]) combineRows(dst []T, rows []int, src []T, width int) {
	for i, row := range rows {
		for j := range width {
			dst[row*width+j] = o.combine(dst[row*width+j], src[i*width+j])
		}
	}
}

func checkScatterReduce[T array.Number, I int32 | int64](t *trial, o operator[T]) {
	listed := t.rowsShape()
	shape := withSize(listed, 0, t.lengthBeside(listed[1:]))
	l := t.lookupOf(shape, 0, t.indices(listed[0], shape[0]))
	dst, src := destination(t, o.operands(t), shape, t.maybeShrink(l.listed))
	array.ScatterReduce(t.s, o.op, dst.array, givenIndices[I](t, "indices", l.shape, l.list), src[0].array)

	want := slices.Clone(dst.data)
	o.combineRows(want, l.list, src[0].broadcastTo(l.listed), product(shape[1:]))
	dst.shouldBecome(want, sameValue)
}

// offsets cuts rows into segments. Many may be empty, one may hold half of the rows, and some rows
// at either end may be in none.
func (t *trial) offsets(segments, rows int) []int {
	offsets := t.indices(segments+1, rows+1)
	if t.oneIn(3) {
		start := t.IntN(rows/2 + 1)
		for i, offset := range offsets {
			if start < offset && offset < start+rows/2 {
				offsets[i] = start
			}
		}
	}
	slices.Sort(offsets)
	if t.oneIn(2) {
		offsets[0] = 0
		offsets[segments] = rows
	}
	return offsets
}

func checkSegments[T array.Number, I int32 | int64](t *trial, o operator[T]) {
	a := input(t, "a", t.rowsShape(), o.operands(t))
	width := product(a.shape[1:])
	segments := t.lengthBeside(a.shape[1:])
	if t.oneIn(20) {
		segments = 0
	}
	offsets := t.offsets(segments, a.shape[0])

	want := slices.Repeat([]T{o.identity}, segments*width)
	for i := range segments {
		start, end := offsets[i], offsets[i+1]
		o.combineRows(want, slices.Repeat([]int{i}, end-start), a.data[start*width:], width)
	}
	result := array.ReduceSegments(t.s, o.op, a.array, givenIndices[I](t, "offsets", []int{segments + 1}, offsets))
	expect(t, "the result", result, withSize(a.shape, 0, segments), want, sameValue)
}

// group returns the distinct values in rising order, and the place of each element among them.
func group[T array.Number](data []T) (distinct []T, places []int) {
	places = make([]int, len(data))
	for _, i := range stableOrder(data, rising) {
		if len(distinct) == 0 || rising(distinct[len(distinct)-1], data[i]) != 0 {
			distinct = append(distinct, data[i])
		}
		places[i] = len(distinct) - 1
	}
	return distinct, places
}

func checkReduceByKey[K, V array.Number](t *trial, o operator[V]) {
	values := input(t, "values", t.rowsShape(), o.operands(t))
	keys := input(t, "keys", values.shape[:1], withZeros(t, varied[K](t)))
	distinct, places := group(keys.data)
	shape := withSize(values.shape, 0, len(distinct))
	want := slices.Repeat([]V{o.identity}, product(shape))
	o.combineRows(want, places, values.data, product(shape[1:]))

	gotKeys, gotValues := array.ReduceByKey(t.s, o.op, keys.array, values.array)
	expect(t, "the array of keys", gotKeys, shape[:1], distinct, sameValue)
	expect(t, "the array of values", gotValues, shape, want, sameValue)
}

func checkUnique[T array.Number](t *trial) {
	a := input(t, "a", t.shape(0, maxRank), varied[T](t))
	distinct, places := group(a.data)
	want := make([]int64, len(distinct))
	for _, place := range places {
		want[place]++
	}
	values, counts := array.Unique(t.s, a.array)
	expect(t, "the array of values", values, []int{len(distinct)}, distinct, sameValue)
	expect(t, "the array of counts", counts, []int{len(distinct)}, want, sameBits)
}
