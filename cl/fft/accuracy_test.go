package fft_test

import (
	"math"
	"math/cmplx"
	"testing"

	"github.com/clgo-dev/clgo/cl/array"
	"github.com/clgo-dev/clgo/cl/fft"
	"github.com/clgo-dev/clgo/cl/internal/enginetest"
)

// eachPrecision runs a test of long arrays by the device's own strategy.
func eachPrecision(t *testing.T, singles func(single), doubles func(double)) {
	if testing.Short() {
		t.Skip("the arrays are long")
	}
	t.Run("float32", func(t *testing.T) { under(t, nil, singles) })
	t.Run("float64", func(t *testing.T) {
		enginetest.NeedFloat64(t)
		under(t, nil, doubles)
	})
}

func longLengths(usual []int, exhaustive ...int) []int {
	if *enginetest.Exhaustive {
		return append(usual, exhaustive...)
	}
	return usual
}

func TestLongTransformsAgreeWithGonum(t *testing.T) { eachPrecision(t, agreeWithGonum, agreeWithGonum) }

// With -v, this prints the errors that the manual gives.
func agreeWithGonum[C complex64 | complex128, F float32 | float64](b bench[C, F]) {
	for _, n := range longLengths([]int{1 << 17}, 1024, 1_000_000, 1<<20, 1<<24) {
		array.Temp(b.s, func() *array.Array[C] {
			x := b.complexes(n)
			got, want := gridOf(b, b.s, fft.Forward(b.s, x)), gridOf(b, b.s, x).forward(0)
			b.agrees("Forward", got, want)
			b.Logf("%d points: %.2g", n, errorOf(got.data, want.data))
			return nil
		})
	}
}

func TestLongPrimeTransforms(t *testing.T) { eachPrecision(t, longPrimes, longPrimes) }

// gonum takes n² steps for a prime. So this transforms a sum of a few impulses, whose transform is
// a sum of as many waves. That is no easier for Bluestein's method, whose convolution fills all points.
func longPrimes[C complex64 | complex128, F float32 | float64](b bench[C, F]) {
	for _, n := range longLengths([]int{20011}, 1009, 1_000_003, 1<<24-3) {
		array.Temp(b.s, func() *array.Array[C] {
			impulses, want := make([]C, n), grid{[]int{n}, make([]complex128, n)}
			for range 3 {
				j, height := b.random.IntN(n), complex(float64(1+b.random.IntN(4)), float64(b.random.IntN(4)))
				impulses[j] += C(height)
				for k := range want.data {
					want.data[k] += height * cmplx.Rect(1, -2*math.Pi*float64(j*k%n)/float64(n))
				}
			}
			spectrum := fft.Forward(b.s, array.From(b.s, impulses))
			got := gridOf(b, b.s, spectrum)
			b.agrees("Forward", got, want)
			b.Logf("%d points: %.2g", n, errorOf(got.data, want.data))

			waves := make([]C, n)
			for k, z := range want.data {
				waves[k] = C(z)
			}
			back := gridOf(b, b.s, fft.Inverse(b.s, array.From(b.s, waves)))
			b.agrees("Inverse", back, gridOf(b, b.s, array.From(b.s, impulses)))
			return nil
		})
	}
}
