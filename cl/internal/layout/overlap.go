package layout

import "slices"

// Same reports whether two layouts put every element in the same place.
func Same(a, b Layout) bool {
	if a.Offset != b.Offset || !slices.Equal(a.Shape, b.Shape) {
		return false
	}
	for axis, size := range a.Shape {
		if size > 1 && a.Stride(axis) != b.Stride(axis) {
			return false
		}
	}
	return true
}

// MayOverlap reports whether two layouts of the same memory can share a byte. Their elements have
// aSize and bSize bytes. It is never false for two that do. It is false for two that lie apart, and
// for two that take turns, such as the even and the odd elements, or two ranges of columns.
func MayOverlap(a Layout, aSize int, b Layout, bSize int) bool {
	if a.Len() == 0 || b.Len() == 0 {
		return false
	}
	x, y := bytesOf(a, aSize), bytesOf(b, bSize)
	if x.start+x.width(0) <= y.start || y.start+y.width(0) <= x.start {
		return false
	}
	for _, period := range slices.Concat(x.strides, y.strides) {
		// Modulo the period, each lies within one stretch.
		gap := ((y.start-x.start)%period + period) % period
		if gap >= x.width(period) && gap+y.width(period) <= period {
			return false
		}
	}
	return true
}

// A footprint is a layout in bytes, from its lowest address on. Its strides are positive.
type footprint struct {
	start, element int
	sizes, strides []int
}

func bytesOf(l Layout, element int) footprint {
	f := footprint{start: l.Offset * element, element: element}
	for axis, size := range l.Shape {
		stride := l.Stride(axis) * element
		if size == 1 || stride == 0 {
			continue
		}
		f.start += min(stride*(size-1), 0)
		f.sizes = append(f.sizes, size)
		f.strides = append(f.strides, abs(stride))
	}
	return f
}

// width is the bytes from the first to past the last. Unless period is zero, it leaves out the axes
// that move by whole periods.
func (f footprint) width(period int) int {
	width := f.element
	for i, stride := range f.strides {
		if period == 0 || stride%period != 0 {
			width += stride * (f.sizes[i] - 1)
		}
	}
	return width
}
