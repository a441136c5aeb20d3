// Package histogram counts the elements of any view into bins.
package histogram

import (
	"embed"

	"github.com/clgo-dev/clgo/cl/internal/algo/elementwise"
	"github.com/clgo-dev/clgo/cl/internal/algo/reduce"
	"github.com/clgo-dev/clgo/cl/internal/dtype"
	"github.com/clgo-dev/clgo/cl/internal/engine"
	"github.com/clgo-dev/clgo/cl/internal/layout"
)

//go:embed histogram.cl
var files embed.FS

const (
	window = 2048 // the bins that a GPU's group counts in local memory
	// Each window reads all the elements. This many still cost less than atomics on global memory.
	mostWindows = 8
)

var source = engine.NewSource(files, "histogram.cl", engine.Constants{"WINDOW": window})

// Count returns, as int64, how many elements lie in each bin between a new vector of rising edges.
func Count(c *engine.Call, v, edges engine.View) engine.View {
	program := engine.Program{Source: source, T: v.Type, Views: 1}
	c.Prepare(program)
	n, bins := v.Len(), edges.Len()-1
	inMemoryOrder := layout.Sort(layout.Dims(v.Layout), func(d layout.Dim) int { return d.Distance(0, 1) })
	args := c.AppendWalk([]any{n}, engine.AtLeastOne(layout.Merge(inMemoryOrder), 1), v.Layout)
	launch := func(name string, groups int, counts engine.View) {
		c.Launch(c.Kernels(program)[name], groups, append(args, counts.Mem, v.Mem, edges.Mem, bins)...)
	}
	// There are enough parts to fill the device, and to keep a part's counts within 32 bits, but not
	// so many that their bins outweigh the input.
	leastParts := n>>31 + 1
	if c.Serial {
		parts := max(min(8*c.Units, n/max(32*bins, c.Run()), engine.MaxSerialItems), leastParts)
		counts := elementwise.Zeros(c, dtype.Uint32, parts, bins)
		launch("count_parts", parts, counts)
		return reduce.Array(c, engine.Sum, dtype.Int64, counts, 0)
	}
	counts := elementwise.Zeros(c, dtype.Int64, bins)
	if windows := engine.CeilDiv(bins, window); windows <= mostWindows {
		parts := max(min(8*c.Units/windows, n/(2*window)), leastParts)
		launch("count_in_windows", parts*windows, counts)
	} else {
		launch("count_directly", engine.CeilDiv(n, engine.Quad*engine.GroupItems), counts)
	}
	return counts
}
