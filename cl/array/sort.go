package array

import (
	"slices"

	"github.com/clgo-dev/clgo/cl/internal/algo/elementwise"
	"github.com/clgo-dev/clgo/cl/internal/algo/search"
	"github.com/clgo-dev/clgo/cl/internal/algo/sort"
	"github.com/clgo-dev/clgo/cl/internal/algo/topk"
)

// Sort returns a copy of a that is ordered along an axis, each row by itself. It is stable: equal
// elements, such as the two zeros, keep their order. NaN comes last in both directions, and every
// element keeps its bits. Options: [Axis], [AllAxes], [Ascending], [Descending].
func Sort[T Number](s *Scope, a *Array[T], opts ...OpOption) *Array[T] {
	c := s.call("sort")
	defer c.End()
	v, o := c.Input(a.view()), readOptions(c, opts, optsOneAxis|optsDirection)
	v, axis := o.alongOne(c, v)
	sorted := sort.Rows(c, sort.Pairs{Keys: elementwise.Rows(c, v, axis)}, o.has(optDescending))
	return result[T](c, elementwise.FromRows(c, sorted.Keys, v.Shape, axis))
}

// ArgSort returns, for each element of the result of [Sort], its index along the axis of a, as
// [TakeAlong] takes it. Equal elements have rising indices in both directions. An axis too long for
// int32 is [ErrIndex].
func ArgSort[T Number](s *Scope, a *Array[T], opts ...OpOption) *Array[int32] {
	c := s.call("arg-sort")
	defer c.End()
	v, o := c.Input(a.view()), readOptions(c, opts, optsOneAxis|optsDirection)
	v, axis := o.alongOne(c, v)
	c.Indexable(v.Shape[axis])
	order := sort.Order(c, elementwise.Rows(c, v, axis), o.has(optDescending))
	return result[int32](c, elementwise.FromRows(c, order, v.Shape, axis))
}

// SortByKey is [Sort] for keys, and moves each value with its key. The two arrays have one shape.
func SortByKey[K, V Number](s *Scope, keys *Array[K], values *Array[V], opts ...OpOption) (*Array[K], *Array[V]) {
	c := s.call("sort by key")
	defer c.End()
	k, v, o := c.Input(keys.view()), c.Input(values.view()), readOptions(c, opts, optsOneAxis|optsDirection)
	if !c.Require(slices.Equal(k.Shape, v.Shape), ErrShape, "the keys are %v but the values are %v", k.Shape, v.Shape) {
		return failed[K](c), failed[V](c)
	}
	k, axis := o.alongOne(c, k)
	v, _ = o.alongOne(c, v)
	pairs := sort.Pairs{Keys: elementwise.Rows(c, k, axis), Values: elementwise.Rows(c, v, axis)}
	sorted := sort.Rows(c, pairs, o.has(optDescending))
	k, v = elementwise.FromRows(c, sorted.Keys, k.Shape, axis), elementwise.FromRows(c, sorted.Values, v.Shape, axis)
	return result[K](c, k), result[V](c, v)
}

// TopK returns the k largest elements along an axis, largest first, and their indices on that axis.
// The axis has length k in both results, or its own length if that is less. Of equal elements the
// one with the lower index comes first, and NaN comes last in either direction.
//
// For a k of up to 1024 it needs little scratch memory. A larger k takes other programs: give
// [Engine.Warm] such a k if requests will.
// Options: [Axis], [AllAxes], [Ascending] for the smallest, [Descending].
func TopK[T Number](s *Scope, a *Array[T], k int, opts ...OpOption) (*Array[T], *Array[int32]) {
	c := s.call("top-k")
	defer c.End()
	v, o := c.Input(a.view()), readOptions(c, opts, optsOneAxis|optsDirection)
	c.Require(k >= 0, ErrArgument, "k is %d; pass zero or more", k)
	v, axis := o.alongOne(c, v)
	if !c.Indexable(v.Shape[axis]) {
		return failed[T](c), failed[int32](c)
	}
	top, indices := topk.Rows(c, elementwise.Rows(c, v, axis), k, !o.has(optAscending))
	top, indices = elementwise.FromRows(c, top, v.Shape, axis), elementwise.FromRows(c, indices, v.Shape, axis)
	return result[T](c, top), result[int32](c, indices)
}

// SearchSorted returns, for each of the values, the first place in a vector at which it could be
// inserted without breaking the order. The vector is in the rising order of [Sort]. Option: [Right].
func SearchSorted[T Number](s *Scope, sorted, values *Array[T], opts ...OpOption) *Array[int32] {
	c := s.call("search sorted")
	defer c.End()
	table, v, o := c.Input(sorted.view()), c.Input(values.view()), readOptions(c, opts, optRight)
	if !c.Require(table.Rank() == 1, ErrShape, "sorted is %v, and not a vector", table.Shape) {
		return failed[int32](c)
	}
	return result[int32](c, search.Sorted(c, table, v, o.has(optRight)))
}
