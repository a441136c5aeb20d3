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
		j.top, j.indices = j.bySelection(c, j.rows)
		return
	}
	j.withSort(c, j.rows.Shape[1] <= sort.Tile(c.Target, j.t), j.byCounting)
}

// bySelection is the method that topk_group.h describes.
func (j *job) bySelection(c *engine.Call, rows engine.View) (top, indices engine.View) {
	count, length := rows.Shape[0], rows.Shape[1]
	top, indices = c.Alloc(rows.Type, count, j.k), c.Alloc(dtype.Int32, count, j.k)
	if top.Len() == 0 || !c.OK() {
		return top, indices
	}
	kernels, shift := c.Build(j.program()), j.blockShift(length)
	args := []any{count, top.Mem, indices.Mem, rows.Mem, rows.Offset, length, j.k, engine.Bit(j.descending), shift}
	if shift == 0 {
		args = append(args, nil, nil)
	} else {
		bests, blocks := j.bySelection(c, j.bestOfBlocks(c, kernels.Kernel("best_of_blocks"), rows, shift))
		args = append(args, bests.Mem, blocks.Mem)
	}
	c.Launch(kernels.Kernel("select_by_group"), count, args...)
	return top, indices
}
