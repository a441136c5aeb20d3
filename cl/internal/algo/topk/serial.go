package topk

import (
	"github.com/clgo-dev/clgo/cl/internal/algo/sort"
	"github.com/clgo-dev/clgo/cl/internal/dtype"
	"github.com/clgo-dev/clgo/cl/internal/engine"
)

// serially sorts rows that are short, or of which much is wanted, and selects from the others.
func serially(c *engine.Call, j *job) {
	const shortRow = 128
	length := j.rows.Shape[1]
	j.withSort(c, length <= min(max(2*j.k, shortRow), sort.Tile(c.Target, j.t)), j.inPools)
}

// inPools is the method that topk_serial.h describes. It leaves the winners unsorted.
func (j *job) inPools(c *engine.Call) {
	const poolsPerUnit = 4
	count, length := j.rows.Shape[0], j.rows.Shape[1]
	kernels, shift := c.Build(j.program()), j.blockShift(length)
	var bests any
	if shift > 0 {
		blocks := j.bestOfBlocks(c, kernels.Kernel("best_of_blocks"), j.rows, shift)
		defer c.Drop(blocks)
		bests = blocks.Mem
	}
	pools, capacity := min(count, poolsPerUnit*c.Units), min(2*j.k+stretch, length)
	keys, indices := c.Alloc(j.t, pools, capacity+stretch), c.Alloc(dtype.Int32, pools, capacity+stretch)
	defer c.Drop(keys, indices)
	c.LaunchItems(kernels.Kernel("select_rows"), pools, count, j.top.Mem, j.indices.Mem, j.rows.Mem, j.rows.Offset, length,
		j.k, engine.Bit(j.descending), shift, bests, capacity, keys.Mem, indices.Mem)
}
