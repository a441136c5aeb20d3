// Package topk finds the k best elements of each row of a matrix, in the order of key.h.
package topk

import (
	"embed"

	"github.com/clgo-dev/clgo/cl/internal/algo/elementwise"
	"github.com/clgo-dev/clgo/cl/internal/algo/sort"
	"github.com/clgo-dev/clgo/cl/internal/dtype"
	"github.com/clgo-dev/clgo/cl/internal/engine"
)

//go:embed *.cl *.h
var files embed.FS

const (
	// MaxSelected is the largest k that is selected without a sort.
	MaxSelected = 1024
	// MaxDirectRow is the longest row that is never divided into blocks.
	MaxDirectRow = 8192

	maxSortedRow = 2560 // on a device with groups, the longest row that is sorted however small k is

	// A block has 1 << shift elements.
	minShift = 5
	maxShift = 8

	tile         = 4096 // the elements in which a group finds the best of each block
	blocksPerRun = 64   // the blocks in which a serial work-item does
)

var source = engine.NewSource(files, "topk.cl", engine.Constants{"MAX_SELECTED": MaxSelected, "TILE": tile, "DIGIT_BITS": digitBits, "BLOCKS_PER_RUN": blocksPerRun})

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
	top, indices engine.View
}

var algorithm = engine.Algorithm[kind, *job]{Name: "top-k", Strategies: []engine.Strategy[kind, *job]{
	{
		Name:   engine.Groups,
		Serves: engine.OnGroups[kind],
		Programs: func(t engine.Target, k kind) []engine.Program {
			if k.large {
				return append(sort.Programs(t, k.t, dtype.Int32), k.program())
			}
			return []engine.Program{sort.TileProgram(k.t), k.program()}
		},
		Run: onGroups,
	},
	{
		Name:     "selecting",
		Serves:   func(_ engine.Target, k kind) bool { return !k.large },
		Programs: func(_ engine.Target, k kind) []engine.Program { return []engine.Program{k.program()} },
		Run:      func(c *engine.Call, j *job) { j.top, j.indices = j.bySelection(c, j.rows) },
	},
	{
		Name:   "sorting",
		Serves: func(_ engine.Target, k kind) bool { return k.large },
		Programs: func(t engine.Target, k kind) []engine.Program {
			// A large k also warms the engine for a small one.
			return append(sort.Programs(t, k.t, dtype.Int32), elementwise.CopyProgram(k.t), elementwise.CopyProgram(dtype.Int32), k.program())
		},
		Run: bySorting,
	},
}}

// Rows returns the best k of each row of a packed matrix, or all of a shorter row, and their columns.
func Rows(c *engine.Call, rows engine.View, k int, descending bool) (top, indices engine.View) {
	j := &job{kind: kind{rows.Type, k > MaxSelected}, rows: rows, k: min(k, rows.Shape[1]), descending: descending}
	j.top, j.indices = rows, rows // for their shapes, if the call fails
	algorithm.Run(c, j.kind, j)
	return j.top, j.indices
}

func (k kind) program() engine.Program { return engine.Program{Source: source, T: k.t} }

// suitsPool reports whether topk_group.h is the fastest way. Its sorts of the pool are cheap only
// for a small k, and a large one makes up for them by reading a very long row only once.
func (j *job) suitsPool() bool {
	length := j.rows.Shape[1]
	if j.k <= engine.GroupItems/2 {
		return length > maxSortedRow
	}
	return j.k <= MaxSelected && length >= 16*j.k*j.k
}

// onGroups sorts short rows, and selects from longer ones.
func onGroups(c *engine.Call, j *job) {
	count, length := j.rows.Shape[0], j.rows.Shape[1]
	if j.suitsPool() {
		j.top, j.indices = j.bySelection(c, j.rows)
		return
	}
	j.top, j.indices = c.Alloc(j.t, count, j.k), c.Alloc(dtype.Int32, count, j.k)
	switch {
	case j.top.Len() == 0:
	case length <= sort.Tile(j.t):
		sort.InTiles(c, sort.WithColumns(j.rows), sort.Pairs{Keys: j.top, Values: j.indices}, j.descending)
	default:
		j.byCounting(c)
	}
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

// bySelection is the method that topk.cl describes.
func (j *job) bySelection(c *engine.Call, rows engine.View) (top, indices engine.View) {
	count, length := rows.Shape[0], rows.Shape[1]
	top, indices = c.Alloc(rows.Type, count, j.k), c.Alloc(dtype.Int32, count, j.k)
	if top.Len() == 0 || !c.OK() {
		return top, indices
	}
	kernels, shift := c.Kernels(j.program()), j.blockShift(length)
	args := []any{count, top.Mem, indices.Mem, rows.Mem, rows.Offset, length, j.k, engine.Bit(j.descending), shift}
	if shift == 0 {
		args = append(args, nil, nil)
	} else {
		bests, blocks := j.bySelection(c, j.bestOfBlocks(c, kernels["best_of_blocks"], rows, shift))
		args = append(args, bests.Mem, blocks.Mem)
	}
	if c.Serial {
		c.LaunchItems(kernels["select_by_heap"], count, args...)
	} else {
		c.Launch(kernels["select_by_group"], count, args...)
	}
	return top, indices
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

// bySorting sorts each row, and keeps its start.
func bySorting(c *engine.Call, j *job) {
	sorted := sort.Rows(c, sort.WithColumns(j.rows), j.descending)
	j.top = elementwise.Copy(c, c.Slice(sorted.Keys, 1, 0, j.k))
	j.indices = elementwise.Copy(c, c.Slice(sorted.Values, 1, 0, j.k))
}
