package reduce

import (
	"github.com/clgo-dev/clgo/cl/internal/dtype"
	"github.com/clgo-dev/clgo/cl/internal/engine"
	"github.com/clgo-dev/clgo/cl/internal/layout"
)

var argSource = engine.NewSource(files, "arg_reduce.cl", nil)

// Arg is the index of the least or the largest element along some rising axes, counted in row-major
// order over them. It is the first of equals, or of NaNs, and -1 for an empty line.
func Arg(c *engine.Call, largest bool, v engine.View, axes ...int) engine.View {
	c.Indexable(layout.Product(engine.SizesOf(v.Shape, axes)))
	out := c.Alloc(dtype.Int32, engine.SizesOf(v.Shape, engine.OtherAxes(v.Rank(), axes))...)
	k := c.Kernels(engine.Program{Source: argSource, T: v.Type, Views: 2})["find_best"]
	var indices any // the first pass has none
	for c.OK() && out.Len() > 0 {
		layouts := []layout.Layout{resultLayout(v.Shape, axes), v.Layout}
		p := planner{Target: c.Target, anyOrder: true, countsTurns: true, steps: maxSteps}.plan(layouts, axes)
		tasks := p.chunks * p.lines
		args := append(p.args(c, tasks, layouts), v.Mem, indices, engine.Bit(largest))
		if p.chunks == 1 {
			c.LaunchItems(k, tasks*p.team, append(args, nil, out.Mem)...)
			break
		}
		best, where := c.Alloc(v.Type, p.chunks, p.lines), c.Alloc(dtype.Int32, p.chunks, p.lines)
		c.LaunchItems(k, tasks*p.team, append(args, best.Mem, where.Mem)...)
		v, indices, axes = best, where.Mem, []int{0}
	}
	return out
}
