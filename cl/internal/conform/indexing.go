package conform

import (
	"math"
	"slices"

	"github.com/clgo-dev/clgo/cl/array"
)

func indexingChecks[T array.Value]() []entry {
	return []entry{
		{name: "gather", run: checkGather[T, int32], tier: 1},
		{name: "take", run: checkTake[T, int64], tier: 1, everyType: true},
		{name: "take-along", run: checkTakeAlong[T, int32], tier: 1},
		{name: "scatter", run: checkScatter[T, int64], tier: 1},
		{name: "scatter-repeats", run: checkScatterRepeats[T, int32], tier: 1, races: true},
		{name: "bad-index", run: checkBadIndex[T], tier: 1},
		{name: "filter", run: func(t *trial) { checkFilter[T](t, masks(t)) }, tier: 1},
		{name: "filter-by-numbers", run: func(t *trial) { checkFilter[T](t, withZeros(t, varied[T](t))) }, tier: 3},
		{name: "non-zero", run: checkNonZero[T], tier: 1},
	}
}

// A lookup is a list of indices into one axis of a table.
type lookup struct {
	list   []int
	shape  []int // of the indices
	listed []int // the table's shape, with that of the indices in place of the axis
}

// lookup invents indices into a table. An empty axis gets none.
func (t *trial) lookup(table []int, axis int) lookup {
	n := t.lengthBeside(withSize(table, axis))
	if t.scale() == long && t.oneIn(2) {
		n = table[axis]
	}
	if table[axis] == 0 || t.oneIn(20) {
		n = 0
	}
	return t.lookupOf(table, axis, t.indices(n, table[axis]))
}

func (t *trial) lookupOf(table []int, axis int, list []int) lookup {
	shape := t.factors(len(list), min(maxRank+1-len(table), 3))
	return lookup{list, shape, withSize(table, axis, shape...)}
}

func checkGather[T array.Value, I int32 | int64](t *trial) {
	a := input(t, "a", t.rowsShape(), anyBits[T](t))
	l := t.lookup(a.shape, 0)
	result := array.Gather(t.s, a.array, givenIndices[I](t, "indices", l.shape, l.list))
	expect(t, "the result", result, l.listed, elementsAt(a.data, dense(a.shape...).pick(0, l.list).at), sameBits)
}

func checkTake[T array.Value, I int32 | int64](t *trial) {
	a := anyInput[T](t)
	shape, axis, options := t.oneAxis(a.shape)
	l := t.lookup(shape, axis)
	result := array.Take(t.s, a.array, givenIndices[I](t, "indices", l.shape, l.list), options...)
	expect(t, "the result", result, l.listed, elementsAt(a.data, dense(shape...).pick(axis, l.list).at), sameBits)
}

func checkTakeAlong[T array.Value, I int32 | int64](t *trial) {
	a := anyInput[T](t)
	table, axis, options := t.oneAxis(a.shape)

	// Along each other axis, either of the two may be the one that is repeated.
	indexShape := slices.Clone(table)
	for i, size := range table {
		switch {
		case i == axis && size > 0:
			indexShape[i] = t.lengthBeside(withSize(table, axis))
		case i != axis && size == 1:
			indexShape[i] = t.between(1, 2)
		case i != axis && t.oneIn(4):
			indexShape[i] = 1
		}
	}
	list := t.indices(product(indexShape), table[axis])
	shape := broadcastShapes(withSize(table, axis, 1), indexShape)

	sources := dense(table...).broadcast(withSize(shape, axis, table[axis])).lines(axis)
	indices := elementsAt(list, dense(indexShape...).broadcast(shape).at)
	want := make([]T, product(shape))
	for i, line := range dense(shape...).lines(axis) {
		for _, position := range line {
			want[position] = a.data[sources[i][indices[position]]]
		}
	}
	result := array.TakeAlong(t.s, a.array, givenIndices[I](t, "indices", indexShape, list), options...)
	expect(t, "the result", result, shape, want, sameBits)
}

func checkScatter[T array.Value, I int32 | int64](t *trial) {
	shape := t.rowsShape()
	l := t.lookupOf(shape, 0, t.Perm(shape[0])[:t.between(0, shape[0])])
	dst, src := destination(t, anyBits[T](t), shape, t.maybeShrink(l.listed))
	array.Scatter(t.s, dst.array, givenIndices[I](t, "indices", l.shape, l.list), src[0].array)

	want := slices.Clone(dst.data)
	values := src[0].broadcastTo(l.listed)
	for i, position := range dense(shape...).pick(0, l.list).at {
		want[position] = values[i]
	}
	dst.shouldBecome(want, sameBits)
}

// checkScatterRepeats gives equal rows to equal indices, so that it does not matter which one wins.
func checkScatterRepeats[T array.Value, I int32 | int64](t *trial) {
	shape := t.rowsShape()
	l := t.lookup(shape, 0)
	targets := dense(shape...).pick(0, l.list).at
	fresh := anyBits[T](t).take(product(shape))
	dst, _ := destination(t, anyBits[T](t), shape)
	src := given(t, "src", l.listed, elementsAt(fresh, targets))
	array.Scatter(t.s, dst.array, givenIndices[I](t, "indices", l.shape, l.list), src.array)

	want := slices.Clone(dst.data)
	for _, position := range targets {
		want[position] = fresh[position]
	}
	dst.shouldBecome(want, sameBits)
}

// checkBadIndex hides one index that is out of range among good ones.
func checkBadIndex[T array.Value](t *trial) {
	shape := t.rowsShape()
	for axis, size := range shape {
		shape[axis] = max(size, 1)
	}
	table, _ := destination(t, anyBits[T](t), shape)
	list := asIndices[int64](t.Perm(shape[0]))
	bad := choose(t, -1, int64(shape[0]), 1<<32, math.MinInt64, math.MaxInt64)
	list[t.IntN(len(list))] = bad
	indices := given(t, "indices", []int{len(list)}, list).array
	if t.oneIn(2) {
		t.notef("Gather, with the index %d", bad)
		array.Gather(t.s, table.array, indices)
	} else {
		t.notef("Scatter, with the index %d", bad)
		array.Scatter(t.s, table.array, indices, input(t, "src", shape[1:], anyBits[T](t)).array)
	}
	t.expectError(array.ErrIndex)
}

func checkFilter[T, M array.Value](t *trial, d draw[M]) {
	a := input(t, "a", t.shape(1, maxRank), anyBits[T](t))
	covered := choose(t, len(a.shape), t.between(1, len(a.shape)))
	mask := input(t, "mask", a.shape[:covered], d)
	rows := dense(withAxis(a.shape[covered:], 0, len(mask.data))...)
	kept := rows.pick(0, nonZero(mask.data))
	expect(t, "the result", array.Filter(t.s, a.array, mask.array), kept.shape, elementsAt(a.data, kept.at), sameBits)
}

func checkNonZero[T array.Value](t *trial) {
	a := input(t, "a", t.shape(1, maxRank), withZeros(t, varied[T](t)))
	positions := nonZero(a.data)
	var want []int32
	for _, position := range positions {
		want = append(want, asIndices[int32](indexOf(position, a.shape))...)
	}
	expect(t, "the result", array.NonZero(t.s, a.array), []int{len(positions), len(a.shape)}, want, sameBits)
}

// nonZero is the positions of the elements that are not zero.
func nonZero[T array.Value](data []T) []int {
	return slices.DeleteFunc(upTo(len(data)), func(i int) bool { return !isNonZero(data[i]) })
}
