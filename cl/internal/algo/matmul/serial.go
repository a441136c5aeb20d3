package matmul

import (
	"math"

	"github.com/clgo-dev/clgo/cl/internal/engine"
)

// The sizes of serial.cl, in elements unless their names say otherwise.
const (
	tileRows, tileColumns = 528, 1024  // at most
	slabDepth             = 256        // at most
	slabBytes             = 256 << 10  // of b, which must stay in the second cache
	rowColumns, rowDepth  = 4096, 4096 // the most of a tile and a slab, if there is only one row

	blockRows  = 24             // of a that are packed at once, which are whole patches on every CPU
	blockPitch = slabDepth + 16 // no power of two, so that a column spreads over the cache
	lastBlocks = 4              // of a slab, which ask for the next slab of b
	shortRows  = 4              // of the least patch
	patchBytes = 128            // of a row of the widest patch

	narrowColumns = 8 // a result with no more, and more rows, is made as its transpose
)

// What a core's other work costs, in multiplications.
const (
	aCost, bCost = 12, 24  // to read and pack an element
	stepCost     = 2048    // to jump to the next step of b, if its lines are side by side
	partialCost  = 256     // to add a partial sum
	launchCost   = 1 << 20 // to start on those
	leastToShare = 1 << 19 // the work that repays waking another core
)

var serialSource = engine.NewSource(files, "serial.cl", engine.Constants{
	"BLOCK_ROWS": blockRows, "A_PITCH": blockPitch, "LAST_BLOCKS": lastBlocks, "SHORT_ROWS": shortRows,
})

// serialTilings is one program, which reads any layout, both straight and turned. The sizes of its
// tiles are arguments.
func (f form) serialTilings() []tiling {
	f.aAlong, f.bAlong = false, false
	straight := f.tiling(serialSource, tileRows, tileColumns, 1, "", cost{resident: 1, speed: 1})
	return append([]tiling{straight}, turned(straight)...)
}

func (k *kind) serialProgram(t *tiling) engine.Program {
	p := k.program(t.source, t.macros)
	p.Formula.FirstVaries = true // it is the sum
	return p
}

func serialPrograms(t engine.Target, k kind) []engine.Program {
	return k.programs(menuOf(t, k.form).serial[:1], k.serialProgram)
}

func serially(c *engine.Call, g *gemm) {
	if g.out.Len() == 0 {
		return
	}
	shape := &g.menu.serial[engine.Bit(g.n < g.m && g.n <= narrowColumns)]
	d := g.divide(c.Target, shape)
	workers := min(d.tasks(), d.cores)
	panelsStart, sumsStart, share := d.scratch()
	memory := c.Alloc(g.sum(), workers, share)
	g.run(c, g.serialProgram(shape), d.plan, workers,
		int32(d.height), int32(d.width), int32(d.depth), memory.Mem, int32(panelsStart), int32(sumsStart), int32(share))
}

// A division is a plan for some cores, with the sizes of its tiles and slabs.
type division struct {
	plan
	cores                int
	height, width, depth int
}

// divide finds the division whose busiest core ends first.
func (g *gemm) divide(t engine.Target, shape *tiling) (best division) {
	m, n := g.sides(shape)
	d := division{cores: t.Units}
	if float64(g.batch)*g.tileCost(shape, m, n, g.k) < leastToShare {
		d.cores = 1
	}
	unit, least := patchBytes/g.sum().Size(), math.Inf(1)
	for parts := 1; ; parts = min(2*parts, d.cores) {
		d.plan = g.cut(t, shape, 1, parts)
		steps := min(d.partDepth, g.k)
		var widest int
		d.depth, widest = slabFor(m, steps, unit)

		// Each count of tiles across takes as many down as make whole turns for all cores.
		fewest := engine.CeilDiv(n, widest)
		for across := fewest; across < fewest+d.cores; across++ {
			d.width = evenly(n, across, unit)
			strips := g.batch * engine.CeilDiv(n, d.width)
			turns := engine.CeilDiv(strips*d.parts*engine.CeilDiv(m, tileRows), d.cores)
			d.height = min(evenly(m, turns*d.cores/(strips*d.parts), shortRows), m)
			d.tiles = strips * engine.CeilDiv(m, d.height)

			cost := float64(engine.CeilDiv(d.tasks(), d.cores)) * g.tileCost(shape, d.height, min(d.width, n), steps)
			if d.parts > 1 {
				cost += launchCost + partialCost*float64(d.parts*g.batch*m*n)/float64(d.cores)
			}
			if cost < least {
				best, least = d, cost
			}
			if d.width == unit {
				break
			}
		}
		if parts == d.cores || d.partDepth == minPart {
			return best
		}
	}
}

func (g *gemm) tileCost(shape *tiling, rows, columns, steps int) float64 {
	f := g.form
	if shape.turned {
		f = f.turned()
	}
	step := float64(rows)*float64(columns) + float64(aCost*rows+bCost*columns+stepCost*engine.Bit(!f.bAlong))
	return step * float64(steps+1)
}

// slabFor is the depth of the slabs that share some steps, and the most columns that they may have.
func slabFor(rows, steps, unit int) (depth, widest int) {
	if rows == 1 {
		return rowDepth, rowColumns
	}
	deepest, bytes := slabDepth, slabBytes
	if rows <= lastBlocks*blockRows { // two slabs then share the cache all the while
		deepest, bytes = deepest/2, bytes/2
	}
	steps = max(steps, 1)
	depth = evenly(steps, engine.CeilDiv(steps, deepest), 8)
	return depth, min(bytes/patchBytes/depth*unit, tileColumns)
}

// scratch is where the panels and the sums start in a work-item's memory, and its size.
func (d division) scratch() (panelsStart, sumsStart, size int) {
	if d.height == 1 {
		return 0, 0, d.width
	}
	panelsStart = blockRows * blockPitch
	sumsStart = panelsStart + (d.depth+1)*d.width
	return panelsStart, sumsStart, sumsStart + roundUp(d.height, blockRows)*d.width
}

func roundUp(n, unit int) int { return engine.CeilDiv(n, unit) * unit }

// evenly is the least size, in whole units, that cuts n into at most so many pieces.
func evenly(n, pieces, unit int) int { return roundUp(engine.CeilDiv(n, pieces), unit) }
