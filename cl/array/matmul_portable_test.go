package array

import (
	"testing"

	"github.com/x448/float16"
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
		{batch: 1, m: 67, n: 69, k: 9, skip: 3, alpha: 1},
		{batch: 1, m: 9, n: 5, k: 0, alpha: 1, beta: 2},
		{batch: 2, m: 2, n: 3, k: 0, alpha: 1},
		{batch: 1, m: 0, n: 3, k: 2, alpha: 1},
		{batch: 1, m: 3, n: 0, k: 2, alpha: 1},
		{batch: 0, m: 3, n: 3, k: 2, alpha: 1},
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
		productCase{batch: 1, m: 260, n: 388, k: 100, skip: 4, alpha: 1, beta: 1},
		productCase{batch: 3, m: 193, n: 257, k: 131, oneB: true, alpha: -1},
		productCase{batch: 1, m: 132, n: 136, k: 64, skip: 1, alpha: 1},
		productCase{batch: 1, m: 70, n: 72, k: 1100, alpha: 3, beta: 2},
		productCase{batch: 2, m: 24, n: 19, k: 2051, alpha: 1},
		productCase{batch: 300, m: 3, n: 3, k: 3, alpha: 1})
}

func checkAwkwardProducts[T Float](t *testing.T, tolerance float64, transposes ...[2]bool) {
	eachStrategy(t, func(t *testing.T, e *Engine) {
		if !e.target.float64 {
			t.Skip("the device has no float64")
		}
		for _, pair := range transposes {
			for _, p := range awkwardProducts() {
				p.transposeA, p.transposeB = pair[0], pair[1]
				checkProduct[T](t, e, p, tolerance)
			}
		}
	})
}

var everyTranspose = [][2]bool{{false, false}, {false, true}, {true, false}, {true, true}}

func TestProductOfFloat32(t *testing.T) { checkAwkwardProducts[float32](t, 2e-5, everyTranspose...) }

func TestProductOfFloat64(t *testing.T) { checkAwkwardProducts[float64](t, 1e-13, everyTranspose...) }

func TestProductOfFloat16(t *testing.T) {
	checkAwkwardProducts[float16.Float16](t, 4e-3, everyTranspose...)
}
