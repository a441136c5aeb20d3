package reduce

import (
	"slices"

	"github.com/clgo-dev/clgo/cl/internal/engine"
	"github.com/clgo-dev/clgo/cl/internal/layout"
)

// A lineSet is the axes of a reduction's walk. A line is the elements that make one result.
type lineSet struct {
	along, kept   []layout.Dim // the axes of a line, and those from line to line
	length, lines int
	across        bool // neighbouring lines lie closer in memory than a line's neighbouring elements
}

// neighbours is the length of the innermost axis from line to line.
func (l lineSet) neighbours() int {
	if len(l.kept) == 0 {
		return 1
	}
	return l.kept[0].Size
}

// An order says whether a walk may rearrange the axes of a line.
type order bool

const anyOrder, rowMajor order = true, false

const (
	// maxSteps keeps a compensated sum accurate; see accumulate in op.h.
	maxSteps = 1 << 14
	// treeSteps keeps what is not compensated in a tree.
	treeSteps = 256
)

// linesOf takes the layouts of the walk, of which the first is the result's.
func linesOf(layouts []layout.Layout, axes []int, o order) (l lineSet) {
	dims := layout.Dims(layouts...)
	for i, d := range dims {
		if slices.Contains(axes, len(dims)-1-i) {
			l.along = append(l.along, d)
		} else {
			l.kept = append(l.kept, d)
		}
	}
	if layout.Steps(l.along) == 0 { // empty layouts have no strides, but the result is not empty
		inResult := make([]int, len(layouts))
		inResult[0] = 1
		l.along = []layout.Dim{{Size: 0, Strides: make([]int, len(layouts))}}
		l.kept = []layout.Dim{{Size: layout.Steps(l.kept), Strides: inResult}}
	}
	inInputs := func(d layout.Dim) int { return d.Distance(1, len(layouts)) }
	if o == anyOrder {
		layout.Sort(l.along, inInputs)
	}
	l.along = engine.AtLeastOne(layout.Merge(l.along), len(layouts))
	l.kept = layout.Merge(layout.Sort(l.kept, inInputs))
	l.length, l.lines = layout.Steps(l.along), layout.Steps(l.kept)
	l.across = len(l.kept) > 0 && inInputs(l.kept[0]) < inInputs(l.along[0])
	return l
}

// resultLayout is the layout of a dense result, seen in the shape of the input.
func resultLayout(shape, axes []int) layout.Layout {
	strides, next := make([]int, len(shape)), 1
	for axis := len(shape) - 1; axis >= 0; axis-- {
		if !slices.Contains(axes, axis) {
			strides[axis] = next
			next *= shape[axis]
		}
	}
	return layout.Strided(0, shape, strides)
}
