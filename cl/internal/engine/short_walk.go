package engine

import (
	"math/bits"

	"github.com/clgo-dev/clgo/cl/internal/layout"
)

// ShortWalkLimit bounds the turns of a short walk, and how far it moves in any view. It leaves room
// in 31 bits for tiles that reach past the end. Only tests change it.
var ShortWalkLimit = 1 << 29

// DivisorOf is the two numbers with which a kernel divides by d, by multiplying (Granlund and
// Montgomery).
func DivisorOf(d int) (factor, shift int32) {
	length := bits.Len(uint(d - 1))
	return int32((uint64(1)<<length-uint64(d))<<32/uint64(d) + 1), int32(length)
}

// A ShortWalk is a loop for headers/short_walk.h.
type ShortWalk struct {
	Dims    []layout.Dim
	offsets []int
}

// InShortWalks calls launch for each part of a loop over dims, from the layouts' offsets. All but the
// largest loops are one part.
func (c *Call) InShortWalks(dims []layout.Dim, layouts []layout.Layout, launch func(ShortWalk)) {
	if !c.canWalk(dims, layouts[0].Shape) || layout.Steps(dims) == 0 {
		return
	}
	offsets := make([]int, len(layouts))
	for i := range layouts {
		offsets[i] = layouts[i].Offset
	}
	layout.Split(dims, offsets, ShortWalkLimit, func(dims []layout.Dim, offsets []int) { launch(ShortWalk{dims, offsets}) })
}

// Turns is the length of the loop.
func (w ShortWalk) Turns() int { return layout.Steps(w.Dims) }

// Append adds the arguments for SHORT_WALK_PARAMETERS.
func (w ShortWalk) Append(args []any) []any {
	var factors, shifts [MaxAxes]int32
	for axis := 1; axis < len(w.Dims); axis++ {
		factors[axis], shifts[axis] = DivisorOf(layout.Steps(w.Dims[:axis]))
	}
	args = append(args, w.Turns(), factors, shifts)
	vectors := 0
	for view := range w.offsets {
		var leaps [MaxAxes]int32
		undone := 0
		for axis, d := range w.Dims {
			leaps[axis] = int32(d.Strides[view] - undone) // which may wrap around, as the kernel's sum does
			undone = d.Size * d.Strides[view]
		}
		args = append(args, leaps)
		vectors |= Bit(w.hasVectors(view)) << view
	}
	for _, offset := range w.offsets {
		args = append(args, offset)
	}
	return append(args, len(w.Dims), Bit(len(w.Dims) == 1 || w.Dims[0].Size%Quad == 0), vectors)
}

// hasVectors reports whether every whole quad of turns is an aligned vector in a view.
func (w ShortWalk) hasVectors(view int) bool {
	run, axis := 1, 0
	for ; axis < len(w.Dims) && w.Dims[axis].Strides[view] == run; axis++ {
		run *= w.Dims[axis].Size
	}
	distances := w.offsets[view]
	for _, d := range w.Dims[axis:] {
		distances |= run | d.Strides[view]
	}
	return distances%Quad == 0
}
