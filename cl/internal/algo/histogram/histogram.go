// Package histogram counts the elements of any view into bins.
package histogram

import (
	"embed"
	"math"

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
	mostWindows   = 8
	groupsPerUnit = 16
)

var source = engine.NewSource(files, "histogram.cl", engine.Constants{"WINDOW": window})

// Count returns, as int64, how many elements lie in each bin between rising edges of v's type.
func Count[T any](c *engine.Call, v engine.View, edges []T) engine.View {
	program := engine.Program{Source: source, T: v.Type, Views: 1}
	c.Prepare(program)
	inMemoryOrder := layout.Sort(layout.Dims(v.Layout), func(d layout.Dim) int { return d.Distance(0, 1) })
	dims := engine.AtLeastOne(layout.Merge(inMemoryOrder), 1)
	bins := len(edges) - 1
	onDevice := c.Alloc(v.Type, len(edges))
	if c.Serial {
		engine.Upload(c, onDevice, edges)
		return serially(c, program, dims, v, onDevice)
	}
	counts := elementwise.Zeros(c, dtype.Int64, bins)
	engine.Upload(c, onDevice, edges) // which waits, so that the device is idle until the next launch
	inGroups(c, program, dims, counts, v, onDevice)
	return counts
}

// serially has enough parts to fill the device, and to keep a part's counts within 32 bits, but not
// so many that their bins outweigh the input.
func serially(c *engine.Call, program engine.Program, dims []layout.Dim, v, edges engine.View) engine.View {
	n, bins := v.Len(), edges.Len()-1
	parts := max(min(8*c.Units, n/max(32*bins, c.Run()), engine.MaxSerialItems), n>>31+1)
	counts := elementwise.Zeros(c, dtype.Uint32, parts, bins)
	args := c.AppendWalk([]any{n}, dims, v.Layout)
	c.Launch(c.Build(program).Kernel("count_parts"), parts, append(args, counts.Mem, v.Mem, edges.Mem, bins)...)
	return reduce.Array(c, engine.Sum, dtype.Int64, counts, 0)
}

func inGroups(c *engine.Call, program engine.Program, dims []layout.Dim, counts, v, edges engine.View) {
	bins := edges.Len() - 1
	kernels, windows := c.Build(program), engine.CeilDiv(bins, window)
	c.InShortWalks(dims, []layout.Layout{v.Layout}, func(w engine.ShortWalk) {
		args := append(w.Append(nil), counts.Mem, v.Mem, edges.Mem, bins, engine.Bit(uint64(v.Len()) > math.MaxUint32))
		if windows > mostWindows {
			c.LaunchRuns(kernels.Kernel("count_directly"), w.Turns(), args...)
			return
		}
		parts := max(min(groupsPerUnit*c.Units/windows, w.Turns()/(2*window)), 1)
		c.Launch(kernels.Kernel("count_in_windows"), parts*windows, args...)
	})
}
