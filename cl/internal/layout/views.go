package layout

import "slices"

// with is a copy of values with one of them replaced.
func with(values []int, i, value int) []int {
	values = slices.Clone(values)
	values[i] = value
	return values
}

// ofAxes is the layout whose axis i is l's axis old(i). Its shape and strides are one allocation.
func (l Layout) ofAxes(offset, rank int, old func(i int) int) Layout {
	room := make([]int, 2*rank)
	shape, strides := room[:rank:rank], room[rank:]
	for i := range rank {
		shape[i], strides[i] = l.Shape[old(i)], l.Stride(old(i))
	}
	return Strided(offset, shape, strides)
}

// Slice keeps the positions from start up to but not including end along an axis.
func (l Layout) Slice(axis, start, end int) (Layout, error) {
	axis, err := l.Axis(axis)
	if err != nil {
		return Layout{}, err
	}
	if start < 0 || start > end || end > l.Shape[axis] {
		return Layout{}, refuse(ErrIndex, "%d to %d is out of range for axis %d of %v", start, end, axis, l.Shape)
	}
	return Strided(l.Offset+start*l.Stride(axis), with(l.Shape, axis, end-start), l.Strides()), nil
}

// Step keeps every step-th position along an axis. A negative step starts from the last.
func (l Layout) Step(axis, step int) (Layout, error) {
	axis, err := l.Axis(axis)
	if err != nil {
		return Layout{}, err
	}
	if step == 0 {
		return Layout{}, refuse(ErrArgument, "the step along axis %d of %v is 0", axis, l.Shape)
	}
	size, stride, offset := l.Shape[axis], l.Stride(axis), l.Offset
	if size == 0 {
		return l, nil
	}
	step = min(max(step, -size), size) // a longer one means the same, and could overflow
	if step < 0 {
		offset += (size - 1) * stride
	}
	kept := (size-1)/abs(step) + 1
	return Strided(offset, with(l.Shape, axis, kept), with(l.Strides(), axis, stride*step)), nil
}

// Index keeps one position along an axis, and drops the axis.
func (l Layout) Index(axis, i int) (Layout, error) {
	axis, err := l.Axis(axis)
	if err != nil {
		return Layout{}, err
	}
	if i < 0 || i >= l.Shape[axis] {
		return Layout{}, refuse(ErrIndex, "%d is out of range for axis %d of %v; positions count from 0", i, axis, l.Shape)
	}
	skipping := func(kept int) int {
		if kept < axis {
			return kept
		}
		return kept + 1
	}
	return l.ofAxes(l.Offset+i*l.Stride(axis), l.Rank()-1, skipping), nil
}

// Permute makes the old axis axes[i] the new axis i.
func (l Layout) Permute(axes []int) (Layout, error) {
	seen := make([]int, 0, 8)
	for _, given := range axes {
		axis, err := l.Axis(given)
		if err != nil || slices.Contains(seen, axis) {
			break
		}
		seen = append(seen, axis)
	}
	if len(seen) != l.Rank() || len(axes) != l.Rank() {
		return Layout{}, refuse(ErrShape, "%v does not name each axis of %v once", slices.Clone(axes), l.Shape)
	}
	return l.ofAxes(l.Offset, l.Rank(), func(i int) int { return seen[i] }), nil
}

// Transpose swaps the last two axes, if there are two.
func (l Layout) Transpose() Layout {
	last := l.Rank() - 1
	if last < 1 {
		return l
	}
	return l.ofAxes(l.Offset, l.Rank(), func(i int) int {
		if i < last-1 {
			return i
		}
		return 2*last - 1 - i
	})
}

// NewAxis adds an axis of size 1, which has this number in the result.
func (l Layout) NewAxis(axis int) (Layout, error) {
	if axis < -l.Rank()-1 || axis > l.Rank() {
		return Layout{}, refuse(ErrShape, "%v has no place for a new axis %d", l.Shape, axis)
	}
	if axis < 0 {
		axis += l.Rank() + 1
	}
	return Strided(l.Offset, slices.Insert(slices.Clone(l.Shape), axis, 1), slices.Insert(l.Strides(), axis, 0)), nil
}

// Broadcast repeats the axes of size 1, and adds leading ones, to reach a shape. It keeps the slice.
func (l Layout) Broadcast(shape []int) (Layout, error) {
	if slices.Equal(l.Shape, shape) {
		return l, nil
	}
	if _, err := Count(shape); err != nil {
		return Layout{}, err
	}
	added := len(shape) - l.Rank()
	strides := make([]int, len(shape))
	for axis, size := range l.Shape {
		if added < 0 || size != 1 && size != shape[added+axis] {
			return Layout{}, refuse(ErrShape, "%v does not broadcast to %v", l.Shape, shape)
		}
		if size != 1 {
			strides[added+axis] = l.Stride(axis)
		}
	}
	return Strided(l.Offset, shape, strides), nil
}

// Unbroadcast cuts each axis that only repeats down to size 1.
func (l Layout) Unbroadcast() Layout {
	if l.IsDense() {
		return l
	}
	shape := slices.Clone(l.Shape)
	for axis, stride := range l.strides {
		if stride == 0 {
			shape[axis] = 1
		}
	}
	return Strided(l.Offset, shape, l.strides)
}

// Windows turns an axis into the windows that start step apart, and adds a last axis that runs
// along each window.
func (l Layout) Windows(axis, size, step int) (Layout, error) {
	axis, err := l.Axis(axis)
	if err != nil {
		return Layout{}, err
	}
	length, stride := l.Shape[axis], l.Stride(axis)
	if size < 1 || step < 1 {
		return Layout{}, refuse(ErrArgument, "the size %d and the step %d must be positive", size, step)
	}
	if size > length {
		return Layout{}, refuse(ErrShape, "a window of %d does not fit in axis %d of %v", size, axis, l.Shape)
	}
	step = min(step, length) // a longer one means the same, and could overflow
	shape := append(with(l.Shape, axis, (length-size)/step+1), size)
	if _, err := Count(shape); err != nil {
		return Layout{}, err
	}
	return Strided(l.Offset, shape, append(with(l.Strides(), axis, stride*step), stride)), nil
}

// Diagonal replaces the last two axes with the elements whose column is their row plus offset.
func (l Layout) Diagonal(offset int) (Layout, error) {
	row, column := l.Rank()-2, l.Rank()-1
	if row < 0 {
		return Layout{}, refuse(ErrShape, "%v has no diagonal, which needs two axes", l.Shape)
	}
	offset = min(max(offset, -l.Shape[row]), l.Shape[column])
	firstRow, firstColumn := max(-offset, 0), max(offset, 0)
	length := min(l.Shape[row]-firstRow, l.Shape[column]-firstColumn)
	start := l.Offset + firstRow*l.Stride(row) + firstColumn*l.Stride(column)
	stride := l.Stride(row) + l.Stride(column)
	return Strided(start, with(l.Shape[:column], row, length), with(l.Strides()[:column], row, stride)), nil
}

// Part counts in pieces of elements, and keeps one of the parts pieces of each element.
func (l Layout) Part(part, parts int) Layout {
	strides := l.Strides()
	for axis := range strides {
		strides[axis] *= parts
	}
	return Strided(l.Offset*parts+part, l.Shape, strides)
}

// Reshape has the same elements in the same order. One size may be -1, for what is left. It fails
// if no strides can describe the result.
func (l Layout) Reshape(shape []int) (Layout, error) {
	fitted, ok := Fit(shape, l.Len())
	if !ok {
		return Layout{}, refuse(ErrShape, "cannot reshape %v to %v", l.Shape, slices.Clone(shape))
	}
	if l.IsDense() {
		return Layout{Offset: l.Offset, Shape: fitted}, nil
	}

	// From the innermost outwards, each new axis takes a factor of one evenly spaced run.
	runs := Merge(Dims(l))
	strides := make([]int, len(fitted))
	left, stride := 1, 0
	for axis := len(fitted) - 1; axis >= 0; axis-- {
		if left == 1 && len(runs) > 0 {
			left, stride = runs[0].Size, runs[0].Strides[0]
			runs = runs[1:]
		}
		if left%fitted[axis] != 0 {
			return Layout{}, refuse(ErrShape, "a view of %v with the strides %v cannot be seen as %v; Copy it first",
				l.Shape, l.strides, fitted)
		}
		strides[axis] = stride
		left /= fitted[axis]
		stride *= fitted[axis]
	}
	return Strided(l.Offset, fitted, strides), nil
}

func abs(x int) int { return max(x, -x) }
