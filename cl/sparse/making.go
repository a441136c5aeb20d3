package sparse

import (
	"cmp"
	"context"

	"github.com/clgo-dev/clgo/cl/array"
	"github.com/clgo-dev/clgo/cl/internal/engine"
	"github.com/clgo-dev/clgo/cl/internal/sibling"
	"github.com/clgo-dev/clgo/cl/sparse/internal/csr"
	"github.com/clgo-dev/clgo/cl/sparse/internal/tiles"
)

// FromTriplets makes a matrix of rows × columns that has values[i] at row[i] and column[i]. The entries
// may come in any order, and those at one position are summed in that order.
//
// It takes linear time on the host. It does not change the slices, and has finished with them on return.
func FromTriplets[T float32 | float64](ctx context.Context, e *array.Engine, rows, columns int, row, column []int32, values []T) (*Matrix[T], error) {
	return build[T](ctx, e, "sparse from triplets", func(ctx context.Context, c *engine.Call) *tiles.Matrix {
		return upload(c, rows, columns, len(values), func() (csr.Matrix[T], error) {
			return csr.FromTriplets(ctx, rows, columns, row, column, values)
		})
	})
}

// FromCSR is [FromTriplets] for compressed sparse rows: row i has the entries from offsets[i] up to
// offsets[i+1]. So there are rows+1 offsets, which go from 0 to len(values) and never fall. The columns
// of a row may repeat and come in any order, but it is fastest if they rise.
func FromCSR[T float32 | float64](ctx context.Context, e *array.Engine, rows, columns int, offsets, column []int32, values []T) (*Matrix[T], error) {
	return build[T](ctx, e, "sparse from CSR", func(ctx context.Context, c *engine.Call) *tiles.Matrix {
		return upload(c, rows, columns, len(values), func() (csr.Matrix[T], error) {
			return csr.FromOffsets(ctx, rows, columns, offsets, column, values)
		})
	})
}

// Transpose returns mᵀ as a new matrix with memory of its own. It sorts the entries on the host, and
// costs about as much as [FromTriplets], so keep the result.
func (m *Matrix[T]) Transpose(ctx context.Context, e *array.Engine) (*Matrix[T], error) {
	return build[T](ctx, e, "sparse transpose", func(ctx context.Context, c *engine.Call) *tiles.Matrix {
		stored := m.input(c)
		if !c.OK() {
			return nil
		}
		return upload(c, stored.Columns, stored.Rows, stored.Entries, func() (csr.Matrix[T], error) {
			row, column, values := tiles.Download[T](c, stored)
			if !c.OK() {
				return csr.Matrix[T]{}, c.Err()
			}
			return csr.FromTriplets(ctx, stored.Columns, stored.Rows, column, row, values)
		})
	})
}

// build makes a matrix on a queue of its own, so that a caller who holds the last scope does not wait for itself.
func build[T float32 | float64](ctx context.Context, e *array.Engine, op string, store func(context.Context, *engine.Call) *tiles.Matrix) (*Matrix[T], error) {
	ctx = cmp.Or(ctx, context.Background())
	m := new(Matrix[T])
	err := engine.EngineOf(e).Aside(ctx, op, func(c *engine.Call) { m.stored = store(ctx, c) })
	if err != nil {
		m.Release()
		return nil, err
	}
	return m, nil
}

// upload checks the sizes first, since sorting takes memory in proportion to them.
func upload[T float32 | float64](c *engine.Call, rows, columns, entries int, sort func() (csr.Matrix[T], error)) *tiles.Matrix {
	element := sibling.TypeOf[T]()
	c.Supports(element)
	c.Require(rows >= 0 && columns >= 0, array.ErrShape, "the shape [%d %d] is negative", rows, columns)
	c.Indexable(max(rows, columns, entries))
	tiles.RequireRoom(c, element, rows)
	if !c.OK() {
		return nil
	}
	sorted, err := sort()
	c.Check(err)
	return tiles.Upload(c, sorted, columns)
}
