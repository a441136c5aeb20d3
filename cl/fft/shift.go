package fft

import (
	"github.com/clgo-dev/clgo/cl/array"
	"github.com/clgo-dev/clgo/cl/internal/algo/elementwise"
	"github.com/clgo-dev/clgo/cl/internal/engine"
	"github.com/clgo-dev/clgo/cl/internal/sibling"
)

// Shift moves the frequency zero to the middle of each of the axes, so that the frequencies rise.
// No axes means all of them, as in NumPy's fftshift.
func Shift[T array.Value](s *array.Scope, x *array.Array[T], axes ...int) *array.Array[T] {
	return shift(s, "shift", x, axes, func(n int) int { return n / 2 })
}

// InverseShift undoes [Shift]. The two differ only for odd lengths. It is NumPy's ifftshift.
func InverseShift[T array.Value](s *array.Scope, x *array.Array[T], axes ...int) *array.Array[T] {
	return shift(s, "inverse shift", x, axes, func(n int) int { return (n + 1) / 2 })
}

func shift[T array.Value](s *array.Scope, op string, x *array.Array[T], axes []int, distance func(n int) int) *array.Array[T] {
	c := sibling.Begin(s, op)
	defer c.End()
	v := sibling.Input(c, "x", x)
	if len(axes) == 0 {
		axes = engine.OtherAxes(v.Rank(), nil)
	} else {
		axes = c.DistinctAxes(v.Shape, axes)
	}
	if !c.OK() {
		return sibling.Failed[T](c)
	}
	if v.Rank() > engine.MaxAxes && !v.IsDense() { // slices of it could have too many axes for a launch
		v = elementwise.Copy(c, v)
	}
	for ; len(axes) > axesAtOnce; axes = axes[axesAtOnce:] {
		partly := c.Alloc(v.Type, v.Shape...)
		roll(c, partly, v, axes[:axesAtOnce], distance)
		c.Drop(v)
		v = partly
	}
	out := c.Alloc(v.Type, v.Shape...)
	roll(c, out, v, axes, distance)
	return sibling.Result[T](c, out)
}

// Each axis of a roll doubles its launches.
const axesAtOnce = 3

// roll copies src to dst, moved forwards along some axes. What falls off the end comes in at the start.
func roll(c *engine.Call, dst, src engine.View, axes []int, distance func(n int) int) {
	if len(axes) == 0 || src.Len() == 0 || !c.OK() {
		elementwise.Assign(c, dst, src)
		return
	}
	axis, n := axes[0], src.Shape[axes[0]]
	moved := distance(n)
	roll(c, c.Slice(dst, axis, moved, n), c.Slice(src, axis, 0, n-moved), axes[1:], distance)
	roll(c, c.Slice(dst, axis, 0, moved), c.Slice(src, axis, n-moved, n), axes[1:], distance)
}
