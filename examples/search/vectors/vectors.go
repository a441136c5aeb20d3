// Package vectors reads or makes the unit vectors that the service searches.
package vectors

import (
	"errors"
	"fmt"
	"math"
)

// A Source gives vectors of length one, a few rows at a time, so that they need not fit in the
// host's memory.
type Source interface {
	// Shape is the number of vectors, and the number of elements in each.
	Shape() (rows, dim int)
	// Read fills dst with the rows from first on.
	Read(first int, dst Set) error
}

// A Set is vectors of length one in memory, a row each.
type Set struct {
	Data      []float32
	Rows, Dim int
}

// NewSet makes room for vectors.
func NewSet(rows, dim int) Set { return Set{make([]float32, rows*dim), rows, dim} }

// Row is one vector.
func (s Set) Row(i int) []float32 { return s.Data[i*s.Dim:][:s.Dim] }

// Shape is s.Rows and s.Dim.
func (s Set) Shape() (rows, dim int) { return s.Rows, s.Dim }

// Read makes a Set a Source.
func (s Set) Read(first int, dst Set) error {
	copy(dst.Data, s.Data[first*s.Dim:])
	return nil
}

// pieceElements is about how many elements Stream holds at once.
const pieceElements = 1 << 20

// Stream calls use with one piece after another of the rows from first up to end. All pieces share
// the same memory.
func Stream(source Source, first, end int, use func(first int, piece Set) error) error {
	_, dim := source.Shape()
	room := NewSet(min(max(pieceElements/dim, 1), end-first), dim)
	for ; first < end; first += room.Rows {
		rows := min(room.Rows, end-first)
		piece := Set{room.Data[:rows*dim], rows, dim}
		if err := source.Read(first, piece); err != nil {
			return err
		}
		if err := use(first, piece); err != nil {
			return err
		}
	}
	return nil
}

// readAll gathers a source's vectors in memory.
func readAll(source Source) (Set, error) {
	all := NewSet(source.Shape())
	err := Stream(source, 0, all.Rows, func(first int, piece Set) error {
		copy(all.Data[first*all.Dim:], piece.Data)
		return nil
	})
	if err != nil {
		return Set{}, err
	}
	return all, nil
}

// Normalize scales v to length one.
func Normalize(v []float32) error {
	var squares float64
	for _, x := range v {
		squares += float64(x) * float64(x)
	}
	if !(squares > 0) || math.IsInf(squares, 0) {
		return errors.New("the vector is zero, or is not finite")
	}
	scale := 1 / math.Sqrt(squares)
	for i, x := range v {
		v[i] = float32(float64(x) * scale)
	}
	return nil
}

// NormalizeInto stores v in dst, scaled to length one. It divides by the largest element first, since
// the square of a float64 can overflow or vanish.
func NormalizeInto(dst []float32, v []float64) error {
	var largest float64
	for i, x := range v {
		if math.IsNaN(x) || math.IsInf(x, 0) {
			return fmt.Errorf("the vector is not finite: element %d is %v", i, x)
		}
		if math.Abs(x) > largest {
			largest = math.Abs(x)
		}
	}
	if largest == 0 {
		return errors.New("the vector is zero, so it has no direction")
	}
	var squares float64
	for _, x := range v {
		x /= largest
		squares += x * x
	}
	scale := 1 / math.Sqrt(squares)
	for i, x := range v {
		dst[i] = float32(x / largest * scale)
	}
	return nil
}
