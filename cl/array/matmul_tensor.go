package array

import "fmt"

// A tensorProduct is a kind of product that has a program of its own for NVIDIA's tensor cores.
type tensorProduct struct {
	t                      dtype
	transposeA, transposeB bool
}

const (
	tensorTile  = 128 // the side of the part of the result that one group makes
	tensorChunk = 16  // the bytes that the kernel copies at once, from an aligned address

	// Below these, most of a tile would be padding.
	minTensorSide   = 16
	minTensorVolume = 64 * 64 * 64

	longTensorDepth = 4096    // from here on it pays to share k among groups
	maxTensorSide   = 1 << 30 // the kernel counts along a side in an int
)

func (p tensorProduct) program() program {
	return program{
		file: "tensor.cl", t: p.t.arithmetic(), u: p.t, prober: p,
		macros: fmt.Sprintf("TILE=%d TRANSPOSE_A=%t TRANSPOSE_B=%t", tensorTile, p.transposeA, p.transposeB),
	}
}

// multiplyOnTensorCores reports false, having done nothing, if they do not suit the product.
func (c *call) multiplyOnTensorCores(g *gemm) bool {
	if c.nvidia < 80 || c.serial || g.out.dtype == f32 && !g.tf32 {
		return false
	}
	// The program comes before the sizes, so that a small product warms the engine for a large one.
	p := tensorProduct{g.out.dtype, g.a.transposed, g.b.transposed}
	built := c.await(p.program())
	if built == nil || built.err != nil || !c.suitsTensorCores(g) {
		return false
	}
	c.compilePortable(g) // for the sizes that tensor cores decline
	p.launch(c, built.kernels, g)
	return true
}

// suitsTensorCores reports whether a product's sizes make them the faster strategy.
func (t target) suitsTensorCores(g *gemm) bool {
	if g.batch == 0 || min(g.m, g.n, g.k) < minTensorSide || max(g.m, g.n, g.k) > maxTensorSide {
		return false
	}
	// One group sums all of k, so a small result leaves most units idle. If k is long, the portable
	// strategy, which shares it out, wins below this fraction of a tile for each unit.
	share := 5
	if g.out.dtype == f16 {
		share = 32
	}
	idle := g.batch*g.m*g.n < t.units*tensorTile*tensorTile/share
	return g.m*g.n >= ceilDiv(minTensorVolume, g.k) && !(idle && g.k >= longTensorDepth)
}

func (p tensorProduct) launch(c *call, kernels map[string]*kernel, g *gemm) {
	a := c.alignLines(kernels["pad_lines"], g.a, g.m, g.k, g.aStep)
	b := c.alignLines(kernels["pad_lines"], g.b, g.k, g.n, g.bStep)
	tiles := g.batch * ceilDiv(g.m, tensorTile) * ceilDiv(g.n, tensorTile)
	alpha, beta := g.factors()
	c.launch(kernels["multiply_tiles"], tiles, tiles, g.m, g.n, g.k, alpha, beta, g.out.mem, g.out.offset,
		a.mem, a.offset, a.pitch, a.step, b.mem, b.offset, b.pitch, b.step)
}

// A tensorOperand is a batch of matrices whose lines in memory start on chunks.
type tensorOperand struct {
	view
	pitch, step int // elements from a line to the next, and from a matrix to the next
}

// alignLines describes v's matrices, or a padded copy of them if their lines are not whole chunks.
func (c *call) alignLines(pad *kernel, v view, rows, columns, step int) tensorOperand {
	length, perChunk := columns, tensorChunk/v.dtype.size()
	if v.transposed {
		length = rows
	}
	pitch := ceilDiv(length, perChunk) * perChunk
	if pitch != length || v.offset%perChunk != 0 {
		padded := c.alloc(v.dtype, v.len()/length, pitch)
		chunks := padded.len() / perChunk
		c.launchItems(pad, chunks, chunks, padded.mem, v.mem, v.offset, length)
		v = padded
	}
	return tensorOperand{v, pitch, step / length * pitch}
}
