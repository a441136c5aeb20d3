// Package rows normalises each row of an array by itself: softmax, layer norm and their kin. row.h has
// the method.
package rows

import (
	"github.com/clgo-dev/clgo/cl/internal/dtype"
	"github.com/clgo-dev/clgo/cl/internal/engine"
	"github.com/clgo-dev/clgo/cl/internal/layout"
)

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

type kind struct {
	Operation
	t dtype.Type
}

var algorithm = engine.Algorithm[kind, *work]{Name: "rows", Strategies: []engine.Strategy[kind, *work]{
	{Name: engine.Groups, Serves: engine.OnGroups[kind], Programs: programsOf, Run: inGroups},
	{Name: engine.Serial, Serves: engine.OnSerial[kind], Programs: programsOf, Run: serially},
}}

// A work is a job with its result.
type work struct {
	Job
	out          engine.View
	rows, length int
}

// Normalise returns a new, dense array of X's shape.
func Normalise(c *engine.Call, j Job) engine.View {
	w := &work{Job: j, out: c.Alloc(j.X.Type, j.X.Shape...)}
	if c.OK() {
		last := j.X.Rank() - 1
		w.rows, w.length = layout.Product(j.X.Shape[:last]), j.X.Shape[last]
	}
	algorithm.Run(c, w.kind(), w)
	return w.out
}

func (w *work) kind() kind { return kind{w.Operation, w.X.Type} }

func serially(c *engine.Call, w *work) {
	if w.out.Len() == 0 {
		return
	}
	args, inVectors := w.arguments(c, 1)
	groups := min(w.rows, engine.CeilDiv(w.out.Len(), c.Run()), engine.MaxSerialItems)
	c.Launch(c.Build(menuOf(c.Target, w.kind()).streamed).Kernel("normalise_rows"), groups, append(args, engine.Bit(inVectors))...)
}

func inGroups(c *engine.Call, w *work) {
	if w.out.Len() == 0 {
		return
	}
	menu, lanes := menuOf(c.Target, w.kind()), w.lanesToHold(c.Target)
	program, items := &menu.held, engine.GroupItems
	switch {
	case lanes > menu.mostItems || !w.hasShortSteps():
		program, items, lanes = &menu.streamed, menu.mostItems, menu.mostItems
	case lanes > engine.GroupItems:
		program, items = &menu.heldWidely, menu.mostItems
	}
	args, inVectors := w.arguments(c, lanes)
	name := "by_elements"
	if inVectors {
		name = "by_vectors"
	}
	c.Launch(c.Build(*program).Kernel(name), engine.CeilDiv(w.rows*lanes, items), args...)
}

// lanesToHold is how many work-items share a row in their registers. A short row gets more than it needs,
// so that they read a good part of a line of the cache at once. Halves would leave too many idle.
func (w *work) lanesToHold(t engine.Target) int {
	fewest := 8
	if w.X.Type == dtype.Float16 {
		fewest = 4
	}
	pieces := engine.CeilDiv(w.length, pieceOf(t, w.X.Type))
	needed := engine.CeilDiv(w.length*w.X.Type.Arithmetic().Size(), heldBytes)
	return engine.PowerOfTwoFrom(max(needed, min(pieces, fewest)))
}

// hasShortSteps reports whether an int can reach all of a row in each view.
func (w *work) hasShortSteps() bool {
	for _, step := range w.steps() {
		if max(step, -step) > engine.ShortWalkLimit/max(w.length, wideItems) {
			return false
		}
	}
	return true
}

// steps is the stride along a row of X, the residual, the gain and the bias. An absent one counts as dense.
func (w *work) steps() (steps [4]int) {
	for i, v := range [...]*engine.View{&w.X, &w.Residual, &w.Gain, &w.Bias} {
		steps[i] = 1
		if v.Block != nil {
			steps[i] = v.Stride(v.Rank() - 1)
		}
	}
	return steps
}

// arguments is those for PARAMETERS, and whether the rows lie in vectors.
func (w *work) arguments(c *engine.Call, lanes int) (args []any, inVectors bool) {
	residual := w.X.Layout
	if w.Residual.Block != nil {
		residual = w.Residual.Layout
	}
	outerAxes := layout.Dims(w.X.Layout, residual)[1:] // the first is along a row
	across := engine.AtLeastOne(layout.Merge(outerAxes), 2)
	steps := w.steps()
	numbers := engine.Long8(w.length, lanes, w.Gain.Offset, w.Bias.Offset, steps[0], steps[1], steps[2], steps[3])

	// A CPU reads vectors from any address, and a GPU only whole, aligned ones.
	distances := w.length | w.X.Offset | residual.Offset | w.Gain.Offset | w.Bias.Offset
	for _, d := range across {
		distances |= d.Strides[0] | d.Strides[1]
	}
	contiguous := steps == [...]int{1, 1, 1, 1}
	inVectors = contiguous && (c.Serial || distances%pieceOf(c.Target, w.X.Type) == 0)

	var number any = w.Number
	if w.X.Type != dtype.Float64 {
		number = float32(w.Number)
	}
	args = append(make([]any, 0, 16), w.rows, numbers, number, w.out.Mem,
		w.X.Mem, w.Residual.Argument(), w.Gain.Argument(), w.Bias.Argument())
	return c.AppendWalk(args, across, w.X.Layout, residual), inVectors
}
