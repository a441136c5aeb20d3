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

// scaled makes the cost of a type from that of float32.
func (f form) scaled(c cost) cost {
	switch f.t {
	case dtype.Float64:
		c.speed, c.setUp, c.step = c.speed/3, c.setUp/2, c.step*2
	case dtype.Float16: // Converting an element means waiting for it.
		c.step *= 1.8
	}
	return c
}

// tiled is a tiling of tiled.cl. A slice takes so many bytes of each line from a slab.
func (f form) tiled(rows, columns, itemRows, itemColumns, bytes int, cost cost) tiling {
	macros := fmt.Sprintf("ITEM_ROWS=%d ITEM_COLUMNS=%d STEPS=%d", itemRows, itemColumns, bytes/f.sum().Size())
	return f.tiling(tiledSource, rows, columns, 16, macros, f.scaled(cost))
}

func (f form) thin(rows, columns, lanes int, cost cost) tiling {
	return f.tiling(thinSource, rows, columns, 1, fmt.Sprintf("LANES=%d", lanes), f.scaled(cost))
}

func (f form) small() tiling {
	return f.tiling(smallSource, 4, 4, 1, "", f.scaled(cost{512, 20, 12, 5, 100}))
}

// least is the smallest tile that goes through local memory.
func (f form) least() tiling { return f.tiled(32, 64, 4, 8, 32, cost{2, 35.8, 73, 3, 12}) }

// oneRow is the tiling for a single row, which is always contiguous.
func (f form) oneRow() tiling {
	f.aAlong = true
	if f.bAlong {
		return f.thin(1, 16, 32, cost{4, 8, 111, 4.7, 1.5})
	}
	return f.thin(1, 32, 8, cost{1, 8, 163, 4.7, 1.5})
}

// thinTilings is those for a few rows. Where the lines of b are contiguous, so must the rows be.
func (f form) thinTilings() []tiling {
	switch {
	case !f.bAlong:
		return []tiling{f.oneRow(), f.thin(8, 128, 32, cost{2, 11.7, 36, 5.3, 18})}
	case f.aAlong:
		return []tiling{f.oneRow(), f.thin(8, 64, 16, cost{2, 15, 120, 6.9, 6.3})}
	}
	return []tiling{f.oneRow()}
}

func (f form) portableTilings(nvidia bool) []tiling {
	narrow := f.turned().least()
	narrow.setUp += 25 // It writes its elements one by one.
	all := slices.Concat(f.thinTilings(), turned(f.turned().thinTilings()...), turned(narrow), []tiling{
		f.small(),
		f.least(),
		f.tiled(64, 64, 4, 4, 64, cost{3, 32, 15, 4.3, 10}),
		f.tiled(128, 64, 8, 4, 64, cost{2, 38.6, 19, 3.7, 14}),
	})
	if !nvidia || f.t != dtype.Float32 {
		return append(all, f.tiled(128, 128, 8, 8, 32, cost{1, 42, 38, 2, 0}))
	}
	return append(all, // These take up to 255 registers an item, or over 32 KiB of local memory.
		f.tiled(128, 64, 8, 8, 32, cost{1, 39.9, 58, 2, 0}),
		f.tiled(128, 128, 8, 8, 64, cost{1, 45.7, 38, 2, 0}),
		f.tiled(256, 128, 16, 8, 32, cost{1, 46.6, 31, 2, 0}),
		f.tiled(64, 512, 16, 8, 32, cost{1, 45.1, 29, 2, 0}))
}

func (k *kind) portableProgram(t *tiling) engine.Program {
	p := k.program(t.source, t.macros)
	if t.source != smallSource && t.resident > 1 && k.sum() == dtype.Float32 {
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
	return append(turned(f.turned().oneRow()), f.oneRow(), f.small(), f.least())
}

func tooSmallForWgmma(t engine.Target, g *gemm) bool {
	return g.fastest(t, g.menu.ordinary).time < g.wgmmaTime(t)
}

func ordinaryPrograms(t engine.Target, k kind) []engine.Program {
	return k.programs(menuOf(t, k.form).ordinary, k.portableProgram)
}

func onOrdinaryCores(c *engine.Call, g *gemm) { g.runPortable(c, g.menu.ordinary) }
