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

// wgmma is a tiling whose tiles a team of one or two warpgroups makes.
func (f form) wgmma(rows, columns, team int, cost cost) tiling {
	if f.t == dtype.Float32 { // its operands are copies, whatever the layouts were
		f.aAlong, f.bAlong = true, true
	}
	return f.tiling(wgmmaSource, rows, columns, 16, fmt.Sprintf("TEAM=%d SPLIT=%t", team, f.precision == Split), cost)
}

func (f form) wgmmaTilings() []tiling {
	switch {
	case f.precision == Split:
		return []tiling{f.wgmma(128, 128, 2, cost{1, 100, 32, 3, 0})}
	case f.precision == TF32:
		return []tiling{f.wgmma(128, 256, 2, cost{1, 360, 96, 3, 0}), f.wgmma(128, 128, 1, cost{1, 300, 0, 4, 0})}
	}
	return []tiling{
		f.wgmma(128, 256, 2, cost{1, 720, 192, 3, 0}),
		f.wgmma(128, 128, 1, cost{1, 600, 0, 4, 0}),
		f.wgmma(64, 64, 1, cost{1, 280, 0, 3, 0}),
	}
}

// wgmmaTime is the estimate of a plan, with the copies that it needs.
func (g *gemm) wgmmaTime(t engine.Target) float64 {
	time := g.fastest(t, g.menu.wgmma).time
	for _, x := range [...]*matrices{&g.a, &g.b} {
		time += float64(g.passesOver(x)) * passTime(2*x.bytes())
	}
	return time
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
	g.run(c, g.tensorProgram(p.tiling), p, min(p.tasks(), c.Units))
}
