package array

import (
	"slices"

	"github.com/x448/float16"
)

// Full is an array in which every element is value.
func Full[T Element](s *Scope, value T, shape ...int) *Array[T] {
	c := s.call("full")
	defer c.end()
	out := c.alloc(typeOf[T](), slices.Clone(shape)...)
	switch value := any(value).(type) {
	case float16.Float16:
		c.fill(out, value.Float32())
	case uint8:
		c.fill(out, uint32(value))
	default:
		c.fill(out, value)
	}
	return result[T](c, out)
}

// Range is the n values start + i*step.
func Range[T Number](s *Scope, start, step T, n int) *Array[T] {
	c := s.call("range")
	defer c.end()
	out := c.alloc(typeOf[T](), n)
	c.launchItems(c.kernels(program{file: "range.cl", t: out.dtype})["range"], ceilDiv(n, c.run()), n, out.mem, start, step)
	return result[T](c, out)
}

// Copy is a new array with a's elements, in row-major order even if a is transposed.
func Copy[T Element](s *Scope, a *Array[T]) *Array[T] { return Convert[T](s, a) }

// Convert is a new array with a's elements as another type. Integers wrap around, as in Go. Floats
// round to the nearest float, or towards zero to an integer, where they saturate and NaN becomes 0.
func Convert[To, From Element](s *Scope, a *Array[From]) *Array[To] {
	c := s.call("convert")
	defer c.end()
	return result[To](c, c.copy(typeOf[To](), c.input(a.view())))
}

// Assign copies src into dst, such as a range of rows, broadcasting it like [Func.Map].
func Assign[T Element](s *Scope, dst, src *Array[T]) {
	c := s.call("assign")
	defer c.end()
	from := c.input(src.view())
	c.evaluateInto(c.output(dst.view()), from.dtype.arithmetic(), identity(from.dtype), []operand{{view: from}})
}

// builtin is a function of x and y whose source needs no checking.
func builtin[T Number](source string) *Func[T] {
	return &Func[T]{formula: formula{source: source, params: "x y"}, arity: 2}
}

// combine is one of the four basic operations. Unlike Map, it does not round an array's floats to
// integers unasked.
func combine[T Number](s *Scope, op, source string, x *Array[T], y any) *Array[T] {
	c := s.call(op)
	defer c.end()
	if a, ok := y.(viewer); ok && a.view().dtype.isFloat() && !typeOf[T]().isFloat() {
		c.check(refuse(ErrArgument, "x is of %v and y of %v; Convert one of them", typeOf[T](), a.view().dtype))
	}
	return builtin[T](source).apply(c, x, y)
}

// Add is x + y, where y is a number or an array, which broadcasts as in [Func.Map]. If T is an
// integer type, y cannot hold floats.
func Add[T Number](s *Scope, x *Array[T], y any) *Array[T] {
	return combine(s, "add", `add_wrapping(param_x, param_y)`, x, y)
}

// Sub is x - y, like [Add].
func Sub[T Number](s *Scope, x *Array[T], y any) *Array[T] {
	return combine(s, "sub", `subtract_wrapping(param_x, param_y)`, x, y)
}

// Mul is x * y for each element, like [Add].
func Mul[T Number](s *Scope, x *Array[T], y any) *Array[T] {
	return combine(s, "mul", `multiply_wrapping(param_x, param_y)`, x, y)
}

// Div is x / y, like [Add]. An integer divided by zero gives zero. A device may round a float32
// quotient by up to 2.5 units in the last place.
func Div[T Number](s *Scope, x *Array[T], y any) *Array[T] {
	return combine(s, "div", `divide(param_x, param_y)`, x, y)
}

// Dot is the sum of x * y along the last axis, in one pass.
func Dot[T Number](s *Scope, x, y *Array[T]) *Array[T] {
	return builtin[T](`multiply_wrapping(param_x, param_y)`).Reduce(s, OpSum, x, y)
}
