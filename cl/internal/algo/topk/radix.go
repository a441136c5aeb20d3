package topk

import (
	"github.com/clgo-dev/clgo/cl/internal/dtype"
	"github.com/clgo-dev/clgo/cl/internal/engine"
)

const digitBits = 11

// chunk is how many elements of a row a group takes. Sharing a row out costs several launches and
// a table of counts, so a short row stays whole, and a middling one unless the device would idle.
func (j *job) chunk(t engine.Target) int {
	const groupsPerUnit, shortRow, longRow = 4, 4 * tile, 32 * tile
	count, length := j.rows.Shape[0], j.rows.Shape[1]
	if length <= shortRow || length < longRow && 2*count > t.Units {
		return length
	}
	chunks := engine.CeilDiv(groupsPerUnit*t.Units, count)
	return min(engine.CeilDiv(length, chunks*tile)*tile, length)
}

// byCounting is the method that topk_radix.h describes. It leaves the winners unsorted.
func (j *job) byCounting(c *engine.Call) {
	count, length := j.rows.Shape[0], j.rows.Shape[1]
	kernels, chunk := c.Build(j.program()), j.chunk(c.Target)
	chunks := engine.CeilDiv(length, chunk)
	tasks := count * chunks
	launch := func(name string, more ...any) {
		args := []any{tasks, j.rows.Mem, j.rows.Offset, length, j.k, engine.Bit(j.descending), chunk, chunks}
		c.Launch(kernels.Kernel(name), tasks, append(args, more...)...)
	}
	if chunks == 1 {
		launch("write_winners", nil, nil, j.top.Mem, j.indices.Mem)
	} else {
		places := engine.CeilDiv(8*j.t.Size(), digitBits)
		counts, tallies := c.Alloc(dtype.Uint32, count, places<<digitBits), c.Alloc(dtype.Uint32, tasks, 2)
		c.LaunchItems(kernels.Kernel("clear_counts"), counts.Len(), counts.Len(), counts.Mem)
		for place := range places {
			launch("count_digits", counts.Mem, nil, place)
		}
		launch("tally_winners", counts.Mem, tallies.Mem)
		launch("write_winners", counts.Mem, tallies.Mem, j.top.Mem, j.indices.Mem)
	}
}
