// Package reduce combines the elements along some axes of any view, and finds their extremes.
// It reads views in place, and a result repeats exactly on one device.
package reduce

import (
	"cmp"
	"embed"
	"slices"

	"github.com/clgo-dev/clgo/cl/internal/algo/elementwise"
	"github.com/clgo-dev/clgo/cl/internal/dtype"
	"github.com/clgo-dev/clgo/cl/internal/engine"
	"github.com/clgo-dev/clgo/cl/internal/layout"
)

//go:embed *.cl *.h
var files embed.FS

var groupsSource = engine.NewSource(files, "reduce_groups.cl", teamConstants)

// A Reduction combines the values of a formula, in a type.
type Reduction struct {
	Op      engine.Op
	Type    dtype.Type
	Formula engine.Formula
	Out     dtype.Type // what the result is converted to
	Divisor any        // a float64 that a sum of floats is divided by first, or nil
}

// A kind is a reduction of a bound formula, in type t.
type kind struct {
	op      engine.Op
	t       dtype.Type
	formula engine.Formula
}

// A job reduces along some rising axes of the shape that its operands have together.
type job struct {
	kind
	operands    []engine.Operand
	shape, axes []int
	out         engine.View
}

// Array reduces the elements of one array, converted to type t.
func Array(c *engine.Call, op engine.Op, t dtype.Type, v engine.View, axes ...int) engine.View {
	return Reduction{Op: op, Type: t, Formula: engine.Identity(v.Type, t), Out: t}.Run(c, []engine.Operand{{View: v}}, axes...)
}

// Run reduces along some rising axes, which the result does not have.
func (r Reduction) Run(c *engine.Call, operands []engine.Operand, axes ...int) engine.View {
	shape := c.Shape(operands)
	if isTooWide(c, shape, operands) {
		values := elementwise.Map(c, r.Type, r.Type, r.Formula, operands...)
		r.Formula, operands = engine.Identity(r.Type, r.Type), []engine.Operand{{View: values}}
	}
	j := job{kind: kind{r.Op, r.Type, r.Formula.Bound(operands)}, operands: operands, shape: shape, axes: axes}
	resultShape := engine.SizesOf(shape, engine.OtherAxes(len(shape), axes))
	divisor := cmp.Or(r.Divisor, any(1))
	if c.Serial {
		j.out = c.Alloc(r.Type, resultShape...)
		j.serially(c, divisor)
		if r.Out != r.Type {
			return elementwise.Convert(c, r.Out, j.out)
		}
		return j.out
	}
	out := c.Alloc(r.Out, resultShape...)
	work := teamwork{j.program(groupsSource), r.Type.Size(), divisor, j.order(), j.steps()}
	work.program.U = r.Out
	work.run(c, out, operands, shape, axes)
	return out
}

// isTooWide reports whether a kernel cannot take the strides of some operands, in quads.
func isTooWide(c *engine.Call, shape []int, operands []engine.Operand) bool {
	if len(operands) < engine.MaxWideViews {
		return false
	}
	return slices.ContainsFunc(layout.Dims(c.Layouts(layout.Dense(shape...), operands)...), engine.TooWide)
}

func (k kind) program(source *engine.Source) engine.Program {
	return engine.Program{Source: source, T: k.t, Op: k.op, Formula: k.formula, Views: 1 + k.formula.Arrays()}
}

func (k kind) order() order {
	if k.op.IsCommutative() {
		return anyOrder
	}
	return rowMajor
}

// steps is the most that one running result may take.
func (k kind) steps() int {
	if k.op.FromUser {
		return treeSteps
	}
	return maxSteps
}
