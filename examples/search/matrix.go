package main

import (
	"github.com/x448/float16"

	"github.com/clgo-dev/clgo/cl"
	"github.com/clgo-dev/clgo/cl/array"
	"github.com/clgo-dev/clgo/examples/search/vectors"
)

// A format is the type in which a device holds vectors.
type format int

const (
	asFloat32 format = iota
	asFloat16
)

const (
	floatBytes = 4
	halfBytes  = 2

	// A row of float16 is padded with zeros to a multiple of halfAlignment elements. Tensor cores read
	// such rows in place, and would need a copy of any others for each search.
	halfAlignment = 8
)

// halfPadding is the number of zeros that follow a vector in float16.
func halfPadding(dim int) int { return (halfAlignment - dim%halfAlignment) % halfAlignment }

// rowBytes is the memory that one vector takes.
func (f format) rowBytes(dim int) int64 {
	if f == asFloat16 {
		return halfBytes * int64(dim+halfPadding(dim))
	}
	return floatBytes * int64(dim)
}

// queryBytes is the memory that one query takes, with the copies that convert it.
func (f format) queryBytes(dim int) int64 {
	bytes := asFloat32.rowBytes(dim)
	if f == asFloat16 {
		bytes += 2 * f.rowBytes(dim) // rounded, and then padded
	}
	return bytes
}

// A matrix is vectors in one buffer. It takes and gives float32, whatever it holds.
type matrix interface {
	// write stores vectors from a row on.
	write(s *array.Scope, row int, piece vectors.Set)
	// best returns the k best scores of each query, and their rows.
	best(s *array.Scope, queries *array.Array[float32], k int) (*array.Array[float32], *array.Array[int32])
}

func (f format) newMatrix(c *cl.Context, rows, dim int) (matrix, error) {
	if f == asFloat16 {
		buffer, err := cl.NewBuffer[float16.Float16](c, rows*(dim+halfPadding(dim)))
		return matrixOf[float16.Float16]{buffer, rows, toHalves}, err
	}
	buffer, err := cl.NewBuffer[float32](c, rows*dim)
	return matrixOf[float32]{buffer, rows, unchanged}, err
}

// A matrixOf holds elements of type T. Its vectors and their queries both pass through convert.
type matrixOf[T array.Float] struct {
	buffer  *cl.Buffer[T]
	rows    int
	convert func(*array.Scope, *array.Array[float32]) *array.Array[T]
}

func (m matrixOf[T]) write(s *array.Scope, row int, piece vectors.Set) {
	all := array.FromBuffer(s, m.buffer, m.rows, -1)
	converted := m.convert(s, array.From(s, piece.Data, piece.Rows, piece.Dim))
	array.Assign(s, all.Rows(row, row+piece.Rows), converted)
}

func (m matrixOf[T]) best(s *array.Scope, queries *array.Array[float32], k int) (*array.Array[float32], *array.Array[int32]) {
	all := array.FromBuffer(s, m.buffer, m.rows, -1)
	return array.MatMulTopK[float32](s, m.convert(s, queries), all.T(), k)
}

func unchanged(_ *array.Scope, rows *array.Array[float32]) *array.Array[float32] { return rows }

// toHalves rounds and pads on the device, which spares the host that work.
func toHalves(s *array.Scope, rows *array.Array[float32]) *array.Array[float16.Float16] {
	halves := array.Convert[float16.Float16](s, rows)
	padding := halfPadding(rows.Size(1))
	if padding == 0 {
		return halves
	}
	return array.Pad(s, halves, 0, padding, 0, array.Axis(1))
}
