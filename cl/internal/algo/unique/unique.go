// Package unique finds the runs of equal elements in a sorted vector. It waits for the device.
package unique

import (
	"embed"

	"github.com/clgo-dev/clgo/cl/internal/algo/elementwise"
	"github.com/clgo-dev/clgo/cl/internal/algo/filter"
	"github.com/clgo-dev/clgo/cl/internal/dtype"
	"github.com/clgo-dev/clgo/cl/internal/engine"
)

//go:embed unique.cl
var files embed.FS

var source = engine.NewSource(files, "unique.cl", nil)

// Runs returns the first element of each run of a new vector, and as int64 the offsets at which the
// runs start, followed by the length. All NaNs are one run.
func Runs(c *engine.Call, sorted engine.View) (values, offsets engine.View) {
	n := sorted.Len()
	marks := c.Alloc(dtype.Bool, n)
	c.LaunchRuns(c.Build(engine.Program{Source: source, T: sorted.Type}).Kernel("mark_starts"), n, n, marks.Mem, sorted.Mem)
	values, offsets = filter.ByMask(c, marks, sorted.Type).WithPositions(c, sorted)
	c.Drop(marks)
	return values, offsets
}

// Lengths is the length of each run, from the offsets of Runs.
func Lengths(c *engine.Call, offsets engine.View) engine.View {
	runs := offsets.Len() - 1
	return elementwise.Map(c, dtype.Int64, dtype.Int64, engine.Builtin("p1 - p0", dtype.Int64, dtype.Int64),
		engine.Operand{View: c.Slice(offsets, 0, 0, runs)}, engine.Operand{View: c.Slice(offsets, 0, 1, runs+1)})
}
