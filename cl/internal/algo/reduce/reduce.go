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

var (
	serialSource = engine.NewSource(files, "reduce_serial.cl", engine.Constants{"LANES": serialLanes})
	groupsSource = engine.NewSource(files, "reduce_groups.cl", nil)
)

// A job reduces a formula, in type t, along some rising axes of the shape that its operands have
// together. Running it sets out.
type job struct {
	op       engine.Op
	t        dtype.Type
	formula  engine.Formula
	operands []engine.Operand
	axes     []int
	out      engine.View
}

var algorithm = engine.Algorithm[*job]{Name: "reduce", Strategies: []engine.Strategy[*job]{
	strategy(engine.Groups, engine.OnGroups, groupsSource, launchTeams),
	strategy(engine.Serial, engine.OnSerial, serialSource, launchSerially),
}}

// Formula reduces a formula of operands along some rising axes, which the result does not have.
func Formula(c *engine.Call, op engine.Op, t dtype.Type, f engine.Formula, operands []engine.Operand, axes ...int) engine.View {
	j := &job{op: op, t: t, formula: f.Bound(operands), operands: operands, axes: axes}
	shape := c.Shape(operands)
	if !c.OK() {
		return c.Alloc(t)
	}
	j.out = c.Alloc(t, engine.SizesOf(shape, engine.OtherAxes(len(shape), axes))...)
	algorithm.Run(c, j)
	return j.out
}

// Array is Formula for the elements of one array, converted to type t.
func Array(c *engine.Call, op engine.Op, t dtype.Type, v engine.View, axes ...int) engine.View {
	return Formula(c, op, t, engine.Identity(v.Type, t), []engine.Operand{{View: v}}, axes...)
}

// Programs is what Array needs for elements of type t, for a strategy that may call it.
func Programs(target engine.Target, op engine.Op, t dtype.Type) []engine.Program {
	return algorithm.Programs(target, &job{op: op, t: t, formula: engine.Identity(t, t)})
}

// A launcher runs a pass. args returns the kernel's arguments for a number of tasks.
type launcher func(c *engine.Call, kernels engine.Kernels, p pass, args func(tasks int) []any)

func strategy(name string, serves func(engine.Target, *job) bool, source *engine.Source, launch launcher) engine.Strategy[*job] {
	return engine.Strategy[*job]{
		Name:   name,
		Serves: serves,
		Programs: func(_ engine.Target, j *job) []engine.Program {
			return []engine.Program{j.program(source), j.next(engine.View{Type: j.t}).program(source)}
		},
		Run: func(c *engine.Call, j *job) { j.run(c, source, launch) },
	}
}

func (j *job) program(source *engine.Source) engine.Program {
	return engine.Program{Source: source, T: j.t, Op: j.op, Formula: j.formula, Views: 1 + j.formula.Arrays()}
}

// next is the job that finishes j from the values of its chunks, which run along the first axis.
func (j *job) next(partial engine.View) *job {
	return &job{j.op, j.t, engine.Identity(j.t, j.t), []engine.Operand{{View: partial}}, []int{0}, j.out}
}

func (j *job) run(c *engine.Call, source *engine.Source, launch launcher) {
	if !c.OK() || j.out.Len() == 0 {
		return
	}
	layouts := c.Layouts(resultLayout(c, c.Shape(j.operands), j.axes), j.operands)
	planner := planner{Target: c.Target, anyOrder: j.op.IsCommutative(), steps: maxSteps}
	if j.op.FromUser {
		planner.steps = treeSteps
	}
	p := planner.plan(layouts, j.axes)
	if slices.ContainsFunc(p.dims(), engine.TooWide) {
		mapped := j.next(elementwise.Map(c, j.t, j.t, j.formula, j.operands...))
		mapped.axes = j.axes
		mapped.run(c, source, launch)
		return
	}

	partial := j.out
	if p.chunks > 1 {
		partial = c.Alloc(j.t, p.chunks, p.lines)
	}
	launch(c, c.Kernels(j.program(source)), p, func(tasks int) []any {
		return engine.AppendInputs(append(p.args(c, tasks, layouts), partial.Mem), j.operands)
	})
	if p.chunks > 1 {
		j.next(partial).run(c, source, launch)
		c.Drop(partial)
	}
}

func launchTeams(c *engine.Call, kernels engine.Kernels, p pass, args func(int) []any) {
	tasks := p.chunks * p.lines
	c.LaunchItems(kernels["reduce_teams"], tasks*p.team, args(tasks)...)
}

func launchSerially(c *engine.Call, kernels engine.Kernels, p pass, args func(int) []any) {
	name, tasks := "reduce_along", p.chunks*p.lines
	if p.across {
		width := p.kept[0].Size
		name, tasks = "reduce_across", tasks/width*engine.CeilDiv(width, c.Band())
	}
	c.LaunchItems(kernels[name], tasks, args(tasks)...)
}
