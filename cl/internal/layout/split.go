package layout

import "slices"

// Split cuts a loop into parts of at most limit turns, within which no layout moves by more than
// limit. It calls visit for each, with the layouts' offsets at its start.
func Split(dims []Dim, offsets []int, limit int, visit func(dims []Dim, offsets []int)) {
	axis := tooLong(dims, limit)
	if axis < 0 {
		visit(dims, offsets)
		return
	}
	d := dims[axis]
	half := d.Size / 2
	if half > aligned {
		half -= half % aligned
	}
	first, second, later := slices.Clone(dims), slices.Clone(dims), slices.Clone(offsets)
	first[axis].Size, second[axis].Size = half, d.Size-half
	for i, stride := range d.Strides {
		later[i] += half * stride
	}
	Split(first, offsets, limit, visit)
	Split(second, later, limit, visit)
}

// A cut at a multiple of this keeps vectors whole.
const aligned = 4

// tooLong is the axis to cut, or -1 if the loop is within the limit.
func tooLong(dims []Dim, limit int) int {
	for i := range dims[0].Strides {
		reach, longest, most := 0, 0, 0
		for axis, d := range dims {
			distance := abs(d.Strides[i]) * (d.Size - 1)
			reach += distance
			if distance > most {
				longest, most = axis, distance
			}
		}
		if reach > limit {
			return longest
		}
	}
	if Steps(dims) <= limit {
		return -1
	}
	outermost := len(dims) - 1
	for dims[outermost].Size == 1 {
		outermost--
	}
	return outermost
}
