// Package segment reduces groups of rows: those between offsets, and those with equal indices.
// Work is shared out by rows, so one huge group, or many empty ones, cost no more. No result
// depends on timing, and each group is combined in the order of its rows.
package segment

import (
	"embed"

	"github.com/clgo-dev/clgo/cl/internal/algo/elementwise"
	"github.com/clgo-dev/clgo/cl/internal/dtype"
	"github.com/clgo-dev/clgo/cl/internal/engine"
	"github.com/clgo-dev/clgo/cl/internal/layout"
)

//go:embed *.cl *.h
var files embed.FS

const (
	batch        = 16 // the rows that an item of a GPU loads together
	mostBatches  = 4
	itemsPerUnit = 2048
	groupBand    = 32   // the most columns of its group
	serialBand   = 64   // the most columns of a task on a CPU
	serialRows   = 1024 // the least of a chunk on a CPU
)

var source = engine.NewSource(files, "segment.cl", engine.Constants{"BATCH": batch, "SERIAL_BAND": serialBand})

const (
	badOffset     = "offset %[1]d is %[2]d, which is out of range for %[3]d rows"
	fallingOffset = "offset %[1]d is %[2]d, which is below the %[3]d before it"
)

type kind struct {
	op engine.Op
	t  dtype.Type
}

func (k kind) program() engine.Program {
	return engine.Program{Source: source, T: k.t, Op: k.op, Views: 2}
}

// A grouping says which segment each row belongs to, by keys or by offsets. Both never fall.
// All three are packed vectors, or have no memory.
type grouping struct {
	keys    engine.View // the segment of each row, in 32 bits
	offsets engine.View // the first row of each segment, and the end of the last
	order   engine.View // where each row is in the input, as int32, unless they are in order
}

// ByOffsets reduces the rows between each offset and the next. order, unless it has no memory, is a
// new vector of int32 that lists the rows.
func ByOffsets(c *engine.Call, op engine.Op, rows, offsets, order engine.View) engine.View {
	segments := offsets.Len() - 1
	c.Indexable(segments)
	offsets = elementwise.Pack(c, offsets)
	out := c.Alloc(rows.Type, engine.Resized(rows.Shape, segments, 0)...)
	kernels := c.Build(kind{op, rows.Type}.program())
	n := max(out.Len(), offsets.Len())
	args := []any{n, out.Mem, out.Len(), offsets.Mem, offsets.Len(), offsets.Offset, isWide(offsets), rows.Shape[0]}
	c.LaunchRuns(kernels.Kernel("start_segments"), n, append(args, c.Faults(badOffset, fallingOffset)...)...)
	combineInto(c, kernels.Kernel("combine_segments"), out, true, rows, grouping{offsets: offsets, order: order})
	return out
}

// combineInto combines each row of out with its segment, by the method of segment.cl. isNew says that
// out holds the identity.
func combineInto(c *engine.Call, k *engine.Kernel, out engine.View, isNew bool, rows engine.View, g grouping) {
	if !c.OK() || rows.Len() == 0 || out.Len() == 0 {
		return
	}
	layouts := []layout.Layout{c.Index(out, 0, 0).Layout, c.Index(rows, 0, 0).Layout}
	dims := engine.AtLeastOne(layout.Merge(layout.Dims(layouts...)), len(layouts))
	count, columns := rows.Shape[0], layout.Steps(dims)
	band, bands, chunk := share(c.Target, count, dims)
	chunks := engine.CeilDiv(count, chunk)

	var ends, endKeys engine.View
	if chunks > 1 {
		ends, endKeys = c.Alloc(rows.Type, engine.Resized(rows.Shape, 2*chunks, 0)...), c.Alloc(dtype.Int32, 2*chunks)
	}
	args := c.AppendWalk([]any{chunks * bands, count, columns, chunk, bands, band}, dims, layouts...)
	args = append(args, out.Mem, out.Stride(0), out.Shape[0], engine.Bit(isNew), rows.Mem, rows.Stride(0), memOf(g.order),
		memOf(g.keys), memOf(g.offsets), g.offsets.Offset, isWide(g.offsets), memOf(ends), memOf(endKeys))
	c.LaunchItems(k, chunks*bands*c.Items(), append(args, c.Faults(badOffset)...)...)
	if chunks > 1 {
		combineInto(c, k, out, isNew, ends, grouping{keys: endKeys})
		c.Drop(ends, endKeys)
	}
}

// share is the columns of a group, how many groups cover all of them, and the rows of a group.
func share(t engine.Target, rows int, columns []layout.Dim) (band, bands, chunk int) {
	all, width := layout.Steps(columns), columns[0].Size
	if t.Serial {
		return serialBand, all / width * engine.CeilDiv(width, serialBand), max(t.Run()/width, serialRows)
	}
	band = min(engine.PowerOfTwoFrom(all), groupBand)
	batches := min(engine.PowerOfTwoFrom(rows*all/(t.Units*itemsPerUnit*batch)), mostBatches)
	return band, engine.CeilDiv(all, band), engine.GroupItems / band * batches * batch
}

// memOf is a kernel's pointer, which is null for a view without memory.
func memOf(v engine.View) any {
	if v.Block == nil {
		return nil
	}
	return v.Mem
}

func isWide(indices engine.View) int { return engine.Bit(indices.Type == dtype.Int64) }
