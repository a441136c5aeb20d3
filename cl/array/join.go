package array

import (
	"slices"

	"github.com/clgo-dev/clgo/cl/internal/algo/elementwise"
	"github.com/clgo-dev/clgo/cl/internal/algo/pad"
	"github.com/clgo-dev/clgo/cl/internal/engine"
	"github.com/clgo-dev/clgo/cl/internal/layout"
)

// Concat joins arrays along an axis. Along the others they have the same sizes.
func Concat[T Value](s *Scope, axis int, arrays ...*Array[T]) *Array[T] {
	c := s.call("concat")
	defer c.End()
	return result[T](c, concat(c, axis, inputs(c, arrays)))
}

// Stack joins arrays of one shape along a new axis, which has this number in the result.
func Stack[T Value](s *Scope, axis int, arrays ...*Array[T]) *Array[T] {
	c := s.call("stack")
	defer c.End()
	parts := inputs(c, arrays)
	for i, v := range slices.Backward(parts) {
		c.Require(slices.Equal(v.Shape, parts[0].Shape), ErrShape, "array %d is %v, and the first is %v", i, v.Shape, parts[0].Shape)
		l, err := v.NewAxis(axis)
		c.Check(err)
		parts[i] = v.With(l)
	}
	return result[T](c, concat(c, axis, parts))
}

func inputs[T Value](c *engine.Call, arrays []*Array[T]) (views []engine.View) {
	for _, a := range arrays {
		views = append(views, c.Input(a.view()))
	}
	return views
}

func concat(c *engine.Call, axis int, parts []engine.View) engine.View {
	if !c.Require(len(parts) > 0, ErrArgument, "there are no arrays") {
		return engine.View{}
	}
	first := parts[0]
	axis, err := first.Axis(axis)
	c.Check(err)
	total := 0
	for i := 0; i < len(parts) && c.OK(); i++ {
		shape := parts[i].Shape
		fits := len(shape) == first.Rank() && slices.Equal(engine.Resized(shape, 0, axis), engine.Resized(first.Shape, 0, axis))
		if c.Require(fits, ErrShape, "array %d is %v, which does not join %v along axis %d", i, shape, first.Shape, axis) {
			total += shape[axis]
			_, err := layout.Count([]int{total})
			c.Check(err)
		}
	}
	if !c.OK() {
		return first
	}
	out, start := c.Alloc(first.Type, engine.Resized(first.Shape, total, axis)...), 0
	for _, v := range parts {
		end := start + v.Shape[axis]
		elementwise.Assign(c, c.Slice(out, axis, start, end), v)
		start = end
	}
	return out
}

// A PadMode tells [Pad] to take the border from the array itself.
type PadMode int

// The modes, with what they make of 1 2 3 with two more on each side.
const (
	Edge    PadMode = iota + 1 // 1 1 1 2 3 3 3
	Reflect                    // 3 2 1 2 3 2 1
)

// Pad is a new array with a border at both ends of an axis. before and after are the lengths of the two
// borders, and fill is the number that they hold, or [Edge] or [Reflect]. Options: [Axis], or [Axes] or
// [AllAxes] to pad each of several.
func Pad[T Value](s *Scope, a *Array[T], before, after int, fill any, opts ...OpOption) *Array[T] {
	c := s.call("pad")
	defer c.End()
	v := c.Input(a.view())
	axes := readOptions(c, opts, optsManyAxes).axesOf(c, v.Shape)
	_, err := layout.Count([]int{max(before, after)})
	c.Require(before >= 0 && after >= 0 && err == nil, ErrArgument, "the widths %d and %d are negative or too large", before, after)
	var border pad.Border
	switch value, isNumber := element[T](fill); {
	case fill == Edge:
		border = pad.Edge
	case fill == Reflect:
		border = pad.Reflect
	case isNumber:
		border = pad.Constant(bitsOf(value))
	default:
		c.Refuse(ErrArgument, "fill is %s; pass Edge, Reflect, or a number that fits %v", describe(fill), v.Type)
	}
	if !c.OK() {
		return failed[T](c)
	}
	return result[T](c, pad.Pad(c, v, axes, before, after, border))
}
