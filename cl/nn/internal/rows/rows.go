// Package rows normalises each row of an array by itself: softmax, layer norm and their kin. row.h has
// the method.
package rows

import (
	"embed"
	"fmt"
	"sync"

	"github.com/clgo-dev/clgo/cl"
	"github.com/clgo-dev/clgo/cl/internal/dtype"
	"github.com/clgo-dev/clgo/cl/internal/engine"
	"github.com/clgo-dev/clgo/cl/internal/layout"
)

//go:embed *.cl *.h
var files embed.FS

// An Operation is what is done to each row.
type Operation int

const (
	Softmax Operation = iota
	LogSoftmax
	LayerNorm
	RMSNorm
)

// A Job is an operation along the last axis of X. Only the norms take the other views, and may lack any.
type Job struct {
	Operation
	X          engine.View
	Residual   engine.View // of X's shape
	Gain, Bias engine.View // vectors
	Number     float64     // the scale of a softmax, or the epsilon of a norm
}

const (
	heldBytes = 128  // of a row, that a GPU's work-item keeps in registers
	wideItems = 1024 // in the largest of NVIDIA's groups
)

var source = engine.NewSource(files, "rows.cl", engine.Constants{
	"SOFTMAX": int(Softmax), "LOG_SOFTMAX": int(LogSoftmax), "LAYER_NORM": int(LayerNorm), "RMS_NORM": int(RMSNorm),
	"HELD_BYTES": heldBytes, "WIDE_ITEMS": wideItems,
})

// pieceOf is the elements that a work-item reads as one vector.
func pieceOf(t engine.Target, element dtype.Type) int {
	switch {
	case t.Serial:
		return 16
	case element == dtype.Float16:
		return 8
	}
	return engine.Quad
}

type variant struct {
	Operation
	piece int
}

var macros sync.Map // from a variant to its text, which is slow to write down

func program(t engine.Target, op Operation, element dtype.Type) engine.Program {
	v := variant{op, pieceOf(t, element)}
	text, known := macros.Load(v)
	if !known {
		text = fmt.Sprintf("OPERATION=%d PIECE=%d", op, v.piece)
		macros.Store(v, text)
	}
	return engine.Program{Source: source, T: element.Arithmetic(), U: element, Views: 2, Macros: text.(string), Resident: wideItems / engine.GroupItems}
}

// Normalise returns a new, dense array of X's shape.
func Normalise(c *engine.Call, j *Job) engine.View {
	out := c.Alloc(j.X.Type, j.X.Shape...)
	kernels := c.Build(program(c.Target, j.Operation, j.X.Type))
	if !c.OK() || out.Len() == 0 {
		return out
	}
	length := out.Shape[out.Rank()-1]
	rows := out.Len() / length
	name, lanes, groups := share(c.Target, out.Type, rows, length)
	c.Launch(kernels.Kernel(name), groups, j.arguments(c, out, rows, length, lanes)...)
	return out
}

// share picks a kernel, the work-items that share a row, and the groups.
func share(t engine.Target, element dtype.Type, rows, length int) (kernel string, lanes, groups int) {
	if t.Serial {
		return "stream_rows", 1, min(rows, engine.CeilDiv(rows*length, t.Run()), engine.MaxSerialItems)
	}
	lanes = engine.PowerOfTwoFrom(engine.CeilDiv(length*element.Arithmetic().Size(), heldBytes))

	// Too few lanes would leave a part of each line of the cache for later.
	const cacheLine = 128
	piece := pieceOf(t, element)
	lanes = max(lanes, min(engine.PowerOfTwoFrom(engine.CeilDiv(length, piece)), cacheLine/(piece*element.Size())))
	switch {
	case lanes <= engine.GroupItems:
		return "hold_rows", lanes, engine.CeilDiv(rows*lanes, engine.GroupItems)
	case t.NVIDIA == 0:
		return "stream_rows", engine.GroupItems, rows
	case lanes <= wideItems:
		return "hold_long_rows", lanes, engine.CeilDiv(rows*lanes, wideItems)
	}
	return "stream_rows", wideItems, rows
}

// arguments is those for PARAMETERS.
func (j *Job) arguments(c *engine.Call, out engine.View, rows, length, lanes int) []any {
	residual := j.Residual
	if residual.Block == nil {
		residual = engine.View{Layout: j.X.Layout}
	}
	dims := layout.Dims(j.X.Layout, residual.Layout)
	along, across := dims[0], engine.AtLeastOne(layout.Merge(dims[1:]), 2)
	gain, bias := placeOf(j.Gain), placeOf(j.Bias)
	steps := cl.Vec4[int64]{X: int64(along.Strides[0]), Y: int64(along.Strides[1]), Z: int64(gain.step), W: int64(bias.step)}

	// A CPU reads vectors from any address, and a GPU only whole, aligned ones.
	distances := length | j.X.Offset | residual.Offset | gain.offset | bias.offset
	for _, d := range across {
		distances |= d.Strides[0] | d.Strides[1]
	}
	inVectors := steps == cl.Vec4[int64]{X: 1, Y: 1, Z: 1, W: 1} && (c.Serial || distances%pieceOf(c.Target, out.Type) == 0)

	var number any = j.Number
	if out.Type != dtype.Float64 {
		number = float32(j.Number)
	}
	args := append(make([]any, 0, 20), rows, length, lanes, engine.Bit(inVectors), number, out.Mem,
		j.X.Mem, residual.Argument(), j.Gain.Argument(), j.Bias.Argument(), gain.offset, bias.offset, steps)
	return c.AppendWalk(args, across, j.X.Layout, residual.Layout)
}

type place struct{ offset, step int }

// placeOf says where a vector lies. One that is absent counts as dense.
func placeOf(v engine.View) place {
	if v.Block == nil {
		return place{0, 1}
	}
	return place{v.Offset, v.Stride(0)}
}
