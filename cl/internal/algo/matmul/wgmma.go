package matmul

import (
	"fmt"

	"github.com/clgo-dev/clgo/cl/internal/dtype"
	"github.com/clgo-dev/clgo/cl/internal/engine"
)

// mapBytes is the size of the bulk copy engine's description of a matrix.
const mapBytes = 128

var wgmmaSource = engine.NewSource(files, "wgmma.cl", engine.Constants{"CHUNK": engine.Chunk, "MAP_BYTES": mapBytes})

// leastSplitDepth is the k from which a split product is as accurate as a plain one. Below it, the
// plain one rounds too seldom.
const leastSplitDepth = 256

func halvesOnHopper(t engine.Target, k kind) bool {
	return t.IsHopper() && k.t == dtype.Float16 && !k.noDepth
}

func floatsOnHopper(t engine.Target, k kind) bool {
	return t.IsHopper() && k.precision != Full && !k.noDepth
}

// How the two warpgroups that multiply divide the work, and the macro TEAM for that.
const (
	takingTurns = 1
	sharingRows = 2
)

// turnsForWgmma reports whether wgmma makes the transpose of the result. It needs floats of its second
// operand in lines along k, and here only a has such lines.
func (f form) turnsForWgmma() bool { return f.precision == TF32 && f.aAlong && !f.bAlong }

// wgmma is a tiling of wgmma.cl.
func (f form) wgmma(rows, columns, team int, cost cost) tiling {
	given, turns := f, f.turnsForWgmma()
	if turns {
		f = f.turned()
	}
	f.aAlong = f.aAlong || f.precision == Split // as the copies are
	f.bAlong = f.bAlong || f.precision != Full
	slabs := 1 + engine.Bit(f.t == dtype.Float16 && rows+columns <= 128)
	macros := fmt.Sprintf("TEAM=%d STAGE_SLABS=%d SPLIT=%t TURNED=%t", team, slabs, f.precision == Split, turns)
	t := f.tiling(wgmmaSource, rows, columns, 8, macros, cost)
	t.of, t.turned = given, turns
	return t
}

func (f form) wgmmaTilings() []tiling {
	switch f.precision {
	case Split:
		return []tiling{f.wgmma(128, 128, sharingRows, cost{1, 103, 60, 5, 0})}
	case TF32:
		return []tiling{
			f.wgmma(128, 256, sharingRows, cost{1, 420, 250, 6, 0}),
			f.wgmma(128, 192, sharingRows, cost{1, 390, 220, 6, 0}),
			f.wgmma(128, 128, sharingRows, cost{1, 335, 180, 6, 0}),
			f.wgmma(128, 64, sharingRows, cost{1, 235, 150, 6, 0}),
		}
	}
	finishing := 100.0 // which warpgroups that take turns hide behind each other's products
	if !f.plain {
		finishing = 150
	}
	return []tiling{
		f.wgmma(128, 256, sharingRows, cost{1, 780, finishing, 3.2, 0}),
		f.wgmma(128, 192, sharingRows, cost{1, 760, finishing, 3.2, 0}),
		f.wgmma(128, 128, takingTurns, cost{1, 735, 70, 3.5, 0}),
		f.wgmma(64, 128, takingTurns, cost{1, 610, 140, 4, 0}),
		f.wgmma(64, 64, takingTurns, cost{1, 490, 250, 2.5, 0}),
	}
}

// wgmmaTime is the estimate of a plan, with the copies that it needs.
func (g *gemm) wgmmaTime(t engine.Target) float64 {
	ofA, ofB := g.roundings(g.canMap())
	return g.fastest(t, g.menu.wgmma).time + g.copyTime(g.a.copies(ofA), g.b.copies(ofB))
}

// suitsWgmma reports whether a product of floats is large enough to gain from it.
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

// maxMapped bounds the sides of a mapped matrix, whose coordinates have 32 bits, and its pitch.
const maxMapped = 1 << 30

// canMap reports whether the bulk copy engine can load the operands, as wgmma_map.h says.
func (g *gemm) canMap() bool {
	apart := g.a.pitch >= g.a.lineLength() && g.b.pitch >= g.b.lineLength()
	return g.precision != Split && g.batch == 1 && apart && max(g.m, g.n, g.k, g.a.pitch, g.b.pitch) <= maxMapped
}

// gainsFromMaps reports whether that repays the making of the maps. Without them, floats need a copy, and
// lines that start in the middle of the 32 bytes that memory delivers are fetched twice.
func (g *gemm) gainsFromMaps(p plan) bool {
	const sector, longEnough = 32, 15 // bytes, and µs
	straddles := (g.a.pitch|g.a.Offset|g.b.pitch|g.b.Offset)*g.t.Size()%sector != 0
	return g.precision == TF32 || straddles || p.time >= longEnough && min(g.m, g.n) >= p.rows
}

func byWgmma(c *engine.Call, g *gemm) {
	if g.out.Len() == 0 {
		return
	}
	p := g.fastest(c.Target, g.menu.wgmma)
	groups := min(p.tasks(), c.Units)
	maps := g.prepareForWgmma(c, groups, g.canMap() && g.gainsFromMaps(p))
	var maxima any
	if g.maxima != nil && g.plain && g.stored == dtype.Float32 && !p.turned && p.parts == 1 && g.n%(1<<MaximaShift) == 0 {
		*g.maxima = c.Alloc(g.stored, g.m, g.n>>MaximaShift)
		maxima = g.maxima.Mem
	}
	g.run(c, g.tensorProgram(p.tiling), p, groups, maxima, maps)
}
