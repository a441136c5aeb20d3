package fft_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/clgo-dev/clgo/cl/array"
	"github.com/clgo-dev/clgo/cl/fft"
	"github.com/clgo-dev/clgo/cl/internal/engine"
	"github.com/clgo-dev/clgo/cl/internal/enginetest"
	"github.com/clgo-dev/clgo/cl/internal/layout"
	"github.com/clgo-dev/clgo/internal/check"
)

var convModes = []fft.Mode{fft.Full, fft.Same, fft.Valid}

// convSizes is the shapes of x and of a filter.
type convSizes struct{ x, filter []int }

func convOf(shape ...int) []int { return shape }

// convBy runs a test with one method forced, in the device's own form of kernel and in some others.
func convBy(t *testing.T, method string, forms []string, test func(*testing.T, *array.Scope)) {
	enginetest.Under(t, forms, func(t *testing.T, s *array.Scope) {
		engine.ScopeOf(s).Force(method)
		test(t, s)
	})
}

// convDirectly runs a test by the direct method, in each form of kernel.
func convDirectly(t *testing.T, test func(*testing.T, *array.Scope)) {
	convBy(t, "direct", enginetest.OtherForms(), test)
}

// convExhaustiveForms is the other forms of kernel, for a test that gets them only with -exhaustive.
func convExhaustiveForms() []string {
	if *enginetest.Exhaustive {
		return enginetest.OtherForms()
	}
	return nil
}

// convWhole is random whole numbers, whose sums are exact in any order.
func convWhole[T float32 | float64](shape []int) []T {
	values := make([]T, layout.Product(shape))
	random := rand.New(rand.NewPCG(uint64(len(values)), uint64(len(shape))))
	for i := range values {
		values[i] = T(random.IntN(15) - 7)
	}
	return values
}

// convPlainly adds each product to the full convolution, and then keeps the mode's part.
func convPlainly[T float32 | float64](x, filter []T, sizes convSizes, mode fft.Mode) (want []T, shape []int) {
	batch := sizes.x[:len(sizes.x)-len(sizes.filter)]
	n, k := [2]int{1, 1}, [2]int{1, 1}
	copy(n[2-len(sizes.filter):], sizes.x[len(batch):])
	copy(k[2-len(sizes.filter):], sizes.filter)
	var full, kept [2]int
	for axis := range full {
		full[axis] = n[axis] + k[axis] - 1
		valid := max(n[axis]-k[axis], k[axis]-n[axis]) + 1
		kept[axis] = map[fft.Mode]int{fft.Full: full[axis], fft.Same: n[axis], fft.Valid: valid}[mode]
	}
	for image := range slices.Chunk(x, n[0]*n[1]) {
		sums := make([]T, full[0]*full[1])
		for i, value := range image {
			for row := range k[0] {
				line := sums[(i/n[1]+row)*full[1]+i%n[1]:]
				for column, tap := range filter[row*k[1]:][:k[1]] {
					line[column] += value * tap
				}
			}
		}
		top, left := (full[0]-kept[0])/2, (full[1]-kept[1])/2
		for row := range kept[0] {
			want = append(want, sums[(top+row)*full[1]+left:][:kept[1]]...)
		}
	}
	return want, slices.Concat(batch, kept[2-len(sizes.filter):])
}

// convHasValid reports whether the sizes have a result in the mode Valid.
func convHasValid(sizes convSizes) bool {
	x, k := sizes.x[len(sizes.x)-len(sizes.filter):], sizes.filter
	return len(k) == 1 || (x[0]-k[0])*(x[1]-k[1]) >= 0
}

// convCompare allows each output an error relative to the largest.
func convCompare[T float32 | float64](t *testing.T, s *array.Scope, what any, result *array.Array[T], want []T, shape []int, tolerance float64) {
	t.Helper()
	got, err := result.Read(s)
	check.OK(t, err)
	check.Equal(t, result.Shape(), shape)
	result.Release()
	largest := 0.0
	for _, w := range want {
		if size := math.Abs(float64(w)); size > largest && !math.IsInf(size, 0) {
			largest = size
		}
	}
	for i, w := range want {
		bothNaN := math.IsNaN(float64(got[i])) && math.IsNaN(float64(w))
		if !(got[i] == w || bothNaN || math.Abs(float64(got[i]-w)) <= tolerance*largest) {
			t.Fatalf("%v: element %d of %v is %v; want %v", what, i, shape, got[i], w)
		}
	}
}

// convCheck compares with plain Go in every mode. The arrays hold these values, in any layout.
func convCheck[T float32 | float64](t *testing.T, s *array.Scope, x, filter *array.Array[T], values, taps []T, tolerance float64) {
	t.Helper()
	sizes := convSizes{x.Shape(), filter.Shape()}
	for _, mode := range convModes {
		if mode != fft.Valid || convHasValid(sizes) {
			want, shape := convPlainly(values, taps, sizes, mode)
			convCompare(t, s, fmt.Sprint(sizes, " in mode ", mode), fft.Convolve(s, x, filter, mode), want, shape, tolerance)
		}
	}
}

// convCheckSizes is convCheck for dense arrays of each of some sizes.
func convCheckSizes[T float32 | float64](t *testing.T, s *array.Scope, tolerance float64, all ...convSizes) {
	t.Helper()
	for _, sizes := range all {
		values, taps := convWhole[T](sizes.x), convWhole[T](sizes.filter)
		convCheck(t, s, array.From(s, values, sizes.x...), array.From(s, taps, sizes.filter...), values, taps, tolerance)
	}
}
