// Package unique finds the runs of equal elements in a sorted vector. It waits for the device.
package unique

import (
	"github.com/clgo-dev/clgo/cl/internal/algo/elementwise"
	"github.com/clgo-dev/clgo/cl/internal/algo/filter"
	"github.com/clgo-dev/clgo/cl/internal/algo/index"
	"github.com/clgo-dev/clgo/cl/internal/dtype"
	"github.com/clgo-dev/clgo/cl/internal/engine"
)

// Runs returns the first element of each run, and as int64 the offsets at which the runs start,
// followed by the length. All NaNs are one run.
func Runs(c *engine.Call, sorted engine.View) (values, offsets engine.View) {
	n := sorted.Len()
	first, rest := min(n, 1), max(n-1, 0)
	marks := c.Alloc(filter.CountType(n), n)
	elementwise.Fill(c, c.Slice(marks, 0, 0, first), 1)
	differs := engine.Builtin("p0 != p1 && p0 == p0", sorted.Type, sorted.Type) // only NaN follows NaN
	elementwise.Evaluate(c, c.Slice(marks, 0, first, n), marks.Type, differs,
		engine.Operand{View: c.Slice(sorted, 0, 0, rest)}, engine.Operand{View: c.Slice(sorted, 0, first, n)})

	starts := filter.ByMarks(c, marks)
	offsets = c.Alloc(dtype.Int64, starts.Kept+1)
	starts.Positions(c, offsets)
	elementwise.Fill(c, c.Index(offsets, 0, starts.Kept), n)
	return index.Take(c, sorted, 0, c.Slice(offsets, 0, 0, starts.Kept)), offsets
}

// Lengths is the length of each run, from the offsets of Runs.
func Lengths(c *engine.Call, offsets engine.View) engine.View {
	runs := offsets.Len() - 1
	return elementwise.Map(c, dtype.Int64, dtype.Int64, engine.Builtin("p1 - p0", dtype.Int64, dtype.Int64),
		engine.Operand{View: c.Slice(offsets, 0, 0, runs)}, engine.Operand{View: c.Slice(offsets, 0, 1, runs+1)})
}
