package array

import (
	"github.com/clgo-dev/clgo/cl/internal/algo/elementwise"
	"github.com/clgo-dev/clgo/cl/internal/dtype"
	"github.com/clgo-dev/clgo/cl/internal/engine"
)

// second checks the argument y beside an array x of type t. Unlike Map, it does not round an
// array's floats to integers unasked.
func second(c *engine.Call, t dtype.Type, y any) (o engine.Operand) {
	setOperand(c, &o, "y", t, y)
	if o.Type.IsFloat() && !t.IsFloat() && !t.IsComplex() || o.Type.IsComplex() && !t.IsComplex() {
		c.Refuse(ErrArgument, "x is of %v and y of %v; Convert one of them", t, o.Type)
	}
	return o
}

// combine is one of the four basic operations.
func combine[T Value](s *Scope, op, source string, x *Array[T], y any) *Array[T] {
	c := s.call(op)
	defer c.End()
	t, first := typeOf[T](), engine.Operand{View: c.Input(x.view())}
	return result[T](c, elementwise.Map(c, t, t.Arithmetic(), engine.Builtin(source, t, t), first, second(c, t, y)))
}

// Add is x + y, where y is a number or an array, which broadcasts as in [Func.Map]. If T is an
// integer type, y cannot hold floats, and the result wraps around as in Go.
func Add[T Value](s *Scope, x *Array[T], y any) *Array[T] {
	return combine(s, "add", "add_wrapping(p0, p1)", x, y)
}

// Sub is x - y, like [Add].
func Sub[T Value](s *Scope, x *Array[T], y any) *Array[T] {
	return combine(s, "sub", "subtract_wrapping(p0, p1)", x, y)
}

// Mul is x * y for each element, like [Add].
func Mul[T Value](s *Scope, x *Array[T], y any) *Array[T] {
	return combine(s, "mul", "multiply_wrapping(p0, p1)", x, y)
}

// Div is x / y, like [Add]. An integer divided by zero gives zero. A device may round a float32
// quotient by up to 2.5 units in the last place.
func Div[T Value](s *Scope, x *Array[T], y any) *Array[T] {
	return combine(s, "div", "divide(p0, p1)", x, y)
}

// Where is x where mask is set, and elsewhere y, which is a number or an array as for [Add].
// All three broadcast.
func Where[T Value](s *Scope, mask *Array[Bool], x *Array[T], y any) *Array[T] {
	c := s.call("where")
	defer c.End()
	t := typeOf[T]()
	return result[T](c, elementwise.Map(c, t, t.Arithmetic(), engine.Builtin("p0 ? p1 : p2", dtype.Bool, t, t),
		engine.Operand{View: c.Input(mask.view())}, engine.Operand{View: c.Input(x.view())}, second(c, t, y)))
}
