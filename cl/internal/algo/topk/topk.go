// Package topk finds the k best elements of each row of a matrix, in the order of key.h.
package topk

import (
	"embed"

	"github.com/clgo-dev/clgo/cl/internal/algo/sort"
	"github.com/clgo-dev/clgo/cl/internal/dtype"
	"github.com/clgo-dev/clgo/cl/internal/engine"
)

//go:embed *.cl *.h
var files embed.FS

const (
	// MaxSelected is the largest k that needs only the programs of a small one.
	MaxSelected = 1024
	// MaxDirectRow is the longest row that is never divided into blocks.
	MaxDirectRow = 8192

	maxSortedRow = 2560 // on a device with groups, the longest row that is sorted however small k is

	// A block has 1 << shift elements.
	minShift = 5
	maxShift = 8

	tile         = 4096 // the elements in which a group finds the best of each block
	blocksPerRun = 64   // the blocks in which a serial work-item does
	stretch      = 32   // the elements that a serial work-item skips if none reaches its limit
)

var source = engine.NewSource(files, "topk.cl", engine.Constants{"MAX_SELECTED": MaxSelected, "TILE": tile, "STRETCH": stretch, "DIGIT_BITS": digitBits, "BLOCKS_PER_RUN": blocksPerRun})

type kind struct {
	t     dtype.Type
	large bool // whether the user's k, which may be past the length, is above MaxSelected
}

// A job takes a packed matrix whose rows have at least k elements. Running it sets top and indices.
type job struct {
	kind
	rows         engine.View
	k            int
	descending   bool
	blocks       Blocks
	top, indices engine.View
}

var algorithm = engine.Algorithm[kind, *job]{Name: "top-k", Strategies: []engine.Strategy[kind, *job]{
	{Name: engine.Groups, Serves: engine.OnGroups[kind], Programs: programs, Run: onGroups},
	{Name: engine.Serial, Serves: engine.OnSerial[kind], Programs: programs, Run: serially},
}}

// Rows returns the best k of each row of a packed matrix, or all of a shorter row, and their columns.
func Rows(c *engine.Call, rows engine.View, k int, descending bool) (top, indices engine.View) {
	return RowsInBlocks(c, rows, Blocks{}, k, descending)
}

// Blocks is the best element of each block of each row, for blocks of 1 << Shift elements. It may be zero.
type Blocks struct {
	Bests engine.View
	Shift int
}

// RowsInBlocks is Rows with help, which can spare it a pass over the matrix.
func RowsInBlocks(c *engine.Call, rows engine.View, blocks Blocks, k int, descending bool) (top, indices engine.View) {
	j := &job{kind: kind{rows.Type, k > MaxSelected}, rows: rows, k: min(k, rows.Shape[1]), descending: descending, blocks: blocks}
	j.top, j.indices = rows, rows // for their shapes, if the call fails
	algorithm.Run(c, j.kind, j)
	return j.top, j.indices
}

func (k kind) program() engine.Program { return engine.Program{Source: source, T: k.t} }

// programs for a large k also warm the engine for a small one.
func programs(t engine.Target, k kind) []engine.Program {
	if k.large {
		return append(sort.Programs(t, k.t, dtype.Int32), k.program())
	}
	return []engine.Program{sort.TileProgram(t, k.t), k.program()}
}

// withSort gives the job its results by sorting: either whole rows, or the winners that selection
// leaves in the results.
func (j *job) withSort(c *engine.Call, wholeRows bool, selection func(*engine.Call)) {
	count := j.rows.Shape[0]
	j.top, j.indices = c.Alloc(j.t, count, j.k), c.Alloc(dtype.Int32, count, j.k)
	if j.top.Len() == 0 {
		return
	}
	results := sort.Pairs{Keys: j.top, Values: j.indices}
	if wholeRows {
		sort.InTiles(c, sort.WithColumns(j.rows), results, j.descending)
		return
	}
	selection(c)
	if j.k <= sort.Tile(c.Target, j.t) {
		sort.InTiles(c, results, results, j.descending)
		return
	}
	sorted := sort.Rows(c, results, j.descending)
	j.top, j.indices = sorted.Keys, sorted.Values
}

// blockShift chooses the size of blocks, or is zero if a row is too short to gain from them. It
// balances the two selections that follow: among all blocks, and among the elements of k blocks.
func (j *job) blockShift(length int) int {
	if length <= max(MaxDirectRow, 4*j.k<<minShift) {
		return 0
	}
	shift := minShift
	for shift < maxShift && j.k<<(2*(shift+1)) <= length {
		shift++
	}
	return shift
}

// bestOfBlocks returns the best element of each block of each row.
func (j *job) bestOfBlocks(c *engine.Call, k *engine.Kernel, rows engine.View, shift int) engine.View {
	count, length := rows.Shape[0], rows.Shape[1]
	blocks := engine.CeilDiv(length, 1<<shift)
	bests := c.Alloc(rows.Type, count, blocks)
	tasks := count * engine.CeilDiv(length, tile)
	if c.Serial {
		tasks = count * engine.CeilDiv(blocks, blocksPerRun)
	}
	c.LaunchItems(k, tasks*c.Items(), tasks, bests.Mem, rows.Mem, rows.Offset, length, shift, blocks, engine.Bit(j.descending))
	return bests
}
