package fft_test

import (
	"testing"

	"github.com/clgo-dev/clgo/cl/array"
	"github.com/clgo-dev/clgo/cl/fft"
	"github.com/clgo-dev/clgo/cl/internal/enginetest"
	"github.com/clgo-dev/clgo/internal/check"
)

func holds[T array.Value](t *testing.T, s *array.Scope, a *array.Array[T], want ...T) {
	t.Helper()
	check.Equal(t, check.Must(a.Read(s)), want)
}

func TestFrequencies(t *testing.T) {
	s := enginetest.Begin(t)
	holds(t, s, fft.Frequencies[float32](s, 1, 1), 0)
	holds(t, s, fft.Frequencies[float32](s, 2, 1), 0, -0.5)
	holds(t, s, fft.Frequencies[float32](s, 5, 0.1), 0, 2, 4, -4, -2)
	holds(t, s, fft.Frequencies[float32](s, 8, 1.0/8000), 0, 1000, 2000, 3000, -4000, -3000, -2000, -1000)
	holds(t, s, fft.RealFrequencies[float32](s, 1, 1), 0)
	holds(t, s, fft.RealFrequencies[float32](s, 5, 0.1), 0, 2, 4)
	holds(t, s, fft.RealFrequencies[float32](s, 8, 1.0/8000), 0, 1000, 2000, 3000, 4000)
	holds(t, s, fft.RealFrequencies[float32](s, 441_000, 1.0/16000).Index(0, 220_500), 8000)
	enginetest.NeedFloat64(t)
	holds(t, s, fft.Frequencies[float64](s, 3, 1), 0, 1.0/3, -1.0/3)
}

func TestShifts(t *testing.T) {
	s := enginetest.Begin(t)
	x := array.From(s, check.Count[int32](10), 2, 5)
	holds(t, s, fft.Shift(s, x, -1), 3, 4, 0, 1, 2, 8, 9, 5, 6, 7)
	holds(t, s, fft.InverseShift(s, x, -1), 2, 3, 4, 0, 1, 7, 8, 9, 5, 6)
	holds(t, s, fft.Shift(s, x), 8, 9, 5, 6, 7, 3, 4, 0, 1, 2)
	holds(t, s, fft.Shift(s, x.T(), 0), 3, 8, 4, 9, 0, 5, 1, 6, 2, 7)
	holds(t, s, fft.InverseShift(s, fft.Shift(s, x)), check.Count[int32](10)...)
	holds(t, s, fft.Shift(s, x.Index(0, 1).Index(0, 1)), 6)
	check.Equal(t, fft.Shift(s, x.Slice(0, 0, 0)).Shape(), []int{0, 5})

	// Shifting axes of size 2 reverses them.
	cube := array.From(s, check.Count[int32](128), 2, 2, 2, 2, 2, 2, 2)
	holds(t, s, fft.Shift(s, cube), check.Must(cube.Reshape(-1).Step(0, -1).Read(s))...)

	// Slices of this view have more axes than a launch takes.
	gaps := array.From(s, check.Count[int32](1<<17), 4, 4, 4, 4, 4, 4, 4, 2, 2, 2)
	for axis := range 7 {
		gaps = gaps.Step(axis, 3)
	}
	holds(t, s, fft.Shift(s, gaps, 7, 8, 9, 0, 1, 2, 3, 4, 5, 6), check.Must(array.Copy(s, gaps).Reshape(-1).Step(0, -1).Read(s))...)
}
