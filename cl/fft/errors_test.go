package fft_test

import (
	"context"
	"math"
	"testing"

	"github.com/clgo-dev/clgo/cl"
	"github.com/clgo-dev/clgo/cl/array"
	"github.com/clgo-dev/clgo/cl/fft"
	"github.com/clgo-dev/clgo/cl/internal/enginetest"
	"github.com/clgo-dev/clgo/internal/check"
)

func TestBadTransforms(t *testing.T) {
	type scope = *array.Scope
	complexes := func(s scope, shape ...int) *array.Array[complex64] { return array.Empty[complex64](s, shape...) }
	reals := func(s scope, shape ...int) *array.Array[float32] { return array.Empty[float32](s, shape...) }
	for _, bad := range []struct {
		call  func(s scope) any
		kind  error
		words string
	}{
		{func(s scope) any { return fft.Forward(s, complexes(s, 3, 0)) }, array.ErrShape, "axis 1 of [3 0] has the length 0"},
		{func(s scope) any { return fft.Real[complex64](s, reals(s, 0, 4), 0, 1) }, array.ErrShape, "axis 0 of [0 4] has the length 0"},
		{func(s scope) any { return fft.Inverse(s, complexes(s, 3, 4), 1, -1) }, array.ErrShape, "[1 -1] names axis 1 of [3 4] twice"},
		{func(s scope) any { return fft.Forward(s, complexes(s, 3, 4), 2) }, array.ErrShape, "[3 4] has no axis 2"},
		{func(s scope) any { return fft.Forward(s, complexes(s)) }, array.ErrShape, "[] has no axis -1"},
		{func(s scope) any { return fft.Forward(s, complexes(s, 1).Broadcast(1<<30+1)) }, array.ErrShape, "from 1 to 1073741824"},
		{func(s scope) any { return fft.Forward(s, complexes(s, 1).Broadcast(1<<20, 1<<30)) }, nil, "fourier transform"},
		{func(s scope) any { return fft.Forward[complex64](s, nil) }, array.ErrScope, "parameter x"},
		{func(s scope) any { return fft.InverseReal[float32](s, complexes(s, 2, 5), 10) }, array.ErrShape, "needs 6 elements there, and 5 fit the lengths [8 9]"},
		{func(s scope) any { return fft.InverseReal[float32](s, complexes(s, 2, 5), 8, 1, 0) }, array.ErrShape, "does not fit axis 0"},
		{func(s scope) any { return fft.InverseReal[float32](s, complexes(s, 1), 0) }, array.ErrShape, "n is the length 0"},
		{func(s scope) any { return fft.InverseReal[float32](s, complexes(s, 1), -1) }, array.ErrShape, "n is the length -1"},
		{func(s scope) any { return fft.Real[complex128](s, reals(s, 4)) }, array.ErrArgument, "float32 and complex128 differ in precision"},
		{func(s scope) any { return fft.InverseReal[float64](s, complexes(s, 3), 4) }, array.ErrArgument, "float64 and complex64"},
		{func(s scope) any { return fft.Frequencies[float32](s, 0, 1) }, array.ErrShape, "n is the length 0"},
		{func(s scope) any { return fft.Frequencies[float32](s, 4, 0) }, array.ErrArgument, "the spacing 0"},
		{func(s scope) any { return fft.Frequencies[float32](s, 100, 1e-39) }, array.ErrArgument, "the spacing 1e-39"},
		{func(s scope) any { return fft.RealFrequencies[float32](s, -5, 1) }, array.ErrShape, "n is the length -5"},
		{func(s scope) any { return fft.RealFrequencies[float32](s, 4, math.NaN()) }, array.ErrArgument, "the spacing NaN"},
		{func(s scope) any { return fft.Shift(s, reals(s, 3, 4), 0, 0) }, array.ErrShape, "twice"},
		{func(s scope) any { return fft.InverseShift(s, reals(s, 3), 1) }, array.ErrShape, "has no axis 1"},
	} {
		t.Run(bad.words, func(t *testing.T) {
			s := enginetest.Begin(t)
			result := bad.call(s).(interface{ Len() int })
			check.Equal(t, result.Len(), 0)
			check.Fails(t, s.Err(), bad.kind, bad.words)
		})
	}
}

func TestTransformInAScopeThatIsOver(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	s := check.Must(enginetest.Shared().Begin(ctx))
	defer s.End()
	x := array.Empty[complex64](s, 37)
	cancel()
	check.Equal(t, fft.Forward(s, x).Len(), 0)
	check.Fails(t, s.Err(), context.Canceled)
	check.Equal(t, fft.Real[complex64](nil, array.Empty[float32](nil, 4)).Len(), 0)
}

// Whichever allocation is the one too many, the error is clear and nothing stays behind.
func TestTransformPastTheMemoryLimit(t *testing.T) {
	const n = 16411 // a prime
	e := check.Own(array.NewEngine(check.Must(cl.Open()).Context(), array.WithMemoryLimit(1<<20)))(t)
	for _, lines := range []int{2, 3, 5} {
		s := check.Must(e.Begin(t.Context()))
		fft.Forward(s, array.Empty[complex64](s, lines, n))
		check.Fails(t, s.Wait(), cl.ErrMemObjectAllocationFailure, "fourier transform", "limit")
		s.End()
		check.Equal(t, e.Stats().Bytes, 0)
	}
}
