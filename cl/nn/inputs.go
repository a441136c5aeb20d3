package nn

import (
	"slices"

	"github.com/clgo-dev/clgo/cl/array"
	"github.com/clgo-dev/clgo/cl/internal/engine"
	"github.com/clgo-dev/clgo/cl/internal/sibling"
)

// rowsOf is [sibling.Input] for the parameter x, whose rows lie along its last axis. It also returns their length.
func rowsOf(c *engine.Call, x any) (v engine.View, length int) {
	v = sibling.Input(c, "x", x)
	if v.Rank() == 0 {
		c.Refuse(array.ErrShape, "x is a single value, and needs an axis")
		return v, 0
	}
	return v, v.Shape[v.Rank()-1]
}

// optionalVector is [sibling.Input] for a vector of a length, or no view if a is nil.
func optionalVector[T array.Float](c *engine.Call, name string, a *array.Array[T], length int) engine.View {
	if a == nil {
		return engine.View{}
	}
	v := sibling.Input(c, name, a)
	if !slices.Equal(v.Shape, []int{length}) {
		c.Refuse(array.ErrShape, "%s is %v, and must be [%d]", name, v.Shape, length)
	}
	return v
}
