package matmul

import (
	"slices"

	"github.com/clgo-dev/clgo/cl"
	"github.com/clgo-dev/clgo/cl/internal/dtype"
	"github.com/clgo-dev/clgo/cl/internal/engine"
	"github.com/clgo-dev/clgo/cl/internal/layout"
)

var (
	batchSource = engine.NewSource(files, "batch.cl", nil)
	partsSource = engine.NewSource(files, "parts.cl", nil)
)

// program is one of the files that include matmul.h.
func (k *kind) program(source *engine.Source, macros string) engine.Program {
	return engine.Program{Source: source, T: k.sum(), U: k.stored, Views: 1 + k.then.Arrays(), Formula: k.then, Macros: macros}
}

// partsProgram adds the parts of a long k. It reads no operand, so any type will do for them.
func (k *kind) partsProgram() engine.Program { return k.program(partsSource, "ELEMENT=float") }

func (k *kind) batchProgram() engine.Program {
	return engine.Program{Source: batchSource, Views: 3 + k.then.Arrays()}
}

// programs is all that run needs for some tilings.
func (k *kind) programs(tilings []tiling, programOf func(*tiling) engine.Program) []engine.Program {
	all := []engine.Program{k.partsProgram()}
	if k.batchHasAxes {
		all = append(all, k.batchProgram())
	}
	for i := range tilings {
		all = append(all, programOf(&tilings[i]))
	}
	return all
}

// run launches a plan's kernel in some groups, with any arguments after those of matmul.h. Then it
// adds the parts, if there are several.
func (g *gemm) run(c *engine.Call, program engine.Program, p plan, groups int, more ...any) {
	// wgmma turns its sums back itself, so its parts are added as those of a straight product are.
	adding := p
	if p.turned && p.source == wgmmaSource {
		adding.tiling = &tiling{}
	}
	m, n := g.sides(adding.tiling)
	quads := g.batch * m * engine.CeilDiv(n, engine.Quad)
	var partial any
	if p.parts > 1 {
		partial = c.Alloc(g.sum(), p.parts, quads, engine.Quad).Mem
	}
	args := g.arguments(c, p, partial)
	c.Launch(c.Build(program).Kernel("multiply_tiles"), groups, append(args, more...)...)
	if p.parts == 1 {
		return
	}
	if adding.turned != p.turned {
		args = g.arguments(c, adding, partial)
	}
	args[0] = quads
	sharers := sharersOf(c.Target, quads, p.parts)
	c.LaunchItems(c.Build(g.partsProgram()).Kernel("add_parts"), quads*sharers, append(args, sharers)...)
}

// sharersOf is how many work-items add the parts of one quad. Each takes about eight, unless there are quads
// enough to fill the device.
func sharersOf(t engine.Target, quads, parts int) int {
	sharers := 1
	for sharers < t.Items()/4 && sharers*8 < parts && sharers*quads < t.Units*4*t.Items() {
		sharers *= 2
	}
	return sharers
}

// A lineLayout is what matmul.h calls a layout.
type lineLayout = cl.Vec4[int64]

// arguments is those for PACKED_PARAMETERS.
func (g *gemm) arguments(c *engine.Call, p plan, partial any) []any {
	views := append(make([]engine.View, 0, 4), g.a.View, g.b.View, g.out)
	for i := range g.args {
		if g.args[i].Block != nil {
			views = append(views, g.args[i].View)
		}
	}
	layouts := append(make([]lineLayout, 0, 4), g.a.layout(g.m, g.k, !g.a.transposed), g.b.layout(g.n, g.k, g.b.transposed))
	for _, v := range views[2:] {
		down, across := v.Stride(v.Rank()-2), v.Stride(v.Rank()-1)
		if p.turned {
			down, across = across, down
		}
		layouts = append(layouts, lineLayout{X: int64(v.Offset), Z: int64(down), W: int64(across)})
	}
	if p.turned {
		views[0], views[1] = views[1], views[0]
		layouts[0], layouts[1] = layouts[1], layouts[0]
	}
	starts := g.findBatch(c, views, layouts)

	// A complex number lies in memory as a vector of two does.
	var factors any = complex(g.alpha, g.beta)
	if g.sum() == dtype.Float32 {
		factors = complex(float32(g.alpha), float32(g.beta))
	}
	m, n := g.sides(p.tiling)
	a, b := layouts[0], layouts[1]
	args := append(make([]any, 0, 16), p.tasks(), views[0].Mem, views[1].Mem, [8]int64{a.X, a.Y, a.Z, a.W, b.X, b.Y, b.Z, b.W},
		engine.Long8(m, n, g.k, p.parts, p.partDepth), partial, starts, factors, g.out.Mem)
	for _, l := range layouts[2:] {
		args = append(args, l)
	}
	return engine.AppendInputs(append(args, 0), g.args) // zero stands in for the sum
}

// layout describes lines of a length that are contiguous, or else side by side. A single line with a
// pitch of 1 is both, and counts as contiguous, since the thin kernels then read it in vectors.
func (x matrices) layout(lines, length int, contiguous bool) lineLayout {
	l := lineLayout{X: int64(x.Offset), Z: int64(x.pitch), W: 1}
	switch {
	case lines == 1 && (contiguous || x.pitch == 1):
		l.Z = int64(max(length, x.pitch))
	case !contiguous:
		l.Z, l.W = 1, int64(x.pitch)
	}
	return l
}

// findBatch gives each view's layout its step from one matrix to the next. If they are not evenly
// spaced, it returns the table of batch.cl instead.
func (g *gemm) findBatch(c *engine.Call, views []engine.View, layouts []lineLayout) (starts any) {
	if g.batch == 1 {
		return nil
	}
	shape := g.out.Shape[:g.out.Rank()-2]
	var corners []layout.Layout
	for _, v := range views {
		axes := v.Rank() - 2
		corner := layout.Strided(0, v.Shape[:axes], v.Strides()[:axes])
		corners = append(corners, c.Broadcast(v.With(corner), shape).Layout)
	}
	if !c.OK() {
		return nil
	}
	dims := engine.AtLeastOne(layout.Merge(layout.Dims(corners...)), len(corners))
	if len(dims) == 1 {
		for i, step := range dims[0].Strides {
			layouts[i].Y = int64(step)
		}
		return nil
	}
	table := c.Alloc(dtype.Int64, g.batch, len(corners))
	args := c.AppendWalk([]any{g.batch}, dims, corners...)
	c.LaunchItems(c.Build(g.batchProgram()).Kernel("list_starts"), g.batch, slices.Concat(args, []any{table.Mem})...)
	return table.Mem
}
