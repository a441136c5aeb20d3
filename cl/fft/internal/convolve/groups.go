package convolve

import (
	"github.com/clgo-dev/clgo/cl/internal/dtype"
	"github.com/clgo-dev/clgo/cl/internal/engine"
)

const (
	// A group's local memory, for its part of x and of the filter.
	tileBytes = 28 << 10
	tapBytes  = 3 << 10

	// A work-item sums a strip of so many outputs. The numbers are odd, so that neighbouring strips
	// start in different banks of local memory.
	floatStrip  = 17
	doubleStrip = 9

	chunk = 8  // the taps that it holds in registers
	banks = 32 // of local memory, and so the work-items that read it together

	resident = 5 // groups in a compute unit, so that some load while others sum
)

var groupsSource = engine.NewSource(files, "groups.cl", engine.Constants{
	"TILE_BYTES": tileBytes, "TAP_BYTES": tapBytes, "FLOAT_STRIP": floatStrip, "DOUBLE_STRIP": doubleStrip,
	"CHUNK": chunk, "RECIPROCAL_BITS": reciprocalBits,
})

func stripOf(element dtype.Type) int {
	if element == dtype.Float64 {
		return doubleStrip
	}
	return floatStrip
}

// cutForGroups gives each of a group's items one strip, as far as local memory allows.
func (p *tiling) cutForGroups(element dtype.Type) {
	inColumns := p.prefersColumns()
	if inColumns {
		p.along, p.across = p.across, p.along
	}
	// Whether x lies along the lines in memory, more than across them.
	contiguous := p.across.size == 1 || distance(p.along.stride) <= distance(p.across.stride)

	// A tile should be long in the direction of memory, and in that of a long filter.
	lines := []int{32, 16}
	switch {
	case inColumns && !contiguous && p.along.taps <= 2*chunk:
		lines = []int{128, 64, 32}
	case !inColumns && contiguous && p.across.taps == 1:
		lines = []int{1, 2, 4, 8}
	}
	p.chooseShape(lines, stripOf(element))

	// Padding long rows against conflicts between banks costs little. Short ones avoid them as columns do.
	strips := p.along.tile / stripOf(element)
	p.sharing.summing = deal{team: strips, together: !inColumns && strips >= 8}
	p.fitPieces(tileBytes/element.Size(), tapBytes/element.Size())

	loaded := p.images.tile * p.across.extent()
	p.sharing.loading = dealApart(loaded)
	if contiguous {
		p.sharing.loading = dealTogether(loaded, p.along.extent())
	}
	p.sharing.storing = p.sharing.summing
	if !inColumns {
		p.sharing.storing = dealTogether(p.images.tile*p.across.tile, p.along.tile)
	}
}

func distance(stride int) int { return max(stride, -stride) }

// prefersColumns reports whether strips should run down the columns of an image. Then they go from
// registers straight to the result. But a strip uses an element once for each tap in its own
// direction, so a flat filter is better off with rows.
func (p *tiling) prefersColumns() bool {
	width, height := &p.along, &p.across
	if height.taps == 1 || height.Length < chunk && width.Length > height.Length {
		return false
	}
	return height.taps >= min(width.taps, chunk/2)
}

// chooseShape takes the first of some numbers of lines for a tile, unless a later one saves many tasks.
func (p *tiling) chooseShape(choices []int, strip int) {
	best, fewest := 0, 0
	for i, lines := range choices {
		p.shapeTile(lines, strip)
		if i == 0 || p.tasks() < fewest-fewest/8 {
			best, fewest = lines, p.tasks()
		}
	}
	p.shapeTile(best, strip)
}

// shapeTile aims for so many lines. Where an image is too small in one direction, the tile grows in the
// other, and then over several images.
func (p *tiling) shapeTile(lines, strip int) {
	strips := evenly(engine.CeilDiv(p.along.Length, strip), engine.GroupItems/min(lines, p.across.Length))
	p.along.tile = strips * strip
	p.across.tile = min(p.across.Length, engine.GroupItems/strips)
	p.images.tile = min(p.images.Length, engine.GroupItems/strips/p.across.tile)
}

// fitPieces takes as much of the filter at once as fits, given the elements that local memory holds.
// It gives up images first, then the filter's lines, and then taps along a line.
func (p *tiling) fitPieces(room, tapRoom int) {
	p.along.piece, p.across.piece = p.along.taps, p.across.taps
	p.images.tile = max(min(p.images.tile, room/p.pitch()/p.across.extent()), 1)

	p.along.piece = min(p.along.piece, tapRoom)
	for p.images.tile*p.across.tile*p.pitch() > room {
		p.along.piece--
		if p.along.piece > chunk {
			p.along.piece -= p.along.piece % chunk
		}
	}
	p.sharing.pitch = p.pitch()
	p.sharing.tapPitch = engine.CeilDiv(p.along.piece, engine.Quad) * engine.Quad

	spare := room/p.sharing.pitch/p.images.tile - p.across.tile
	p.across.piece = evenly(p.across.taps, min(spare+1, tapRoom/p.sharing.tapPitch))
}

// pitch pads a line so that the strips of neighbouring items start in different banks.
func (p *tiling) pitch() int {
	if p.sharing.summing.together && p.images.tile*p.across.tile > 1 {
		return p.along.tile + engine.CeilDiv(p.along.piece-1, banks)*banks
	}
	return p.along.extent() | 1
}
