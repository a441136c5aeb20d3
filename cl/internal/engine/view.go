package engine

import (
	"fmt"
	"slices"

	"github.com/clgo-dev/clgo/cl/internal/dtype"
	"github.com/clgo-dev/clgo/cl/internal/layout"
)

// A View is an array of any element type: memory, and where the elements lie in it.
type View struct {
	*Block // nil for no array
	layout.Layout
	Type    dtype.Type
	Repeats bool // it comes from a view that can show one element in several places, so it is read-only
}

// With is the same memory in another layout.
func (v View) With(l layout.Layout) View {
	v.Layout = l
	return v
}

// As is a dense view in another shape of the same length.
func (v View) As(shape ...int) View {
	l := layout.Dense(shape...)
	l.Offset = v.Offset
	return v.With(l)
}

// Bits is the same elements as unsigned integers, for kernels that only move them.
func (v View) Bits() View {
	v.Type = v.Type.Bits()
	return v
}

// Argument is the memory as a kernel takes it, which is a null pointer for no array.
func (v *View) Argument() any {
	if v.Block == nil {
		return nil
	}
	return v.Mem
}

// IsPacked reports whether a kernel can read v in order, a Quad at a time.
func (v *View) IsPacked() bool { return v.IsDense() && v.Offset%Quad == 0 }

// StartsOnChunks reports whether every line along a contiguous axis starts at a multiple of Chunk bytes.
func (v *View) StartsOnChunks(along int) bool {
	distances := v.Offset
	for axis, size := range v.Shape {
		if axis != along && size > 1 {
			distances |= v.Stride(axis)
		}
	}
	return distances*v.Type.Size()%Chunk == 0
}

// InWholeChunks reports whether every such line also ends at one.
func (v *View) InWholeChunks(along int) bool {
	return v.StartsOnChunks(along) && v.Shape[along]*v.Type.Size()%Chunk == 0
}

// SharesMemory reports whether two views are of one buffer.
func (v View) SharesMemory(other View) bool {
	return v.Block != nil && other.Block != nil && v.Mem == other.Mem
}

// MayOverlap reports whether writing to one view could change the other.
func (v View) MayOverlap(other View) bool {
	return v.SharesMemory(other) && layout.MayOverlap(v.Layout, v.Type.Size(), other.Layout, other.Type.Size())
}

// Input checks that the call may read v. err is why there is no such array, if that is so.
func (c *Call) Input(v View, err error) View {
	c.Param("", &v, err)
	return v
}

// Param is Input for an argument that has a name. It works in place, which spares a small operation
// several copies.
func (c *Call) Param(name string, v *View, err error) {
	if err == nil && c.OK() {
		err = c.unreadable(v)
		if err != nil && name != "" {
			err = fmt.Errorf("parameter %s: %w", name, err)
		}
	}
	c.Check(err)
	if !c.OK() {
		v.Block = &Block{}
	}
}

func (c *Call) unreadable(v *View) error {
	switch {
	case v.Block == nil:
		return Refuse(ErrScope, "the array is nil, or comes from an operation that failed")
	case v.IsShared() && v.Mem.Context() != c.scope.engine.Context:
		return Refuse(ErrScope, "the array is shared in another context")
	case !v.IsShared() && v.scope != c.scope:
		return Refuse(ErrScope, "the array belongs to another scope; Keep makes one for any scope")
	case v.gone.Load():
		return Refuse(ErrScope, "the array was released, by Release on it or on a view of it, or by Temp")
	}
	return nil
}

// Output checks that the call may write to v. The call must come from BeginWriting.
func (c *Call) Output(v View, err error) View {
	v = c.Input(v, err)
	c.Require(!v.IsShared(), ErrScope, "a shared array is read-only")
	c.Require(!v.Repeats, ErrScope, "a view from Broadcast or Windows is read-only; Copy it first")
	return v
}

// The methods below make views inside an algorithm. One that cannot be made fails the call, and
// gives v back.

func (c *Call) viewOf(v View, l layout.Layout, err error) View {
	if err != nil {
		c.Check(err)
		return v
	}
	return v.With(l)
}

// Slice is [layout.Layout.Slice].
func (c *Call) Slice(v View, axis, start, end int) View {
	l, err := v.Slice(axis, start, end)
	return c.viewOf(v, l, err)
}

// Step is [layout.Layout.Step].
func (c *Call) Step(v View, axis, step int) View {
	l, err := v.Step(axis, step)
	return c.viewOf(v, l, err)
}

// Index is [layout.Layout.Index].
func (c *Call) Index(v View, axis, i int) View {
	l, err := v.Index(axis, i)
	return c.viewOf(v, l, err)
}

// Permute is [layout.Layout.Permute].
func (c *Call) Permute(v View, axes []int) View {
	l, err := v.Permute(axes)
	return c.viewOf(v, l, err)
}

// Reshape is [layout.Layout.Reshape].
func (c *Call) Reshape(v View, shape ...int) View {
	l, err := v.Reshape(shape)
	return c.viewOf(v, l, err)
}

// Broadcast is [layout.Layout.Broadcast].
func (c *Call) Broadcast(v View, shape []int) View {
	l, err := v.Broadcast(shape)
	return c.viewOf(v, l, err)
}

// Common is [layout.Common].
func (c *Call) Common(a, b []int) []int {
	shape, err := layout.Common(a, b)
	c.Check(err)
	return shape
}

// DistinctAxes checks the axes of a shape that a user names, and counts them from the start. It
// returns nil if the call fails.
func (c *Call) DistinctAxes(shape, named []int) (axes []int) {
	for _, given := range named {
		axis, err := layout.Dense(shape...).Axis(given)
		c.Check(err)
		if slices.Contains(axes, axis) {
			c.Refuse(ErrShape, "%v names axis %d of %v twice", slices.Clone(named), axis, shape)
		}
		if !c.OK() {
			return nil
		}
		axes = append(axes, axis)
	}
	return axes
}

// OtherAxes lists the axes of an array of this rank that are not among axes.
func OtherAxes(rank int, axes []int) []int {
	others := make([]int, 0, max(rank-len(axes), 0))
	for axis := range rank {
		if !slices.Contains(axes, axis) {
			others = append(others, axis)
		}
	}
	return others
}

// SizesOf is the sizes of some axes of a shape.
func SizesOf(shape, axes []int) []int {
	sizes := make([]int, len(axes))
	for i, axis := range axes {
		sizes[i] = shape[axis]
	}
	return sizes
}

// Resized is a copy of a shape in which some axes have one size.
func Resized(shape []int, size int, axes ...int) []int {
	shape = slices.Clone(shape)
	for _, axis := range axes {
		shape[axis] = size
	}
	return shape
}
