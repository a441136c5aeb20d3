// Package filter keeps the elements at which a mask is not zero. How many there are depends on the
// data, so it waits for the device.
package filter

import (
	"embed"
	"math"

	"github.com/clgo-dev/clgo/cl/internal/algo/elementwise"
	"github.com/clgo-dev/clgo/cl/internal/algo/index"
	"github.com/clgo-dev/clgo/cl/internal/algo/scan"
	"github.com/clgo-dev/clgo/cl/internal/dtype"
	"github.com/clgo-dev/clgo/cl/internal/engine"
	"github.com/clgo-dev/clgo/cl/internal/layout"
)

//go:embed filter.cl
var files embed.FS

var source = engine.NewSource(files, "filter.cl", nil)

// A Selection is which of some elements are kept.
type Selection struct {
	counts engine.View // for each element, how many are kept up to and including it
	Kept   int
}

// CountType is the type of the marks for a selection among n elements.
func CountType(n int) dtype.Type {
	if uint64(n) > math.MaxUint32 {
		return dtype.Uint64
	}
	return dtype.Uint32
}

// ByMask selects the elements of a mask that are not zero, in row-major order.
func ByMask(c *engine.Call, mask engine.View) Selection {
	marks := c.Alloc(CountType(mask.Len()), mask.Shape...)
	elementwise.Evaluate(c, marks, marks.Type, engine.Identity(mask.Type, dtype.Bool), engine.Operand{View: mask})
	return ByMarks(c, marks)
}

// ByMarks selects by a new array of ones and zeros of the CountType, which it frees.
func ByMarks(c *engine.Call, marks engine.View) Selection {
	n := marks.Len()
	s := Selection{counts: scan.Rows(c, engine.Sum, marks.As(1, n), false).As(n)}
	c.Drop(marks)
	switch {
	case n == 0:
	case marks.Type == dtype.Uint32:
		s.Kept = read[uint32](c, c.Index(s.counts, 0, n-1))
	default:
		s.Kept = read[uint64](c, c.Index(s.counts, 0, n-1))
	}
	return s
}

func read[T uint32 | uint64](c *engine.Call, v engine.View) int {
	value := make([]T, 1)
	engine.Download(c, v, value)
	return int(value[0])
}

// Positions writes where the kept elements are to the start of a new vector of int64.
func (s Selection) Positions(c *engine.Call, out engine.View) { s.compact(c, out, nil, 0) }

// Elements is a vector of the kept elements of v, which has the length of the mask.
func (s Selection) Elements(c *engine.Call, v engine.View) engine.View {
	v = elementwise.Pack(c, v)
	out := c.Alloc(v.Type, s.Kept)
	s.compact(c, out, v.Mem, v.Offset)
	return out
}

// Rows is the kept rows of v, whose first axes are those of the mask.
func (s Selection) Rows(c *engine.Call, v engine.View, maskAxes int) engine.View {
	positions := c.Alloc(dtype.Int64, s.Kept)
	s.Positions(c, positions)
	rows := elementwise.Reshape(c, v, append([]int{s.counts.Len()}, v.Shape[maskAxes:]...)...)
	return index.Take(c, rows, 0, positions)
}

// Indices is a matrix of int32 with a row for each kept element: its indices in a mask of this shape.
func (s Selection) Indices(c *engine.Call, shape []int) engine.View {
	positions, out := c.Alloc(dtype.Int64, s.Kept), c.Alloc(dtype.Int32, s.Kept, len(shape))
	s.Positions(c, positions)
	along := engine.Builtin("p0 / p1 % p2", dtype.Int64, dtype.Int64, dtype.Int64)
	for axis, size := range shape {
		stride := layout.Product(shape[axis+1:])
		elementwise.Evaluate(c, c.Index(out, 1, axis), dtype.Int64, along,
			engine.Operand{View: positions}, engine.Operand{Scalar: stride}, engine.Operand{Scalar: size})
	}
	return out
}

func (s Selection) compact(c *engine.Call, out engine.View, in any, offset int) {
	k := c.Kernels(engine.Program{Source: source, T: s.counts.Type, U: out.Type.Bits()})["compact"]
	c.LaunchRuns(k, s.counts.Len(), s.counts.Len(), out.Mem, in, offset, s.counts.Mem)
}
