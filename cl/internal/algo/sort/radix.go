package sort

import (
	"github.com/clgo-dev/clgo/cl/internal/algo/elementwise"
	"github.com/clgo-dev/clgo/cl/internal/dtype"
	"github.com/clgo-dev/clgo/cl/internal/engine"
)

// eachDigit runs a pass for each byte of the key, from the lowest. The passes write to scratch and
// to out in turn, and the last to out.
func (j *job) eachDigit(c *engine.Call, pass func(place int, from, to Pairs)) {
	targets := [2]Pairs{j.out}
	if j.places > 1 {
		targets[1] = allocLike(c, j.in)
	}
	from := j.in
	for place := range j.places {
		to := targets[(j.places-1-place)%2]
		pass(place, from, to)
		from = to
	}
	c.Drop(targets[1].Keys, targets[1].Values)
}

// chunks splits each row so that the device has enough tasks, and no count overflows 32 bits.
func (j *job) chunks(t engine.Target) (chunk, chunks int) {
	const tasksPerUnit, maxChunk = 8, 1 << 30
	chunk = min(max(engine.CeilDiv(j.width, engine.CeilDiv(tasksPerUnit*t.Units, j.rows)), MinChunk), maxChunk)
	return chunk, engine.CeilDiv(j.width, chunk)
}

// launcher returns a function that gives each task of a kernel a work-group.
func (j *job) launcher(c *engine.Call) func(name string, tasks int, args ...any) {
	kernels := c.Kernels(j.program(c.Target))
	return func(name string, tasks int, args ...any) {
		c.LaunchItems(kernels[name], tasks*c.Items(), args...)
	}
}

// byChunks is a radix sort in which no group waits for another. Each pass counts the digits of
// every chunk, turns the counts into places, and moves the chunks. A row of one chunk needs only
// the last step.
func byChunks(c *engine.Call, j *job) {
	if j.out.Keys.Len() == 0 {
		return
	}
	launch := j.launcher(c)
	chunk, chunks := j.chunks(c.Target)
	tasks := j.rows * chunks
	var starts any
	if chunks > 1 {
		counts := c.Alloc(dtype.Uint64, tasks, radix)
		defer c.Drop(counts)
		starts = counts.Mem
	}
	j.eachDigit(c, func(place int, from, to Pairs) {
		args := j.args(tasks, from, to, place, chunk, chunks, starts)
		if chunks > 1 {
			launch("count_chunks", tasks, args...)
			launch("counts_to_starts", j.rows, j.rows, starts, chunks)
		}
		launch("move_chunks", tasks, args...)
	})
}

// bySweeps is a radix sort that reads the keys once to count all their digits, and then once for
// each pass. See sort_sweep.h.
func bySweeps(c *engine.Call, j *job) {
	if j.out.Keys.Len() == 0 {
		return
	}
	launch := j.launcher(c)
	chunk, chunks := j.chunks(c.Target)
	bytes, tiles := j.in.Keys.Type.Size(), engine.CeilDiv(j.width, j.perItem(c.Target)*radix)
	starts := elementwise.Zeros(c, dtype.Uint64, j.rows, bytes, radix)
	progress := elementwise.Zeros(c, dtype.Uint64, 1+j.rows*tiles, radix)
	defer c.Drop(starts, progress)
	launch("count_all_places", j.rows*chunks, j.args(j.rows*chunks, j.in, j.out, chunk, chunks, starts.Mem)...)
	launch("counts_to_starts", j.rows*bytes, j.rows*bytes, starts.Mem, 1)
	j.eachDigit(c, func(place int, from, to Pairs) {
		launch("sweep", j.rows*tiles, j.args(j.rows*tiles, from, to, place, tiles, starts.Mem, progress.Mem)...)
	})
}
