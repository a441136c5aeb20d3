// Package vectors loads or makes the unit vectors that the service searches.
package vectors

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"runtime"
	"slices"
	"strings"
	"sync"

	"codeberg.org/sbinet/npyio/npy"
)

// A Set is vectors of length one, a row each.
type Set struct {
	Data      []float32
	Rows, Dim int
}

// Row is one vector.
func (s Set) Row(i int) []float32 { return s.Data[i*s.Dim:][:s.Dim] }

// Normalize scales v to length one.
func Normalize(v []float32) error {
	var sum float64
	for _, x := range v {
		sum += float64(x) * float64(x)
	}
	if !(sum > 0) || math.IsInf(sum, 0) {
		return errors.New("the vector is zero, or is not finite")
	}
	scale := 1 / math.Sqrt(sum)
	for i, x := range v {
		v[i] = float32(float64(x) * scale)
	}
	return nil
}

// eachRow calls f for every row, on all cores.
func (s Set) eachRow(f func(row int)) {
	var wg sync.WaitGroup
	workers := runtime.GOMAXPROCS(0)
	for w := range workers {
		wg.Go(func() {
			for row := w * s.Rows / workers; row < (w+1)*s.Rows/workers; row++ {
				f(row)
			}
		})
	}
	wg.Wait()
}

// Random makes the same vectors for the same arguments.
func Random(seed uint64, rows, dim int) Set {
	s := Set{make([]float32, rows*dim), rows, dim}
	s.eachRow(func(row int) {
		source := rand.NewPCG(seed, uint64(row))
		for v := s.Row(row); Normalize(v) != nil; {
			for i := range v {
				v[i] = float32(int32(source.Uint64()))
			}
		}
	})
	return s
}

// Load reads a NumPy file that holds a matrix of float32 or float64.
func Load(path string) (Set, error) {
	file, err := os.Open(path)
	if err != nil {
		return Set{}, err
	}
	defer file.Close()
	s, err := decode(file)
	for row := 0; row < s.Rows && err == nil; row++ {
		if err = Normalize(s.Row(row)); err != nil {
			err = fmt.Errorf("row %d: %w", row, err)
		}
	}
	if err != nil {
		return Set{}, fmt.Errorf("%s: %w", path, err)
	}
	return s, nil
}

func decode(file *os.File) (s Set, err error) {
	info, err := file.Stat()
	if err != nil {
		return s, err
	}
	r, err := npy.NewReader(bufio.NewReader(file))
	if err != nil {
		return s, err
	}
	header := r.Header.Descr
	width := map[string]int64{"<f4": 4, ">f4": 4, "<f8": 8, ">f8": 8}[strings.Trim(header.Type, "'")]
	switch {
	case width == 0:
		return s, fmt.Errorf("the elements are %s; save them as float32", header.Type)
	case len(header.Shape) != 2 || slices.Min(header.Shape) < 1:
		return s, fmt.Errorf("the shape is %v; save a matrix with a row for each vector", header.Shape)
	case int64(header.Shape[0]) > info.Size()/width/int64(header.Shape[1]):
		return s, fmt.Errorf("the file is too short for the shape %v", header.Shape)
	}
	s.Rows, s.Dim = header.Shape[0], header.Shape[1]
	if width == 4 {
		err = r.Read(&s.Data)
	} else {
		var wide []float64
		err = r.Read(&wide)
		for _, x := range wide {
			s.Data = append(s.Data, float32(x))
		}
	}
	if header.Fortran && err == nil {
		byColumn := slices.Clone(s.Data)
		for i, x := range byColumn {
			s.Row(i % s.Rows)[i/s.Rows] = x
		}
	}
	return s, err
}

// A Match is a row, and its cosine with a query.
type Match struct {
	Index int     `json:"index"`
	Score float32 `json:"score"`
}

// Best sorts matches, best first and then by index, and keeps k.
func Best(matches []Match, k int) []Match {
	slices.SortFunc(matches, func(a, b Match) int { return cmp.Or(cmp.Compare(b.Score, a.Score), a.Index-b.Index) })
	return matches[:min(k, len(matches))]
}

// Verify checks an answer for a unit query against brute force. Near ties may come in any order.
func (s Set) Verify(query []float32, k int, answer []Match) error {
	all := make([]Match, s.Rows)
	s.eachRow(func(row int) {
		var sum float64
		for i, x := range s.Row(row) {
			sum += float64(x) * float64(query[i])
		}
		all[row] = Match{row, float32(sum)}
	})
	want, seen := Best(slices.Clone(all), k), map[int]bool{}
	near := func(a, b Match) bool { return math.Abs(float64(a.Score-b.Score)) < 1e-6 }
	if !slices.EqualFunc(answer, want, func(got, want Match) bool {
		fresh := got.Index >= 0 && got.Index < s.Rows && !seen[got.Index]
		seen[got.Index] = true
		return fresh && near(got, want) && near(got, all[got.Index])
	}) {
		return fmt.Errorf("got %v; brute force gives %v", answer, want)
	}
	return nil
}
