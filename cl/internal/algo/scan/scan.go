// Package scan computes the running results along an axis.
package scan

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
	// maxChunk keeps a compensated sum accurate. It is also the elements of a task on a CPU.
	maxChunk = 1 << 14

	lookBackBytes = 32 << 10 // of a tile
)

var (
	serialSource   = engine.NewSource(files, "scan_serial.cl", nil)
	groupsSource   = engine.NewSource(files, "scan_groups.cl", nil)
	lookBackSource = engine.NewSource(files, "scan_one_pass.cl", engine.Constants{"TILE_BYTES": lookBackBytes})
)

type kind struct {
	op engine.Op
	t  dtype.Type
}

// A job scans a packed array of outer × length × inner along its middle axis.
type job struct {
	kind
	out, in              engine.View
	outer, length, inner int
	exclusive            bool
}

var algorithm = engine.Algorithm[kind, job]{Name: "scan", Strategies: []engine.Strategy[kind, job]{
	{
		Name:   "look-back",
		Serves: engine.OnNVIDIA[kind],
		Suits:  func(_ engine.Target, j job) bool { return j.inner == 1 && j.tiles() > fewTiles },
		Programs: func(t engine.Target, k kind) []engine.Program {
			return append(portablePrograms(t, k), k.lookBackProgram(), elementwise.FillProgram(dtype.Uint64))
		},
		Run: rowsBy(lookingBack),
	},
	{Name: engine.Groups, Serves: engine.OnGroups[kind], Programs: portablePrograms, Run: rowsBy(tiles)},
	{Name: engine.Serial, Serves: engine.OnSerial[kind], Programs: portablePrograms, Run: rowsBy(runs)},
}}

// Along is the running results along an axis of any view.
func Along(c *engine.Call, op engine.Op, v engine.View, axis int, exclusive bool) engine.View {
	if !c.OK() {
		return v
	}
	j := job{
		kind: kind{op, v.Type}, in: elementwise.Pack(c, v), out: c.Alloc(v.Type, v.Shape...), exclusive: exclusive,
		outer: layout.Product(v.Shape[:axis]), length: v.Shape[axis], inner: layout.Product(v.Shape[axis+1:]),
	}
	algorithm.Run(c, j.kind, j)
	return j.out
}

// rowsBy is a strategy's Run, given its method for rows. All have the same one for columns.
func rowsBy(method func(*engine.Call, job)) func(*engine.Call, job) {
	return func(c *engine.Call, j job) {
		switch {
		case j.out.Len() == 0:
		case j.inner > 1:
			columns(c, j)
		default:
			method(c, j)
		}
	}
}

func (k kind) program(t engine.Target) engine.Program {
	if t.Serial {
		return engine.Program{Source: serialSource, T: k.t, Op: k.op, Views: 1}
	}
	_, macro := k.perItem()
	return engine.Program{Source: groupsSource, T: k.t, Op: k.op, Views: 1, Macros: macro}
}

func portablePrograms(t engine.Target, k kind) []engine.Program {
	return []engine.Program{k.program(t)}
}

func (k kind) lookBackProgram() engine.Program {
	return engine.Program{Source: lookBackSource, T: k.t, Op: k.op, Optional: true}
}

// lookingBack is the method of scan_one_pass.cl.
func lookingBack(c *engine.Call, j job) {
	size := j.t.Size()
	tiles := engine.CeilDiv(j.length, lookBackBytes/size)
	states := elementwise.Zeros(c, dtype.Uint64, 1+j.outer*tiles*size/4)
	c.Launch(c.Build(j.lookBackProgram()).Kernel("scan_tiles"), j.outer*tiles,
		j.outer*tiles, j.out.Mem, j.in.Mem, j.in.Offset, states.Mem, j.length, tiles, engine.Bit(j.exclusive))
	c.Drop(states)
}
