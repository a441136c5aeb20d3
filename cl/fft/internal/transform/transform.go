// Package transform has the Fourier transforms of package fft.
//
// A transform takes one axis at a time, and the elements along that axis are a line. A pass is one
// launch that transforms whole lines within a work-group. A line that is too long for that is cut into
// factors, with a pass for each. A length with a large prime factor becomes a convolution of a padded
// length, by Bluestein's method. An inverse is a transform between two conjugates.
package transform

import (
	"slices"

	"github.com/clgo-dev/clgo/cl/internal/algo/elementwise"
	"github.com/clgo-dev/clgo/cl/internal/dtype"
	"github.com/clgo-dev/clgo/cl/internal/engine"
	"github.com/clgo-dev/clgo/cl/internal/layout"
)

// Complex is a new array with the transform of x along some axes, or with its inverse.
func Complex(c *engine.Call, x engine.View, axes []int, inverse bool) engine.View {
	return complexAxes(c, x, axes, inverse, false)
}

// Real is the transform of real numbers. It halves the last of the axes.
func Real(c *engine.Call, x engine.View, axes []int) engine.View {
	others, axis := axes[:len(axes)-1], axes[len(axes)-1]
	n := x.Shape[axis]
	j := job{points: n, from: end{form: reals}, to: end{form: oddHalf}, scale: complex(1, 1)}
	if n%2 == 0 {
		j = job{points: n / 2, from: end{form: pairs}, to: end{form: evenHalf}, scale: complex(0.5, 0.5)}
	}
	out := c.Alloc(ComplexOf(x.Type), engine.Resized(x.Shape, n/2+1, axis)...)
	j.between(x, out, axis).run(c)
	return complexAxes(c, out, others, false, true)
}

// InverseReal undoes Real. n is the length of the last of the axes in the result.
func InverseReal(c *engine.Call, x engine.View, n int, axes []int) engine.View {
	others, axis := axes[:len(axes)-1], axes[len(axes)-1]
	scale := 1 / float64(n)
	j := job{points: n, from: end{form: oddHalf}, to: end{form: reals}, conjugates: true, scale: complex(scale, scale)}
	if n%2 == 0 {
		j = job{points: n / 2, from: end{form: evenHalf}, to: end{form: pairs}, conjugates: true, scale: complex(scale, -scale)}
	}
	halves := complexAxes(c, x, others, true, false)
	out := c.Alloc(x.Type.Part(), engine.Resized(x.Shape, n, axis)...)
	j.between(halves, out, axis).run(c)
	if len(others) > 0 {
		c.Drop(halves)
	}
	return out
}

// complexAxes transforms each axis in turn. If x is the call's own, it is overwritten or dropped.
func complexAxes(c *engine.Call, x engine.View, axes []int, inverse, isOwn bool) engine.View {
	axes = slices.Sorted(slices.Values(axes))
	for _, axis := range axes {
		n := x.Shape[axis]
		j := job{points: n, scale: complex(1, 1)}
		if inverse {
			j.conjugates, j.scale = true, complex(1/float64(n), -1/float64(n))
		}
		if isOwn {
			inPlace := j.between(x, x, axis)
			if inPlace.isOnePass(c.Target) {
				inPlace.run(c)
				continue
			}
		}
		out := c.Alloc(x.Type, x.Shape...)
		j.between(x, out, axis).run(c)
		if isOwn {
			c.Drop(x)
		}
		x, isOwn = out, true
	}
	return x
}

// run does a job by the method that its length needs.
func (j job) run(c *engine.Call) {
	if !c.OK() {
		return
	}
	if !j.in.IsDense() && len(layout.Merge(layout.Dims(j.in.Layout))) > mostInputAxes {
		j = j.between(elementwise.Copy(c, j.in), j.out, j.axis)
		defer c.Drop(j.in)
	}
	if j.isOnePass(c.Target) {
		j.onePass(c)
	} else {
		j.long(c)
	}
}

// A long transform adds up to three axes to a walk, and a real one may keep two from merging.
const mostInputAxes = engine.MaxAxes - 4

// ComplexOf is the complex type of t's precision.
func ComplexOf(t dtype.Type) dtype.Type {
	if t.NeedsFloat64() {
		return dtype.Complex128
	}
	return dtype.Complex64
}
