package fft

import (
	"github.com/clgo-dev/clgo/cl/array"
	"github.com/clgo-dev/clgo/cl/fft/internal/convolve"
	"github.com/clgo-dev/clgo/cl/internal/engine"
	"github.com/clgo-dev/clgo/cl/internal/sibling"
)

// A Mode says which part of a convolution is wanted. The sizes and the centring are those of
// scipy.signal.convolve. Below, x has n elements along an axis, and the filter has k.
type Mode int

const (
	// Full is the n + k - 1 outputs at which x and the filter overlap at all.
	Full Mode = iota
	// Same is n outputs from the middle of those, starting at (k - 1) / 2, rounded down.
	Same
	// Valid is the |n - k| + 1 outputs at which one lies wholly inside the other. So the same one
	// must be at least as large on every axis.
	Valid
)

// Convolve is y[i] = Σ filter[t] · x[i - t], where x is zero outside its bounds. The filter has one
// or two axes, and slides along as many last axes of x. The other axes of x are a batch. To correlate,
// reverse the filter with Step(axis, -1).
//
// It sums the products directly if the filter has up to 100 elements, and otherwise multiplies spectra
// where it expects that to be faster. The direct method needs no memory but the result's, and a NaN or
// an infinity in x reaches only the outputs whose window holds it. The Fourier method can spread one over
// its whole signal or image, and its errors are relative to the largest outputs. It may also compile
// transforms for a new length, which [array.Engine.Warm] covers only if it ran the same sizes.
func Convolve[T float32 | float64](s *array.Scope, x, filter *array.Array[T], mode Mode) *array.Array[T] {
	c := sibling.Begin(s, "convolve")
	defer c.End()
	signal, taps := sibling.Input(c, "x", x), sibling.Input(c, "filter", filter)
	spans := mode.spans(c, signal.Shape, taps.Shape)
	if !c.OK() {
		return sibling.Failed[T](c)
	}
	return sibling.Result[T](c, convolve.Convolve(c, signal, taps, spans))
}

// spans checks the shapes of x and the filter, and returns the mode's part of the full convolution.
func (mode Mode) spans(c *engine.Call, x, filter []int) (spans []convolve.Span) {
	switch {
	case mode < Full || mode > Valid:
		c.Refuse(array.ErrArgument, "the mode is %d; pass Full, Same or Valid", mode)
	case len(filter) != 1 && len(filter) != 2:
		c.Refuse(array.ErrShape, "the filter is %v, and must have one or two axes", filter)
	case len(x) < len(filter):
		c.Refuse(array.ErrShape, "x is %v, and has fewer axes than the filter, %v", x, filter)
	}
	if !c.OK() {
		return nil
	}
	var xIsLonger, filterIsLonger bool
	for axis, n := range x[len(x)-len(filter):] {
		k := filter[axis]
		if k == 0 {
			c.Refuse(array.ErrShape, "the filter is %v, and must not be empty", filter)
		}
		if n == 0 {
			c.Refuse(array.ErrShape, "x is %v, and must not be empty along an axis that the filter slides along", x)
		}
		xIsLonger = xIsLonger || n > k
		filterIsLonger = filterIsLonger || k > n
		spans = append(spans, mode.span(n, k))
	}
	if mode == Valid && xIsLonger && filterIsLonger {
		c.Refuse(array.ErrShape, "x is %v and the filter is %v; for Valid, one must be at least as large on both axes", x, filter)
	}
	return spans
}

func (mode Mode) span(n, k int) convolve.Span {
	switch mode {
	case Same:
		return convolve.Span{Start: (k - 1) / 2, Length: n}
	case Valid:
		return convolve.Span{Start: min(n, k) - 1, Length: max(n, k) - min(n, k) + 1}
	}
	return convolve.Span{Length: n + k - 1}
}
