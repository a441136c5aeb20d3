package elementwise

import (
	"math/bits"
	"slices"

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
	tileHeight = 64
	tileStrip  = 4
	warpItems  = 32 // how many neighbouring items read memory together
	leastRow   = 64 // shorter rows come several to a group anyway
	near       = 32 // elements that are closer than this may share a cache line
)

// tiled takes the axes in the order of the result's memory, and returns them in that of the walk.
func tiled(dims []layout.Dim) ([]layout.Dim, tiling) {
	lead := 0 // the first axes, which are part of every row
	for lead < len(dims) && layout.Steps(dims[:lead]) < leastRow {
		lead++
	}
	for view := 1; view < len(dims[0].Strides) && lead < len(dims); view++ {
		distance := func(d layout.Dim) int { return d.Distance(view, view+1) }
		axis := lead + layout.Closest(dims[lead:], view)
		scatters := slices.ContainsFunc(dims[:lead], func(d layout.Dim) bool { return distance(d) > distance(dims[axis]) })
		if !scatters || distance(dims[axis]) == 0 || distance(dims[axis]) >= near {
			continue
		}
		if dims[axis].Size >= near/2 {
			return dims, tilingOf(layout.Steps(dims[:axis]), dims[axis].Size)
		}
		// One short axis does not fill a cache line, so the rows follow the input's memory.
		closest := dims[axis]
		dims = slices.Concat(dims[:lead], layout.Sort(slices.Clone(dims[lead:]), distance))
		height := 1
		for _, d := range dims[lead:] {
			if distance(d) > distance(closest)*height {
				break
			}
			height *= d.Size
		}
		return dims, tilingOf(layout.Steps(dims[:lead]), height)
	}
	return dims, tiling{}
}

// tilingOf is the tiling for rows of a width, of which this many consecutive ones lie close in the input.
func tilingOf(width, rows int) tiling {
	t := tiling{width: width, height: engine.CeilDiv(rows, engine.CeilDiv(rows, tileHeight)), strip: tileStrip}
	if t.height*t.strip < warpItems {
		t.strip = min(warpItems, engine.PowerOfTwoFrom(width/engine.Quad+1)/2)
	}
	t.strips = engine.CeilDiv(width, engine.Quad*t.strip)
	return t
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
		var t tiling
		w.Dims, t = tiled(w.Dims)
		tasks := t.tasks(w.Turns())
		args := w.Append(append(make([]any, 0, 24), tasks, t.numbers()))
		c.LaunchItems(k, engine.CeilDiv(tasks, quads), engine.AppendInputs(append(args, out.Mem), operands)...)
	})
}
