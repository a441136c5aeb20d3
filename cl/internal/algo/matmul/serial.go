package matmul

import (
	"math"

	"github.com/clgo-dev/clgo/cl/internal/engine"
)

// The sizes of serial.cl, in elements unless they say otherwise.
const (
	slabDepth             = 256            // the most steps of k in a slab
	panelBytes            = 256 << 10      // of a slab of b, which must stay in the second cache
	blockRows             = 24             // of a that are packed at once; whole patches on every CPU
	blockPitch            = slabDepth + 16 // no power of two, so that a column spreads over the cache
	tileRows, tileColumns = 528, 1024      // at most

	thinRows, thinColumns, thinDepth = 4, 4096, 4096 // at most, for serial_thin.h

	shortRows     = 4   // of the least patch
	patchBytes    = 128 // of a row of the widest patch
	narrowColumns = 8   // a result with no more, and more rows, is made as its transpose
)

// What a core's other work costs, in multiplications.
const (
	packACost, packBCost = 12, 24  // for an element
	jumpCost             = 2048    // to start reading another run of memory
	partCost             = 256     // for a partial sum
	launchCost           = 1 << 20 // to add the parts
	shareCost            = 1 << 18 // a product with no more work is not worth a second core
)

var serialSource = engine.NewSource(files, "serial.cl",
	engine.Constants{"BLOCK_ROWS": blockRows, "A_PITCH": blockPitch, "THIN_ROWS": thinRows})

// serialTilings is one program, which reads any layout, both straight and turned. The sizes of its
// tiles are arguments.
func (f form) serialTilings() []tiling {
	f.aAlong, f.bAlong = false, false
	straight := f.tiling(serialSource, tileRows, tileColumns, 1, "", cost{resident: 1, speed: 1})
	return append([]tiling{straight}, turned(straight)...)
}

func serialPrograms(t engine.Target, k kind) []engine.Program {
	return k.programs(menuOf(t, k.form).serial[:1], k.portableProgram)
}

func serially(c *engine.Call, g *gemm) {
	if g.out.Len() == 0 {
		return
	}
	shape := &g.menu.serial[engine.Bit(g.n == 1 || g.n < g.m && g.n <= narrowColumns)]
	d := g.divide(c.Target, shape)
	workers := min(d.tasks(), c.Units)
	bStart, sumsStart, share := d.scratch()
	memory := c.Alloc(g.sum(), workers, share)
	g.run(c, g.portableProgram(shape), d.plan, workers, int32(d.rows), int32(d.columns), int32(d.depth), memory.Mem, int32(share), int32(bStart), int32(sumsStart))
}

// A division is a plan, with the sizes of its tiles and slabs.
type division struct {
	plan
	rows, columns, depth int
	thin                 bool
	unit                 int // the elements of patchBytes
}

func roundUp(n, unit int) int { return engine.CeilDiv(n, unit) * unit }

// evenly is the size, in whole units, that cuts n into at most so many pieces.
func evenly(n, pieces, unit int) int { return roundUp(engine.CeilDiv(max(n, 1), pieces), unit) }

// divide finds the division whose busiest core ends first.
func (g *gemm) divide(t engine.Target, shape *tiling) division {
	best, least := division{}, math.Inf(1)
	m, n := g.sides(shape)
	cores := t.Units
	if float64(g.batch)*float64(m+packBCost)*float64(n+packACost)*float64(g.k+1) <= shareCost {
		cores = 1
	}
	for parts := 1; ; parts = min(2*parts, cores) {
		d := division{plan: g.cut(t, shape, 1, parts), thin: m <= thinRows, unit: patchBytes / g.sum().Size()}
		depth, widest := min(d.chunk, max(g.k, 1)), thinColumns
		if d.thin {
			d.depth = evenly(depth, engine.CeilDiv(depth, thinDepth), d.unit)
		} else {
			d.depth = evenly(depth, engine.CeilDiv(depth, slabDepth), 8)
			widest = min(panelBytes/patchBytes/d.depth*d.unit, tileColumns)
		}
		fewest := engine.CeilDiv(n, widest)
		for across := fewest; across < fewest+cores; across++ {
			d.columns = evenly(n, across, d.unit)
			strips := g.batch * engine.CeilDiv(n, d.columns)
			turns := engine.CeilDiv(strips*d.parts*engine.CeilDiv(m, tileRows), cores)
			d.rows = evenly(m, turns*cores/(strips*d.parts), shortRows)
			d.tiles = strips * engine.CeilDiv(m, d.rows)
			if cost := g.serialCost(d, cores); cost < least {
				best, least = d, cost
			}
			if d.columns == d.unit {
				break
			}
		}
		if parts == cores || d.chunk == minPart {
			return best
		}
	}
}

func (g *gemm) serialCost(d division, cores int) float64 {
	m, n := g.sides(d.tiling)
	rows, columns := min(d.rows, m), min(d.columns, n)
	step := rows*columns + packACost*rows + packBCost*columns + jumpCost
	cost := float64(engine.CeilDiv(d.tasks(), cores)) * float64(step) * float64(min(d.chunk, g.k)+1)
	if d.parts > 1 {
		cost += launchCost + partCost*float64(d.parts*g.out.Len())/float64(cores)
	}
	return cost
}

// scratch is where b and the sums start in a work-item's memory, and its size.
func (d division) scratch() (bStart, sumsStart, size int) {
	if d.thin {
		bStart = d.rows * d.depth
		return bStart, bStart, bStart + d.rows*d.columns
	}
	bStart = roundUp((blockRows+shortRows)*blockPitch, d.unit)
	sumsStart = bStart + (d.depth+1)*d.columns
	return bStart, sumsStart, sumsStart + (d.rows+shortRows)*d.columns
}
