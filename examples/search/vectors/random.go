package vectors

import (
	"math/rand/v2"
	"runtime"
	"sync"
)

// Random makes the same vectors for the same arguments.
func Random(seed uint64, rows, dim int) Set {
	all := NewSet(rows, dim)
	_ = RandomSource{seed, rows, dim}.Read(0, all)
	return all
}

// A RandomSource gives the vectors of [Random], a few at a time.
type RandomSource struct {
	Seed      uint64
	Rows, Dim int
}

// Shape is r.Rows and r.Dim.
func (r RandomSource) Shape() (rows, dim int) { return r.Rows, r.Dim }

// Read makes the rows on all cores. It never fails.
func (r RandomSource) Read(first int, dst Set) error {
	var wg sync.WaitGroup
	workers := min(runtime.GOMAXPROCS(0), dst.Rows)
	for worker := range workers {
		wg.Go(func() {
			for i := worker * dst.Rows / workers; i < (worker+1)*dst.Rows/workers; i++ {
				r.makeRow(first+i, dst.Row(i))
			}
		})
	}
	wg.Wait()
	return nil
}

// makeRow draws again in the rare case that all elements are zero.
func (r RandomSource) makeRow(row int, dst []float32) {
	generator := rand.NewPCG(r.Seed, uint64(row))
	for {
		for i := range dst {
			dst[i] = float32(int32(generator.Uint64()))
		}
		if Normalize(dst) == nil {
			return
		}
	}
}
