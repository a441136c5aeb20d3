package reduce

import "github.com/clgo-dev/clgo/cl/internal/engine"

// serialLanes is how many running results a CPU keeps along a line, as vectors.
const serialLanes = 32

var serialSource = engine.NewSource(files, "reduce_serial.cl", engine.Constants{"LANES": serialLanes})

func (p planner) shareAmongCores(made *pass) {
	const (
		leastSteps = 256     // few, so that the next band finds the rows' pages still at hand
		mostValues = 1 << 18 // of all chunks together, unless that takes too many steps
	)
	// Going across also spares short lines a loop each.
	if short := made.along[0].Size; short < serialLanes && len(made.kept) > 0 && made.kept[0].Size > short {
		made.across = true
	}
	made.team, made.chunk = 1, p.steps
	if made.across {
		steps := made.length * made.lines / mostValues
		made.chunk = min(max(steps, leastSteps), p.steps)
	}
}

// serialKernel names the kernel of reduce_serial.cl that runs a pass, and counts its tasks.
func (p pass) serialKernel(t engine.Target) (name string, tasks int) {
	tasks = p.chunks * p.lines
	if !p.across {
		return "reduce_along", tasks
	}
	width := p.kept[0].Size
	return "reduce_across", tasks / width * engine.CeilDiv(width, t.Band())
}
