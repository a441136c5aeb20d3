package matmul

import (
	"fmt"

	"github.com/clgo-dev/clgo/cl/internal/algo/elementwise"
	"github.com/clgo-dev/clgo/cl/internal/dtype"
	"github.com/clgo-dev/clgo/cl/internal/engine"
)

var tensorSource = engine.NewSource(files, "tensor.cl", engine.Constants{"CHUNK": engine.Chunk})

func (f form) tensor(rows, columns, patchRows, patchColumns int, cost cost) tiling {
	return f.tiling(tensorSource, rows, columns, 8, fmt.Sprintf("PATCH_ROWS=%d PATCH_COLUMNS=%d", patchRows, patchColumns), cost)
}

// tensorTilings has a large tile, whose sums take 128 registers of each lane, and a small one.
func (f form) tensorTilings() []tiling {
	switch f.t {
	case dtype.Float16:
		return []tiling{f.tensor(128, 128, 64, 64, cost{2, 420, 214, 3.1, 8}), f.tensor(64, 64, 32, 32, cost{4, 300, 144, 5.2, 2.4})}
	case dtype.Float32:
		return []tiling{f.tensor(128, 128, 64, 64, cost{2, 201, 107, 3.1, 16}), f.tensor(64, 64, 32, 32, cost{4, 149, 72, 5.2, 4.8})}
	}
	return []tiling{f.tensor(128, 64, 64, 32, cost{2, 59.8, 32, 6.4, 10}), f.tensor(64, 64, 32, 32, cost{2, 55.6, 37, 4.9, 9.7})}
}

func hasTensorCores(t engine.Target, k kind) bool {
	return t.NVIDIA >= 80 && (k.t != dtype.Float32 || k.precision == TF32) && !k.noDepth
}

// tensorTime is the estimate of a plan, with the copies that it needs.
func (g *gemm) tensorTime(t engine.Target) float64 {
	ofA, ofB := engine.Bit(!g.a.InWholeChunks(g.a.along())), engine.Bit(!g.b.InWholeChunks(g.b.along()))
	return g.fastest(t, g.menu.tensor).time + g.copyTime(ofA, ofB) + float64(ofA+ofB)*twoLaunches/2
}

func suitsTensorCores(t engine.Target, g *gemm) bool {
	return g.tensorTime(t) < g.fastest(t, g.menu.portable).time
}

// tensorProgram is the program of a tiling of tensor.cl or of wgmma.cl.
func (k *kind) tensorProgram(t *tiling) engine.Program {
	p := k.program(t.source, t.macros)
	p.Optional, p.Hopper, p.Prober = true, t.source == wgmmaSource, t
	return p
}

func tensorPrograms(t engine.Target, k kind) []engine.Program {
	return append(k.programs(menuOf(t, k.form).tensor, k.tensorProgram), elementwise.CopyProgram(k.t), elementwise.FillProgram(k.t))
}

func onTensorCores(c *engine.Call, g *gemm) {
	if g.out.Len() == 0 {
		return
	}
	p := g.fastest(c.Target, g.menu.tensor)
	g.a, g.b = zeroPadded(c, g.a), zeroPadded(c, g.b)
	g.run(c, g.tensorProgram(p.tiling), p, p.tasks())
}

// zeroPadded returns x, or a copy whose lines are filled up with zeros to whole chunks.
func zeroPadded(c *engine.Call, x matrices) matrices {
	if x.InWholeChunks(x.along()) {
		return x
	}
	x, padding := x.padded(c)
	elementwise.Fill(c, padding, 0)
	return x
}
