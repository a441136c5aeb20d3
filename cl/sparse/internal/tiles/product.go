package tiles

import (
	"embed"

	"github.com/clgo-dev/clgo/cl/internal/algo/elementwise"
	"github.com/clgo-dev/clgo/cl/internal/dtype"
	"github.com/clgo-dev/clgo/cl/internal/engine"
)

//go:embed *.cl *.h
var files embed.FS

const (
	mostLanes     = 32  // of a GPU's team, each of which takes four columns of a dense matrix
	serialColumns = 256 // of a dense matrix, in one task of a CPU
)

var (
	constants    = engine.Constants{"SLOTS": tileSlots, "NO_COLUMN": noColumn, "SERIAL_COLUMNS": serialColumns}
	groupsSource = engine.NewSource(files, "sparse_groups.cl", constants)
	serialSource = engine.NewSource(files, "sparse_serial.cl", constants)
)

// Program has both products, with a vector and with a dense matrix.
func Program(t engine.Target, element dtype.Type) engine.Program {
	if t.Serial {
		return engine.Program{Source: serialSource, T: element}
	}
	return engine.Program{Source: groupsSource, T: element}
}

// Multiply returns m·x as a new, dense array. x is any view of a vector or a matrix.
func (m *Matrix) Multiply(c *engine.Call, x engine.View) engine.View {
	c.Prepare(Program(c.Target, m.Type))
	x = elementwise.CopyIf(c, !x.IsDense(), x)
	y := c.Alloc(m.Type, engine.Resized(x.Shape, m.Rows, 0)...)
	m.MultiplyInto(c, y, x)
	return y
}

// MultiplyInto writes m·x to the start of y's memory. x is dense.
func (m *Matrix) MultiplyInto(c *engine.Call, y, x engine.View) {
	program := c.Build(Program(c.Target, m.Type))
	width := 1
	if x.Rank() == 2 {
		width = x.Shape[1]
	}
	for i := range m.levels {
		l := &m.levels[i]
		var carries engine.View
		if i+1 < len(m.levels) {
			carries = c.Alloc(m.Type, l.tiles, width)
		}
		buffers := []any{l.marks.Mem, l.values.Mem, l.firstRows.Mem, l.targets.Argument(), x.Mem, y.Mem, carries.Argument()}
		l.launch(c, program, buffers, x.Offset, width)
		if i > 0 {
			c.Drop(x)
		}
		x = carries
	}
}

// launch runs one level. A task is a tile, and for a dense matrix a band of its columns.
func (l *level) launch(c *engine.Call, program *engine.Built, buffers []any, offset, width int) {
	lanes := min(engine.PowerOfTwoFrom(engine.CeilDiv(width, engine.Quad)), mostLanes)
	band := lanes * engine.Quad
	if c.Serial {
		band = serialColumns
	}
	tasks := l.tiles * engine.CeilDiv(width, band)
	groups := tasks
	if c.Serial {
		// Each work-item gets a run of work, so a small product wakes only one core.
		groups = min(tasks, engine.CeilDiv(l.tiles*tileSlots*width, c.Run()), engine.MaxSerialItems)
	}
	name := "times_matrix"
	if width == 1 {
		name = "times_vector"
	}
	args := append(make([]any, 0, 9), tasks, engine.Long8(l.tiles, offset, width, lanes, l.longest))
	c.Launch(program.Kernel(name), groups, append(args, buffers...)...)
}
