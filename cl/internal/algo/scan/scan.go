// Package scan computes the running results along the rows of a matrix.
package scan

import (
	"embed"

	"github.com/clgo-dev/clgo/cl/internal/algo/elementwise"
	"github.com/clgo-dev/clgo/cl/internal/dtype"
	"github.com/clgo-dev/clgo/cl/internal/engine"
)

//go:embed *.cl
var files embed.FS

const (
	// shortRow is the longest that one work-item of a GPU scans alone.
	shortRow = 64

	serialChunk = 1 << 14 // the elements of a task on a CPU
	perItem     = 8       // and of each item of a group on a GPU
	tileBytes   = 32 << 10
)

var (
	chunksSource   = engine.NewSource(files, "scan.cl", engine.Constants{"PER_ITEM": perItem})
	lookBackSource = engine.NewSource(files, "scan_one_pass.cl", engine.Constants{"TILE_BYTES": tileBytes})
)

type kind struct {
	op engine.Op
	t  dtype.Type
}

// A job scans each row of a packed matrix.
type job struct {
	kind
	out, in   engine.View
	exclusive bool
}

var algorithm = engine.Algorithm[kind, job]{Name: "scan", Strategies: []engine.Strategy[kind, job]{
	{
		Name:   "look-back",
		Serves: engine.OnNVIDIA[kind],
		Suits:  func(_ engine.Target, j job) bool { return j.in.Shape[1] > shortRow },
		Programs: func(_ engine.Target, k kind) []engine.Program {
			return []engine.Program{k.lookBackProgram(), elementwise.FillProgram(dtype.Uint64)}
		},
		Run: byLookingBack,
	},
	{Name: engine.Groups, Serves: engine.OnGroups[kind], Programs: chunkPrograms, Run: byChunks},
	{Name: engine.Serial, Serves: engine.OnSerial[kind], Programs: chunkPrograms, Run: byChunks},
}}

// Rows is the running results along each row of a packed matrix.
func Rows(c *engine.Call, op engine.Op, in engine.View, exclusive bool) engine.View {
	j := job{kind{op, in.Type}, c.Alloc(in.Type, in.Shape...), in, exclusive}
	algorithm.Run(c, j.kind, j)
	return j.out
}

func (k kind) chunksProgram() engine.Program {
	return engine.Program{Source: chunksSource, T: k.t, Op: k.op}
}

func chunkPrograms(_ engine.Target, k kind) []engine.Program {
	return []engine.Program{k.chunksProgram()}
}

// byChunks totals each chunk, scans the totals, and scans each chunk from the total before it.
func byChunks(c *engine.Call, j job) {
	rows, length := j.in.Shape[0], j.in.Shape[1]
	chunk, totalKernel, scanKernel, items := serialChunk, "total_runs", "scan_runs", 1
	if !c.Serial && length > shortRow {
		chunk, totalKernel, scanKernel, items = perItem*engine.GroupItems, "total_groups", "scan_groups", engine.GroupItems
	}
	kernels, chunks := c.Kernels(j.chunksProgram()), engine.CeilDiv(length, chunk)
	launch := func(name string, out engine.View, starts any) {
		c.LaunchItems(kernels[name], rows*chunks*items,
			rows*chunks, out.Mem, j.in.Mem, j.in.Offset, starts, length, chunk, chunks, engine.Bit(j.exclusive))
	}
	if chunks <= 1 {
		launch(scanKernel, j.out, nil)
		return
	}
	totals, starts := c.Alloc(j.in.Type, rows, chunks), c.Alloc(j.in.Type, rows, chunks)
	launch(totalKernel, totals, nil)
	byChunks(c, job{j.kind, starts, totals, true})
	launch(scanKernel, j.out, starts.Mem)
	c.Drop(totals, starts)
}

func (k kind) lookBackProgram() engine.Program {
	return engine.Program{Source: lookBackSource, T: k.t, Op: k.op, Optional: true}
}

// byLookingBack is the method of scan_one_pass.cl.
func byLookingBack(c *engine.Call, j job) {
	rows, length, size := j.in.Shape[0], j.in.Shape[1], j.in.Type.Size()
	tiles := engine.CeilDiv(length, tileBytes/size)
	states := elementwise.Zeros(c, dtype.Uint64, 1+rows*tiles*size/4)
	c.Launch(c.Kernels(j.lookBackProgram())["scan_tiles"], rows*tiles,
		rows*tiles, j.out.Mem, j.in.Mem, j.in.Offset, states.Mem, length, tiles, engine.Bit(j.exclusive))
	c.Drop(states)
}
