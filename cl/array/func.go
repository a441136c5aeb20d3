package array

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/x448/float16"
)

// A Func is an elementwise expression that runs as one kernel. It belongs to no engine, so it can
// be a package's variable.
type Func[T Number] struct {
	formula formula
	arity   int
	err     error
}

// Define makes a function of up to 16 comma-separated params, such as
// Define[float32]("a, x, y", "a*x + sin(y)"). A bad one fails the scope that uses it.
//
// expr is an OpenCL C expression, of at most 16 KiB and 1024 tokens, in which every parameter is a T.
// It may use the built-in functions and constants of numbers, and cast to a scalar type, or to T
// unless a parameter has that name. It cannot assign or use pointers. An integer divided by zero
// gives any value. An engine keeps a compiled program for each text, so pass what varies as a parameter.
func Define[T Number](params, expr string) *Func[T] {
	var names []string
	for name := range strings.SplitSeq(params, ",") {
		name = strings.TrimSpace(name)
		if !identifier.MatchString(name) || slices.Contains(names, name) || len(names) == maxParams {
			return &Func[T]{err: refuse(ErrArgument, "the parameters %.200q are not 1 to %d distinct names", params, maxParams)}
		}
		names = append(names, name)
	}
	source, err := translate(expr, names, typeOf[T]())
	return &Func[T]{formula{text: strconv.Quote(expr), source: source, params: strings.Join(names, " ")}, len(names), err}
}

// bind checks the arguments, appends them to operands, and returns the formula for their types.
func (f *Func[T]) bind(c *call, args []any, operands []operand) (formula, []operand) {
	f = orEmpty(f)
	c.check(f.err)
	bound := f.formula
	if c.ok() && (len(args) != f.arity || f.arity == 0) {
		c.check(refuse(ErrArgument, "got %d arguments for the parameters (%s)", len(args), bound.params))
	}
	for i := 0; i < len(args) && c.ok(); i++ {
		if a, ok := args[i].(viewer); ok {
			operands = append(operands, operand{})
			o := &operands[len(operands)-1]
			o.view = c.input(a.view())
			bound.inputs[i] = o.dtype
		} else if value, ok := scalar[T](args[i]); ok {
			operands = append(operands, operand{scalar: value})
		} else {
			c.check(refuse(ErrArgument, "parameter %s: got the %T %.40v; pass an array, or a number that fits %v",
				strings.Fields(bound.params)[i], args[i], fmt.Sprint(args[i]), typeOf[T]()))
		}
	}
	return bound, operands
}

// scalar converts a Go number to T, unless it is out of range, or a float for an integer.
func scalar[T Number](arg any) (any, bool) {
	if _, ok := arg.(T); ok {
		return arg, true
	}
	if half, ok := arg.(float16.Float16); ok {
		arg = half.Float32()
	}
	isFloat := typeOf[T]().isFloat()
	switch v := reflect.ValueOf(arg); {
	case v.CanInt():
		x := T(v.Int())
		return x, isFloat || int64(x) == v.Int() && (x < 0) == (v.Int() < 0)
	case v.CanUint():
		x := T(v.Uint())
		return x, isFloat || uint64(x) == v.Uint() && x >= 0
	case v.CanFloat() && isFloat:
		x := T(v.Float())
		return x, math.IsInf(float64(x), 0) == math.IsInf(v.Float(), 0)
	}
	return nil, false
}

// Map computes the function for every element. Each argument is a Go number or an array of any
// element type, which is converted like [Convert].
//
// Shapes broadcast as in NumPy: a vector repeats for every row, and an n×1 column for every column.
// Before the last two axes, an array has either all of the result's sizes or none.
func (f *Func[T]) Map(s *Scope, args ...any) *Array[T] {
	c := s.call("map")
	defer c.end()
	return f.apply(c, args...)
}

func (f *Func[T]) apply(c *call, args ...any) *Array[T] {
	var room [4]operand
	bound, operands := f.bind(c, args, room[:0])
	out := c.alloc(typeOf[T](), c.broadcast(operands)...)
	c.evaluate(out, out.dtype, bound, operands...)
	return result[T](c, out)
}

// MapInto is [Func.Map] into an existing array, which may be one of the arguments.
func (f *Func[T]) MapInto(s *Scope, dst *Array[T], args ...any) {
	c := s.call("map")
	defer c.end()
	var room [4]operand
	bound, operands := f.bind(c, args, room[:0])
	c.evaluateInto(c.output(dst.view()), typeOf[T](), bound, operands)
}

// evaluateInto is evaluate for an array of the user's, which an operand may overlap.
func (c *call) evaluateInto(out view, t dtype, f formula, operands []operand) {
	if shape := c.broadcast(append(operands, operand{view: out})); !slices.Equal(shape, out.shape) {
		c.check(refuse(ErrShape, "the result %v does not fit dst, %v", shape, out.shape))
	}
	for i, o := range operands {
		if o.block != nil && o.mem == out.mem && (o.offset != out.offset || o.transposed || o.len() != out.len()) {
			operands[i].view = c.copy(o.dtype, o.view)
		}
	}
	c.evaluate(out, t, f, operands...)
}

// Reduce is [Reduce] of [Func.Map]. Where all arrays have one shape and none is transposed, it is
// one pass with no array in between: a dot product is Define[T]("x, y", "x*y").Reduce(s, OpSum, x, y).
// Options follow the arguments.
func (f *Func[T]) Reduce(s *Scope, op Op, args ...any) *Array[T] {
	c := s.call("reduce")
	defer c.end()
	var opts []OpOption
	for len(args) > 0 {
		opt, ok := args[len(args)-1].(OpOption)
		if !ok {
			break
		}
		opts, args = slices.Insert(opts, 0, opt), args[:len(args)-1]
	}
	bound, operands := f.bind(c, args, nil)
	return result[T](c, c.reduce(op, typeOf[T](), bound, operands, opts))
}
