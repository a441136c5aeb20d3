package transform

import (
	"fmt"
	"slices"

	"github.com/clgo-dev/clgo/cl/internal/dtype"
	"github.com/clgo-dev/clgo/cl/internal/engine"
)

var pointsSource = engine.NewSource(files, "points.cl", constants)

// taskPoints is how many points a work-item converts at a time.
func taskPoints(t engine.Target) int {
	if t.Serial {
		return 32
	}
	return 4
}

func pointsProgram(t engine.Target, precision dtype.Type) engine.Program {
	return engine.Program{Source: pointsSource, T: precision, Views: views, Macros: fmt.Sprint("TASK_POINTS=", taskPoints(t))}
}

// convert writes so many points of each line, from one form to another. If the job has a table, it
// multiplies them by that, from j.padded on.
func (j job) convert(c *engine.Call, count int) {
	k := c.Build(pointsProgram(c.Target, j.precision())).Kernel("convert")
	// On a GPU, neighbouring items take neighbouring points. On a CPU, each item does.
	tasks := engine.CeilDiv(count, taskPoints(c.Target))
	gap, nextTask := tasks, 1
	if c.Serial {
		gap, nextTask = 1, taskPoints(c.Target)
	}
	// The walk follows the output's memory.
	dims := slices.Insert(slices.Clone(j.lines), len(j.lines)-j.axis, dim(tasks, 0, 0, nextTask))
	j.walk(c, dims, func(turns int, args []any) {
		items := turns
		if c.Serial {
			items = min(turns, 8*c.Units)
		}
		c.LaunchItems(k, items, append(args, count, gap)...)
	})
}
