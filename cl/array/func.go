package array

import (
	"fmt"
	"slices"

	"github.com/clgo-dev/clgo/cl/internal/algo/elementwise"
	"github.com/clgo-dev/clgo/cl/internal/dtype"
	"github.com/clgo-dev/clgo/cl/internal/engine"
	"github.com/clgo-dev/clgo/cl/internal/expr"
	"github.com/clgo-dev/clgo/cl/internal/layout"
)

// A Func is an elementwise expression that runs as one kernel. It belongs to no engine, so it can
// be a package's variable.
type Func[T Number] struct{ def *definition }

type definition struct {
	formula         engine.Formula
	params          []expr.Param
	exact           dtype.Type // what MapTo converts from
	mapOp, reduceOp string     // what errors and timelines call its uses
	err             error
}

// Define makes a function of up to 16 comma-separated params, such as
// Define[float32]("a, x, y", "a*x + sin(y)"). A bad one fails the scope that uses it, with an error
// that gives the column.
//
// A parameter is a T unless it names its own Go type, which it then keeps inside the expression:
// Define[float32]("int32 key, int32 want, v", "key == want ? v : 0").
//
// text is an OpenCL C expression with C's types, so 1/2 is 0. It has at most 16 KiB and 1024 tokens.
// It may use the built-in functions and constants of numbers, and cast to a scalar type, or to T
// unless a parameter has that name. It cannot assign or use pointers. The arguments of a function
// such as max may differ in type, and any number can be a condition. Integers wrap around, one
// divided by zero gives zero, and a float becomes an integer as in [Convert].
//
// An engine keeps a compiled program for each text, so pass what varies as a parameter.
func Define[T Number](params, text string) *Func[T] {
	def, err := define(params, text, typeOf[T]())
	if err != nil {
		def = &definition{mapOp: "map", reduceOp: "reduce", err: engine.Refuse(ErrArgument, "%v", err)}
	}
	return &Func[T]{def}
}

func define(paramText, text string, t dtype.Type) (*definition, error) {
	params, err := expr.ParseParams(paramText, t)
	if err != nil {
		return nil, fmt.Errorf("the expression %.200q: %w", text, err)
	}
	parsed, err := expr.Parse(text, params, t, true)
	if err != nil {
		return nil, err
	}
	def := &definition{
		formula: engine.Formula{Text: text, ParamText: paramText, Type: t}, params: params, exact: t,
		mapOp: fmt.Sprintf("map %.100q", text), reduceOp: fmt.Sprintf("reduce %.100q", text),
	}
	for i, p := range params {
		def.formula.Params[i] = p.Type
		if p.Typed && t.IsFloat() && parsed.Type().IsInteger() {
			def.exact = parsed.Type().Arithmetic()
		}
	}
	return def, nil
}

var undefined = &definition{mapOp: "map", reduceOp: "reduce", err: engine.Refuse(ErrArgument, "the Func is nil or zero; use Define")}

func (f *Func[T]) definition() *definition {
	if f == nil || f.def == nil {
		return undefined
	}
	return f.def
}

// bind checks the arguments, and appends them to operands, which is empty but may have room.
func (def *definition) bind(c *engine.Call, args []any, operands []engine.Operand) []engine.Operand {
	c.Check(def.err)
	if len(args) != len(def.params) {
		c.Refuse(ErrArgument, "got %d arguments for the parameters (%s)", len(args), def.formula.ParamText)
	}
	var shape []int
	for i := 0; i < len(args) && c.OK(); i++ {
		p := &def.params[i]
		operands = append(operands, engine.Operand{})
		o := &operands[i]
		setOperand(c, o, p.Name, p.Type, args[i])
		common, err := layout.Common(shape, o.Shape)
		if err == nil {
			err = convertible(o.Type, p.Type)
		}
		if err != nil {
			c.Check(fmt.Errorf("parameter %s: %w", p.Name, err))
		}
		shape = common
	}
	return operands
}

// setOperand checks an argument for a parameter of type t: an array of any type, or a number that fits.
func setOperand(c *engine.Call, o *engine.Operand, name string, t dtype.Type, arg any) {
	if a, ok := arg.(viewer); ok {
		v, err := a.stored()
		o.View = *v
		c.Param(name, &o.View, err)
		return
	}
	value, ok := scalar(arg, t)
	if !ok {
		c.Refuse(ErrArgument, "parameter %s: got %s; pass a number that fits %v, or an array", name, describe(arg), t)
	}
	o.Scalar = value
}

func describe(arg any) string { return fmt.Sprintf("the %T %.40v", arg, fmt.Sprint(arg)) }

// Map computes the function for every element. Each argument is a Go number or an array of any
// real type, which is converted to its parameter's type like [Convert].
//
// Shapes broadcast as in NumPy: they are aligned at their last axes, and an axis that is missing or
// has size 1 repeats. So a vector repeats for every row, and an n×1 column for every column.
func (f *Func[T]) Map(s *Scope, args ...any) *Array[T] {
	return mapTo[T](s, f.definition(), typeOf[T](), args)
}

// MapTo is [Convert] of [Func.Map], in one pass. With Bool it makes a mask:
// MapTo[Bool](s, Define[float32]("x", "x > 0.5"), x).
//
// A whole number that is computed from typed parameters is not rounded to a float T on its way.
func MapTo[U Value, T Number](s *Scope, f *Func[T], args ...any) *Array[U] {
	def := f.definition()
	return mapTo[U](s, def, def.exact, args)
}

func mapTo[U Value](s *Scope, def *definition, t dtype.Type, args []any) *Array[U] {
	c := s.call(def.mapOp)
	defer c.End()
	var room [4]engine.Operand
	operands := def.bind(c, args, room[:0])
	return result[U](c, elementwise.Map(c, typeOf[U](), t, def.formula, operands...))
}

// MapInto is [Func.Map] into an existing array or view. If that overlaps an argument, the result is
// as if all arguments had been read first.
func (f *Func[T]) MapInto(s *Scope, dst *Array[T], args ...any) {
	def := f.definition()
	c := s.writingCall(def.mapOp)
	defer c.End()
	var room [4]engine.Operand
	operands := def.bind(c, args, room[:0])
	elementwise.MapInto(c, c.Output(dst.view()), typeOf[T](), def.formula, operands...)
}

// Reduce is [Reduce] of [Func.Map], with no array in between, whatever broadcasts: a dot product is
// Define[T]("x, y", "x*y").Reduce(s, OpSum, x, y). Options follow the arguments.
func (f *Func[T]) Reduce(s *Scope, op Op, args ...any) *Array[T] {
	def := f.definition()
	c := s.call(def.reduceOp)
	defer c.End()
	var opts []OpOption
	for len(args) > 0 {
		opt, ok := args[len(args)-1].(OpOption)
		if !ok {
			break
		}
		opts, args = slices.Insert(opts, 0, opt), args[:len(args)-1]
	}
	return result[T](c, reduceFormula(c, op, typeOf[T](), typeOf[T](), def.formula, def.bind(c, args, nil), opts))
}
