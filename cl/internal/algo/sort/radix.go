package sort

import (
	"strconv"

	"github.com/clgo-dev/clgo/cl/internal/algo/elementwise"
	"github.com/clgo-dev/clgo/cl/internal/dtype"
	"github.com/clgo-dev/clgo/cl/internal/engine"
)

const (
	radixBits = 8
	radix     = 1 << radixBits // also engine.GroupItems, since a group has an item for each digit
	shares    = 32             // the groups that add up the counts of a row's chunks

	// MinChunk is enough elements that their digit counts take little memory and time beside them.
	MinChunk = 1 << 15
)

var (
	serialSource = engine.NewSource(files, "sort_serial.cl", engine.Constants{"RADIX_BITS": radixBits})
	chunksSource = engine.NewSource(files, "sort_chunks.cl", engine.Constants{"RADIX_BITS": radixBits, "SHARES": shares})
	sweepSource  = engine.NewSource(files, "sort_sweep.cl", engine.Constants{"RADIX_BITS": radixBits})
)

func radixPrograms(t engine.Target, k kind) []engine.Program {
	return []engine.Program{k.radixProgram(t)}
}

func (k kind) radixProgram(t engine.Target) engine.Program {
	if t.Serial {
		return k.program(serialSource, "")
	}
	source := chunksSource
	if t.NVIDIA != 0 {
		source = sweepSource
	}
	return k.program(source, "PER_ITEM="+strconv.Itoa(k.perItem(t)))
}

// perItem is how many elements of a tile a work-item holds in registers. The numbers for
// 32 bits were timed on an H100, and neighbouring numbers differ by up to a quarter.
func (k kind) perItem(t engine.Target) int {
	wide := k.key.Size() == 8 || k.value.Size() == 8
	switch {
	case t.NVIDIA == 0 && wide:
		return 12
	case t.NVIDIA == 0 && k.value != dtype.None:
		return 24
	case wide:
		return 16
	case t.NVIDIA == 0 || k.value != dtype.None:
		return 20
	}
	return 32
}

// tasksPerUnit is enough tasks to keep a compute unit busy.
const tasksPerUnit = 8

// chunks splits each row so that the device has enough tasks, and no count overflows 32 bits.
func (j *job) chunks(t engine.Target, least int) (chunk, chunks int) {
	const maxChunk = 1 << 30
	chunk = min(max(engine.CeilDiv(j.width, engine.CeilDiv(tasksPerUnit*t.Units, j.rows)), least), maxChunk)
	return chunk, engine.CeilDiv(j.width, chunk)
}

// byChunks is a radix sort in which no group waits for another. See sort_chunks.cl.
func byChunks(c *engine.Call, j *job) {
	if j.out.Keys.Len() == 0 {
		return
	}
	launch, tile := j.launcher(c), j.perItem(c.Target)*radix
	tiles := engine.CeilDiv(j.width, tile)
	// A chunk has enough tiles for its counts to be small beside it, but a start within it has 16 bits.
	const leastTiles = 4
	tilesPerChunk := min(max(j.rows*tiles/(tasksPerUnit*c.Units), leastTiles), 1<<16/tile)
	chunks := engine.CeilDiv(tiles, tilesPerChunk)
	digitStarts := c.Alloc(dtype.Uint64, j.rows, radix)
	chunkStarts := c.Alloc(dtype.Uint64, j.rows, chunks, radix)
	tileStarts := c.Alloc(dtype.Uint16, j.rows, tiles, radix)
	defer c.Drop(digitStarts, chunkStarts, tileStarts)
	j.inPasses(c, j.places, func(place int, from, to Pairs) {
		args := j.args(j.rows, from, to, place, tiles, chunks, tilesPerChunk, digitStarts.Mem, chunkStarts.Mem, tileStarts.Mem)
		launch("count_chunks", j.rows*chunks, args...)
		launch("add_up_chunks", j.rows*shares, j.rows, chunks, digitStarts.Mem, chunkStarts.Mem)
		launch("counts_to_starts", j.rows, j.rows, digitStarts.Mem)
		launch("move_tiles", j.rows*tiles, args...)
	})
}

// launcher returns a function that gives each task of a kernel a work-group.
func (j *job) launcher(c *engine.Call) func(name string, tasks int, args ...any) {
	kernels := c.Build(j.radixProgram(c.Target))
	return func(name string, tasks int, args ...any) {
		c.LaunchItems(kernels.Kernel(name), tasks*c.Items(), args...)
	}
}

// bySerialChunks is a radix sort. Each pass counts the digits of
// every chunk, turns the counts into places, and moves the chunks. A row of one chunk needs only
// the last step.
func bySerialChunks(c *engine.Call, j *job) {
	if j.out.Keys.Len() == 0 {
		return
	}
	launch := j.launcher(c)
	chunk, chunks := j.chunks(c.Target, MinChunk)
	tasks := j.rows * chunks
	var starts any
	if chunks > 1 {
		counts := c.Alloc(dtype.Uint64, tasks, radix)
		defer c.Drop(counts)
		starts = counts.Mem
	}
	j.inPasses(c, j.places, func(place int, from, to Pairs) {
		args := j.args(tasks, from, to, place, chunk, chunks, starts)
		if chunks > 1 {
			launch("count_chunks", tasks, args...)
			launch("counts_to_starts", j.rows, j.rows, starts, chunks)
		}
		launch("move_chunks", tasks, args...)
	})
}

// bySweeps is a radix sort that reads the keys once to count all their digits, and then once for
// each pass. See sort_sweep.cl.
func bySweeps(c *engine.Call, j *job) {
	if j.out.Keys.Len() == 0 {
		return
	}
	launch := j.launcher(c)
	chunk, chunks := j.chunks(c.Target, MinChunk/4)
	bytes, tiles := j.in.Keys.Type.Size(), engine.CeilDiv(j.width, j.perItem(c.Target)*radix)
	starts := elementwise.Zeros(c, dtype.Uint64, j.rows*bytes+1+j.rows*tiles, radix)
	defer c.Drop(starts)
	launch("count_all_places", j.rows*chunks, j.args(j.rows*chunks, j.in, j.out, chunk, chunks, starts.Mem)...)
	launch("counts_to_starts", j.rows*bytes, j.rows*bytes, starts.Mem)
	j.inPasses(c, j.places, func(place int, from, to Pairs) {
		launch("sweep", j.rows*tiles, j.args(j.rows*tiles, from, to, place, tiles, starts.Mem, j.rows*bytes*radix)...)
	})
}
