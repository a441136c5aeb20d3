package reduce

import (
	"math/bits"
	"slices"

	"github.com/clgo-dev/clgo/cl/internal/engine"
	"github.com/clgo-dev/clgo/cl/internal/layout"
)

// A pass of a CPU reduces each chunk of each line to one value. If a line has several chunks, another
// pass reduces their values.
type pass struct {
	lineSet
	chunk, chunks int
	team          int // how many work-items share a chunk: a power of two
}

// A planner decides how a pass is shared out.
type planner struct {
	engine.Target
	anyOrder bool // whether a line's elements may be taken in any order
	steps    int  // the most that one running result may take
}

// plan takes the layouts of the walk, of which the first is the result's.
func (p planner) plan(layouts []layout.Layout, axes []int) pass {
	made := pass{lineSet: linesOf(layouts, axes, order(p.anyOrder))}
	p.shareAmongCores(&made)
	made.chunks = max(engine.CeilDiv(made.length, made.chunk), 1)
	return made
}

// args is the arguments for PASS_PARAMETERS in pass.h, with room for more.
func (p pass) args(c *engine.Call, tasks int, layouts []layout.Layout) []any {
	args := append(make([]any, 0, 24), tasks, p.length, p.lines, p.chunk, len(p.along), bits.TrailingZeros(uint(p.team)), engine.Bit(p.across))
	return c.AppendWalk(args, slices.Concat(p.along, p.kept), layouts...)
}
