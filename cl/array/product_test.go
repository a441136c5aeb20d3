package array

import (
	"math"
	"slices"
	"testing"

	"github.com/x448/float16"

	"github.com/clgo-dev/clgo/cl/internal/dtype"
	"github.com/clgo-dev/clgo/internal/check"
)

// awkwardProducts reach every tiling, both aligned and not, with k whole and cut into parts.
func awkwardProducts() []productCase {
	cases := []productCase{
		{batch: 1, m: 1, n: 1, k: 1, alpha: 1},
		{batch: 1, m: 1, n: 1, k: 1031, alpha: 1},
		{batch: 2, m: 1, n: 132, k: 40, alpha: 1, beta: 1},
		{batch: 1, m: 37, n: 1, k: 301, skip: 1, alpha: -2},
		{batch: 1, m: 3, n: 12, k: 520, alpha: 1, beta: -1},
		{batch: 2, m: 35, n: 2, k: 7, skip: 2, oneB: true, alpha: 1},
		{batch: 1, m: 12, n: 20, k: 12, alpha: 2, beta: 0.5},
		{batch: 1, m: 100, n: 68, k: 8, alpha: 1},
		{batch: 1, m: 97, n: 69, k: 9, skip: 3, alpha: 1},
		{batch: 1, m: 29, n: 35, k: 133, skip: 1, alpha: 2, beta: -1},
		{batch: 1, m: 9, n: 5, k: 0, alpha: 1, beta: 2},
		{batch: 2, m: 2, n: 3, k: 0, alpha: 1},
	}
	if testing.Short() {
		return cases
	}
	for _, rows := range []int{1, 2, 4, 5, 8, 9, 16, 17, 32, 33, 64, 65} {
		cases = append(cases,
			productCase{batch: 1, m: rows, n: 532, k: 140, alpha: 1},
			productCase{batch: 2, m: 261, n: rows, k: 67, skip: 1, alpha: 0.5, beta: -1})
	}
	return append(cases,
		productCase{batch: 2, m: 252, n: 252, k: 44, alpha: 1, beta: 1},
		productCase{batch: 1, m: 501, n: 123, k: 45, skip: 1, alpha: 1},
		productCase{batch: 1, m: 60, n: 1020, k: 44, alpha: 1, beta: 1},
		productCase{batch: 2, m: 509, n: 61, k: 45, skip: 1, alpha: 1},
		productCase{batch: 1, m: 5, n: 41, k: 9001, alpha: 1},
		productCase{batch: 1, m: 260, n: 388, k: 100, skip: 4, alpha: 1, beta: 1},
		productCase{batch: 3, m: 193, n: 257, k: 131, oneB: true, alpha: -1},
		productCase{batch: 1, m: 132, n: 136, k: 64, skip: 1, alpha: 1},
		productCase{batch: 1, m: 70, n: 72, k: 1100, alpha: 3, beta: 2},
		productCase{batch: 2, m: 24, n: 19, k: 2051, alpha: 1},
		productCase{batch: 1, m: 535, n: 290, k: 270, skip: 1, alpha: 0.5, beta: 1},
		productCase{batch: 1, m: 7, n: 1100, k: 19, alpha: 1, beta: 1},
		productCase{batch: 1, m: 1, n: 4133, k: 19, alpha: 1, beta: 1},
		productCase{batch: 1, m: 1, n: 43, k: 20011, alpha: 1},
		productCase{batch: 300, m: 3, n: 3, k: 3, alpha: 1})
}

// checkAwkwardProducts pretends that the device has one compute unit, which gives small products
// the largest tiles, and then that it has many, which cuts k.
func checkAwkwardProducts[T Float](t *testing.T, tolerance float64) {
	eachStrategyIn[T](t, func(t *testing.T, e *Engine) {
		units, transposes := []int{1, 24}, [][2]bool{{false, true}, {true, false}, {false, false}, {true, true}}
		if testing.Short() {
			units, transposes = units[:1], transposes[:2]
		} else if e != nativeEngine() && !*exhaustive { // each layout is several programs
			transposes = transposes[2:3]
		} else if typeOf[T]() != dtype.Float32 && !*exhaustive {
			transposes = transposes[:2]
		}
		defer func(units int) { e.inner.Target.Units = units }(e.inner.Target.Units)
		for _, e.inner.Target.Units = range units {
			for _, p := range awkwardProducts() {
				for _, pair := range transposes {
					p.transposeA, p.transposeB = pair[0], pair[1]
					checkProduct[T](t, e, p, tolerance)
				}
			}
		}
	})
}

func TestProductOfFloat32(t *testing.T) { checkAwkwardProducts[float32](t, 3e-5) }
func TestProductOfFloat64(t *testing.T) { checkAwkwardProducts[float64](t, 1e-13) }
func TestProductOfFloat16(t *testing.T) { checkAwkwardProducts[float16.Float16](t, 4e-3) }

func TestProductMayBeEmpty(t *testing.T) {
	eachStrategy(t, func(t *testing.T, e *Engine) {
		s := begin(t, e)
		for _, size := range [][3]int{{0, 3, 3}, {2, 0, 3}, {2, 3, 0}} {
			out := MatMul(s, Full[float32](s, 1, size[0], size[1], 2), Full[float32](s, 1, 2, size[2]))
			check.OK(t, s.Wait())
			check.Equal(t, out.Len(), 0)
		}
	})
}

// The infinity must reach its own row alone, though tiles read past the edges of their operands.
func TestProductKeepsInfinityInItsRow(t *testing.T) {
	eachStrategy(t, func(t *testing.T, e *Engine) {
		s := begin(t, e)
		const n, k = 12, 12
		for _, m := range []int{2, 12} {
			values, want := slices.Repeat([]float32{1}, m*k), slices.Repeat([]float32{k}, m*n)
			values[(m-1)*k] = float32(math.Inf(1))
			copy(want[(m-1)*n:], slices.Repeat([]float32{values[(m-1)*k]}, n))
			a, b := From(s, values, m, k), Full[float32](s, 1, n, k)
			same(t, read(t, s, MatMul(s, a, b)), want)
			same(t, read(t, s, MatMul(s, a, b.T())), want)
		}
	})
}

func TestProductOfAHugeMatrix(t *testing.T) {
	const rows, columns = 1<<21 + 8, 1024
	if !*huge {
		t.Skip("pass -huge")
	}
	s := begin(t, newEngine(t))
	matrix := Full[float32](s, 0, rows, columns)
	Assign(s, matrix.Rows(rows-1, rows), Full[float32](s, 1, 1, columns))
	for _, n := range []int{1, 4, 40} {
		sums := MatMul(s, matrix, Full[float32](s, 1, n, columns).T())
		want := slices.Concat(make([]float32, n), slices.Repeat([]float32{columns}, n))
		same(t, read(t, s, sums.Rows(rows-2, rows)), want)
		same(t, read(t, s, MatMul(s, sums.T(), matrix)), slices.Repeat([]float32{columns}, n*columns))
	}
}
