package fft

import (
	"slices"

	"github.com/clgo-dev/clgo/cl/array"
	"github.com/clgo-dev/clgo/cl/fft/internal/transform"
	"github.com/clgo-dev/clgo/cl/internal/engine"
	"github.com/clgo-dev/clgo/cl/internal/sibling"
)

// distinctAxes checks the axes that a user names, and counts them from the start. None means the last.
func distinctAxes(c *engine.Call, v engine.View, named []int) []int {
	if len(named) == 0 {
		named = []int{-1}
	}
	var axes []int
	for i := 0; i < len(named) && c.OK(); i++ {
		axis, err := v.Axis(named[i])
		c.Check(err)
		if slices.Contains(axes, axis) {
			c.Refuse(array.ErrShape, "%v names axis %d of %v twice", slices.Clone(named), axis, v.Shape)
		}
		axes = append(axes, axis)
	}
	return axes
}

// transformAxes is distinctAxes for a transform, which also limits their lengths and needs v's type.
func transformAxes(c *engine.Call, v engine.View, named []int) []int {
	c.Supports(v.Type)
	axes := distinctAxes(c, v, named)
	for _, axis := range axes {
		if c.OK() && !isLength(v.Shape[axis]) {
			c.Refuse(array.ErrShape, "axis %d of %v has the length %d, and a transform takes from 1 to %d",
				axis, v.Shape, v.Shape[axis], transform.MaxLength)
		}
	}
	return axes
}

func isLength(n int) bool { return n >= 1 && n <= transform.MaxLength }

func requireLength(c *engine.Call, n int) {
	c.Require(isLength(n), array.ErrShape, "n is the length %d, and a transform takes from 1 to %d", n, transform.MaxLength)
}

// isInverseLength requires that the real transform of n elements has the size of an axis.
func isInverseLength(c *engine.Call, v engine.View, n, axis int) bool {
	requireLength(c, n)
	if size := v.Shape[axis]; n/2+1 != size {
		fitting := slices.DeleteFunc([]int{2*size - 2, 2*size - 1}, func(n int) bool { return n == 0 })
		c.Refuse(array.ErrShape, "the length %d does not fit axis %d of %v: it needs %d elements there, and %d fit the lengths %v",
			n, axis, v.Shape, n/2+1, size, fitting)
	}
	return c.OK()
}

func samePrecision[C complex64 | complex128, F float32 | float64](c *engine.Call) {
	complexType, realType := sibling.TypeOf[C](), sibling.TypeOf[F]()
	if complexType.Part() != realType {
		c.Refuse(array.ErrArgument, "%v and %v differ in precision; float32 goes with complex64, and float64 with complex128", realType, complexType)
	}
}
