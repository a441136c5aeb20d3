// Package search finds where values belong in a sorted vector, in the order of key.h.
package search

import (
	"embed"

	"github.com/clgo-dev/clgo/cl/internal/dtype"
	"github.com/clgo-dev/clgo/cl/internal/engine"
	"github.com/clgo-dev/clgo/cl/internal/layout"
)

//go:embed search.cl
var files embed.FS

var source = engine.NewSource(files, "search.cl", nil)

// Sorted returns for each value how many elements of a sorted vector come before it, as int32.
// If right is set, equal elements count too.
func Sorted(c *engine.Call, sorted, values engine.View, right bool) engine.View {
	c.Indexable(sorted.Len())
	out := c.Alloc(dtype.Int32, values.Shape...)
	dims := engine.AtLeastOne(layout.Merge(layout.Dims(values.Layout)), 1)
	args := c.AppendWalk([]any{out.Len()}, dims, values.Layout)
	args = append(args, out.Mem, values.Mem, sorted.Mem, sorted.Offset, sorted.Stride(0), sorted.Len(), engine.Bit(right))
	c.LaunchRuns(c.Kernels(engine.Program{Source: source, T: values.Type, Views: 1})["search"], out.Len(), args...)
	return out
}
