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

var source = engine.NewSource(files, "histogram.cl", nil)

// Count returns, as int64, how many elements lie in each bin between a new vector of rising edges.
func Count(c *engine.Call, v, edges engine.View) engine.View {
	// Each group counts a part into bins of its own. There are enough to fill the device, and to keep
	// a count within 32 bits, but not so many that their bins outweigh the input.
	n, bins := v.Len(), edges.Len()-1
	parts := max(min(8*c.Units, n/(32*bins), engine.MaxSerialItems), n>>31+1)
	counts := elementwise.Zeros(c, dtype.Uint32, parts, bins)

	inMemoryOrder := layout.Sort(layout.Dims(v.Layout), func(d layout.Dim) int { return d.Distance(0, 1) })
	args := c.AppendWalk([]any{n}, engine.AtLeastOne(layout.Merge(inMemoryOrder), 1), v.Layout)
	k := c.Kernels(engine.Program{Source: source, T: v.Type, Views: 1})["count_into_bins"]
	c.Launch(k, parts, append(args, counts.Mem, v.Mem, edges.Mem, bins)...)
	return reduce.Array(c, engine.Sum, dtype.Int64, counts, 0)
}
