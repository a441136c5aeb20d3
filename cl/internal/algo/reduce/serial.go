package reduce

import (
	"slices"

	"github.com/clgo-dev/clgo/cl/internal/engine"
)

// longRun is the length from which the dense runs of a line are best taken by themselves.
const longRun = 32

var serialSource = engine.NewSource(files, "reduce_serial.cl", engine.Constants{"LONG_RUN": longRun})

// A pass of a CPU reduces each chunk of each line to one value. If a line has several chunks, another
// pass reduces their values. A task is one chunk of a band of neighbouring lines.
type pass struct {
	lineSet
	hasLongRuns   bool
	band          int
	chunk, chunks int
}

// planPass takes the most steps that one running result may take.
func planPass(t engine.Target, l lineSet, mostSteps int) pass {
	const (
		taskElements = 1 << 16
		leastSteps   = 128     // so that the chunks' values are a small part of the input
		mostValues   = 1 << 18 // of all chunks together, unless that takes too many steps
	)
	p, run := pass{lineSet: l}, l.along[0]
	dense := !slices.ContainsFunc(run.Strides[1:], func(stride int) bool { return stride != 1 })
	p.hasLongRuns = !l.across && dense && run.Size >= longRun
	switch {
	case l.across:
		p.band = t.Room()
	case p.hasLongRuns:
		p.band = t.Run() / run.Size
	default:
		p.band = t.Room() / max(run.Size, 1)
	}
	p.band = min(max(p.band, 1), p.neighbours())

	p.chunk = min(max(taskElements/p.band, leastSteps, l.length*l.lines/mostValues), mostSteps)
	if run.Size > 0 && run.Size < p.chunk && len(l.along) > 1 {
		p.chunk -= p.chunk % run.Size // a chunk is whole runs
	}
	p.chunks = max(engine.CeilDiv(l.length, p.chunk), 1)
	return p
}

// plain is the kind that reduces values which have been computed already.
func (k kind) plain() kind { return kind{k.op, k.t, engine.Identity(k.t, k.t)} }

// serially runs the passes of reduce_serial.cl. Some length needs a second one, so its program is
// compiled along with the first's.
func (j *job) serially(c *engine.Call, divisor any) {
	c.Prepare(j.plain().program(serialSource))
	k := c.Build(j.program(serialSource)).Kernel("reduce")
	c.Build(j.plain().program(serialSource))
	if !c.OK() || j.out.Len() == 0 {
		return
	}
	layouts := c.Layouts(resultLayout(j.shape, j.axes), j.operands)
	p := planPass(c.Target, linesOf(layouts, j.axes, j.order()), j.steps())
	launch := func(out engine.View, divisor any) {
		tasks := p.chunks * p.lines / p.neighbours() * engine.CeilDiv(p.neighbours(), p.band)
		args := append(make([]any, 0, 24), tasks, p.length, p.lines, p.chunk, len(p.along), p.band, engine.Bit(p.hasLongRuns), divisor)
		args = c.AppendWalk(args, slices.Concat(p.along, p.kept), layouts...)
		c.LaunchItems(k, tasks, engine.AppendInputs(append(args, out.Mem), j.operands)...)
	}
	if p.chunks == 1 {
		launch(j.out, divisor)
		return
	}
	partial := c.Alloc(j.t, p.chunks, p.lines)
	launch(partial, 1)
	rest := job{j.plain(), []engine.Operand{{View: partial}}, partial.Shape, []int{0}, j.out}
	rest.serially(c, divisor)
	c.Drop(partial)
}
