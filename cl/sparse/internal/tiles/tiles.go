// Package tiles keeps a sparse matrix on the device, in tiles of equal work, and multiplies by it.
//
// The entries lie in slots, row after row. A slot is a value and a mark: the entry's column, and a
// bit that says whether it ends its row. An empty row takes one slot, which has no column. So every
// tile of slots is the same work, whatever the lengths of the rows, and a product reads no offsets.
//
// A short row is kept in one tile by padding, which is slots without a column. A long one may be
// split, and then each tile in which it does not end leaves a carry: the sum of that part. Adding
// the carries to their rows is a sparse product too, by a far smaller matrix of ones. That is the
// next level, whose own long rows may need a third. Nothing is added atomically, so results repeat.
package tiles

import (
	"math"
	"slices"

	"github.com/clgo-dev/clgo/cl/internal/dtype"
	"github.com/clgo-dev/clgo/cl/internal/engine"
	"github.com/clgo-dev/clgo/cl/internal/sibling"
	"github.com/clgo-dev/clgo/cl/sparse/internal/csr"
)

// tileSlots is the size of a tile. Each of a GPU's work-items takes eight.
const tileSlots = 8 * engine.GroupItems

// The parts of a mark.
const (
	endsRow  = math.MinInt32
	noColumn = math.MaxInt32 // also the mask of a column
)

// tilesAtOnce is how many pass through the host's memory at a time.
const tilesAtOnce = 1 << 9

// A Matrix is read-only, and belongs to no scope.
type Matrix struct {
	Rows, Columns, Entries int
	Type                   dtype.Type
	levels                 []level
}

// A level is the matrix itself, or one that sums the carries of the level before it.
type level struct {
	tiles         int
	longest       int // as in a plan
	marks, values engine.View
	firstRows     engine.View // as in a plan
	targets       engine.View // the row of the result that each row adds to; the first level has none
}

// RequireRoom fails the call unless the device has memory for some rows, each of which takes a slot
// even if it is empty. It asks for that memory, and gives it back unused.
func RequireRoom(c *engine.Call, element dtype.Type, rows int) {
	least := level{marks: c.AllocShared(dtype.Int32, rows), values: c.AllocShared(element, rows)}
	least.release()
}

// Upload copies a matrix to the device. The caller releases the result if the call fails.
func Upload[T float32 | float64](c *engine.Call, host csr.Matrix[T], columns int) *Matrix {
	m := &Matrix{Rows: host.Rows(), Columns: columns, Entries: len(host.Values), Type: sibling.TypeOf[T]()}
	var targets []int32
	for c.OK() {
		p := planFor(host.Offsets)
		m.levels = append(m.levels, uploadLevel(c, host, p, targets))
		if len(p.splits) == 0 {
			break
		}
		host, targets = sumsOfCarries[T](p.splits, targets)
	}
	return m
}

func uploadLevel[T float32 | float64](c *engine.Call, host csr.Matrix[T], p *plan, targets []int32) level {
	l := level{
		tiles:     p.tiles(),
		longest:   p.longest,
		marks:     c.AllocShared(dtype.Int32, p.tiles()*tileSlots),
		values:    c.AllocShared(sibling.TypeOf[T](), p.tiles()*tileSlots),
		firstRows: share(c, p.firstRows),
	}
	if targets != nil {
		l.targets = share(c, targets)
	}
	room := min(l.tiles, tilesAtOnce) * tileSlots
	marks, values := make([]int32, room), make([]T, room)
	for first := 0; first < l.tiles && c.OK(); first += tilesAtOnce {
		count := min(l.tiles-first, tilesAtOnce)
		for i := range count {
			fillTile(host, p, first+i, marks[i*tileSlots:][:tileSlots], values[i*tileSlots:][:tileSlots])
		}
		engine.Upload(c, c.Slice(l.marks, 0, first*tileSlots, (first+count)*tileSlots), marks[:count*tileSlots])
		engine.Upload(c, c.Slice(l.values, 0, first*tileSlots, (first+count)*tileSlots), values[:count*tileSlots])
	}
	return l
}

func share(c *engine.Call, list []int32) engine.View {
	v := c.AllocShared(dtype.Int32, len(list))
	engine.Upload(c, v, list)
	return v
}

// fillTile writes all the slots of one tile.
func fillTile[T float32 | float64](host csr.Matrix[T], p *plan, tile int, marks []int32, values []T) {
	slot, entry := 0, p.firstEntries[tile]
	addEntriesUpTo := func(end int32) {
		for ; entry < end; entry++ {
			marks[slot], values[slot] = host.Column[entry], host.Values[entry]
			slot++
		}
	}
	addBlank := func() {
		marks[slot], values[slot] = noColumn, 0
		slot++
	}
	for row := p.firstRows[tile]; row < p.firstRows[tile+1]; row++ {
		if host.Offsets[row] == host.Offsets[row+1] {
			addBlank()
		}
		addEntriesUpTo(host.Offsets[row+1])
		marks[slot-1] |= endsRow
	}
	addEntriesUpTo(p.firstEntries[tile+1])
	for slot < tileSlots {
		addBlank()
	}
}

// sumsOfCarries is the next level's matrix, which has a row for each split and a column for each
// tile, and that level's targets.
func sumsOfCarries[T float32 | float64](splits []split, targets []int32) (next csr.Matrix[T], nextTargets []int32) {
	next.Offsets = []int32{0}
	for _, s := range splits {
		for tile := s.firstTile; tile < s.endTile; tile++ {
			next.Column = append(next.Column, tile)
		}
		next.Offsets = append(next.Offsets, int32(len(next.Column)))
		target := s.row
		if targets != nil {
			target = targets[s.row]
		}
		nextTargets = append(nextTargets, target)
	}
	next.Values = slices.Repeat([]T{1}, len(next.Column))
	return next, nextTargets
}

// Download reads the entries back, row after row.
func Download[T float32 | float64](c *engine.Call, m *Matrix) (row, column []int32, values []T) {
	row, column, values = make([]int32, 0, m.Entries), make([]int32, 0, m.Entries), make([]T, 0, m.Entries)
	l := m.levels[0]
	room := min(l.tiles, tilesAtOnce) * tileSlots
	marks, numbers := make([]int32, room), make([]T, room)
	var current int32
	for start := 0; start < l.tiles*tileSlots && c.OK(); start += room {
		count := min(room, l.tiles*tileSlots-start)
		engine.Download(c, c.Slice(l.marks, 0, start, start+count), marks[:count])
		engine.Download(c, c.Slice(l.values, 0, start, start+count), numbers[:count])
		for i, mark := range marks[:count] {
			if mark&noColumn != noColumn {
				row, column, values = append(row, current), append(column, mark&noColumn), append(values, numbers[i])
			}
			if mark&endsRow != 0 {
				current++
			}
		}
	}
	return row, column, values
}

// Memory is one of the matrix's buffers, by which a call can tell whether it may read them all.
func (m *Matrix) Memory() engine.View { return m.levels[0].marks }

// Release frees the device's memory. Launches that are already queued still see it.
func (m *Matrix) Release() {
	for _, l := range m.levels {
		l.release()
	}
}

func (l *level) release() {
	for _, v := range []engine.View{l.marks, l.values, l.firstRows, l.targets} {
		if v.Block != nil {
			v.Release()
		}
	}
}
