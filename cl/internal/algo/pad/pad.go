// Package pad extends an array along some axes. It needs no kernel of its own: each border is a
// copy of a view of what is already there.
package pad

import (
	"slices"

	"github.com/clgo-dev/clgo/cl/internal/algo/elementwise"
	"github.com/clgo-dev/clgo/cl/internal/engine"
)

// A Border fills the last positions along an axis of v, from filled on. The array's own elements
// are the size positions before those.
type Border func(c *engine.Call, v engine.View, axis, filled, size int)

// Constant is the border of one value, given as for [elementwise.Fill].
func Constant(bits any) Border {
	return func(c *engine.Call, v engine.View, axis, filled, _ int) {
		elementwise.Fill(c, c.Slice(v, axis, filled, v.Shape[axis]), bits)
	}
}

// Edge repeats the last element.
func Edge(c *engine.Call, v engine.View, axis, filled, size int) {
	end := v.Shape[axis]
	if filled < end && c.Require(size > 0, engine.ErrShape, "axis %d is empty, so it can be padded only with a number", axis) {
		elementwise.Assign(c, c.Slice(v, axis, filled, end), c.Slice(v, axis, filled-1, filled))
	}
}

// Reflect mirrors the elements at the last one, again and again.
func Reflect(c *engine.Call, v engine.View, axis, filled, size int) {
	if size <= 1 {
		Edge(c, v, axis, filled, size)
		return
	}
	for span := size - 1; filled < v.Shape[axis] && c.OK(); span *= 2 {
		count := min(span, v.Shape[axis]-filled)
		mirrored := c.Step(c.Slice(v, axis, filled-1-count, filled-1), axis, -1)
		elementwise.Assign(c, c.Slice(v, axis, filled, filled+count), mirrored)
		filled += count
	}
}

// Pad is a new array with before and after more positions along each of some axes.
func Pad(c *engine.Call, v engine.View, axes []int, before, after int, border Border) engine.View {
	shape := slices.Clone(v.Shape)
	for _, axis := range axes {
		shape[axis] += before + after
	}
	out := c.Alloc(v.Type, shape...)
	middle := func(axes []int) engine.View {
		part := out
		for _, axis := range axes {
			part = c.Slice(part, axis, before, before+v.Shape[axis])
		}
		return part
	}
	elementwise.Assign(c, middle(axes), v)
	for i, axis := range axes {
		// The axes before this one are whole by now, so the corners come from their borders.
		part, size := middle(axes[i+1:]), v.Shape[axis]
		border(c, part, axis, before+size, size)
		border(c, c.Step(part, axis, -1), axis, after+size, size)
	}
	return out
}
