// Package clgonum connects package array with gonum: matrices and vectors in both directions, sparse
// matrices, and a BLAS that makes existing gonum code run its large products on the device.
package clgonum

import (
	"fmt"

	"gonum.org/v1/gonum/mat"

	"github.com/clgo-dev/clgo/cl/array"
)

// FromDense copies a matrix, which may be a slice of a larger one, to the device. A nil matrix
// counts as an empty one.
func FromDense(s *array.Scope, m *mat.Dense) *array.Array[float64] {
	if m == nil {
		m = new(mat.Dense)
	}
	raw := m.RawMatrix()
	return upload(s, raw.Data, raw.Rows, raw.Cols, raw.Stride)
}

// FromVecDense copies a vector, which may be a column of a matrix, to the device. A nil vector
// counts as an empty one.
func FromVecDense(s *array.Scope, v *mat.VecDense) *array.Array[float64] {
	if v == nil {
		v = new(mat.VecDense)
	}
	raw := v.RawVector()
	return upload(s, raw.Data, raw.N, 1, raw.Inc).Reshape(raw.N)
}

// upload copies a matrix whose rows are stride apart.
func upload[T array.Element](s *array.Scope, data []T, rows, columns, stride int) *array.Array[T] {
	if stride != columns && rows > 1 {
		packed := make([]T, 0, rows*columns)
		for row := range rows {
			packed = append(packed, data[row*stride:][:columns]...)
		}
		data = packed
	}
	return array.From(s, data[:rows*columns], rows, columns)
}

// ToDense reads an array of two axes. An empty one gives an empty matrix, since gonum has no others.
func ToDense(s *array.Scope, a *array.Array[float64]) (*mat.Dense, error) {
	data, err := read(s, a, 2)
	switch {
	case err != nil:
		return nil, err
	case len(data) == 0:
		return new(mat.Dense), nil
	}
	return mat.NewDense(a.Shape()[0], a.Shape()[1], data), nil
}

// ToVecDense reads an array of one axis.
func ToVecDense(s *array.Scope, a *array.Array[float64]) (*mat.VecDense, error) {
	data, err := read(s, a, 1)
	switch {
	case err != nil:
		return nil, err
	case len(data) == 0:
		return new(mat.VecDense), nil
	}
	return mat.NewVecDense(len(data), data), nil
}

func read(s *array.Scope, a *array.Array[float64], rank int) ([]float64, error) {
	data, err := a.Read(s)
	if err == nil && len(a.Shape()) != rank {
		err = fmt.Errorf("clgonum: %w: %v does not have %d axes", array.ErrShape, a.Shape(), rank)
	}
	return data, err
}
