package expr

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/clgo-dev/clgo/cl/internal/dtype"
)

// A Stage is a call of a math function that has been taken out of an expression, so that a kernel
// can make it for many elements at once. Later code finds the value of stage i in s<i>[lane].
type Stage struct {
	Function string
	Args     []Value
}

// A Value is C for one element: statements, which may be none, and then an expression of this type.
// Parameters are as in [Expr.Body].
type Value struct {
	Type             dtype.Type
	Statements, Text string
}

// Stages splits the expression at the calls that wanted picks, by their name and the type of their
// first argument. It returns them in an order in which they can run, and the real result.
//
// A call is left in place unless it depends on a parameter for which varies is true. All the
// operators keep their statements, so a compiler fuses the same ones as in [Expr.Body].
func (e *Expr) Stages(result dtype.Type, varies func(param int) bool, wanted func(string, dtype.Type) bool) ([]Stage, Value) {
	root := convert(e.root, computedAs(result))
	s := splitter{varies: varies, wanted: wanted, varying: map[*node]bool{}, staged: map[*node]code{}, printer: newPrinter(root)}
	s.visit(root)
	return s.stages, s.print(root)
}

// Calls reports whether the expression calls a function.
func (e *Expr) Calls(function string) bool {
	for n := range newPrinter(e.root).uses {
		if n.op == opCall && n.name == function {
			return true
		}
	}
	return false
}

type splitter struct {
	varies func(int) bool
	wanted func(string, dtype.Type) bool

	printer *printer
	varying map[*node]bool // has the nodes that have been visited
	staged  map[*node]code
	stages  []Stage
}

// visit makes the stages of n and below.
func (s *splitter) visit(n *node) {
	if _, visited := s.varying[n]; visited {
		return
	}
	for _, operand := range n.operands {
		s.visit(operand)
	}
	anyVaries := slices.ContainsFunc(n.operands, func(operand *node) bool { return s.varying[operand] })
	s.varying[n] = anyVaries || n.op == opParam && s.varies(n.index)
	if n.op != opCall || !anyVaries || !s.wanted(n.name, n.operands[0].t) {
		return
	}
	stage := Stage{Function: n.name}
	for _, operand := range n.operands {
		stage.Args = append(stage.Args, s.print(operand))
	}
	s.staged[n] = code{text: fmt.Sprintf("s%d[lane]", len(s.stages))}
	s.stages = append(s.stages, stage)
}

// print writes n for a block of its own, in which only the stages so far are known.
func (s *splitter) print(n *node) Value {
	s.printer.statements = nil
	s.printer.variables = maps.Clone(s.staged)
	text := s.printer.value(n).text
	return Value{n.t, strings.Join(s.printer.statements, " "), text}
}
