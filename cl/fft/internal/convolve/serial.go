package convolve

import "github.com/clgo-dev/clgo/cl/internal/engine"

// serialRooms is the size of a serial task's copy of x, in units of [engine.Target.Room].
const serialRooms = 8

var serialSource = engine.NewSource(files, "serial.cl", engine.Constants{"ROOMS": serialRooms})

// cutSerially makes tiles within one image, whose lines are rows. A filter of several rows gets
// shorter ones, so that a tile has many more than it shares with its neighbours.
func (p *tiling) cutSerially(t engine.Target) {
	room := serialRooms * t.Room()
	columns := room / 4
	if p.across.taps > 1 {
		columns = t.Room() / 4
	}
	p.along.tile = min(p.along.Length, columns)
	p.along.piece = evenly(p.along.taps, columns)

	lines := room / p.along.extent()
	p.across.piece = evenly(p.across.taps, lines/2)
	p.across.tile = evenly(p.across.Length, lines-p.across.piece+1)
}

// serialOutputs is about how many sums a task computes, given that they come in blocks.
func (p *tiling) serialOutputs() int {
	const block = 64 // as serial.cl has it for float32 and AVX-512
	return max(p.across.tile*min(p.along.extent(), engine.CeilDiv(p.along.tile, block)*block), block)
}
