package conform

import "slices"

// A model stands for a view: its shape, and the position of each of its elements, in row-major order,
// in the slice that it is a view of.
type model struct {
	shape []int
	at    []int
}

// dense is the model of a whole slice in row-major order.
func dense(shape ...int) model { return model{shape, upTo(product(shape))} }

// reshape keeps the elements and their order.
func (m model) reshape(shape ...int) model { return model{shape, m.at} }

// pick keeps these indices along an axis, in this order. They may repeat.
func (m model) pick(axis int, indices []int) model {
	shape := withSize(m.shape, axis, len(indices))
	inner := product(m.shape[axis+1:])
	at := make([]int, 0, product(shape))
	for outer := range product(m.shape[:axis]) {
		for _, i := range indices {
			first := (outer*m.shape[axis] + i) * inner
			for j := range inner {
				at = append(at, m.at[first+j])
			}
		}
	}
	return model{shape, at}
}

// permute makes axes[i] the i-th axis.
func (m model) permute(axes []int) model {
	shape := elementsAt(m.shape, axes)
	distances := make([]int, len(axes))
	for i, axis := range axes {
		distances[i] = product(m.shape[axis+1:])
	}
	return model{shape, elementsAt(m.at, grid(0, shape, distances))}
}

// moveToEnd makes these axes the last ones.
func (m model) moveToEnd(axes ...int) model {
	return m.permute(append(otherAxes(len(m.shape), axes), axes...))
}

func (m model) slice(axis, start, end int) model {
	return m.pick(axis, upTo(end)[start:])
}

func (m model) step(axis, step int) model {
	var indices []int
	i := 0
	if step < 0 {
		i = m.shape[axis] - 1
	}
	for ; 0 <= i && i < m.shape[axis]; i += step {
		indices = append(indices, i)
	}
	return m.pick(axis, indices)
}

func (m model) index(axis, i int) model {
	return m.pick(axis, []int{i}).reshape(withSize(m.shape, axis)...)
}

func (m model) transpose() model {
	if len(m.shape) < 2 {
		return m
	}
	return m.moveToEnd(len(m.shape) - 2)
}

func (m model) newAxis(axis int) model {
	return m.reshape(withAxis(m.shape, axis, 1)...)
}

func (m model) diagonal(offset int) model {
	rank := len(m.shape)
	rows, columns := m.shape[rank-2], m.shape[rank-1]
	var indices []int
	for row := range rows {
		if column := row + offset; 0 <= column && column < columns {
			indices = append(indices, row*columns+column)
		}
	}
	flat := withAxis(m.shape[:rank-2], rank-2, rows*columns)
	return m.reshape(flat...).pick(rank-2, indices)
}

func (m model) broadcast(shape []int) model {
	for len(m.shape) < len(shape) {
		m = m.newAxis(0)
	}
	for axis, size := range shape {
		if m.shape[axis] != size {
			m = m.pick(axis, make([]int, size))
		}
	}
	return m
}

func (m model) windows(axis, size, step int) model {
	var indices []int
	for start := 0; start+size <= m.shape[axis]; start += step {
		for i := range size {
			indices = append(indices, start+i)
		}
	}
	split := withSize(m.shape, axis, len(indices)/size, size)
	return m.pick(axis, indices).reshape(split...).moveToEnd(axis + 1)
}

// part turns positions among complex numbers into those of their real (0) or imaginary (1) parts.
func (m model) part(which int) model {
	at := make([]int, len(m.at))
	for i, position := range m.at {
		at[i] = 2*position + which
	}
	return model{m.shape, at}
}

// distances is how far apart the first two elements along each axis are. The model must not be empty.
func (m model) distances() []int {
	distances := make([]int, len(m.shape))
	for axis, size := range m.shape {
		if size > 1 {
			distances[axis] = m.at[product(m.shape[axis+1:])] - m.at[0]
		}
	}
	return distances
}

// evenlySpaced reports whether the elements are evenly spaced along every axis. A reshape needs no
// copy just when its result's are.
func (m model) evenlySpaced() bool {
	return len(m.at) == 0 || slices.Equal(m.at, grid(m.at[0], m.shape, m.distances()))
}

// lines has a list of positions for each index of the other axes. A list runs over the given axes.
func (m model) lines(axes ...int) [][]int {
	at := m.moveToEnd(axes...).at
	length := product(elementsAt(m.shape, axes))
	lines := make([][]int, product(elementsAt(m.shape, otherAxes(len(m.shape), axes))))
	for i := range lines {
		lines[i] = at[i*length : (i+1)*length]
	}
	return lines
}

// grid lists start + i*distances[0] + j*distances[1] + … for each index of a shape.
func grid(start int, shape, distances []int) []int {
	points := []int{start}
	for axis, size := range shape {
		next := make([]int, 0, len(points)*size)
		for _, point := range points {
			for i := range size {
				next = append(next, point+i*distances[axis])
			}
		}
		points = next
	}
	return points
}

// indexOf is the index along each axis of the i-th element in row-major order.
func indexOf(i int, shape []int) []int {
	index := make([]int, len(shape))
	for axis, size := range slices.Backward(shape) {
		index[axis] = i % size
		i /= size
	}
	return index
}

func elementsAt[T any](data []T, positions []int) []T {
	return generate(len(positions), func(i int) T { return data[positions[i]] })
}

func generate[T any](n int, element func(i int) T) []T {
	data := make([]T, n)
	for i := range data {
		data[i] = element(i)
	}
	return data
}

// upTo is 0, 1, … n-1.
func upTo(n int) []int { return generate(n, func(i int) int { return i }) }

func product(shape []int) int {
	n := 1
	for _, size := range shape {
		n *= size
	}
	return n
}

// withSize is a shape with any number of sizes in place of an axis.
func withSize(shape []int, axis int, sizes ...int) []int {
	return slices.Concat(shape[:axis], sizes, shape[axis+1:])
}

// withAxis is a shape with one more axis.
func withAxis(shape []int, axis, size int) []int {
	return slices.Concat(shape[:axis], []int{size}, shape[axis:])
}

func otherAxes(rank int, axes []int) []int {
	return slices.DeleteFunc(upTo(rank), func(axis int) bool { return slices.Contains(axes, axis) })
}

// broadcastShapes is the shape that these, which must fit each other, broadcast to.
func broadcastShapes(shapes ...[]int) []int {
	var result []int
	for _, shape := range shapes {
		for len(result) < len(shape) {
			result = withAxis(result, 0, 1)
		}
		for axis, size := range shape {
			if size != 1 {
				result[len(result)-len(shape)+axis] = size
			}
		}
	}
	return result
}
