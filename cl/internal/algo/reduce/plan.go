package reduce

import (
	"math/bits"
	"slices"

	"github.com/clgo-dev/clgo/cl/internal/engine"
	"github.com/clgo-dev/clgo/cl/internal/layout"
)

// A pass reduces each chunk of each line to one value. A line is the elements that make one result.
// If a line has several chunks, another pass reduces their values.
type pass struct {
	along, kept   []layout.Dim // the axes of a line, and those from line to line
	length, lines int
	chunk, chunks int
	across        bool // neighbouring lines lie closer in memory than a line's neighbouring elements
	team          int  // how many work-items share a chunk: a power of two
}

// A planner decides how a pass is shared out.
type planner struct {
	engine.Target
	anyOrder    bool // whether a line's elements may be taken in any order
	countsTurns bool // whether the kernel takes an element's turn in the walk for its index
	steps       int  // the most that one running result may take
}

const (
	// maxSteps keeps a compensated sum accurate; see accumulate in op.h.
	maxSteps = 1 << 14
	// treeSteps keeps the user's operators, which are not compensated, in a tree.
	treeSteps = 256
	// shortLine is the longest that a GPU sums without compensation: its roundings stay under 1e-6.
	shortLine = 15
)

// plan takes the layouts of the walk, of which the first is the result's.
func (p planner) plan(layouts []layout.Layout, axes []int) pass {
	var made pass
	dims := layout.Dims(layouts...)
	for i, d := range dims {
		if slices.Contains(axes, len(dims)-1-i) {
			made.along = append(made.along, d)
		} else {
			made.kept = append(made.kept, d)
		}
	}
	if layout.Steps(made.along) == 0 { // empty layouts have no strides, but the result is not empty
		inResult := make([]int, len(layouts))
		inResult[0] = 1
		made.along = []layout.Dim{{Size: 0, Strides: make([]int, len(layouts))}}
		made.kept = []layout.Dim{{Size: layout.Steps(made.kept), Strides: inResult}}
	}
	inInputs := func(d layout.Dim) int { return d.Distance(1, len(layouts)) }
	if p.anyOrder && !p.countsTurns {
		layout.Sort(made.along, inInputs)
	}
	made.along = engine.AtLeastOne(layout.Merge(made.along), len(layouts))
	made.kept = layout.Merge(layout.Sort(made.kept, inInputs))
	made.length, made.lines = layout.Steps(made.along), layout.Steps(made.kept)
	made.across = len(made.kept) > 0 && inInputs(made.kept[0]) < inInputs(made.along[0])
	if p.Serial {
		p.shareAmongCores(&made)
	} else {
		p.shareAmongTeams(&made)
	}
	made.chunks = max(engine.CeilDiv(made.length, made.chunk), 1)
	return made
}

func (p planner) shareAmongTeams(made *pass) {
	const (
		itemsPerUnit = 16384 // several rounds of what a unit holds at once
		leastSteps   = 128   // so that the chunks' values are under 1% of the input
		leastShare   = 16    // the elements for which one more member pays
		coalesced    = 32    // the neighbouring items that should read neighbouring elements
	)
	largest := engine.GroupItems
	if made.across {
		largest /= powerOfTwo(2*min(made.kept[0].Size, coalesced) - 1)
	}
	made.team = 1
	if p.anyOrder {
		made.team = min(powerOfTwo(made.length/leastShare), largest)
	}
	steps := powerOfTwo(2 * made.length * made.lines / (p.Units * itemsPerUnit))
	made.chunk = made.team * min(max(steps, leastSteps), p.steps)
}

// powerOfTwo is the largest that is not above n, or 1.
func powerOfTwo(n int) int { return 1 << (bits.Len(uint(max(n, 1))) - 1) }

// kernel names the one that runs a reduction's pass, and counts its tasks.
func (p pass) kernel(t engine.Target) (name string, tasks int) {
	tasks = p.chunks * p.lines
	switch {
	case t.Serial:
		return p.serialKernel(t)
	case len(p.along) == 1 && p.length <= shortLine:
		return "reduce_short", tasks
	}
	return "reduce_teams", tasks
}

// args is the arguments for PASS_PARAMETERS in pass.h, with room for more.
func (p pass) args(c *engine.Call, tasks int, layouts []layout.Layout) []any {
	args := append(make([]any, 0, 24), tasks, p.length, p.lines, p.chunk, len(p.along), bits.TrailingZeros(uint(p.team)), engine.Bit(p.across))
	return c.AppendWalk(args, slices.Concat(p.along, p.kept), layouts...)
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
