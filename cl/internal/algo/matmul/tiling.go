package matmul

import (
	"fmt"
	"math"

	"github.com/clgo-dev/clgo/cl/internal/dtype"
	"github.com/clgo-dev/clgo/cl/internal/engine"
)

// A tiling is a program whose kernel multiply_tiles makes rows × columns sums in each task.
type tiling struct {
	source        *engine.Source
	macros        string
	rows, columns int
	resident      int     // tasks that keep one compute unit busy
	speed         float64 // on whole tiles; only ratios matter, and these are an H100's TFLOP/s
}

func (t tiling) program(element dtype.Type) engine.Program {
	macros := fmt.Sprintf("ROWS=%d COLUMNS=%d %s", t.rows, t.columns, t.macros)
	return engine.Program{Source: t.source, T: element.Arithmetic(), U: element, Macros: macros}
}

// The tile of matmul_serial.cl, and the elements of its Scratch.
const (
	cpuRows, cpuColumns, cpuDepth = 192, 256, 128
	cpuPitch                      = cpuDepth + 16
	cpuScratch                    = cpuRows*cpuColumns + cpuColumns*cpuDepth + cpuRows*cpuPitch
)

var (
	serialSource = engine.NewSource(files, "matmul_serial.cl", engine.Constants{"DEPTH": cpuDepth, "A_PITCH": cpuPitch})
	tiledSource  = engine.NewSource(files, "matmul_tiled.cl", nil)
	// Its kernels read all of b for each row of tiles, so they are given only one. Where the lines of
	// b are contiguous, so must the rows be, as a single row always is.
	thinSource = engine.NewSource(files, "matmul_thin.cl", nil)
)

// tilings lists the choices for operands whose lines are, or are not, contiguous.
func tilings(t engine.Target, element dtype.Type, aAlong, bAlong bool) []tiling {
	if t.Serial {
		return []tiling{{serialSource, "", cpuRows, cpuColumns, 4, 1}}
	}
	thin := func(rows, columns, lanes int, speed float64) tiling {
		return tiling{thinSource, fmt.Sprintf("LANES=%d B_ALONG=%d", lanes, engine.Bit(bAlong)), rows, columns, 16, speed}
	}
	tiled := func(rows, columns, itemRows int, speed float64) tiling {
		macros := fmt.Sprintf("ITEM_ROWS=%d A_ALONG=%d B_ALONG=%d", itemRows, engine.Bit(aAlong), engine.Bit(bAlong))
		return tiling{tiledSource, macros, rows, columns, 1, speed}
	}
	all := []tiling{tiled(128, 128, 8, 43), tiled(32, 256, 4, 27)}
	switch {
	case !bAlong:
		all = append(all, thin(1, 128, 32, 1.5), thin(4, 128, 32, 5.8))
	case aAlong:
		all = append(all, thin(1, 16, 32, 1.5), thin(8, 64, 16, 11))
	default:
		all = append(all, thin(1, 16, 32, 1.5))
	}
	if t.NVIDIA != 0 && element == dtype.Float32 { // 255 registers an item, and up to 37 KiB of local memory
		wide := tiled(64, 512, 16, 40)
		if aAlong && bAlong { // queries against vectors gain 8%
			wide.macros += " ROWS_AT_ONCE=16"
		}
		all = append(all, tiled(256, 128, 16, 47), wide)
	}
	return all
}

// A part of k is a multiple of minPart, which keeps it aligned, and is short enough for an int.
const minPart, maxPart = 128, 1 << 30

// A tilePlan cuts a product into tasks: tiles, and parts of k that are chunk long.
type tilePlan struct {
	tiling
	tiles, parts, chunk int
}

// plan cuts k only if the tiles are too few to fill the device. The result must not be empty.
func plan(t engine.Target, shape tiling, batch, m, n, k int) tilePlan {
	tiles := batch * engine.CeilDiv(m, shape.rows) * engine.CeilDiv(n, shape.columns)
	parts := max(t.Units*shape.resident/tiles, 1)
	chunk := min(max(engine.CeilDiv(k, parts*minPart), 1)*minPart, maxPart)
	return tilePlan{shape, tiles, max(engine.CeilDiv(k, chunk), 1), chunk}
}

// fastestPlan picks the tiling whose busiest compute unit ends first.
func fastestPlan(t engine.Target, shapes []tiling, batch, m, n, k int) (best tilePlan) {
	least := math.Inf(1)
	for _, shape := range shapes {
		if shape.source == thinSource && m > shape.rows {
			continue
		}
		p := plan(t, shape, batch, m, n, k)
		turns, steps := engine.CeilDiv(p.tiles*p.parts, t.Units), min(p.chunk, k)
		if time := float64(turns) * float64(steps) * float64(p.rows*p.columns) / p.speed; time < least {
			best, least = p, time
		}
	}
	return best
}
