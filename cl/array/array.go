package array

import (
	"math"
	"slices"
)

// An Array is a dense, row-major array of T on the device. It belongs to the scope that made it,
// unless it comes from [Share] or [Array.Keep].
//
// Views share their array's memory. A view that cannot be made fails the scope that uses it.
type Array[T Element] struct{ v view }

// A view is an array of any element type.
type view struct {
	*block
	offset     int   // in elements
	shape      []int // as the user sees it; never changed in place
	dtype      dtype
	transposed bool // memory has the last two axes swapped
	fickle     bool // with other sizes or bounds, the same view may or may not be packed
	err        error
}

// A viewer is an *Array[T] of any T, among a call's arguments.
type viewer interface{ view() view }

func (a *Array[T]) view() view {
	if a == nil || a.v.dtype == noType {
		return view{dtype: typeOf[T](), err: orEmpty(a).v.err}
	}
	return a.v
}

func orEmpty[T any](p *T) *T {
	if p == nil {
		return new(T)
	}
	return p
}

// No array is this long, so the size of one, and sums of a few, cannot overflow.
const maxLength = math.MaxInt >> 8

// count is the number of elements of a shape.
func count(shape []int) (int, error) {
	n, bound := 1, 1
	for _, size := range shape {
		if size < 0 || size > maxLength/bound {
			return 0, refuse(ErrShape, "%v is negative or too large", slices.Clone(shape))
		}
		n, bound = n*size, bound*max(size, 1)
	}
	return n, nil
}

func product(shape []int) int {
	n := 1
	for _, size := range shape {
		n *= size
	}
	return n
}

func (v view) len() int { return product(v.shape) }

// withShape views the same elements, which must not be transposed, in another shape.
func (v view) withShape(shape ...int) view {
	v.shape = shape
	return v
}

// transpose swaps the last two axes.
func (v view) transpose() view {
	last := len(v.shape) - 1
	if last < 1 {
		return v
	}
	v.shape = slices.Clone(v.shape)
	v.shape[last-1], v.shape[last] = v.shape[last], v.shape[last-1]
	v.transposed = !v.transposed && v.shape[last-1] != 1 && v.shape[last] != 1
	return v
}

// packed reports whether a kernel can read v in order, four elements at a time.
func (v view) packed() bool { return !v.transposed && v.offset%4 == 0 }

// Shape is the size of each axis. A single value, such as a vector's sum, has no axes, and nor has
// the result of an operation that failed.
func (a *Array[T]) Shape() []int { return slices.Clone(a.view().shape) }

// Len is the number of elements, or zero if the operation that made the array failed.
func (a *Array[T]) Len() int {
	if v := a.view(); v.block != nil {
		return v.len()
	}
	return 0
}

// T is a view with the last two axes swapped. A vector is its own transpose.
func (a *Array[T]) T() *Array[T] {
	v := a.view().transpose()
	v.fickle = true
	return &Array[T]{v}
}

// Reshape is a view of the same elements in another shape. One size may be -1, for what is left.
func (a *Array[T]) Reshape(shape ...int) *Array[T] {
	v := a.view()
	if v.block == nil {
		return a
	}
	fitted, ok := fit(shape, v.len())
	switch {
	case !ok:
		return failed[T](refuse(ErrShape, "cannot reshape %v to %v", v.shape, slices.Clone(shape)))
	case v.transposed:
		return failed[T](refuse(ErrShape, "cannot reshape a transposed view; Copy it first"))
	}
	return &Array[T]{v.withShape(fitted...)}
}

// fit copies a shape, with what is left of n elements in place of a -1, and reports whether it has n.
func fit(shape []int, n int) ([]int, bool) {
	fitted := slices.Clone(shape)
	if i := slices.Index(fitted, -1); i >= 0 {
		fitted[i] = 1
		if others, err := count(fitted); err == nil && others > 0 {
			fitted[i] = n / others
		}
	}
	elements, err := count(fitted)
	return fitted, err == nil && elements == n
}

// Rows is a view of the rows, or a vector's elements, from start up to but not including end.
func (a *Array[T]) Rows(start, end int) *Array[T] {
	switch v := a.view(); {
	case v.block == nil:
		return a
	case len(v.shape) == 0 || start < 0 || start > end || end > v.shape[0]:
		return failed[T](refuse(ErrIndex, "rows %d to %d are out of range for %v", start, end, v.shape))
	case v.transposed && len(v.shape) == 2:
		return failed[T](refuse(ErrShape, "cannot take rows of a transposed view; Copy it first"))
	default:
		v.offset, v.fickle = v.offset+start*product(v.shape[1:]), true
		return &Array[T]{v.withShape(append([]int{end - start}, v.shape[1:]...)...)}
	}
}

func failed[T Element](err error) *Array[T] { return &Array[T]{view{err: err}} }

// Release frees the memory that an array and all its views share, whichever of them it is called on.
// Operations that are already queued still see it. An array from [FromBuffer] leaves its buffer be.
func (a *Array[T]) Release() {
	if a != nil && a.v.block != nil {
		a.v.release()
	}
}
