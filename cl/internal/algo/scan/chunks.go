package scan

import "github.com/clgo-dev/clgo/cl/internal/engine"

// The methods here cut a long line into chunks, total those, and scan each from the total before it.

// fewTiles is how many a group scans one after the other in less time than another launch takes.
const fewTiles = 4

// perItem is how many elements of a tile an item of a GPU takes, and the macro that says so.
func (k kind) perItem() (count int, macro string) {
	if k.t.Size() == 8 {
		return 9, "PER_ITEM=9"
	}
	return 17, "PER_ITEM=17"
}

func (k kind) tile() int {
	count, _ := k.perItem()
	return count * engine.GroupItems
}

func (j job) tiles() int { return engine.CeilDiv(j.length, j.tile()) }

// tiles is the method of scan_groups.cl. Rows stay whole if they are enough to fill the device.
func tiles(c *engine.Call, j job) {
	const busyGroups, groupsPerUnit = 2, 16
	kernels, n, tile := c.Build(j.program(c.Target)), j.out.Len(), j.tile()
	launch := func(name string, groups int, out engine.View, totals any, chunk, chunks int) {
		c.Launch(kernels.Kernel(name), groups, n, out.Mem, j.in.Mem, j.in.Offset, totals, j.length, chunk, chunks, engine.Bit(j.exclusive))
	}
	if j.tiles() <= fewTiles || j.outer >= busyGroups*c.Units && j.tiles() <= maxChunk {
		chunk := max(tile/j.length, 1) * j.length
		launch("scan_rows", engine.CeilDiv(n, chunk), j.out, nil, chunk, 1)
		return
	}
	wanted := max(engine.CeilDiv(groupsPerUnit*c.Units, j.outer), engine.CeilDiv(j.tiles(), maxChunk), 2)
	chunk := engine.CeilDiv(j.tiles(), min(wanted, tile)) * tile // a row's totals must fit one tile
	chunks := engine.CeilDiv(j.length, chunk)
	totals := c.Alloc(j.t, j.outer, chunks)
	launch("total_rows", j.outer*chunks, totals, nil, chunk, chunks)
	launch("scan_rows", j.outer*chunks, j.out, totals.Mem, chunk, chunks)
	c.Drop(totals)
}

// runs is the method of scan_serial.cl.
func runs(c *engine.Call, j job) {
	kernels, chunks := c.Build(j.program(c.Target)), engine.CeilDiv(j.length, maxChunk)
	spans, batch := j.outer*chunks, max(maxChunk/j.length, 1)
	j.inChunks(c, chunks, runs, func(scans bool, out engine.View, starts any) {
		c.LaunchItems(kernels.Kernel(kernelName(scans, "rows")), engine.CeilDiv(spans, batch),
			spans, out.Mem, j.in.Mem, j.in.Offset, starts, j.length, maxChunk, chunks, batch, engine.Bit(j.exclusive))
	})
}

// columns is the method of columns.h.
func columns(c *engine.Call, j job) {
	const (
		itemsPerUnit = 1024
		leastChunk   = 64 // so that the chunks' totals and starts are about 3% of the input
		leastBand    = 64
	)
	band, chunk := 1, maxChunk
	if c.Serial {
		band = min(max(engine.CeilDiv(j.inner, c.Units), leastBand), c.Room())
	} else if j.length >= 2*leastChunk {
		wanted := engine.CeilDiv(itemsPerUnit*c.Units, j.outer*j.inner)
		chunk = min(max(engine.CeilDiv(j.length, wanted), leastChunk), maxChunk)
	}
	kernels, chunks := c.Build(j.program(c.Target)), engine.CeilDiv(j.length, chunk)
	tasks := j.outer * chunks * engine.CeilDiv(j.inner, band)
	j.inChunks(c, chunks, columns, func(scans bool, out engine.View, starts any) {
		c.LaunchItems(kernels.Kernel(kernelName(scans, "columns")), tasks,
			tasks, out.Mem, j.in.Mem, j.in.Offset, starts, j.length, j.inner, chunk, chunks, band, engine.Bit(j.exclusive))
	})
}

func kernelName(scans bool, lines string) string {
	if scans {
		return "scan_" + lines
	}
	return "total_" + lines
}

// inChunks scans the chunks' totals by the same method as the chunks themselves.
func (j job) inChunks(c *engine.Call, chunks int, method func(*engine.Call, job), launch func(scans bool, out engine.View, starts any)) {
	if chunks == 1 {
		launch(true, j.out, nil)
		return
	}
	totals, starts := c.Alloc(j.t, j.outer, chunks, j.inner), c.Alloc(j.t, j.outer, chunks, j.inner)
	launch(false, totals, nil)
	method(c, job{j.kind, starts, totals, j.outer, chunks, j.inner, true})
	launch(true, j.out, starts.Mem)
	c.Drop(totals, starts)
}
