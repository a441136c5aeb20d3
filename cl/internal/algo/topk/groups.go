package topk

import (
	"github.com/clgo-dev/clgo/cl/internal/algo/sort"
	"github.com/clgo-dev/clgo/cl/internal/dtype"
	"github.com/clgo-dev/clgo/cl/internal/engine"
)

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
	if j.suitsPool() {
		j.top, j.indices = j.bySelection(c, j.rows, j.blocks)
		return
	}
	j.withSort(c, j.rows.Shape[1] <= sort.Tile(c.Target, j.t), j.byCounting)
}

// bySelection is the method that topk_group.h describes.
func (j *job) bySelection(c *engine.Call, rows engine.View, known Blocks) (top, indices engine.View) {
	count, length := rows.Shape[0], rows.Shape[1]
	top, indices = c.Alloc(rows.Type, count, j.k), c.Alloc(dtype.Int32, count, j.k)
	if top.Len() == 0 || !c.OK() {
		return top, indices
	}
	kernels, shift := c.Build(j.program()), j.blockShift(length)
	var bestValues, bestBlocks any
	if shift != 0 {
		if known.Bests.Block == nil {
			known = Blocks{j.bestOfBlocks(c, kernels.Kernel("best_of_blocks"), rows, shift), shift}
		}
		values, blocks := j.bySelection(c, known.Bests, Blocks{})
		shift, bestValues, bestBlocks = known.Shift, values.Mem, blocks.Mem
	}
	c.Launch(kernels.Kernel("select_by_group"), count,
		count, top.Mem, indices.Mem, rows.Mem, rows.Offset, length, j.k, engine.Bit(j.descending), shift, bestValues, bestBlocks)
	return top, indices
}
