package fft

import (
	"slices"

	"github.com/clgo-dev/clgo/cl/array"
	"github.com/clgo-dev/clgo/cl/fft/internal/transform"
	"github.com/clgo-dev/clgo/cl/internal/engine"
	"github.com/clgo-dev/clgo/cl/internal/sibling"
)

// transformAxes checks v's type, and the axes that a user names with their lengths. None means the last.
func transformAxes(c *engine.Call, v engine.View, named []int) []int {
	c.Supports(v.Type)
	if len(named) == 0 {
		named = []int{-1}
	}
	axes := c.DistinctAxes(v.Shape, named)
	for _, axis := range axes {
		if !isLength(v.Shape[axis]) {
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
