package reduce

import "github.com/clgo-dev/clgo/cl/internal/engine"

// plain is the kind that reduces values which have been computed already.
func (k kind) plain() kind { return kind{k.op, k.t, engine.Identity(k.t, k.t)} }

// serially runs the passes of reduce_serial.cl. Some length needs a second one, so its program is
// compiled along with the first's.
func (j *job) serially(c *engine.Call) {
	c.Prepare(j.plain().program(serialSource))
	kernels := c.Build(j.program(serialSource))
	c.Build(j.plain().program(serialSource))
	if !c.OK() || j.out.Len() == 0 {
		return
	}
	layouts := c.Layouts(resultLayout(j.shape, j.axes), j.operands)
	p := planner{Target: c.Target, anyOrder: j.op.IsCommutative(), steps: j.steps()}.plan(layouts, j.axes)
	partial := j.out
	if p.chunks > 1 {
		partial = c.Alloc(j.t, p.chunks, p.lines)
	}
	name, tasks := p.serialKernel(c.Target)
	c.LaunchItems(kernels.Kernel(name), tasks, engine.AppendInputs(append(p.args(c, tasks, layouts), partial.Mem), j.operands)...)
	if p.chunks > 1 {
		rest := job{j.plain(), []engine.Operand{{View: partial}}, partial.Shape, []int{0}, j.out}
		rest.serially(c)
		c.Drop(partial)
	}
}
