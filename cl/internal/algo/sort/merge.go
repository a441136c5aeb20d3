package sort

import (
	"math/bits"
	"strconv"

	"github.com/clgo-dev/clgo/cl/internal/dtype"
	"github.com/clgo-dev/clgo/cl/internal/engine"
)

// maxCountedRow is the longest row that is sorted by counting, since it would leave most of a hand empty.
const maxCountedRow = 8

var mergeSource = engine.NewSource(files, "sort_merge.cl", engine.Constants{"RADIX_BITS": radixBits})

// hand is how many keys of a type a work-item merges at a time. It is odd, and a tile of them fits
// in 32 KiB of local memory.
func hand(key dtype.Type) int {
	if key.Size() == 8 {
		return 9
	}
	return 17
}

// Tile is the longest row of such keys that one work-group sorts in its fast memory.
func Tile(t engine.Target, key dtype.Type) int {
	if t.Serial {
		return serialTile
	}
	return hand(key) * engine.GroupItems
}

// TileProgram is what InTiles needs for keys of a type and values of 32 bits.
func TileProgram(t engine.Target, key dtype.Type) engine.Program {
	return kind{key, dtype.Int32}.tileProgram(t)
}

// InTiles sorts rows of at most a Tile, which have values. It writes as much of the start of each
// as a row of out holds. out may be in.
func InTiles(c *engine.Call, in, out Pairs, descending bool) {
	j := &job{in: in, descending: descending}
	j.describe()
	j.sortTiles(c, c.Build(j.tileProgram(c.Target)), out, out.Keys.Shape[1])
}

func mergePrograms(t engine.Target, k kind) []engine.Program {
	return []engine.Program{k.tileProgram(t)}
}

// tileProgram sorts tiles and merges them.
func (k kind) tileProgram(t engine.Target) engine.Program {
	if t.Serial {
		return k.program(vectorsSource, "")
	}
	return k.program(mergeSource, "PER_ITEM="+strconv.Itoa(hand(k.key)))
}

func (j *job) tiles(t engine.Target) int { return engine.CeilDiv(j.width, Tile(t, j.key)) }

// merges is the passes that make one run of a row's sorted tiles.
func (j *job) merges(t engine.Target) int { return bits.Len(uint(max(j.tiles(t)-1, 0))) }

// wanted is the output of a last pass, without the keys if nobody will read them.
func (j *job) wanted(out Pairs) Pairs {
	if j.onlyValues {
		out.Keys = engine.View{}
	}
	return out
}

// suitsMerging compares the passes of the two methods. Sorting the tiles and merging once for each
// byte of the key takes about as long as the fastest radix sort. But if all the tiles run at once,
// launches take most of the time, and a radix sort has more of those.
func suitsMerging(t engine.Target, j *job) bool {
	merges, atOnce := j.places, t.Units
	if t.NVIDIA == 0 { // whose radix sort is slower, and has twice the launches
		merges, atOnce = merges+1, 2*atOnce
	}
	if j.rows*j.tiles(t) <= atOnce {
		merges = 2 * j.places
	}
	return j.merges(t) <= merges
}

// byMerging sorts tiles, and then merges them in pairs. See sort_merge.cl.
func byMerging(c *engine.Call, j *job) {
	kernels, tiles, merges := c.Build(j.tileProgram(c.Target)), j.tiles(c.Target), j.merges(c.Target)
	j.inPasses(c, 1+merges, func(pass int, from, to Pairs) {
		if pass == merges {
			to = j.wanted(to)
		}
		if pass == 0 {
			j.sortTiles(c, kernels, to, j.width)
		} else {
			c.Launch(kernels.Kernel("merge_runs"), j.rows*tiles, j.args(j.rows, from, to, pass-1, tiles)...)
		}
	})
}

// sortTiles sorts each tile of the input. The rows of to have kept elements.
func (j *job) sortTiles(c *engine.Call, kernels *engine.Built, to Pairs, kept int) {
	if kept == 0 {
		return
	}
	if !c.Serial && j.width <= maxCountedRow && !to.Keys.SharesMemory(j.in.Keys) {
		c.LaunchItems(kernels.Kernel("sort_short_rows"), j.rows*j.width, j.args(j.rows, j.in, to, kept)...)
		return
	}
	tiles, rowsPerTile := j.tiles(c.Target), j.rowsPerTile(c.Target)
	tasks := engine.CeilDiv(j.rows, rowsPerTile) * tiles
	args := j.args(j.rows, j.in, to, kept, rowsPerTile, tiles)
	if c.Serial {
		scratch := j.tileScratch(c, tasks)
		defer c.Drop(scratch)
		tasks, args = scratch.Shape[0], append(args, scratch.Mem)
	}
	c.Launch(kernels.Kernel("sort_tiles"), tasks, args...)
}

func (j *job) rowsPerTile(t engine.Target) int {
	switch {
	case !t.Serial:
		return max(engine.GroupItems/engine.CeilDiv(j.width, hand(j.key)), 1)
	case j.width <= maxVectors && j.rows >= j.lanes()/2:
		return j.lanes()
	}
	return 1
}
