package array

import (
	"fmt"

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
	return cl.Vec4[int64]{int64(x.offset), int64(x.step), int64(x.lineStride), int64(x.elementStride)}
}

// A tiling is a program whose kernel multiply_tiles makes rows × columns sums in each task.
type tiling struct {
	file          string
	rows, columns int
	macros        string
}

func (t tiling) program(element dtype) program {
	macros := fmt.Sprintf("ROWS=%d COLUMNS=%d %s", t.rows, t.columns, t.macros)
	return program{file: t.file, t: element.arithmetic(), u: element, macros: macros}
}

// The tile of kernels/matmul_serial.cl, and the elements of its Scratch.
const (
	serialTileRows, serialTileColumns, serialTileDepth = 192, 256, 128

	serialTileScratch = serialTileRows*serialTileColumns + (serialTileRows+serialTileColumns)*serialTileDepth
)

var override func(aAlong, bAlong bool) []tiling

func thinT(rows, lanes, teamLines, unr int, bAlong bool) tiling {
	columns := 4 * lanes
	if bAlong {
		columns = 256 / lanes * teamLines
	}
	return tiling{"matmul_thin.cl", rows, columns, fmt.Sprintf("LANES=%d UNR=%d B_ALONG=%d", lanes, unr, bit(bAlong))}
}

func tiledT(rows, columns, depth, itemRows int, aAlong, bAlong bool) tiling {
	return tiling{"matmul_tiled.cl", rows, columns, fmt.Sprintf("DEPTH=%d ITEM_ROWS=%d A_ALONG=%d B_ALONG=%d", depth, itemRows, bit(aAlong), bit(bAlong))}
}

func bit(b bool) int {
	if b {
		return 1
	}
	return 0
}

// tilings lists the choices for operands whose lines are, or are not, contiguous, by rising rows.
func (t target) tilings(element dtype, aAlong, bAlong bool) []tiling {
	if override != nil {
		return override(aAlong, bAlong)
	}
	if t.serial {
		return []tiling{{"matmul_serial.cl", serialTileRows, serialTileColumns, fmt.Sprint("DEPTH=", serialTileDepth)}}
	}
	all := []tiling{thinT(1, 32, 4, 2, bAlong)}
	if aAlong || !bAlong {
		all = append(all, thinT(4, 32, 4, 2, bAlong))
	}
	depth := 32 / element.arithmetic().size()
	return append(all, tiledT(32, 256, depth, 4, aAlong, bAlong), tiledT(128, 128, depth, 8, aAlong, bAlong))
}

// tilingFor picks the first tiling that covers the rows of a, or else the last. It compiles them all.
func (c *call) tilingFor(element dtype, rows int, aAlong, bAlong bool) tiling {
	all := c.tilings(element, aAlong, bAlong)
	best := all[len(all)-1]
	for _, t := range all {
		if c.kernels(t.program(element)); rows <= t.rows && t.rows < best.rows {
			best = t
		}
	}
	return best
}

const (
	// A result with no more columns than this, and more rows, is made as its transpose, because
	// tiles are wide.
	narrowColumns = 128
	// A part of k is a multiple of minPart, which keeps it aligned, and short enough for an int.
	minPart, maxPart = 256, 1 << 30
)

// partFor is how much of k a task takes: all, unless the tiles are too few to fill the device.
func (t target) partFor(k, tiles int, shape tiling) int {
	wanted := t.units
	if shape.rows <= 8 {
		wanted *= 16
	}
	parts := max(wanted/tiles, 1)
	return min(max(ceilDiv(k, parts*minPart), 1)*minPart, maxPart)
}

// multiplyPortably carries out any product on any device. kernels/matmul.h has the method.
func (c *call) multiplyPortably(g *gemm) {
	element, sum := g.out.dtype, g.out.dtype.arithmetic()
	aAlong, bAlong := !g.a.transposed, g.b.transposed
	a, b := linesOf(g.a, g.aStep, g.m, g.k, aAlong), linesOf(g.b, g.bStep, g.n, g.k, bAlong)
	out := linesOf(g.out, g.m*g.n, g.m, g.n, true)
	shape, turned := c.tilingFor(element, g.m, aAlong, bAlong), c.tilingFor(element, g.n, bAlong, aAlong)
	if g.n == 1 || g.n < g.m && g.n <= narrowColumns {
		shape, a, b, out = turned, b, a, linesOf(g.out, g.m*g.n, g.n, g.m, false)
	}
	multiply := c.kernels(shape.program(element))["multiply_tiles"]
	addParts := c.kernels(program{file: "matmul_parts.cl", t: sum, u: element})["add_parts"]
	tiles := g.batch * ceilDiv(a.lines, shape.rows) * ceilDiv(b.lines, shape.columns)
	if tiles == 0 {
		return
	}

	chunk := c.partFor(g.k, tiles, shape)
	parts := max(ceilDiv(g.k, chunk), 1)
	var partial any
	if parts > 1 {
		partial = c.alloc(sum, g.batch, parts, g.m, g.n).mem
	}
	var alpha, beta any = g.alpha, g.beta
	if sum == f32 {
		alpha, beta = float32(g.alpha), float32(g.beta)
	}
	args := func(tasks int, more ...any) []any {
		return append([]any{tasks, out.mem, out.layout(), a.mem, a.layout(), b.mem, b.layout(),
			a.lines, b.lines, g.k, alpha, beta, parts, chunk, partial}, more...)
	}
	if tasks := tiles * parts; c.serial {
		workers := min(tasks, 4*c.units, maxSerialItems)
		c.launch(multiply, workers, args(tasks, c.alloc(sum, workers, serialTileScratch).mem)...)
	} else {
		c.launch(multiply, tasks, args(tasks)...)
	}
	if parts > 1 {
		c.launchItems(addParts, g.out.len(), args(g.out.len())...)
	}
}
