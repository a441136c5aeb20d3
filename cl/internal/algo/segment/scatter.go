package segment

import (
	"slices"

	"github.com/clgo-dev/clgo/cl/internal/algo/elementwise"
	"github.com/clgo-dev/clgo/cl/internal/algo/index"
	"github.com/clgo-dev/clgo/cl/internal/algo/sort"
	"github.com/clgo-dev/clgo/cl/internal/dtype"
	"github.com/clgo-dev/clgo/cl/internal/engine"
	"github.com/clgo-dev/clgo/cl/internal/layout"
)

var tablesSource = engine.NewSource(files, "tables.cl", nil)

// A scatterJob has a vector of indices, and one row of src for each.
type scatterJob struct {
	kind
	dst, indices, src engine.View
}

// A table of this many elements costs less than the launches of a sort.
const smallTable = 1 << 12

var scattering = engine.Algorithm[kind, scatterJob]{Name: "scatter-reduce", Strategies: []engine.Strategy[kind, scatterJob]{
	{
		Name:   "tables",
		Serves: engine.OnSerial[kind],
		Suits:  func(_ engine.Target, j scatterJob) bool { return j.dst.Len() <= max(j.src.Len(), smallTable) },
		Programs: func(_ engine.Target, k kind) []engine.Program {
			return []engine.Program{k.tablesProgram(), elementwise.CopyProgram(k.t)}
		},
		Run: byTables,
	},
	{
		Name: "sorting",
		Programs: func(t engine.Target, k kind) []engine.Program {
			sorts := slices.Concat(sort.Programs(t, dtype.Uint32, dtype.Int32), sort.Programs(t, dtype.Uint32, k.t))
			return append(sorts, k.program(), elementwise.CopyProgram(k.t))
		},
		Run: bySorting,
	},
}}

// Scatter combines each row of dst with the rows of src whose index names it. src has the axes of
// indices, and then those of a row. Neither overlaps dst.
func Scatter(c *engine.Call, op engine.Op, dst, indices, src engine.View) {
	n := indices.Len()
	c.Indexable(max(n, dst.Shape[0]))
	if indices.Rank() != 1 {
		indices, src = elementwise.Reshape(c, indices, n), elementwise.Reshape(c, src, engine.Resized(dst.Shape, n, 0)...)
	}
	k := kind{op, src.Type}
	scattering.Run(c, k, scatterJob{k, dst, indices, src})
}

// indexArgs is the arguments for INDEX_PARAMETERS in indices.h.
func (j scatterJob) indexArgs(c *engine.Call) []any {
	args := []any{j.indices.Mem, isWide(j.indices), j.indices.Offset, j.indices.Stride(0), j.dst.Shape[0]}
	return append(args, c.Faults(index.BadIndex)...)
}

// bySorting brings equal indices together, and reduces the rows in that order.
func bySorting(c *engine.Call, j scatterJob) {
	n, kernels := j.indices.Len(), c.Build(j.program())
	keys := c.Alloc(dtype.Uint32, 1, n)
	c.LaunchRuns(kernels.Kernel("indices_to_keys"), n, append([]any{n, keys.Mem}, j.indexArgs(c)...)...)

	// Single elements move with their keys, since fetching them from all over memory costs more.
	pairs, single := sort.WithColumns(keys), j.src.Len() == n
	if single {
		pairs.Values = elementwise.Pack(c, j.src)
	}
	sorted := sort.SmallKeys(c, pairs, max(j.dst.Shape[0]-1, 0))
	c.Drop(keys)
	rows, g := j.src, grouping{keys: sorted.Keys, order: sorted.Values}
	if single {
		rows, g.order = sorted.Values.As(j.src.Shape...), engine.View{}
	}
	combineInto(c, kernels.Kernel("combine_segments"), j.dst, false, rows, g)
}

func (k kind) tablesProgram() engine.Program {
	return engine.Program{Source: tablesSource, T: k.t, Op: k.op, Views: 1}
}

// byTables is the method of tables.cl. Several tables pay only where each takes many rows.
func byTables(c *engine.Call, j scatterJob) {
	n, size, columns := j.indices.Len(), j.dst.Len(), layout.Product(j.dst.Shape[1:])
	parts := min(max(j.src.Len()/max(4*size, smallTable), 1), c.Units)
	src := elementwise.Reshape(c, j.src, n, columns)
	kernels, tables := c.Build(j.tablesProgram()), c.Alloc(j.src.Type, parts, size, 2)

	args := []any{parts, tables.Mem, n, columns, src.Mem, src.Offset, src.Stride(0), src.Stride(1)}
	c.Launch(kernels.Kernel("fill_tables"), parts, append(args, j.indexArgs(c)...)...)
	args = c.AppendWalk([]any{size}, engine.AtLeastOne(layout.Merge(layout.Dims(j.dst.Layout)), 1), j.dst.Layout)
	c.LaunchRuns(kernels.Kernel("merge_tables"), size, append(args, j.dst.Mem, tables.Mem, parts)...)
}
