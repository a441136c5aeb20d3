package matmul

import (
	"fmt"

	"github.com/clgo-dev/clgo/cl/internal/algo/elementwise"
	"github.com/clgo-dev/clgo/cl/internal/dtype"
	"github.com/clgo-dev/clgo/cl/internal/engine"
)

const (
	tensorTile  = 128 // the side of the part of the result that one group makes
	tensorChunk = 16  // the bytes that the kernel copies at once, from an aligned address

	// Below these, most of a tile would be padding.
	minTensorSide   = 16
	minTensorVolume = 64 * 64 * 64

	longTensorDepth = 4096    // from here on it pays to share k among groups
	maxTensorSide   = 1 << 30 // the kernel counts along a side in an int
)

var tensorSource = engine.NewSource(files, "tensor.cl", engine.Constants{"TILE": tensorTile, "CHUNK": tensorChunk})

// A tensorProduct is a kind of product that has a program of its own for NVIDIA's tensor cores.
type tensorProduct struct {
	t                      dtype.Type
	transposeA, transposeB bool
}

func (k kind) tensorProduct() tensorProduct { return tensorProduct{k.t, k.transposeA, k.transposeB} }

func (p tensorProduct) program() engine.Program {
	return engine.Program{
		Source: tensorSource, T: p.t.Arithmetic(), U: p.t, Optional: true, Prober: p,
		Macros: fmt.Sprintf("TRANSPOSE_A=%t TRANSPOSE_B=%t", p.transposeA, p.transposeB),
	}
}

func hasTensorCores(t engine.Target, k kind) bool {
	return t.NVIDIA >= 80 && (k.t != dtype.Float32 || k.tf32) && !k.noDepth
}

// suitsTensorCores reports whether a product's sizes make them the faster strategy.
func suitsTensorCores(t engine.Target, g *gemm) bool {
	if min(g.m, g.n, g.k) < minTensorSide || max(g.m, g.n, g.k) > maxTensorSide {
		return false
	}
	// One group sums all of k, so a small result leaves most units idle. If k is long, the portable
	// strategy, which shares it out, wins below this fraction of a tile for each unit.
	share := 5
	if g.t == dtype.Float16 {
		share = 32
	}
	idle := g.batch*g.m*g.n < t.Units*tensorTile*tensorTile/share
	return g.m*g.n >= engine.CeilDiv(minTensorVolume, g.k) && !(idle && g.k >= longTensorDepth)
}

func tensorPrograms(_ engine.Target, k kind) []engine.Program {
	return append(k.batchPrograms(), k.tensorProduct().program(), elementwise.CopyProgram(k.t), elementwise.FillProgram(k.t))
}

func onTensorCores(c *engine.Call, g *gemm) {
	if g.out.Len() > 0 {
		launchTensorCores(c, c.Build(g.tensorProduct().program()).Kernel("multiply_tiles"), g)
	}
}

func launchTensorCores(c *engine.Call, k *engine.Kernel, g *gemm) {
	a, b := aligned(c, g.a), aligned(c, g.b)
	batch := g.findBatch(c, a, b)
	tiles := g.batch * engine.CeilDiv(g.m, tensorTile) * engine.CeilDiv(g.n, tensorTile)
	alpha, beta := g.factors()
	c.Launch(k, tiles, tiles, g.m, g.n, g.k, alpha, beta,
		g.out.Mem, g.out.Offset, g.out.pitch, batch.outStep,
		a.Mem, a.Offset, a.pitch, batch.aStep, b.Mem, b.Offset, b.pitch, batch.bStep, batch.starts)
}

// aligned returns x, or a copy padded with zeros if its lines are not whole chunks.
func aligned(c *engine.Call, x matrices) matrices {
	lines, perChunk := x.View, tensorChunk/x.Type.Size()
	if x.transposed {
		lines = lines.With(lines.Transpose())
	}
	last := lines.Rank() - 1
	length := lines.Shape[last]
	whole := length%perChunk == 0 && x.Offset%perChunk == 0
	for axis := range last {
		whole = whole && (lines.Shape[axis] == 1 || lines.Stride(axis)%perChunk == 0)
	}
	if whole {
		return x
	}

	distinct, pitch := distinctMatrices(c, lines), engine.CeilDiv(length, perChunk)*perChunk
	padded := c.Alloc(x.Type, engine.Resized(distinct.Shape, pitch, last)...)
	elementwise.Assign(c, c.Slice(padded, last, 0, length), distinct)
	elementwise.Fill(c, c.Slice(padded, last, length, pitch), 0)
	return matrices{padded, x.transposed, pitch} // of its shape, only the batch is used from here on
}
