package tiles

// mostPadding is the most slots that a tile leaves unused so as not to split a row. So a row of up
// to this many entries is never split.
const mostPadding = 128

// A plan says which rows and entries each tile holds.
type plan struct {
	// Of each tile, and of one past the last. The rows from a tile's first up to the next one's end in it.
	firstRows, firstEntries []int32
	splits                  []split
	longest                 int // the most slots that a row has in one tile, or more
}

// A split is a row that leaves a carry in some tiles, and ends in the one after them.
type split struct{ row, firstTile, endTile int32 }

// planFor fills one tile after another with the rows that some offsets describe.
func planFor(offsets []int32) *plan {
	p := new(plan)
	rows := int32(len(offsets) - 1)
	free := 0 // slots in the latest tile
	for row := range rows {
		entry := offsets[row]
		needed := max(int(offsets[row+1]-entry), 1)
		p.longest = max(p.longest, min(needed, tileSlots))
		if needed > free && free <= mostPadding {
			p.startTile(row, entry)
			free = tileSlots
		}
		firstTile := p.latestTile()
		for needed > free {
			entry += int32(free)
			needed -= free
			p.startTile(row, entry)
			free = tileSlots
		}
		free -= needed
		if p.latestTile() != firstTile {
			p.splits = append(p.splits, split{row, firstTile, p.latestTile()})
		}
	}
	p.startTile(rows, offsets[rows])
	return p
}

func (p *plan) startTile(row, entry int32) {
	p.firstRows = append(p.firstRows, row)
	p.firstEntries = append(p.firstEntries, entry)
}

func (p *plan) latestTile() int32 { return int32(len(p.firstRows) - 1) }

// tiles is their number, once the plan is complete.
func (p *plan) tiles() int { return len(p.firstRows) - 1 }
