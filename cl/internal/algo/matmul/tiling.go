package matmul

import (
	"fmt"
	"sync"

	"github.com/clgo-dev/clgo/cl/internal/engine"
)

// A tiling is a program whose kernel multiply_tiles makes rows × columns sums in each task.
type tiling struct {
	source        *engine.Source
	of            form // the products that it is for
	macros        string
	rows, columns int
	turned        bool // it makes the transpose of the result, so a and b change places
	cost
}

// tiling adds to a kernel's own macros those that all have.
func (f form) tiling(source *engine.Source, rows, columns, band int, macros string, cost cost) tiling {
	macros = fmt.Sprintf("ELEMENT=%s NO_FORMULA=%t A_ALONG=%t B_ALONG=%t ROWS=%d COLUMNS=%d BAND=%d %s",
		f.t.C(), f.plain, f.aAlong, f.bAlong, rows, columns, band, macros)
	return tiling{source: source, of: f, macros: macros, rows: rows, columns: columns, cost: cost}
}

// turned is the form of the product's transpose.
func (f form) turned() form {
	f.aAlong, f.bAlong = f.bAlong, f.aAlong
	return f
}

func turned(tilings ...tiling) []tiling {
	for i := range tilings {
		tilings[i].turned = true
	}
	return tilings
}

// sides is the rows and columns of what a tiling makes.
func (g *gemm) sides(t *tiling) (m, n int) {
	if t.turned {
		return g.n, g.m
	}
	return g.m, g.n
}

// A menu is each strategy's tilings for a form of product.
type menu struct {
	serial, portable, ordinary, tensor, wgmma []tiling
}

type menuKey struct {
	form
	nvidia bool
}

var menus sync.Map // from a menuKey to its *menu, which is slow to write down

func menuOf(t engine.Target, f form) *menu {
	key := menuKey{f, t.NVIDIA != 0}
	if known, ok := menus.Load(key); ok {
		return known.(*menu)
	}
	made := &menu{f.serialTilings(), f.portableTilings(key.nvidia), f.ordinaryTilings(), f.tensorTilings(), f.wgmmaTilings()}
	menus.Store(key, made)
	return made
}
