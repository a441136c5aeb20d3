// Package index moves elements between a table and a list, by indices along one axis of the table.
package index

import (
	"embed"
	"slices"

	"github.com/clgo-dev/clgo/cl/internal/dtype"
	"github.com/clgo-dev/clgo/cl/internal/engine"
	"github.com/clgo-dev/clgo/cl/internal/layout"
)

//go:embed *.cl *.h
var files embed.FS

// What an item of a GPU moves.
const elementTurns, quadTurns = 4, 2

var source = engine.NewSource(files, "index.cl", engine.Constants{"ELEMENT_TURNS": elementTurns, "QUAD_TURNS": quadTurns})

// Program moves elements of type t. A strategy that takes or puts some declares it.
func Program(t dtype.Type) engine.Program {
	return engine.Program{Source: source, T: t.Bits(), Views: 3}
}

// BadIndex is the message of a kernel that reports an index and a length.
const BadIndex = "found the index %[1]d, and the length is %[2]d"

// A move pairs each element of a list with an index, and with a line of the table along its axis.
// The list has the shape of the move, and the other two layouts broadcast to that.
type move struct {
	list, indices engine.View
	lines         engine.View // the start of each line
	length, step  int         // of a line
}

// newMove sees the table without its axis, and with this many axes of size 1 in that place.
func newMove(table engine.View, axis, newAxes int, indices engine.View) move {
	shape := slices.Replace(slices.Clone(table.Shape), axis, axis+1, slices.Repeat([]int{1}, newAxes)...)
	strides := slices.Replace(table.Strides(), axis, axis+1, make([]int, newAxes)...)
	m := move{indices: indices, length: table.Shape[axis], step: table.Stride(axis)}
	m.lines = table.With(layout.Strided(table.Offset, shape, strides))
	return m
}

// byList is the move in which each index stands for all of the table's other axes.
func byList(table engine.View, axis int, indices engine.View) move {
	after := table.Rank() - 1 - axis
	shape := slices.Concat(indices.Shape, slices.Repeat([]int{1}, after))
	spread := indices.With(layout.Strided(indices.Offset, shape, append(indices.Strides(), make([]int, after)...)))
	return newMove(table, axis, indices.Rank(), spread)
}

// Take is the table's elements at the indices along an axis, which gives way to the indices' axes.
func Take(c *engine.Call, table engine.View, axis int, indices engine.View) engine.View {
	return byList(table, axis, indices).gather(c)
}

// TakeAlong takes each element from its own line. The indices have the table's rank, and broadcast
// with it along the other axes.
func TakeAlong(c *engine.Call, table engine.View, axis int, indices engine.View) engine.View {
	return newMove(table, axis, 1, indices).gather(c)
}

// Put is the reverse of Take along the first axis. list has the shape that Take would give, and
// neither it nor the indices overlap the table.
func Put(c *engine.Call, table, indices, list engine.View) {
	m := byList(table, 0, indices)
	m.list = list
	m.run(c, true)
}

func (m move) gather(c *engine.Call) engine.View {
	m.list = c.Alloc(m.lines.Type, c.Common(m.lines.Shape, m.indices.Shape)...)
	m.run(c, false)
	return m.list
}

func (m move) run(c *engine.Call, toTable bool) {
	kernels := c.Build(Program(m.list.Type))
	layouts := []layout.Layout{m.list.Layout, c.Broadcast(m.indices, m.list.Shape).Layout, c.Broadcast(m.lines, m.list.Shape).Layout}
	if !c.OK() || m.list.Len() == 0 {
		return
	}
	dims := engine.AtLeastOne(layout.Merge(layout.Dims(layouts...)), len(layouts))
	moved := append([]any{m.list.Mem, m.indices.Mem, engine.Bit(m.indices.Type == dtype.Int64), m.lines.Mem, m.length, m.step, engine.Bit(toTable)},
		c.Faults(BadIndex)...)
	if c.Serial {
		moveSerially(c, kernels.Kernel("move_rows"), dims, layouts, moved)
		return
	}
	name, turns := "move_elements", elementTurns
	if m.hasQuads(dims) {
		name, turns = "move_quads", quadTurns
		dims[0] = layout.Dim{Size: dims[0].Size / engine.Quad, Strides: []int{ofList: engine.Quad, ofLines: engine.Quad}}
	}
	c.InShortWalks(dims, layouts, func(w engine.ShortWalk) {
		c.LaunchItems(kernels.Kernel(name), engine.CeilDiv(w.Turns(), turns), append(w.Append(make([]any, 0, 24)), moved...)...)
	})
}

// moveSerially takes the first axis out of the walk if one index moves all of it.
func moveSerially(c *engine.Call, k *engine.Kernel, dims []layout.Dim, layouts []layout.Layout, moved []any) {
	row := layout.Dim{Size: 1, Strides: make([]int, len(layouts))}
	if dims[0].Strides[ofIndices] == 0 && len(dims) > 1 {
		row, dims = dims[0], dims[1:]
	}
	n, turns := layout.Steps(dims), max(c.Run()/row.Size, 1)
	args := append(c.AppendWalk([]any{n}, dims, layouts...), moved...)
	c.LaunchItems(k, engine.CeilDiv(n, turns), append(args, turns, row.Size, row.Strides[ofList], row.Strides[ofLines])...)
}

// The views of the walk, as in index.cl.
const (
	ofList = iota
	ofIndices
	ofLines
)

// hasQuads reports whether each index moves whole, aligned vectors.
func (m move) hasQuads(dims []layout.Dim) bool {
	inner := dims[0]
	distances := inner.Size | m.step | m.list.Offset | m.lines.Offset
	for _, d := range dims[1:] {
		distances |= d.Strides[ofList] | d.Strides[ofLines]
	}
	contiguous := inner.Strides[ofList] == 1 && inner.Strides[ofLines] == 1
	return contiguous && inner.Strides[ofIndices] == 0 && distances%engine.Quad == 0
}
