// Package csr checks and sorts the entries of a sparse matrix on the host, in linear time.
package csr

import (
	"context"
	"slices"

	"github.com/clgo-dev/clgo/cl/internal/engine"
)

// A Matrix is in compressed sparse row form. Row i has the entries from Offsets[i] up to
// Offsets[i+1], and their columns rise. Its slices may be the user's, so they are only read.
type Matrix[T float32 | float64] struct {
	Offsets []int32
	Column  []int32
	Values  []T
}

// Rows is the number of rows.
func (m Matrix[T]) Rows() int { return len(m.Offsets) - 1 }

// FromTriplets sorts entries that come in any order, and sums those at one position.
func FromTriplets[T float32 | float64](ctx context.Context, rows, columns int, row, column []int32, values []T) (Matrix[T], error) {
	if len(row) != len(values) || len(column) != len(values) {
		return Matrix[T]{}, engine.Refuse(engine.ErrShape,
			"there are %d row indices, %d column indices and %d values; each entry needs one of each", len(row), len(column), len(values))
	}
	if err := checkIndices(ctx, "row", row, rows); err != nil {
		return Matrix[T]{}, err
	}
	if err := checkIndices(ctx, "column", column, columns); err != nil {
		return Matrix[T]{}, err
	}
	m := groupByRow(ctx, rows, row, column, values)
	m.tidy(ctx)
	return m, ctx.Err()
}

// FromOffsets checks entries that are grouped by row. It copies them only if they need sorting or summing.
func FromOffsets[T float32 | float64](ctx context.Context, rows, columns int, offsets, column []int32, values []T) (Matrix[T], error) {
	if len(offsets) != rows+1 {
		return Matrix[T]{}, engine.Refuse(engine.ErrShape, "there are %d offsets, and %d rows need %d", len(offsets), rows, rows+1)
	}
	if len(column) != len(values) {
		return Matrix[T]{}, engine.Refuse(engine.ErrShape,
			"there are %d column indices and %d values; each entry needs one of each", len(column), len(values))
	}
	if err := checkOffsets(ctx, offsets, len(values)); err != nil {
		return Matrix[T]{}, err
	}
	if err := checkIndices(ctx, "column", column, columns); err != nil {
		return Matrix[T]{}, err
	}
	m := Matrix[T]{offsets, column, values}
	if !m.isTidy(ctx) {
		m = Matrix[T]{slices.Clone(offsets), slices.Clone(column), slices.Clone(values)}
		m.tidy(ctx)
	}
	return m, ctx.Err()
}

func checkIndices(ctx context.Context, axis string, indices []int32, size int) error {
	for start, end := range blocks(ctx, len(indices)) {
		for i, index := range indices[start:end] {
			if index < 0 || int(index) >= size {
				return engine.Refuse(engine.ErrIndex, "entry %d has the %s %d, and the matrix has %d %ss", start+i, axis, index, size, axis)
			}
		}
	}
	return ctx.Err()
}

func checkOffsets(ctx context.Context, offsets []int32, entries int) error {
	rows := len(offsets) - 1
	if offsets[0] != 0 {
		return engine.Refuse(engine.ErrIndex, "offsets[0] is %d, and must be 0", offsets[0])
	}
	for start, end := range blocks(ctx, rows) {
		for i := start; i < end; i++ {
			if offsets[i+1] < offsets[i] {
				return engine.Refuse(engine.ErrIndex, "offsets[%d] is %d, which falls from %d before it", i+1, offsets[i+1], offsets[i])
			}
		}
	}
	if int(offsets[rows]) != entries {
		return engine.Refuse(engine.ErrIndex, "offsets[%d] is %d, and must be the number of entries, %d", rows, offsets[rows], entries)
	}
	return ctx.Err()
}
