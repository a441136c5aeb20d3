// Package filter keeps the elements at which a mask is not zero. How many there are depends on the
// data, so it waits for the device.
package filter

import (
	"embed"

	"github.com/clgo-dev/clgo/cl/internal/algo/elementwise"
	"github.com/clgo-dev/clgo/cl/internal/algo/index"
	"github.com/clgo-dev/clgo/cl/internal/dtype"
	"github.com/clgo-dev/clgo/cl/internal/engine"
	"github.com/clgo-dev/clgo/cl/internal/layout"
)

//go:embed *.cl *.h
var files embed.FS

const (
	tile          = 4096 // the elements whose kept places a group lists at once
	chunksPerUnit = 16
	axesAtOnce    = 8 // of index_kept
)

var source = engine.NewSource(files, "filter.cl", engine.Constants{"TILE": tile})

// A Selection is which of some elements are kept.
type Selection struct {
	kernels *engine.Built
	marks   engine.View // packed bytes
	counts  engine.View // of the kept elements in each chunk
	chunk   int
	Kept    int
}

// ByMask selects the elements of a mask that are not zero, in row-major order. moved is the type that
// Elements will be given, if it is called.
func ByMask(c *engine.Call, mask engine.View, moved dtype.Type) Selection {
	program := engine.Program{Source: source, U: moved.Bits()}
	c.Prepare(program)
	var s Selection
	if mask.Type.Size() == 1 {
		s.marks = elementwise.Pack(c, mask)
	} else {
		s.marks = elementwise.Convert(c, dtype.Bool, mask)
	}
	n := mask.Len()
	s.kernels, s.chunk = c.Build(program), max(engine.CeilDiv(n, chunksPerUnit*c.Units*tile), 1)*tile
	if !c.OK() {
		return s
	}
	counts := make([]int64, max(engine.CeilDiv(n, s.chunk), 1))
	s.counts = c.Alloc(dtype.Int64, len(counts))
	s.launch(c, "count_kept")
	engine.Download(c, s.counts, counts)
	for _, count := range counts {
		s.Kept += int(count)
	}
	return s
}

// launch runs a kernel with the arguments for CHUNK_PARAMETERS, and any that follow them.
func (s Selection) launch(c *engine.Call, name string, more ...any) {
	if c.OK() {
		args := []any{s.marks.Len(), s.chunk, s.marks.Mem, s.marks.Offset, s.counts.Mem}
		c.Launch(s.kernels.Kernel(name), s.counts.Len(), append(args, more...)...)
	}
}

// Elements is a vector of the kept elements of v, which has the length of the mask.
func (s Selection) Elements(c *engine.Call, v engine.View) engine.View { return s.move(c, v, nil) }

// WithPositions is Elements, and as int64 where they were, followed by the length.
func (s Selection) WithPositions(c *engine.Call, v engine.View) (elements, positions engine.View) {
	positions = c.Alloc(dtype.Int64, s.Kept+1)
	return s.move(c, v, positions.Mem), positions
}

func (s Selection) move(c *engine.Call, v engine.View, positions any) engine.View {
	v = elementwise.Pack(c, v)
	out := c.Alloc(v.Type, s.Kept)
	s.launch(c, "move_kept", s.Kept, out.Mem, v.Mem, v.Offset, positions)
	return out
}

// Rows is the kept rows of v, whose first axes are those of the mask.
func (s Selection) Rows(c *engine.Call, v engine.View, maskAxes int) engine.View {
	positions := c.Alloc(dtype.Int64, s.Kept+1)
	s.launch(c, "move_kept", s.Kept, nil, nil, 0, positions.Mem)
	rows := elementwise.Reshape(c, v, append([]int{layout.Product(v.Shape[:maskAxes])}, v.Shape[maskAxes:]...)...)
	return index.Take(c, rows, 0, c.Slice(positions, 0, 0, s.Kept))
}

// Indices is a matrix of int32 with a row for each kept element: its indices in a mask of this shape.
func (s Selection) Indices(c *engine.Call, shape []int) engine.View {
	out := c.Alloc(dtype.Int32, s.Kept, len(shape))
	for last := len(shape) - 1; last >= 0; last -= axesAtOnce {
		var sizes [axesAtOnce]int32
		axes := min(last+1, axesAtOnce)
		for i := range axes {
			sizes[i] = int32(shape[last-i])
		}
		s.launch(c, "index_kept", s.Kept, out.Mem, last, len(shape), layout.Product(shape[last+1:]), axes, sizes)
	}
	return out
}
