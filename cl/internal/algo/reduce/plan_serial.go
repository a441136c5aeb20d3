package reduce

import (
	"slices"

	"github.com/clgo-dev/clgo/cl/internal/engine"
)

// longRun is the length from which the dense runs of a line are best taken by themselves.
const longRun = 32

var serialSource = engine.NewSource(files, "reduce_serial.cl", engine.Constants{"LONG_RUN": longRun})

// band is how many neighbouring lines a task takes. It matches band_width in reduce_serial.cl.
func (p pass) band(t engine.Target) int {
	run := p.along[0]
	dense := !slices.ContainsFunc(run.Strides[1:], func(stride int) bool { return stride != 1 })
	switch {
	case p.across:
		return min(p.neighbours(), engine.SerialTile)
	case dense && run.Size >= longRun:
		return min(p.neighbours(), max(t.Run()/run.Size, 1))
	}
	return min(p.neighbours(), max(engine.SerialTile/max(run.Size, 1), 1))
}

// neighbours is the length of the innermost axis from line to line.
func (p pass) neighbours() int {
	if len(p.kept) == 0 {
		return 1
	}
	return p.kept[0].Size
}

func (p planner) shareAmongCores(made *pass) {
	const (
		taskElements = 1 << 16
		leastSteps   = 128     // so that the chunks' values are a small part of the input
		mostValues   = 1 << 18 // of all chunks together, unless that takes too many steps
	)
	steps := max(taskElements/made.band(p.Target), leastSteps, made.length*made.lines/mostValues)
	made.team, made.chunk = 1, min(steps, p.steps)
	if run := made.along[0].Size; run > 0 && run < made.chunk && len(made.along) > 1 {
		made.chunk -= made.chunk % run // a chunk is whole runs
	}
}

// serialKernel names the kernel of reduce_serial.cl that runs a pass, and counts its tasks.
func (p pass) serialKernel(t engine.Target) (name string, tasks int) {
	return "reduce", p.chunks * p.lines / p.neighbours() * engine.CeilDiv(p.neighbours(), p.band(t))
}
