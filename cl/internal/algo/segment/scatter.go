package segment

import (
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
	op                engine.Op
	dst, indices, src engine.View
}

// A table of this many rows costs less than the launches of a sort.
const smallTable = 1 << 12

var scattering = engine.Algorithm[scatterJob]{Name: "scatter-reduce", Strategies: []engine.Strategy[scatterJob]{
	{
		Name:   "tables",
		Serves: engine.OnSerial[scatterJob],
		Suits: func(_ engine.Target, j scatterJob) bool {
			return j.dst.Len() <= max(j.src.Len(), smallTable)
		},
		Programs: func(_ engine.Target, j scatterJob) []engine.Program {
			return []engine.Program{j.tablesProgram(), elementwise.CopyProgram(j.src.Type)}
		},
		Run: byTables,
	},
	{
		Name: "sorting",
		Programs: func(t engine.Target, j scatterJob) []engine.Program {
			return append(sort.Programs(t, sort.WithColumns(engine.View{Type: dtype.Uint32})), program(j.op, j.src.Type))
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
	scattering.Run(c, scatterJob{op, dst, indices, src})
}

// indexArgs is the arguments for INDEX_PARAMETERS in indices.h.
func (j scatterJob) indexArgs(c *engine.Call) []any {
	args := []any{j.indices.Mem, isWide(j.indices), j.indices.Offset, j.indices.Stride(0), j.dst.Shape[0]}
	return append(args, c.Faults(index.BadIndex)...)
}

// bySorting brings equal indices together, and reduces the rows in that order.
func bySorting(c *engine.Call, j scatterJob) {
	n, kernels := j.indices.Len(), c.Kernels(program(j.op, j.src.Type))
	keys := c.Alloc(dtype.Uint32, 1, n)
	c.LaunchRuns(kernels["indices_to_keys"], n, append([]any{n, keys.Mem}, j.indexArgs(c)...)...)
	sorted := sort.SmallKeys(c, sort.WithColumns(keys), max(j.dst.Shape[0]-1, 0))
	c.Drop(keys)
	combineInto(c, kernels["combine_segments"], j.dst, j.src, grouping{keys: sorted.Keys, order: sorted.Values})
}

func (j scatterJob) tablesProgram() engine.Program {
	return engine.Program{Source: tablesSource, T: j.src.Type, Op: j.op, Views: 1}
}

// byTables is the method of tables.cl. Several tables pay only where each takes many rows.
func byTables(c *engine.Call, j scatterJob) {
	n, size, columns := j.indices.Len(), j.dst.Len(), layout.Product(j.dst.Shape[1:])
	parts := min(max(j.src.Len()/max(4*size, smallTable), 1), c.Units)
	src := elementwise.Reshape(c, j.src, n, columns)
	kernels, tables := c.Kernels(j.tablesProgram()), c.Alloc(j.src.Type, parts, size, 2)

	args := []any{parts, tables.Mem, n, columns, src.Mem, src.Offset, src.Stride(0), src.Stride(1)}
	c.Launch(kernels["fill_tables"], parts, append(args, j.indexArgs(c)...)...)
	args = c.AppendWalk([]any{size}, engine.AtLeastOne(layout.Merge(layout.Dims(j.dst.Layout)), 1), j.dst.Layout)
	c.LaunchRuns(kernels["merge_tables"], size, append(args, j.dst.Mem, tables.Mem, parts)...)
}
