package clgonum

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"reflect"

	"gonum.org/v1/gonum/mat"

	"github.com/clgo-dev/clgo/cl/array"
	"github.com/clgo-dev/clgo/cl/sparse"
)

// FromSparse copies the elements of any matrix that are not zero to the device. A nil matrix counts as
// an empty one.
//
// It lets the matrix list them if that is a [mat.NonZeroDoer], [mat.RowNonZeroDoer] or
// [mat.ColNonZeroDoer], or the transpose of one. Otherwise it asks for each element, within the band if
// the matrix is [mat.Banded].
func FromSparse(ctx context.Context, e *array.Engine, m mat.Matrix) (*sparse.Matrix[float64], error) {
	ctx = cmp.Or(ctx, context.Background())
	m, transposed := untransposed(m)
	rows, columns := m.Dims()
	var row, column []int32
	var values []float64
	add := func(i, j int, value float64) {
		if value != 0 {
			row, column, values = append(row, indexOf(i)), append(column, indexOf(j)), append(values, value)
		}
	}
	if max(rows, columns) > math.MaxInt32 {
		return nil, fmt.Errorf("clgonum: %w: int32 indices cannot hold a matrix of %d × %d", array.ErrIndex, rows, columns)
	}
	listNonZeros(ctx, m, add)
	if transposed {
		return sparse.FromTriplets(ctx, e, columns, rows, column, row, values)
	}
	return sparse.FromTriplets(ctx, e, rows, columns, row, column, values)
}

// indexOf keeps an index that int32 cannot hold out of range, so that it is refused.
func indexOf(i int) int32 { return int32(min(max(i, math.MinInt32), math.MaxInt32)) }

// untransposed is the matrix under any of gonum's implicit transposes, which hide its methods.
func untransposed(m mat.Matrix) (inner mat.Matrix, transposed bool) {
	for {
		if v := reflect.ValueOf(m); !v.IsValid() || v.Kind() == reflect.Pointer && v.IsNil() {
			return new(mat.Dense), false
		}
		wrapper, isWrapper := m.(mat.Untransposer)
		if !isWrapper {
			return m, transposed
		}
		m, transposed = wrapper.Untranspose(), !transposed
	}
}

// listNonZeros calls add for at least the elements that are not zero. It may stop early once ctx has ended.
func listNonZeros(ctx context.Context, m mat.Matrix, add func(i, j int, value float64)) {
	rows, columns := m.Dims()
	eachOf := func(n int, do func(int)) {
		for i := 0; i < n && ctx.Err() == nil; i++ {
			do(i)
		}
	}
	switch m := m.(type) {
	case mat.NonZeroDoer:
		m.DoNonZero(add)
	case mat.RowNonZeroDoer:
		eachOf(rows, func(i int) { m.DoRowNonZero(i, add) })
	case mat.ColNonZeroDoer:
		eachOf(columns, func(j int) { m.DoColNonZero(j, add) })
	default:
		below, above := rows, columns
		if banded, isBanded := m.(mat.Banded); isBanded {
			below, above = banded.Bandwidth()
		}
		eachOf(rows, func(i int) {
			for j := max(i-below, 0); j < columns && j-i <= above; j++ {
				add(i, j, m.At(i, j))
			}
		})
	}
}
