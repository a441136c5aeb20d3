// Package nearest finds the best few elements in each row of a matrix product, which it never holds whole.
package nearest

import (
	"slices"

	"github.com/clgo-dev/clgo/cl/internal/algo/elementwise"
	"github.com/clgo-dev/clgo/cl/internal/algo/index"
	"github.com/clgo-dev/clgo/cl/internal/algo/matmul"
	"github.com/clgo-dev/clgo/cl/internal/algo/topk"
	"github.com/clgo-dev/clgo/cl/internal/dtype"
	"github.com/clgo-dev/clgo/cl/internal/engine"
)

// BlockBytes is the most of a product that exists at once. Only tests change it.
var BlockBytes = 256 << 20

const (
	blockRows  = 1024 // more would not make a product faster
	leastWidth = 256  // a block's width is a multiple, which keeps it aligned
	mostLists  = 17   // of winners that wait to be merged
)

// A job is a product of two matrices, without Out. Running it sets values and indices.
type job struct {
	matmul.Product
	t               dtype.Type // of its elements
	elements        int        // the most of a block
	k               int
	descending      bool
	values, indices engine.View
}

var algorithm = engine.Algorithm[dtype.Type, *job]{Name: "top-k of a product", Strategies: []engine.Strategy[dtype.Type, *job]{
	{
		Name:     "at once",
		Suits:    suitsOneBlock,
		Programs: func(engine.Target, dtype.Type) []engine.Program { return nil },
		Run:      func(c *engine.Call, j *job) { j.values, j.indices = j.ofBlock(c, 0, j.rows(), 0, j.columns()) },
	},
	{Name: "in blocks", Programs: mergingPrograms, Run: inBlocks},
}}

// TopK is topk.Rows of a product of two matrices, whose elements have type t. It ignores p.Out.
func TopK(c *engine.Call, p matmul.Product, t dtype.Type, k int, descending bool) (values, indices engine.View) {
	j := &job{Product: p, t: t, elements: min(BlockBytes, c.LargestBuffer()) / t.Size(), k: k, descending: descending}
	j.values, j.indices = p.A, p.A // for their shapes, if the call fails
	algorithm.Run(c, t, j)
	return j.values, j.indices
}

func (j *job) rows() int    { return j.A.Shape[0] }
func (j *job) columns() int { return j.B.Shape[1] }

// A product with an odd width is slower to write, which for a large one costs more than merging.
func suitsOneBlock(_ engine.Target, j *job) bool {
	most := j.elements
	if j.columns()%engine.Quad != 0 {
		most /= 16
	}
	return j.rows() <= most/max(j.columns(), 1)
}

// ofBlock selects among some rows and columns. Its indices count from the first of those columns.
func (j *job) ofBlock(c *engine.Call, top, bottom, left, right int) (values, indices engine.View) {
	p := j.Product
	p.A, p.B = c.Slice(p.A, 0, top, bottom), c.Slice(p.B, 1, left, right)
	p.Args = slices.Clone(p.Args)
	for i := range p.Args {
		if v := &p.Args[i].View; v.Block != nil {
			*v = c.Slice(c.Slice(*v, 0, top, bottom), 1, left, right)
		}
	}
	defer c.DropSince(c.Mark(), &values, &indices)
	p.Out = c.Alloc(j.t, bottom-top, right-left)
	blocks := topk.Blocks{Shift: matmul.MaximaShift}
	if j.descending {
		p.Maxima = &blocks.Bests
	}
	if c.OK() {
		matmul.Multiply(c, p)
	}
	return topk.RowsInBlocks(c, p.Out, blocks, j.k, j.descending)
}

var shifted = engine.Formula{
	Builtin: "p0 + p1",
	Params:  [len(engine.Formula{}.Params)]dtype.Type{dtype.Int32, dtype.Int32},
	Inputs:  [len(engine.Formula{}.Inputs)]dtype.Type{dtype.Int32},
}

func mergingPrograms(_ engine.Target, t dtype.Type) []engine.Program {
	return []engine.Program{
		elementwise.CopyProgram(t), elementwise.CopyProgram(dtype.Int32),
		elementwise.Program(dtype.Int32, dtype.Int32, shifted), index.Program(dtype.Int32),
	}
}

// inBlocks takes a band of rows at a time. With a large k it takes fewer, so that their winners fit in a block's room.
func inBlocks(c *engine.Call, j *job) {
	k := min(j.k, j.columns())
	j.values, j.indices = c.Alloc(j.t, j.rows(), k), c.Alloc(dtype.Int32, j.rows(), k)
	height := max(min(j.rows(), blockRows, j.elements/max(mostLists*k, leastWidth)), 4)
	width := max(j.elements/height/leastWidth, engine.CeilDiv(k, leastWidth), 1) * leastWidth
	for top, bottom := 0, 0; top < j.rows() && k > 0 && c.OK(); top = bottom {
		bottom = leavingTwo(min(top+height, j.rows()), j.rows(), 1)
		j.ofBand(c, top, bottom, width, k)
	}
}

// leavingTwo moves the end of a block back by a step if only one row or column would follow it. A single
// one counts as another layout, which a small request has not compiled.
func leavingTwo(end, length, step int) int {
	if length-end == 1 {
		return end - step
	}
	return end
}

// ofBand lists the winners of one block after another. When the list is full, its own winners replace
// it. Of equal elements the earlier one stays in front, so it wins.
func (j *job) ofBand(c *engine.Call, top, bottom, width, k int) {
	defer c.DropSince(c.Mark())
	room := min(mostLists, j.columns()/width+2) * k
	list := winners{c.Alloc(j.t, bottom-top, room), c.Alloc(dtype.Int32, bottom-top, room)}
	used := 0
	for left, right := 0, 0; left < j.columns() && c.OK(); left = right {
		right = min(left+width, j.columns())
		if right-left > leastWidth {
			right -= right % leastWidth
		}
		right = leavingTwo(right, j.columns(), leastWidth/2)
		if used+k > room {
			j.merge(c, list.slice(c, 0, k), list.slice(c, 0, used))
			used = k
		}
		values, indices := j.ofBlock(c, top, bottom, left, right)
		place := list.slice(c, used, used+values.Shape[1])
		elementwise.Assign(c, place.values, values)
		elementwise.Evaluate(c, place.indices, dtype.Int32, shifted, engine.Operand{View: indices}, engine.Operand{Scalar: int32(left)})
		used += values.Shape[1]
		c.Drop(values, indices)
	}
	j.merge(c, winners{c.Slice(j.values, 0, top, bottom), c.Slice(j.indices, 0, top, bottom)}, list.slice(c, 0, used))
}

// winners is elements of each row, and their columns in the product.
type winners struct{ values, indices engine.View }

func (w winners) slice(c *engine.Call, start, end int) winners {
	return winners{c.Slice(w.values, 1, start, end), c.Slice(w.indices, 1, start, end)}
}

// merge puts the best of src in dst, which may overlap it.
func (j *job) merge(c *engine.Call, dst, src winners) {
	defer c.DropSince(c.Mark())
	values, places := topk.Rows(c, elementwise.Pack(c, src.values), j.k, j.descending)
	indices := index.TakeAlong(c, src.indices, 1, places)
	elementwise.Assign(c, dst.values, values)
	elementwise.Assign(c, dst.indices, indices)
}
