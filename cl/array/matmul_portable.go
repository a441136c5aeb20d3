package array

import (
	"slices"

	"github.com/clgo-dev/clgo/cl"
)

// A strided is a batch of matrices, each seen as lines: the rows of a and of the result, and the
// columns of b.
type strided struct {
	view
	lines                           int
	step, lineStride, elementStride int
}

// linesOf describes lines that are contiguous, or else side by side.
func linesOf(v view, step, lines, length int, contiguous bool) strided {
	if contiguous || lines == 1 {
		return strided{v, lines, step, length, 1}
	}
	return strided{v, lines, step, 1, lines}
}

// layout is what kernels/matmul.h calls so.
func (x strided) layout() cl.Vec4[int64] {
	return cl.Vec4[int64]{X: int64(x.offset), Y: int64(x.step), Z: int64(x.lineStride), W: int64(x.elementStride)}
}

// A result with no more columns than this, and more rows, is made as its transpose, because the
// thin tiles have few rows.
const narrowColumns = 64

// compilePortable compiles what products of g's type and layout need at any size. It returns the
// tilings for the product and for its transpose, and the kernel that adds the parts of a long k.
func (c *call) compilePortable(g *gemm) (shapes, turned []tiling, addParts *kernel) {
	element, aAlong, bAlong := g.out.dtype, !g.a.transposed, g.b.transposed
	shapes, turned = c.tilings(element, aAlong, bAlong), c.tilings(element, bAlong, aAlong)
	if !c.serial {
		turned = slices.DeleteFunc(turned, func(t tiling) bool { return t.rows > narrowColumns })
	}
	for _, shape := range slices.Concat(shapes, turned) {
		c.kernels(shape.program(element))
	}
	return shapes, turned, c.kernels(program{file: "matmul_parts.cl", t: element.arithmetic(), u: element})["add_parts"]
}

// multiplyPortably carries out any product on any device. kernels/matmul.h has the method.
func (c *call) multiplyPortably(g *gemm) {
	shapes, turned, addParts := c.compilePortable(g)
	if g.batch*g.m*g.n == 0 {
		return
	}

	element := g.out.dtype
	a, b := linesOf(g.a, g.aStep, g.m, g.k, !g.a.transposed), linesOf(g.b, g.bStep, g.n, g.k, g.b.transposed)
	out := linesOf(g.out, g.m*g.n, g.m, g.n, true)
	if g.n == 1 || g.n < g.m && g.n <= narrowColumns {
		shapes, a, b, out = turned, b, a, linesOf(g.out, g.m*g.n, g.n, g.m, false)
	}
	p := c.fastestPlan(shapes, g.batch, a.lines, b.lines, g.k)
	var partial any
	if p.parts > 1 {
		partial = c.alloc(element.arithmetic(), p.parts, g.out.len()).mem
	}
	alpha, beta := g.factors()
	args := func(tasks int) []any {
		return []any{tasks, out.mem, out.layout(), a.mem, a.layout(), b.mem, b.layout(),
			a.lines, b.lines, g.k, alpha, beta, p.parts, p.chunk, partial}
	}

	multiply, tasks := c.kernels(p.program(element))["multiply_tiles"], p.tiles*p.parts
	if c.serial {
		workers := min(tasks, c.units*p.resident, maxSerialItems)
		scratch := c.alloc(element.arithmetic(), workers, cpuScratch)
		c.launch(multiply, workers, append(args(tasks), scratch.mem)...)
	} else {
		c.launch(multiply, tasks, args(tasks)...)
	}
	if p.parts > 1 {
		c.launchItems(addParts, g.out.len(), args(g.out.len())...)
	}
}
