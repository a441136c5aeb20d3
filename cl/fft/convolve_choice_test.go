package fft_test

import (
	"testing"

	"github.com/clgo-dev/clgo/cl"
	"github.com/clgo-dev/clgo/cl/array"
	"github.com/clgo-dev/clgo/cl/fft"
	"github.com/clgo-dev/clgo/cl/internal/enginetest"
	"github.com/clgo-dev/clgo/internal/check"
)

// The direct method is one launch, and the Fourier method is several.
func convLaunches(t *testing.T, e *array.Engine, s *array.Scope, x, filter *array.Array[float32]) int64 {
	before := e.Stats().Launches
	fft.Convolve(s, x, filter, fft.Same).Release()
	check.OK(t, s.Wait())
	return e.Stats().Launches - before
}

func TestConvolvePicksItsMethodBySize(t *testing.T) {
	e, s := enginetest.Shared(), enginetest.Begin(t)
	check.Equal(t, convLaunches(t, e, s, convArray(s, 2000), convArray(s, 100)), 1)
	if !testing.Short() {
		check.Equal(t, convLaunches(t, e, s, convOnes(s, 1<<24), convArray(s, 512)) > 1, true)
	}
}

func TestConvolveNeedsNoScratchAndNoProgramsAfterWarm(t *testing.T) {
	const height, width, taps = 40, 300, 256
	limit := array.WithMemoryLimit(4 * (2*height*width + taps))
	e := check.Own(array.NewEngine(check.Must(cl.Open()).Context(), limit))(t)
	check.OK(t, e.Warm(t.Context(), func(s *array.Scope) { fft.Convolve(s, convArray(s, 4), convArray(s, 2), fft.Full) }))
	programs := e.Stats().Programs

	s := check.Must(e.Begin(t.Context()))
	defer s.End()
	x, filter := convArray(s, height, width), convArray(s, 16, 16)
	for _, view := range convViews {
		check.Equal(t, convLaunches(t, e, s, view(x), view(filter.Slice(0, 1, 6).Slice(1, 2, 7))), 1)
	}
	// With more memory, a CPU would take the Fourier method here.
	if !testing.Short() {
		check.Equal(t, convLaunches(t, e, s, x, filter.Reshape(taps).Broadcast(height, taps)), 1)
	}
	check.Equal(t, e.Stats().Programs, programs)
}
