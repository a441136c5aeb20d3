package matmul

import (
	"fmt"

	"github.com/clgo-dev/clgo/cl/internal/dtype"
	"github.com/clgo-dev/clgo/cl/internal/engine"
)

var wgmmaSource = engine.NewSource(files, "wgmma.cl", engine.Constants{"CHUNK": chunkBytes})

// leastSplitDepth is the k from which a split product is as accurate as a plain one. Below it, the
// plain one rounds too seldom.
const leastSplitDepth = 256

func halvesOnHopper(t engine.Target, k kind) bool {
	return t.IsHopper() && k.t == dtype.Float16 && !k.noDepth
}

func floatsOnHopper(t engine.Target, k kind) bool {
	return t.IsHopper() && k.precision != Full && !k.noDepth
}

// wgmma is a tiling whose tiles a team of one or two warpgroups makes. Only halves can have several slabs in a stage.
func (f form) wgmma(rows, columns, team, slabs int, cost cost) tiling {
	f.aAlong = f.aAlong || f.precision == Split // as the copies are
	f.bAlong = f.bAlong || f.precision != Full
	return f.tiling(wgmmaSource, rows, columns, 8, fmt.Sprintf("TEAM=%d STAGE_SLABS=%d SPLIT=%t", team, slabs, f.precision == Split), cost)
}

func (f form) wgmmaTilings() []tiling {
	switch {
	case f.precision == Split:
		return []tiling{f.wgmma(128, 128, 2, 1, cost{1, 100, 32, 3, 0})}
	case f.precision == TF32:
		return []tiling{f.wgmma(128, 256, 2, 1, cost{1, 360, 96, 3, 0}), f.wgmma(128, 128, 2, 1, cost{1, 300, 0, 4, 0})}
	}
	return []tiling{
		f.wgmma(128, 256, 2, 1, cost{1, 720, 192, 3, 0}),
		f.wgmma(128, 128, 1, 1, cost{1, 600, 0, 4, 0}),
		f.wgmma(64, 64, 1, 1, cost{1, 280, 0, 3, 0}),
	}
}

// wgmmaTime is the estimate of a plan, with the copies that it needs.
func (g *gemm) wgmmaTime(t engine.Target) float64 {
	ofA, ofB := g.operandParts()
	return g.fastest(t, g.menu.wgmma).time + g.copyTime(g.a.copies(ofA), g.b.copies(ofB))
}

// suitsWgmma reports whether a product of floats is large enough to repay the copies of its operands.
func suitsWgmma(t engine.Target, g *gemm) bool {
	time := g.wgmmaTime(t)
	if g.precision == Split && g.k < leastSplitDepth || g.precision == TF32 && g.tensorTime(t) < time {
		return false
	}
	return time < g.fastest(t, g.menu.portable).time
}

func wgmmaPrograms(t engine.Target, k kind) []engine.Program {
	return append(k.programs(menuOf(t, k.form).wgmma, k.tensorProgram), k.operandPrograms()...)
}

func byWgmma(c *engine.Call, g *gemm) {
	if g.out.Len() == 0 {
		return
	}
	p := g.fastest(c.Target, g.menu.wgmma)
	g.prepareForWgmma(c)
	var maxima any
	if g.maxima != nil && g.plain && g.stored == dtype.Float32 && p.parts == 1 && g.n%(1<<MaximaShift) == 0 {
		*g.maxima = c.Alloc(g.stored, g.m, g.n>>MaximaShift)
		maxima = g.maxima.Mem
	}
	g.run(c, g.tensorProgram(p.tiling), p, min(p.tasks(), c.Units), maxima)
}
