// Package vectors reads or makes the unit vectors that the service searches.
package vectors

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"sync"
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

// Normalize stores v in dst, scaled to length one. It divides by the largest element first, so that
// the sum of squares neither overflows nor vanishes.
func Normalize(dst []float32, v []float64) error {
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

// Random is a Source that gives the same vectors for the same seed.
type Random struct {
	Seed      uint64
	Rows, Dim int
}

// Shape is r.Rows and r.Dim.
func (r Random) Shape() (rows, dim int) { return r.Rows, r.Dim }

// Read makes the rows on all cores. It never fails.
func (r Random) Read(first int, dst Set) error {
	var wg sync.WaitGroup
	workers := min(runtime.GOMAXPROCS(0), dst.Rows)
	for worker := range workers {
		wg.Go(func() {
			scratch := make([]float64, r.Dim)
			for i := worker * dst.Rows / workers; i < (worker+1)*dst.Rows/workers; i++ {
				r.makeRow(first+i, dst.Row(i), scratch)
			}
		})
	}
	wg.Wait()
	return nil
}

// All makes every vector at once.
func (r Random) All() Set {
	all := NewSet(r.Rows, r.Dim)
	_ = r.Read(0, all)
	return all
}

// makeRow draws again in the rare case that all elements are zero.
func (r Random) makeRow(row int, dst []float32, scratch []float64) {
	generator := rand.NewPCG(r.Seed, uint64(row))
	for {
		for i := range scratch {
			scratch[i] = float64(float32(int32(generator.Uint64())))
		}
		if Normalize(dst, scratch) == nil {
			return
		}
	}
}
