package layout

import (
	"cmp"
	"slices"
)

// A Dim is one axis of a loop that walks several layouts together. Lists of them start with the
// innermost.
type Dim struct {
	Size    int
	Strides []int // one for each layout
}

// Dims lists the axes of layouts that have one shape, starting with the last.
func Dims(layouts ...Layout) []Dim {
	shape := layouts[0].Shape
	dims := make([]Dim, len(shape))
	room := make([]int, len(shape)*len(layouts))
	for i := range dims {
		axis := len(shape) - 1 - i
		dims[i] = Dim{shape[axis], room[i*len(layouts):][:len(layouts)]}
		for j, l := range layouts {
			dims[i].Strides[j] = l.Stride(axis)
		}
	}
	return dims
}

// Merge drops the axes of size 1, and joins neighbours that every layout steps through as one.
// The loop visits the same elements in the same order. It reuses the memory of dims.
func Merge(dims []Dim) []Dim {
	merged := dims[:0]
	for _, d := range dims {
		last := len(merged) - 1
		switch {
		case d.Size == 1:
		case last >= 0 && d.continues(merged[last]):
			merged[last].Size *= d.Size
		default:
			merged = append(merged, d)
		}
	}
	return merged
}

// continues reports whether a step along d is a whole pass along inner.
func (d Dim) continues(inner Dim) bool {
	for i, stride := range d.Strides {
		if stride != inner.Strides[i]*inner.Size {
			return false
		}
	}
	return true
}

// Sort puts the axes with the least cost innermost, for a loop whose order does not matter.
func Sort(dims []Dim, cost func(Dim) int) []Dim {
	slices.SortStableFunc(dims, func(a, b Dim) int { return cmp.Compare(cost(a), cost(b)) })
	return dims
}

// Distance is how far a step along d moves in memory, in the layouts from first up to end together.
func (d Dim) Distance(first, end int) int {
	total := 0
	for _, stride := range d.Strides[first:end] {
		total += abs(stride)
	}
	return total
}

// Steps is the number of turns of a loop over dims.
func Steps(dims []Dim) int {
	n := 1
	for _, d := range dims {
		n *= d.Size
	}
	return n
}

// Closest is the axis along which one of the layouts moves least, leaving out those along which it
// stands still. It is the first of equals.
func Closest(dims []Dim, layout int) int {
	closest, least := 0, 0
	for axis, d := range dims {
		if distance := abs(d.Strides[layout]); distance != 0 && (least == 0 || distance < least) {
			closest, least = axis, distance
		}
	}
	return closest
}
