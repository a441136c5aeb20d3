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

// Tile is the longest row of such keys that one work-group sorts in local memory.
func Tile(key dtype.Type) int { return hand(key) * engine.GroupItems }

// TileProgram is what InTiles needs for keys of a type and values of 32 bits.
func TileProgram(key dtype.Type) engine.Program { return kind{key, dtype.Int32}.mergeProgram() }

// InTiles sorts rows of at most a Tile, on a device with groups. It writes as much of the start of
// each as a row of out holds. out may be in.
func InTiles(c *engine.Call, in, out Pairs, descending bool) {
	j := &job{in: in, descending: descending}
	j.describe()
	j.sortTiles(c, c.Kernels(j.mergeProgram()), out, out.Keys.Shape[1])
}

func mergePrograms(_ engine.Target, k kind) []engine.Program {
	return []engine.Program{k.mergeProgram()}
}

func (k kind) mergeProgram() engine.Program {
	return k.program(mergeSource, "PER_ITEM="+strconv.Itoa(hand(k.key)))
}

func (j *job) tiles() int { return engine.CeilDiv(j.width, Tile(j.key)) }

// merges is the passes that make one run of a row's sorted tiles.
func (j *job) merges() int { return bits.Len(uint(max(j.tiles()-1, 0))) }

// suitsMerging compares the passes of the two methods. Sorting the tiles and merging once for each
// byte of the key takes about as long as the fastest radix sort. But if all the tiles run at once,
// launches take most of the time, and a radix sort has more of those.
func suitsMerging(t engine.Target, j *job) bool {
	merges, atOnce := j.places, t.Units
	if t.NVIDIA == 0 { // whose radix sort is slower, and has twice the launches
		merges, atOnce = merges+1, 2*atOnce
	}
	if j.rows*j.tiles() <= atOnce {
		merges = 2 * j.places
	}
	return j.merges() <= merges
}

// byMerging sorts tiles, and then merges them in pairs. See sort_merge.cl.
func byMerging(c *engine.Call, j *job) {
	kernels, merges := c.Kernels(j.mergeProgram()), j.merges()
	j.inPasses(c, 1+merges, func(pass int, from, to Pairs) {
		if pass == merges && j.onlyValues {
			to.Keys = engine.View{}
		}
		if pass == 0 {
			j.sortTiles(c, kernels, to, j.width)
		} else {
			c.Launch(kernels["merge_runs"], j.rows*j.tiles(), j.args(j.rows, from, to, pass-1, j.tiles())...)
		}
	})
}

// sortTiles sorts each tile of the input. The rows of to have kept elements.
func (j *job) sortTiles(c *engine.Call, kernels engine.Kernels, to Pairs, kept int) {
	if kept == 0 {
		return
	}
	if j.width <= maxCountedRow && !to.Keys.SharesMemory(j.in.Keys) {
		c.LaunchItems(kernels["sort_short_rows"], j.rows*j.width, j.args(j.rows, j.in, to, kept)...)
		return
	}
	rowsPerTile := max(engine.GroupItems/engine.CeilDiv(j.width, hand(j.key)), 1)
	groups := engine.CeilDiv(j.rows, rowsPerTile) * j.tiles()
	c.Launch(kernels["sort_tiles"], groups, j.args(j.rows, j.in, to, kept, rowsPerTile, j.tiles())...)
}
