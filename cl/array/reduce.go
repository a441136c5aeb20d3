package array

import (
	"github.com/clgo-dev/clgo/cl/internal/algo/reduce"
	"github.com/clgo-dev/clgo/cl/internal/algo/scan"
	"github.com/clgo-dev/clgo/cl/internal/dtype"
	"github.com/clgo-dev/clgo/cl/internal/engine"
)

// Reduce combines the elements along an axis, which the result does not have. An empty axis gives
// the identity. It reads any view in place, and the result repeats exactly on one device. A float32
// sum of positive numbers is within 1e-6 of the true one, relatively, at any length.
// Options: [Axis], [Axes], [AllAxes], [KeepAxis].
func Reduce[T Number](s *Scope, op Op, a *Array[T], opts ...OpOption) *Array[T] {
	c := s.call("reduce")
	defer c.End()
	v := c.Input(a.view())
	return result[T](c, reduceFormula(c, op, v.Type, v.Type, engine.Identity(v.Type, v.Type), []engine.Operand{{View: v}}, opts))
}

func reduceFormula(c *engine.Call, op Op, t, out dtype.Type, f engine.Formula, operands []engine.Operand, opts []OpOption) engine.View {
	axes, shape := readOptions(c, opts, optsReducing).reducing(c, c.Shape(operands))
	return reduce.Reduction{Op: op.checked(c, t), Type: t, Formula: f, Out: out}.Run(c, operands, axes...).As(shape...)
}

// Dot is the sum of x * y along the last axis. The two broadcast, and their products are not stored.
func Dot[T Number](s *Scope, x, y *Array[T]) *Array[T] {
	c := s.call("dot")
	defer c.End()
	t, operands := typeOf[T](), []engine.Operand{{View: c.Input(x.view())}, {View: c.Input(y.view())}}
	return result[T](c, reduceFormula(c, OpSum, t, t, engine.Builtin("multiply_wrapping(p0, p1)", t, t), operands, nil))
}

// Any is 1 where some element along an axis is not zero, and otherwise 0. It takes the options of [Reduce].
func Any[T Value](s *Scope, a *Array[T], opts ...OpOption) *Array[Bool] {
	return truth(s, "any", OpMax, a, opts)
}

// All is 1 where no element along an axis is zero, as for an empty axis, and otherwise 0. It takes the
// options of [Reduce].
func All[T Value](s *Scope, a *Array[T], opts ...OpOption) *Array[Bool] {
	return truth(s, "all", OpMin, a, opts)
}

func truth(s *Scope, name string, op Op, a viewer, opts []OpOption) *Array[Bool] {
	c := s.call(name)
	defer c.End()
	v := c.Input(a.view())
	found := reduceFormula(c, op, dtype.Uint32, dtype.Bool, engine.Identity(v.Type, dtype.Bool), []engine.Operand{{View: v}}, opts)
	return result[Bool](c, found)
}

// ArgMin is the index of the least element along an axis: the first of equals, or of NaNs if there
// are any. An empty axis gives -1. It takes the options of [Reduce].
func ArgMin[T Number](s *Scope, a *Array[T], opts ...OpOption) *Array[int32] {
	return extreme(s, "arg-min", false, a, opts)
}

// ArgMax is [ArgMin] for the greatest element.
func ArgMax[T Number](s *Scope, a *Array[T], opts ...OpOption) *Array[int32] {
	return extreme(s, "arg-max", true, a, opts)
}

func extreme(s *Scope, name string, largest bool, a viewer, opts []OpOption) *Array[int32] {
	c := s.call(name)
	defer c.End()
	v := c.Input(a.view())
	axes, shape := readOptions(c, opts, optsReducing).reducing(c, v.Shape)
	return result[int32](c, reduce.Arg(c, largest, v, axes...).As(shape...))
}

// Scan returns the running results along an axis: element i combines the elements up to and
// including i. Each float32 sum of positive numbers is within 4e-6 of the true one, relatively.
// Options: [Axis], [AllAxes], [Exclusive].
//
// On NVIDIA devices the grouping depends on timing, so float results can differ in their last bits
// from run to run.
func Scan[T Number](s *Scope, op Op, a *Array[T], opts ...OpOption) *Array[T] {
	c := s.call("scan")
	defer c.End()
	v, o := c.Input(a.view()), readOptions(c, opts, optsOneAxis|optExclusive)
	checked := op.checked(c, v.Type)
	v, axis := o.alongOne(c, v)
	return result[T](c, scan.Along(c, checked, v, axis, o.has(optExclusive)))
}
