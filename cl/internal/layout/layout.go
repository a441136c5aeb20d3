// Package layout says where the elements of an array lie in its memory. Every view of an array is
// another Layout over the same memory.
package layout

import (
	"errors"
	"fmt"
	"math"
	"math/bits"
	"slices"
)

// Errors of this package match one of these. Package array exports them.
var (
	ErrShape    = errors.New("bad shape")
	ErrIndex    = errors.New("bad index")
	ErrArgument = errors.New("bad argument")
)

func refuse(kind error, format string, args ...any) error {
	return fmt.Errorf("%w: %s", kind, fmt.Sprintf(format, args...))
}

// A Layout puts the element with the indices i at Offset + Σ i[axis]·Stride(axis), counted in
// elements. Layouts share their slices, so nothing may change one in place.
type Layout struct {
	Offset  int
	Shape   []int
	strides []int // nil for row-major order without gaps
}

// Dense is the row-major layout of a shape.
func Dense(shape ...int) Layout { return Layout{Shape: shape} }

// Strided is the layout with these strides.
func Strided(offset int, shape, strides []int) Layout {
	if slices.Contains(shape, 0) {
		return Layout{Shape: shape}
	}
	expected := 1
	for axis := len(shape) - 1; axis >= 0; axis-- {
		if shape[axis] != 1 && strides[axis] != expected {
			return Layout{offset, shape, strides}
		}
		expected *= shape[axis]
	}
	return Layout{Offset: offset, Shape: shape}
}

// IsDense reports whether the elements follow each other in row-major order, from Offset on.
func (l Layout) IsDense() bool { return l.strides == nil }

// Rank is the number of axes.
func (l Layout) Rank() int { return len(l.Shape) }

// Len is the number of elements.
func (l Layout) Len() int { return Product(l.Shape) }

// Stride is the distance between neighbours along an axis. For an axis of size 1 it means nothing.
func (l Layout) Stride(axis int) int {
	if l.strides == nil {
		return Product(l.Shape[axis+1:])
	}
	return l.strides[axis]
}

// Strides is a new slice of the strides of all axes.
func (l Layout) Strides() []int {
	strides := make([]int, l.Rank())
	for axis := range strides {
		strides[axis] = l.Stride(axis)
	}
	return strides
}

// Axis checks the number of an axis, and counts a negative one from the end.
func (l Layout) Axis(axis int) (int, error) {
	if axis < -l.Rank() || axis >= l.Rank() {
		return 0, refuse(ErrShape, "%v has no axis %d", l.Shape, axis)
	}
	if axis < 0 {
		axis += l.Rank()
	}
	return axis, nil
}

// No array is this long, so the size of one, and sums of a few, cannot overflow.
const maxLength = math.MaxInt >> 8

// Count is the number of elements of a shape that has yet to be checked.
func Count(shape []int) (int, error) {
	n, bound := 1, 1
	for _, size := range shape {
		overflow, grown := bits.Mul(uint(bound), uint(max(size, 1)))
		if size < 0 || overflow != 0 || grown > maxLength {
			return 0, refuse(ErrShape, "%v is negative or too large", slices.Clone(shape))
		}
		n *= size
		bound = int(grown)
	}
	return n, nil
}

// Product is the number of elements of a shape that Count accepts.
func Product(shape []int) int {
	n := 1
	for _, size := range shape {
		n *= size
	}
	return n
}

// Fit copies a shape, with what is left of n elements in place of a -1. It reports whether the
// result has n elements.
func Fit(shape []int, n int) ([]int, bool) {
	fitted := slices.Clone(shape)
	if i := slices.Index(fitted, -1); i >= 0 {
		fitted[i] = 1
		if others, err := Count(fitted); err == nil && others > 0 {
			fitted[i] = n / others
		}
	}
	elements, err := Count(fitted)
	return fitted, err == nil && elements == n
}

// Common is the shape that two shapes broadcast to: a missing leading axis, or one of size 1, repeats.
func Common(a, b []int) ([]int, error) {
	if len(b) == 0 || slices.Equal(a, b) {
		return a, nil
	}
	if len(a) == 0 {
		return b, nil
	}
	long, short := a, b
	if len(long) < len(short) {
		long, short = short, long
	}
	common := slices.Clone(long)
	tail := common[len(long)-len(short):]
	for i, size := range short {
		if tail[i] == 1 {
			tail[i] = size
		} else if size != 1 && size != tail[i] {
			return nil, refuse(ErrShape, "%v and %v do not broadcast", a, b)
		}
	}
	if _, err := Count(common); err != nil {
		return nil, err
	}
	return common, nil
}
