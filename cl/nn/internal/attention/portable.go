package attention

import (
	"fmt"

	"github.com/clgo-dev/clgo/cl/internal/dtype"
	"github.com/clgo-dev/clgo/cl/internal/engine"
)

var tiledSource = engine.NewSource(files, "tiled.cl", nil)

// inTiles takes as many queries as fit 32 KiB of local memory.
func (k kind) inTiles() method {
	macros := fmt.Sprint("DEPTH=", k.depth)
	if k.t == dtype.Float64 {
		return k.method(tiledSource, 32, macros)
	}
	m := k.method(tiledSource, 64, macros)
	m.Resident = 2
	return m
}

func inGroups(c *engine.Call, j *Job, m method) {
	c.Launch(c.Build(m.Program).Kernel("attend"), j.tasks(m), j.arguments(c, m)...)
}

// The sizes of serial.cl, in elements.
const (
	serialRows, serialKeys = 64, 64
	tilePitch              = MaxDepth + 16 // no power of two, so that a column spreads over the cache
	serialShare            = (2*MaxDepth+serialKeys)*serialRows + serialKeys*tilePitch
)

var serialSource = engine.NewSource(files, "serial.cl", engine.Constants{
	"KEYS": serialKeys, "MAX_DEPTH": MaxDepth, "TILE_PITCH": tilePitch, "SHARE": serialShare,
})

// inVectors is one program for all depths.
func (k kind) inVectors() method { return k.method(serialSource, serialRows, "") }

// serially has a few work-items for each core, so that a core with easy tasks can take another.
func serially(c *engine.Call, j *Job, m method) {
	workers := min(j.tasks(m), 4*c.Units-1)
	memory := c.Alloc(m.T, workers, serialShare)
	c.Launch(c.Build(m.Program).Kernel("attend"), workers, append(j.arguments(c, m), memory.Mem)...)
}
