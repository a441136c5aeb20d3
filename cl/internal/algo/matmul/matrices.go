package matmul

import (
	"github.com/clgo-dev/clgo/cl/internal/algo/elementwise"
	"github.com/clgo-dev/clgo/cl/internal/engine"
)

// matrices is a batch of them, whose rows are contiguous, or whose columns are if it is transposed.
type matrices struct {
	engine.View
	transposed bool
	pitch      int // from one contiguous line to the next
}

// describe reports whether the kernels can take v in place. A single row or column counts as not
// transposed, and must be contiguous.
func describe(v engine.View) (x matrices, ok bool) {
	_, rows, columns := sizesOf(v)
	down, across := v.Stride(v.Rank()-2), v.Stride(v.Rank()-1)
	switch {
	case v.Len() == 0:
		return matrices{v, false, columns}, true
	case rows == 1 || columns == 1:
		return matrices{v, false, columns}, (rows == 1 || down == 1) && (columns == 1 || across == 1)
	case across == 1:
		return matrices{v, false, down}, down > 0
	}
	return matrices{v, true, across}, down == 1 && across > 0
}

// readable describes an operand, or a copy of it. Matrices that only repeat are copied once.
func readable(c *engine.Call, v engine.View) matrices {
	if x, ok := describe(v); ok {
		return x
	}
	x, _ := describe(c.Broadcast(elementwise.Copy(c, distinctMatrices(c, v)), v.Shape))
	return x
}

func distinctMatrices(c *engine.Call, v engine.View) engine.View {
	for axis := range v.Rank() - 2 {
		if v.Stride(axis) == 0 && v.Shape[axis] > 1 {
			v = c.Slice(v, axis, 0, 1)
		}
	}
	return v
}

// lines is the view with its contiguous lines as rows.
func (x matrices) lines() engine.View {
	if x.transposed {
		return x.With(x.Transpose())
	}
	return x.View
}

// along is the axis of the contiguous lines.
func (x matrices) along() int { return x.Rank() - 1 - engine.Bit(x.transposed) }

// lineLength is the elements of a contiguous line.
func (x matrices) lineLength() int { return x.Shape[x.along()] }

// startsOnChunks reports whether every contiguous line does. Even a single line needs a pitch of whole chunks.
func (x matrices) startsOnChunks() bool {
	return x.StartsOnChunks(x.along()) && x.pitch*x.Type.Size()%engine.Chunk == 0
}

// cacheLine is the bytes that a GPU's cache fetches together.
const cacheLine = 128

// withRoom allocates matrices like v, whose rows have room for some copies of v's. Each starts on a chunk,
// and a long one on a line of the cache.
func withRoom(c *engine.Call, v engine.View, copies int) engine.View {
	last, perUnit := v.Rank()-1, engine.Chunk/v.Type.Size()
	if v.Shape[last]*v.Type.Size() >= 8*cacheLine {
		perUnit = cacheLine / v.Type.Size()
	}
	return c.Alloc(v.Type, engine.Resized(v.Shape, copies*engine.CeilDiv(v.Shape[last], perUnit)*perUnit, last)...)
}

// padded is a copy of x whose lines start on chunks. It also returns the padding after them, which
// is undefined.
func (x matrices) padded(c *engine.Call) (copied matrices, padding engine.View) {
	lines := distinctMatrices(c, x.lines())
	room := withRoom(c, lines, 1)
	length, pitch := x.lineLength(), room.Shape[room.Rank()-1]
	elementwise.Assign(c, c.Slice(room, -1, 0, length), lines)
	return x.movedTo(c, room), c.Slice(room, -1, length, pitch)
}

// movedTo is matrices like x, whose lines start the rows of a new array.
func (x matrices) movedTo(c *engine.Call, room engine.View) matrices {
	x.View, x.pitch = c.Slice(room, -1, 0, x.lineLength()), room.Shape[room.Rank()-1]
	x.View = x.lines()
	return x
}
