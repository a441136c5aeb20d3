// Package reduce combines the elements along some axes of any view, and finds their extremes.
// It reads views in place, and a result repeats exactly on one device.
package reduce

import (
	"embed"
	"slices"

	"github.com/clgo-dev/clgo/cl/internal/algo/elementwise"
	"github.com/clgo-dev/clgo/cl/internal/dtype"
	"github.com/clgo-dev/clgo/cl/internal/engine"
)

//go:embed *.cl *.h
var files embed.FS

var groupsSource = engine.NewSource(files, "reduce_groups.cl", nil)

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

var algorithm = engine.Algorithm[kind, *job]{Name: "reduce", Strategies: []engine.Strategy[kind, *job]{
	strategy(engine.Groups, engine.OnGroups, groupsSource),
	strategy(engine.Serial, engine.OnSerial, serialSource),
}}

// Formula reduces a formula of operands along some rising axes, which the result does not have.
func Formula(c *engine.Call, op engine.Op, t dtype.Type, f engine.Formula, operands []engine.Operand, axes ...int) engine.View {
	j := &job{kind: kind{op, t, f.Bound(operands)}, operands: operands, shape: c.Shape(operands), axes: axes}
	j.out = c.Alloc(t, engine.SizesOf(j.shape, engine.OtherAxes(len(j.shape), axes))...)
	algorithm.Run(c, j.kind, j)
	return j.out
}

// Array is Formula for the elements of one array, converted to type t.
func Array(c *engine.Call, op engine.Op, t dtype.Type, v engine.View, axes ...int) engine.View {
	return Formula(c, op, t, engine.Identity(v.Type, t), []engine.Operand{{View: v}}, axes...)
}

func strategy(name string, serves func(engine.Target, kind) bool, source *engine.Source) engine.Strategy[kind, *job] {
	return engine.Strategy[kind, *job]{
		Name:   name,
		Serves: serves,
		Programs: func(_ engine.Target, k kind) []engine.Program {
			return []engine.Program{k.program(source), k.plain().program(source)}
		},
		Run: func(c *engine.Call, j *job) { j.run(c, source) },
	}
}

func (k kind) program(source *engine.Source) engine.Program {
	return engine.Program{Source: source, T: k.t, Op: k.op, Formula: k.formula, Views: 1 + k.formula.Arrays()}
}

// plain is the kind that reduces values which have been computed already.
func (k kind) plain() kind { return kind{k.op, k.t, engine.Identity(k.t, k.t)} }

// finishing is the job that finishes j from such values.
func (j *job) finishing(values engine.View, axes ...int) *job {
	return &job{j.plain(), []engine.Operand{{View: values}}, values.Shape, axes, j.out}
}

func (j *job) run(c *engine.Call, source *engine.Source) {
	if !c.OK() || j.out.Len() == 0 {
		return
	}
	layouts := c.Layouts(resultLayout(j.shape, j.axes), j.operands)
	planner := planner{Target: c.Target, anyOrder: j.op.IsCommutative(), steps: maxSteps}
	if j.op.FromUser {
		planner.steps = treeSteps
	}
	p := planner.plan(layouts, j.axes)
	if slices.ContainsFunc(p.along, engine.TooWide) || slices.ContainsFunc(p.kept, engine.TooWide) {
		j.finishing(elementwise.Map(c, j.t, j.t, j.formula, j.operands...), j.axes...).run(c, source)
		return
	}

	partial := j.out
	if p.chunks > 1 {
		partial = c.Alloc(j.t, p.chunks, p.lines)
	}
	name, tasks := p.kernel(c.Target)
	args := engine.AppendInputs(append(p.args(c, tasks, layouts), partial.Mem), j.operands)
	c.LaunchItems(c.Kernels(j.program(source))[name], tasks*p.team, args...)
	if p.chunks > 1 {
		j.finishing(partial, 0).run(c, source)
		c.Drop(partial)
	}
}
