package array

import (
	"slices"

	"github.com/clgo-dev/clgo/cl/internal/algo/elementwise"
	"github.com/clgo-dev/clgo/cl/internal/algo/filter"
	"github.com/clgo-dev/clgo/cl/internal/algo/index"
	"github.com/clgo-dev/clgo/cl/internal/dtype"
	"github.com/clgo-dev/clgo/cl/internal/engine"
)

// Gather is the rows of a, or a vector's elements, at the indices. Its shape is that of indices,
// followed by that of a row. An index out of range, as a negative one is, fails the scope at its next
// Read or Wait.
func Gather[T Value, I int32 | int64](s *Scope, a *Array[T], indices *Array[I]) *Array[T] {
	c := s.call("gather")
	defer c.End()
	table, list := c.Input(a.view()), c.Input(indices.view())
	if !c.Require(table.Rank() > 0, ErrShape, "a single value has no rows") {
		return failed[T](c)
	}
	return result[T](c, index.Take(c, table, 0, list))
}

// Take is [Gather] along any axis. In the result, the axes of indices replace that one. So with a vector
// of indices it takes columns of a matrix. Options: [Axis], [AllAxes].
func Take[T Value, I int32 | int64](s *Scope, a *Array[T], indices *Array[I], opts ...OpOption) *Array[T] {
	c := s.call("take")
	defer c.End()
	table, list := c.Input(a.view()), c.Input(indices.view())
	table, axis := readOptions(c, opts, optsOneAxis).alongOne(c, table)
	return result[T](c, index.Take(c, table, axis, list))
}

// TakeAlong is [Take] with indices of its own for each row, such as those of [ArgSort] and [TopK]:
// in a matrix, element (i, j) is a[i][indices[i][j]]. The two have as many axes, and broadcast along
// the others. Options: [Axis], [AllAxes].
func TakeAlong[T Value, I int32 | int64](s *Scope, a *Array[T], indices *Array[I], opts ...OpOption) *Array[T] {
	c := s.call("take along")
	defer c.End()
	table, list := c.Input(a.view()), c.Input(indices.view())
	table, axis := readOptions(c, opts, optsOneAxis).alongOne(c, table)
	fits := list.Rank() == table.Rank()
	for other := 0; fits && other < list.Rank(); other++ {
		m, n := table.Shape[other], list.Shape[other]
		fits = other == axis || m == n || m == 1 || n == 1
	}
	if !c.Require(fits, ErrShape, "the indices %v do not fit %v along axis %d", list.Shape, table.Shape, axis) {
		return failed[T](c)
	}
	return result[T](c, index.TakeAlong(c, table, axis, list))
}

// Scatter writes the rows of src to dst at the indices: the reverse of [Gather], with its errors.
// src has the shape that Gather would give, or broadcasts to it. Where indices repeat, each element
// comes from any one of their rows.
func Scatter[T Value, I int32 | int64](s *Scope, dst *Array[T], indices *Array[I], src *Array[T]) {
	c := s.writingCall("scatter")
	defer c.End()
	if table, list, rows := scattered(c, dst, indices, src); c.OK() {
		index.Put(c, table, list, rows)
	}
}

// scattered checks the arguments of a scatter. It returns src in its full shape, and neither that
// nor the indices overlap dst.
func scattered(c *engine.Call, dst, indices, src viewer) (table, list, rows engine.View) {
	table, list, rows = c.Output(dst.view()), c.Input(indices.view()), c.Input(src.view())
	if !c.Require(table.Rank() > 0, ErrShape, "a single value has no rows") {
		return table, list, rows
	}
	shape := slices.Concat(list.Shape, table.Shape[1:])
	_, err := rows.Broadcast(shape)
	c.Require(err == nil, ErrShape, "src %v is not one row of dst %v for each of the indices %v", rows.Shape, table.Shape, list.Shape)
	return table, elementwise.Apart(c, list, table), c.Broadcast(elementwise.Apart(c, rows, table), shape)
}

// Filter is a vector of a's elements, in order, where mask is not zero. If mask has only the first
// axes of a, it is the rows of a instead. It waits for the device, because the result's length
// depends on the data.
func Filter[T, M Value](s *Scope, a *Array[T], mask *Array[M]) *Array[T] {
	c := s.call("filter")
	defer c.End()
	v, m := c.Input(a.view()), c.Input(mask.view())
	fits := m.Rank() <= v.Rank() && slices.Equal(m.Shape, v.Shape[:m.Rank()])
	if !c.Require(fits, ErrShape, "the mask is %v, and the array %v", m.Shape, v.Shape) {
		return failed[T](c)
	}
	if m.Rank() < v.Rank() {
		return result[T](c, filter.ByMask(c, m, v.Type).Rows(c, v, m.Rank()))
	}
	return result[T](c, filter.ByMask(c, m, v.Type).Elements(c, v))
}

// NonZero is a matrix with a row for each element of a that is not zero, in order, which holds its
// index along each axis. It waits for the device, like [Filter].
func NonZero[T Value](s *Scope, a *Array[T]) *Array[int32] {
	c := s.call("non-zero")
	defer c.End()
	v := c.Input(a.view())
	for _, size := range v.Shape {
		c.Indexable(size)
	}
	return result[int32](c, filter.ByMask(c, v, dtype.Int32).Indices(c, v.Shape))
}
