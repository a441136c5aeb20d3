package engine

import (
	"fmt"
	"slices"
	"strings"

	"github.com/clgo-dev/clgo/cl/internal/dtype"
	"github.com/clgo-dev/clgo/cl/internal/expr"
	"github.com/clgo-dev/clgo/cl/internal/layout"
)

// A Formula is a function of elements, with the types of its arguments, as headers/formula.h takes
// it. It is either clgo's own or the user's.
type Formula struct {
	Builtin string // an expression in OpenCL C, of p0, p1 and so on

	Text, ParamText string     // the user's, which package expr has accepted
	Type            dtype.Type // what the user's T stands for

	Params [expr.MaxParams]dtype.Type // what each argument is converted to; None after the last
	Inputs [expr.MaxParams]dtype.Type // each array's element type, or None for a scalar

	// FirstVaries says that the kernel gives the first argument, a scalar, a value for each element.
	FirstVaries bool
}

// An Operand is an argument of a formula: an array, or a scalar if it has no Block.
type Operand struct {
	View
	Scalar any // of the Go type in which a kernel holds the parameter
}

// Builtin is clgo's own formula of parameters of these types. It has yet to be bound.
func Builtin(source string, params ...dtype.Type) Formula {
	f := Formula{Builtin: source}
	copy(f.Params[:], params)
	return f
}

// Identity is the formula that converts one array to a type. For None, it passes on a scalar.
func Identity(from, to dtype.Type) Formula {
	f := Builtin("p0", to)
	f.Inputs[0] = from
	return f
}

// Bound is the formula for these operands.
func (f Formula) Bound(operands []Operand) Formula {
	for i := range operands {
		f.Inputs[i] = operands[i].Type
	}
	return f
}

// Arrays is how many of its arguments are arrays.
func (f *Formula) Arrays() (n int) {
	for i := 0; i < len(f.Params) && f.Params[i] != dtype.None; i++ {
		n += Bit(f.Inputs[i] != dtype.None)
	}
	return n
}

// define makes the macros FORMULA and INPUTS, for a result of this type.
func (f Formula) define(m *macros, result dtype.Type, t Target) error {
	if f.Params[0] == dtype.None {
		return nil
	}
	var inputs []string
	view := 0 // the result's layout comes first
	for i, param := range f.Params {
		if element := f.Inputs[i]; element != dtype.None {
			view++
			inputs = append(inputs, fmt.Sprintf("AS##_ARRAY(p%d, %s, %s, %d)", i, param.C(), element.C(), view))
		} else if param != dtype.None {
			inputs = append(inputs, fmt.Sprintf("AS##_SCALAR(p%d, %s)", i, param.C()))
		}
	}
	m.define("INPUTS(AS)", strings.Join(inputs, " "))
	if t.Serial {
		f.defineTile(m)
	}
	m.define("BUILTIN_FORMULA", f.Builtin != "")
	if f.Builtin != "" {
		m.define("FORMULA", "return "+f.Builtin+";")
		return nil
	}
	params, err := expr.ParseParams(f.ParamText, f.Type)
	if err != nil {
		return err
	}
	parsed, err := expr.Parse(f.Text, params, f.Type, t.Float64)
	if err != nil {
		return err
	}
	body := parsed.Body(result)
	m.define("FORMULA", body)
	if t.Serial {
		f.defineStages(m, parsed, result)
	}
	return t.accepts(body)
}

// Shape is what the arrays among some operands broadcast to.
func (c *Call) Shape(operands []Operand) (shape []int) {
	for i := range operands {
		if next := operands[i].Shape; !slices.Equal(shape, next) {
			shape = c.Common(shape, next)
		}
	}
	return shape
}

// Layouts is out, and then the arrays among the operands broadcast to its shape: the views of the
// walk that headers/formula.h expects.
func (c *Call) Layouts(out layout.Layout, operands []Operand) []layout.Layout {
	layouts := append(make([]layout.Layout, 0, 1+len(operands)), out)
	for i := range operands {
		if operands[i].Block != nil {
			layouts = append(layouts, c.Broadcast(operands[i].View, out.Shape).Layout)
		}
	}
	return layouts
}

// AppendInputs adds the arguments for INPUTS(AS_PARAMETER).
func AppendInputs(args []any, operands []Operand) []any {
	for i := range operands {
		if operands[i].Block == nil {
			args = append(args, operands[i].Scalar)
		} else {
			args = append(args, operands[i].Mem)
		}
	}
	return args
}
