package elementwise

import (
	"math/bits"

	"github.com/clgo-dev/clgo/cl/internal/dtype"
	"github.com/clgo-dev/clgo/cl/internal/engine"
	"github.com/clgo-dev/clgo/cl/internal/layout"
)

// quadsPerItem is how many quads make 16 bytes of the widest array, and the macro that says so.
func quadsPerItem(out dtype.Type, f *engine.Formula) (quads int, macro string) {
	widest := out.Size()
	for i := 0; i < len(f.Params) && f.Params[i] != dtype.None; i++ {
		widest = max(widest, f.Inputs[i].Size())
	}
	switch {
	case widest >= 4:
		return 1, "QUADS=1"
	case widest == 2:
		return 2, "QUADS=2"
	}
	return 4, "QUADS=4"
}

// A tiling orders the work of a transposition, so that a group reads whole cache lines and writes
// whole ones too. The result is seen as rows, cut where an input's closest neighbours lie one row
// apart. A tile is a strip of quads from each of some consecutive rows.
type tiling struct {
	width, height int // of a row, and of a tile; zero for no tiles
	strip, strips int // the quads of a tile's row, which are a power of two, and the tiles along a row
}

const (
	tileHeight   = 64
	tileStrip    = 4
	warpItems    = 32 // how many neighbouring items read memory together
	leastTileRow = 64 // shorter rows come several to a group anyway
)

// tilingOf takes the axes in the order of the result's memory.
func tilingOf(dims []layout.Dim) tiling {
	for view := 1; view < len(dims[0].Strides); view++ {
		axis := layout.Closest(dims, view)
		width := layout.Steps(dims[:axis])
		if width < leastTileRow || dims[0].Strides[view] == 0 {
			continue
		}
		t := tiling{width: width, height: min(dims[axis].Size, tileHeight), strip: tileStrip}
		if t.height*t.strip < warpItems {
			t.strip = min(warpItems, 1<<(bits.Len(uint(width/engine.Quad))-1))
		}
		t.strips = engine.CeilDiv(width, engine.Quad*t.strip)
		return t
	}
	return tiling{}
}

// tasks is how many work-items n results take.
func (t tiling) tasks(n int) int {
	if t.height == 0 {
		return engine.CeilDiv(n, engine.Quad)
	}
	return engine.CeilDiv(n/t.width, t.height) * t.height * t.strips * t.strip
}

// numbers is the tiling as turn_in_tiles takes it.
func (t tiling) numbers() (n [8]int32) {
	if t.height > 0 {
		n[0], n[1], n[2], n[5] = int32(t.width), int32(bits.TrailingZeros(uint(t.strip))), int32(t.height), int32(t.strips)
		n[3], n[4] = engine.DivisorOf(t.height)
		n[6], n[7] = engine.DivisorOf(t.strips)
	}
	return n
}

// launchGroups runs map_strided of map_groups.h. dims is in the order of the result's memory.
func launchGroups(c *engine.Call, k *engine.Kernel, quads int, dims []layout.Dim, layouts []layout.Layout, out engine.View, operands []engine.Operand) {
	c.InShortWalks(dims, layouts, func(w engine.ShortWalk) {
		t := tilingOf(w.Dims)
		tasks := t.tasks(w.Turns())
		args := w.Append(append(make([]any, 0, 24), tasks, t.numbers()))
		c.LaunchItems(k, engine.CeilDiv(tasks, quads), engine.AppendInputs(append(args, out.Mem), operands)...)
	})
}
