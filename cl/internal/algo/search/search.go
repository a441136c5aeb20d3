// Package search finds where values belong in a sorted vector, in the order of key.h.
package search

import (
	"embed"
	"math/bits"

	"github.com/clgo-dev/clgo/cl/internal/dtype"
	"github.com/clgo-dev/clgo/cl/internal/engine"
	"github.com/clgo-dev/clgo/cl/internal/layout"
)

//go:embed search.cl
var files embed.FS

const maxLevels = 11 // of the tree in local memory

var source = engine.NewSource(files, "search.cl", engine.Constants{"MAX_LEVELS": maxLevels})

// groupsPerUnit is how many groups a compute unit runs at once. On a GPU, many searches of a large
// vector would push each other's last steps out of the cache.
func groupsPerUnit(t engine.Target, bytes int) int {
	switch {
	case t.Serial || bytes <= 128<<10:
		return 8
	case bytes <= 1<<20:
		return 4
	}
	return 2
}

// Sorted returns for each value how many elements of a sorted vector come before it, as int32.
// If right is set, equal elements count too.
func Sorted(c *engine.Call, sorted, values engine.View, right bool) engine.View {
	c.Indexable(sorted.Len())
	out := c.Alloc(dtype.Int32, values.Shape...)
	dims := engine.AtLeastOne(layout.Merge(layout.Dims(values.Layout)), 1)
	// Each group makes a tree of its own, which has no more nodes than the group has values.
	groups := min(engine.CeilDiv(out.Len(), engine.GroupItems), c.Units*groupsPerUnit(c.Target, sorted.Len()*sorted.Type.Size()))
	levels := bits.Len(uint(min(max(sorted.Len()-1, 0), out.Len()/max(groups, 1)/2, 1<<maxLevels-1)))
	gap := engine.CeilDiv(sorted.Len(), 1<<levels)
	args := c.AppendWalk([]any{out.Len()}, dims, values.Layout)
	args = append(args, out.Mem, values.Mem, sorted.Mem, sorted.Offset, sorted.Stride(0), sorted.Len(), engine.Bit(right), levels, gap)
	c.Launch(c.Build(engine.Program{Source: source, T: values.Type, Views: 1}).Kernel("search"), groups, args...)
	return out
}
