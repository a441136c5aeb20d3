package conform

import (
	"cmp"
	"math"
	"slices"
	"sort"

	"github.com/clgo-dev/clgo/cl/array"
)

func orderingChecks[T array.Number]() []entry {
	return []entry{
		{name: "scan-sum", run: sumOf[T]().checkScan, tier: 1, strategies: lookBack},
		{name: "scan-last", run: lastOf[T]().checkScan, tier: 2, strategies: lookBack},
		{name: "scan-min", run: minOf[T]().checkScan, tier: 3, strategies: lookBack},
		{name: "scan-max", run: maxOf[T]().checkScan, tier: 3, strategies: lookBack},
		{name: "scan-product", run: productOf[T]().checkScan, tier: 3, strategies: lookBack},
		{name: "sort", run: checkSort[T], tier: 1, everyType: true, strategies: sortMethods},
		{name: "arg-sort", run: checkArgSort[T], tier: 1, strategies: sortMethods},
		{name: "sort-by-key", run: checkSortByKey[T, uint32], tier: 1, strategies: sortMethods},
		{name: "sort-by-key-int64", run: checkSortByKey[T, int64], tier: 3, strategies: sortMethods},
		{name: "top-k", run: checkTopK[T], tier: 1},
		{name: "search-sorted", run: checkSearchSorted[T], tier: 1},
	}
}

func (o operator[T]) checkScan(t *trial) {
	a := input(t, "a", t.shape(0, maxRank), o.operands(t))
	shape, axis, options := t.oneAxis(a.shape)
	exclusive := t.oneIn(2)
	if exclusive {
		t.notef("Exclusive()")
		options = append(options, array.Exclusive())
	}
	want := make([]T, len(a.data))
	for _, line := range dense(shape...).lines(axis) {
		running := o.identity
		for _, position := range line {
			want[position] = running
			running = o.combine(running, a.data[position])
			if !exclusive {
				want[position] = running
			}
		}
	}
	expect(t, "the result", array.Scan(t.s, o.op, a.array, options...), shape, want, sameValue)
}

// rising is the order of an ascending sort, in which NaN comes last.
func rising[T array.Number](a, b T) int {
	if isNaN(a) || isNaN(b) {
		return -cmp.Compare(a, b) // which puts NaN first
	}
	return cmp.Compare(a, b)
}

// falling is the order of a descending sort, in which NaN comes last too.
func falling[T array.Number](a, b T) int { return cmp.Compare(b, a) }

// stableOrder is the indices of a line's elements in sorted order.
func stableOrder[T array.Number](line []T, order func(a, b T) int) []int {
	indices := upTo(len(line))
	slices.SortFunc(indices, func(i, j int) int { return cmp.Or(order(line[i], line[j]), i-j) })
	return indices
}

// A ranking is the arguments of a sort or a top-k, and what should come of them.
type ranking[T array.Number] struct {
	keys    operand[T]
	options []array.OpOption
	shape   []int   // of the results
	from    []int   // for each element of a result, its position in the keys
	indices []int32 // and its index along the axis
}

// newRanking invents keys and options, and keeps the first k elements of each sorted line.
func newRanking[T array.Number](t *trial, k int, descending bool) ranking[T] {
	keys := input(t, "keys", t.shape(0, maxRank), varied[T](t))
	shape, axis, options := t.oneAxis(keys.shape)
	switch t.IntN(3) {
	case 0:
		t.notef("Ascending()")
		options = append(options, array.Ascending())
		descending = false
	case 1:
		t.notef("Descending()")
		options = append(options, array.Descending())
		descending = true
	}
	order := rising[T]
	if descending {
		order = falling[T]
	}

	r := ranking[T]{keys: keys, options: options, shape: withSize(shape, axis, min(k, shape[axis]))}
	r.from = make([]int, product(r.shape))
	r.indices = make([]int32, product(r.shape))
	results := dense(r.shape...).lines(axis)
	for i, line := range dense(shape...).lines(axis) {
		sorted := stableOrder(elementsAt(keys.data, line), order)
		for place, position := range results[i] {
			r.from[position] = line[sorted[place]]
			r.indices[position] = int32(sorted[place])
		}
	}
	return r
}

func checkSort[T array.Number](t *trial) {
	r := newRanking[T](t, math.MaxInt, false)
	expect(t, "the result", array.Sort(t.s, r.keys.array, r.options...), r.shape, elementsAt(r.keys.data, r.from), sameBits)
}

func checkArgSort[T array.Number](t *trial) {
	r := newRanking[T](t, math.MaxInt, false)
	expect(t, "the result", array.ArgSort(t.s, r.keys.array, r.options...), r.shape, r.indices, sameBits)
}

func checkSortByKey[K, V array.Number](t *trial) {
	r := newRanking[K](t, math.MaxInt, false)
	payload := input(t, "values", r.keys.shape, anyBits[V](t))
	keys, values := array.SortByKey(t.s, r.keys.array, payload.array, r.options...)
	expect(t, "the array of keys", keys, r.shape, elementsAt(r.keys.data, r.from), sameBits)
	expect(t, "the array of values", values, r.shape, elementsAt(payload.data, r.from), sameBits)
}

func checkTopK[T array.Number](t *trial) {
	k := t.length(1, choose(t, 8, 1500))
	t.notef("k = %d", k)
	r := newRanking[T](t, k, true)
	values, indices := array.TopK(t.s, r.keys.array, k, r.options...)
	expect(t, "the array of indices", indices, r.shape, r.indices, sameBits)
	expect(t, "the array of values", values, r.shape, elementsAt(r.keys.data, r.from), sameBits)
}

func checkSearchSorted[T array.Number](t *trial) {
	d := varied[T](t)
	list := d.take(t.lengthBeside(nil) - 1)
	slices.SortFunc(list, rising)
	sorted := given(t, "sorted", []int{len(list)}, list)
	values := input(t, "values", t.shape(0, maxRank), choose(t, d, d, varied[T](t)))

	var options []array.OpOption
	right := t.oneIn(2)
	if right {
		t.notef("Right()")
		options = append(options, array.Right())
	}
	want := generate(len(values.data), func(i int) int32 {
		return int32(sort.Search(len(list), func(j int) bool {
			order := rising(list[j], values.data[i])
			return order > 0 || order == 0 && !right
		}))
	})
	expect(t, "the result", array.SearchSorted(t.s, sorted.array, values.array, options...), values.shape, want, sameBits)
}
