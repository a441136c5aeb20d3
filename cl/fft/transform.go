package fft

import (
	"github.com/clgo-dev/clgo/cl/array"
	"github.com/clgo-dev/clgo/cl/fft/internal/transform"
	"github.com/clgo-dev/clgo/cl/internal/sibling"
)

// Forward is the transform X[k] = Σ x[j]·exp(-2πi·jk/n), along each of the axes. It is NumPy's fft,
// fft2 and fftn.
func Forward[C complex64 | complex128](s *array.Scope, x *array.Array[C], axes ...int) *array.Array[C] {
	return complexTransform(s, "fourier transform", x, axes, false)
}

// Inverse undoes [Forward]: x[j] = Σ X[k]·exp(2πi·jk/n) / n.
func Inverse[C complex64 | complex128](s *array.Scope, x *array.Array[C], axes ...int) *array.Array[C] {
	return complexTransform(s, "inverse transform", x, axes, true)
}

func complexTransform[C complex64 | complex128](s *array.Scope, op string, x *array.Array[C], axes []int, inverse bool) *array.Array[C] {
	c := sibling.Begin(s, op)
	defer c.End()
	v := sibling.Input(c, "x", x)
	axes = transformAxes(c, v, axes)
	if !c.OK() {
		return sibling.Failed[C](c)
	}
	return sibling.Result[C](c, transform.Complex(c, v, axes, inverse))
}

// Real is [Forward] for real numbers. Half of their spectrum mirrors the other half, so along the last
// axis named it keeps only the first n/2+1 of n elements. It is NumPy's rfft and rfftn.
//
// C must have F's precision: write Real[complex64](s, x) for float32.
func Real[C complex64 | complex128, F float32 | float64](s *array.Scope, x *array.Array[F], axes ...int) *array.Array[C] {
	c := sibling.Begin(s, "real transform")
	defer c.End()
	samePrecision[C, F](c)
	v := sibling.Input(c, "x", x)
	axes = transformAxes(c, v, axes)
	if !c.OK() {
		return sibling.Failed[C](c)
	}
	return sibling.Result[C](c, transform.Real(c, v, axes))
}

// InverseReal undoes [Real]. n is the length that the last axis named had, so x must have n/2+1 elements
// along it. The imaginary parts that no real signal can have are ignored. It is NumPy's irfft and irfftn.
func InverseReal[F float32 | float64, C complex64 | complex128](s *array.Scope, x *array.Array[C], n int, axes ...int) *array.Array[F] {
	c := sibling.Begin(s, "inverse real transform")
	defer c.End()
	samePrecision[C, F](c)
	v := sibling.Input(c, "x", x)
	axes = transformAxes(c, v, axes)
	if !c.OK() || !isInverseLength(c, v, n, axes[len(axes)-1]) {
		return sibling.Failed[F](c)
	}
	return sibling.Result[F](c, transform.InverseReal(c, v, n, axes))
}
