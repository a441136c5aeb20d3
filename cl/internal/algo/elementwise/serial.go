package elementwise

import (
	"slices"

	"github.com/clgo-dev/clgo/cl/internal/engine"
	"github.com/clgo-dev/clgo/cl/internal/layout"
)

// squareTile is the side of a tile that is read down its columns, and written along its rows.
const squareTile = 32

// streamTile is the size of a tile that follows memory. It is small, so that the memory of later
// ones arrives while one is computed.
const streamTile = 256

// launchSerial runs map_strided of map_serial.h. dims is in the order of the result's memory.
func launchSerial(c *engine.Call, k *engine.Kernel, dims []layout.Dim, layouts []layout.Layout, out engine.View, operands []engine.Operand) {
	if len(dims) == 1 {
		dims = append(dims, layout.Dim{Size: 1, Strides: dims[0].Strides})
	}
	width, rows := cutTiles(dims, c.Room())
	tiles := engine.CeilDiv(dims[0].Size, width) * engine.CeilDiv(dims[1].Size, rows) * layout.Steps(dims[2:])
	tasks := min(engine.CeilDiv(layout.Steps(dims), c.Run()), tiles)
	share := engine.CeilDiv(tiles, tasks)
	tasks = engine.CeilDiv(tiles, share)
	args := c.AppendWalk(append(make([]any, 0, 24), tasks, tiles, share, width, rows), dims, layouts...)
	c.LaunchItems(k, tasks, engine.AppendInputs(append(args, out.Mem), operands)...)
}

// cutTiles picks the axis down which tiles run, moves it to dims[1], and returns the size of a tile.
func cutTiles(dims []layout.Dim, room int) (width, rows int) {
	axis := transposedAxis(dims)
	if axis == 0 {
		room = min(room, streamTile)
	}
	width = min(dims[0].Size, room)
	if axis > 0 {
		moveSecond(dims, axis)
		width = min(width, room/min(dims[1].Size, squareTile))
	} else if width*dims[1].Size < squareTile { // such tiles would be mostly overhead
		longest := slices.MaxFunc(dims[1:], func(a, b layout.Dim) int { return a.Size - b.Size })
		moveSecond(dims, 1+slices.IndexFunc(dims[1:], func(d layout.Dim) bool { return d.Size == longest.Size }))
	}
	return width, min(dims[1].Size, room/width)
}

// transposedAxis is the axis that follows the memory of an input, if that is not axis 0. Else it is 0.
func transposedAxis(dims []layout.Dim) int {
	for view := 1; view < len(dims[0].Strides); view++ {
		nearest := 0
		for axis, d := range dims {
			if step := d.Distance(view, view+1); step != 0 && step < dims[nearest].Distance(view, view+1) {
				nearest = axis
			}
		}
		if nearest > 0 {
			return nearest
		}
	}
	return 0
}

// moveSecond makes an axis the second, and keeps the order of the others.
func moveSecond(dims []layout.Dim, axis int) {
	d := dims[axis]
	copy(dims[2:], dims[1:axis])
	dims[1] = d
}
