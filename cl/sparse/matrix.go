package sparse

import (
	"fmt"
	"sync/atomic"

	"github.com/clgo-dev/clgo/cl/array"
	"github.com/clgo-dev/clgo/cl/internal/engine"
	"github.com/clgo-dev/clgo/cl/internal/sibling"
	"github.com/clgo-dev/clgo/cl/sparse/internal/tiles"
)

// A Matrix is a read-only sparse matrix on the device, for any scope of any engine on the context that
// it was made in. It lasts until it is released or dropped.
type Matrix[T float32 | float64] struct {
	stored   *tiles.Matrix
	released atomic.Bool
}

// exists is false for a nil or zero Matrix.
func (m *Matrix[T]) exists() bool { return m != nil && m.stored != nil }

// input checks that the call may read the matrix. The result is of use only if the call is still well.
func (m *Matrix[T]) input(c *engine.Call) *tiles.Matrix {
	if !m.exists() || m.released.Load() {
		c.Refuse(array.ErrScope, "the sparse matrix is nil or was released")
		return nil
	}
	memory := m.stored.Memory()
	c.Param("matrix", &memory, nil)
	return m.stored
}

// Shape is the number of rows and of columns. A nil matrix has no shape.
func (m *Matrix[T]) Shape() []int {
	if !m.exists() {
		return nil
	}
	return []int{m.stored.Rows, m.stored.Columns}
}

// NonZeros is the number of entries. Repeats count as one, and an entry counts even if its value is zero.
func (m *Matrix[T]) NonZeros() int {
	if !m.exists() {
		return 0
	}
	return m.stored.Entries
}

// String is the element type, the shape and the number of entries, such as "float32[2 3] with 4 non-zeros".
func (m *Matrix[T]) String() string {
	if !m.exists() {
		return fmt.Sprintf("%v[nil]", sibling.TypeOf[T]())
	}
	return fmt.Sprintf("%v%v with %d non-zeros", m.stored.Type, m.Shape(), m.NonZeros())
}

// Release frees the matrix's memory. Operations that are already queued still see it.
func (m *Matrix[T]) Release() {
	if m.exists() {
		m.released.Store(true)
		m.stored.Release()
	}
}

// Mul is m·x. For m of rows × columns, a vector of columns elements gives one of rows, and a dense
// matrix of columns × k gives one of rows × k. It does not wait.
//
// An element of x reaches only the rows that have an entry in its column, even if it is NaN.
func (m *Matrix[T]) Mul(s *array.Scope, x *array.Array[T]) *array.Array[T] {
	c := sibling.Begin(s, "sparse product")
	defer c.End()
	stored, dense := m.input(c), sibling.Input(c, "x", x)
	if c.OK() && (dense.Rank() < 1 || dense.Rank() > 2 || dense.Shape[0] != stored.Columns) {
		c.Refuse(array.ErrShape, "the matrix is %v, so x must be [%d] or [%[2]d k], and is %v", m.Shape(), stored.Columns, dense.Shape)
	}
	if !c.OK() {
		return sibling.Failed[T](c)
	}
	return sibling.Result[T](c, stored.Multiply(c, dense))
}
