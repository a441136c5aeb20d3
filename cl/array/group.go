package array

import (
	"github.com/clgo-dev/clgo/cl/internal/algo/elementwise"
	"github.com/clgo-dev/clgo/cl/internal/algo/segment"
	"github.com/clgo-dev/clgo/cl/internal/algo/sort"
	"github.com/clgo-dev/clgo/cl/internal/algo/unique"
	"github.com/clgo-dev/clgo/cl/internal/engine"
)

// ScatterReduce sets dst[indices[i]] = op(dst[indices[i]], src[i]) for each i in turn, by rows, with
// the shapes and the errors of [Scatter]. With [OpSum] it is a scatter-add.
//
// It is about as fast when one index holds most of the rows, and floats repeat exactly on one device.
// Sums are as accurate as those of [Reduce]. The indices, and the rows
// of dst, number less than 2^31.
func ScatterReduce[T Number, I int32 | int64](s *Scope, op Op, dst *Array[T], indices *Array[I], src *Array[T]) {
	c := s.writingCall("scatter-reduce")
	defer c.End()
	checked := op.checked(c, typeOf[T]())
	if table, list, rows := scattered(c, dst, indices, src); c.OK() {
		segment.Scatter(c, checked, table, list, rows)
	}
}

// ReduceSegments is an array whose row i combines the rows of a from offsets[i] up to but not
// including offsets[i+1]. An empty segment gives the identity. An offset that falls, or lies outside
// a, fails the scope at its next Read or Wait.
//
// Its speed does not depend on the lengths of the segments, and floats repeat exactly on one device.
// Sums are as accurate as those of [Reduce].
func ReduceSegments[T Number, I int32 | int64](s *Scope, op Op, a *Array[T], offsets *Array[I]) *Array[T] {
	c := s.call("reduce segments")
	defer c.End()
	rows, bounds, checked := c.Input(a.view()), c.Input(offsets.view()), op.checked(c, typeOf[T]())
	c.Require(rows.Rank() > 0, ErrShape, "a single value has no rows")
	if !c.Require(bounds.Rank() == 1 && bounds.Len() > 0, ErrShape, "the offsets are %v, and not a vector of at least one", bounds.Shape) {
		return failed[T](c)
	}
	return result[T](c, segment.ByOffsets(c, checked, rows, bounds, engine.View{}))
}

// ReduceByKey groups the rows of values by a vector of keys, which may be in any order. It returns
// the distinct keys as [Unique] does, and for each its rows combined as by [ReduceSegments]. It waits
// for the device, because the results' length depends on the data.
func ReduceByKey[K, V Number](s *Scope, op Op, keys *Array[K], values *Array[V]) (*Array[K], *Array[V]) {
	c := s.call("reduce by key")
	defer c.End()
	k, rows, checked := c.Input(keys.view()), c.Input(values.view()), op.checked(c, typeOf[V]())
	fits := k.Rank() == 1 && rows.Rank() > 0 && rows.Shape[0] == k.Len()
	if !c.Require(fits, ErrShape, "the keys %v are not a vector with one for each row of %v", k.Shape, rows.Shape) {
		return failed[K](c), failed[V](c)
	}
	sorted := unique.Sort(c, sort.WithColumns(elementwise.Rows(c, k, 0)))
	distinct, offsets := unique.Runs(c, sorted.Keys.As(k.Len()))
	c.Drop(sorted.Keys)
	combined := segment.ByOffsets(c, checked, rows, offsets, sorted.Values)
	return result[K](c, distinct), result[V](c, combined)
}

// Unique returns the distinct values among all of a's elements, in rising order, and how often each
// occurs. The two zeros count as one value, and so do all NaNs. It waits for the device, because the
// results' length depends on the data.
//
// SearchSorted(s, values, a) is the inverse: the place of each element of a among the values.
func Unique[T Number](s *Scope, a *Array[T]) (values *Array[T], counts *Array[int64]) {
	c := s.call("unique")
	defer c.End()
	v := elementwise.Pack(c, c.Input(a.view()))
	sorted := unique.Sort(c, sort.Pairs{Keys: v.As(1, v.Len())}).Keys
	c.Drop(v)
	distinct, offsets := unique.Runs(c, sorted.As(v.Len()))
	lengths := unique.Lengths(c, offsets)
	return result[T](c, distinct), result[int64](c, lengths)
}
