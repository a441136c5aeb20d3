package matmul

import (
	"fmt"
	"slices"

	"github.com/clgo-dev/clgo/cl/internal/dtype"
	"github.com/clgo-dev/clgo/cl/internal/engine"
)

var (
	tiledSource = engine.NewSource(files, "tiled.cl", nil)
	thinSource  = engine.NewSource(files, "thin.cl", nil)
	smallSource = engine.NewSource(files, "small.cl", nil)
)

const mostSmallSide, mostSmallDepth = 64, 16

// tiled is a tiling of tiled.cl. A slice takes so many bytes of each line from a slab.
func (f form) tiled(rows, columns, itemRows, itemColumns, bytes int, cost cost) tiling {
	macros := fmt.Sprintf("ITEM_ROWS=%d ITEM_COLUMNS=%d STEPS=%d", itemRows, itemColumns, bytes/f.sum().Size())
	return f.tiling(tiledSource, rows, columns, 16, macros, cost)
}

func (f form) thin(rows, columns, lanes int, cost cost) tiling {
	return f.tiling(thinSource, rows, columns, 1, fmt.Sprintf("LANES=%d", lanes), cost)
}

func (f form) small() tiling {
	return f.tiling(smallSource, 4, 4, 1, "", cost{1024, 15, 8, 3, 100})
}

// oneRow is the tiling for a single row, which is always contiguous.
func (f form) oneRow() tiling {
	f.aAlong = true
	if f.bAlong {
		return f.thin(1, 16, 32, cost{8, 1.5, 64, 3, 2})
	}
	return f.thin(1, 128, 32, cost{8, 1.5, 16, 3, 20})
}

// thinTilings is those for a few rows. Where the lines of b are contiguous, so must the rows be.
func (f form) thinTilings() []tiling {
	switch {
	case !f.bAlong:
		return []tiling{f.oneRow(), f.thin(4, 128, 32, cost{8, 5.8, 16, 3, 20})}
	case f.aAlong:
		return []tiling{f.oneRow(), f.thin(8, 64, 16, cost{2, 11, 64, 3, 8})}
	}
	return []tiling{f.oneRow()}
}

func (f form) portableTilings(nvidia bool) []tiling {
	all := slices.Concat(f.thinTilings(), turned(f.turned().thinTilings()...), []tiling{
		f.small(),
		f.tiled(128, 128, 8, 8, 32, cost{1, 43, 16, 3, 0}),
		f.tiled(128, 64, 8, 8, 32, cost{1, 41, 16, 3, 0}),
		f.tiled(32, 256, 4, 8, 32, cost{2, 27, 16, 3, 50}),
		f.tiled(32, 64, 4, 8, 32, cost{2, 27, 32, 3, 15}),
	})
	if nvidia && f.t == dtype.Float32 { // 255 registers an item, and up to 48 KiB of local memory
		all = append(all, f.tiled(256, 128, 16, 8, 32, cost{1, 47, 16, 3, 0}), f.tiled(64, 512, 16, 8, 32, cost{1, 42, 16, 3, 0}))
	}
	return all
}

func (k *kind) portableProgram(t *tiling) engine.Program {
	p := k.program(t.source, t.macros)
	if t.source == tiledSource && t.resident > 1 {
		p.Resident = t.resident
	}
	return p
}

func portablePrograms(t engine.Target, k kind) []engine.Program {
	return k.programs(menuOf(t, k.form).portable, k.portableProgram)
}

// portably carries out any product on any device with groups.
func portably(c *engine.Call, g *gemm) { g.runPortable(c, g.menu.portable) }

func (g *gemm) runPortable(c *engine.Call, tilings []tiling) {
	if g.out.Len() == 0 {
		return
	}
	p := g.fastest(c.Target, tilings)
	groups := p.tasks()
	if p.source == smallSource {
		groups = engine.CeilDiv(groups, engine.GroupItems)
	}
	g.run(c, g.portableProgram(p.tiling), p, groups)
}

// ordinaryTilings is the few portable ones that can beat wgmma, on halves.
func (f form) ordinaryTilings() []tiling {
	return append(turned(f.turned().oneRow()), f.oneRow(), f.small(), f.tiled(32, 64, 4, 8, 32, cost{2, 27, 32, 3, 15}))
}

func tooSmallForWgmma(t engine.Target, g *gemm) bool {
	return g.fastest(t, g.menu.ordinary).time < g.wgmmaTime(t)
}

func ordinaryPrograms(t engine.Target, k kind) []engine.Program {
	return k.programs(menuOf(t, k.form).ordinary, k.portableProgram)
}

func onOrdinaryCores(c *engine.Call, g *gemm) { g.runPortable(c, g.menu.ordinary) }
