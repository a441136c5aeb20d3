package conform

import (
	"fmt"
	"slices"

	"github.com/clgo-dev/clgo/cl/array"
)

func joiningChecks[T array.Value]() []entry {
	return []entry{
		{name: "concat", run: checkConcat[T], tier: 1},
		{name: "stack", run: checkStack[T], tier: 1},
		{name: "pad-constant", run: checkPadConstant[T], tier: 1},
		{name: "pad-edge", run: func(t *trial) { checkPadFromInside[T](t, array.Edge, nearest) }, tier: 1},
		{name: "pad-reflect", run: func(t *trial) { checkPadFromInside[T](t, array.Reflect, reflected) }, tier: 1},
	}
}

// pieces makes an input of each shape, and returns their arrays and their elements.
func pieces[T array.Value](t *trial, shapes [][]int) (arrays []*array.Array[T], data [][]T) {
	for i, shape := range shapes {
		piece := input(t, fmt.Sprint("piece ", i+1), shape, anyBits[T](t))
		arrays = append(arrays, piece.array)
		data = append(data, piece.data)
	}
	return arrays, data
}

// interleave cuts each piece into so many equal runs, and takes a run from each piece in turn.
func interleave[T any](pieces [][]T, runs int) []T {
	var joined []T
	for run := range runs {
		for _, piece := range pieces {
			length := len(piece) / runs
			joined = append(joined, piece[run*length:(run+1)*length]...)
		}
	}
	return joined
}

func checkConcat[T array.Value](t *trial) {
	shape := t.shape(1, maxRank)
	axis := t.axis(shape)
	var shapes [][]int
	left := shape[axis]
	for range t.IntN(4) {
		size := t.between(0, left)
		shapes = append(shapes, withSize(shape, axis, size))
		left -= size
	}
	shapes = append(shapes, withSize(shape, axis, left))

	arrays, data := pieces[T](t, shapes)
	spelled := t.spell(axis, len(shape))
	t.notef("axis = %d", spelled)
	want := interleave(data, product(shape[:axis]))
	expect(t, "the result", array.Concat(t.s, spelled, arrays...), shape, want, sameBits)
}

func checkStack[T array.Value](t *trial) {
	shape := t.shape(0, maxRank-1)
	axis := t.IntN(len(shape) + 1)
	arrays, data := pieces[T](t, slices.Repeat([][]int{shape}, t.between(1, 3)))
	spelled := t.spell(axis, len(shape)+1)
	t.notef("axis = %d", spelled)
	want := interleave(data, product(shape[:axis]))
	expect(t, "the result", array.Stack(t.s, spelled, arrays...), withAxis(shape, axis, len(arrays)), want, sameBits)
}

// A padding is the arguments of Pad.
type padding struct {
	before, after int
	axes          []int
	options       []array.OpOption
}

// padding chooses widths that are often more than an axis is long.
func (t *trial) padding(shape []int) padding {
	p := padding{before: t.IntN(12), after: t.IntN(12)}
	p.axes, p.options = t.someAxes(shape)
	for product(p.padded(shape)) > max(product(shape), t.budget())*3 {
		p.before /= 2
		p.after /= 2
	}
	t.notef("before = %d, after = %d", p.before, p.after)
	return p
}

func (p padding) padded(shape []int) []int {
	for _, axis := range p.axes {
		shape = withSize(shape, axis, p.before+shape[axis]+p.after)
	}
	return shape
}

func checkPadConstant[T array.Value](t *trial) {
	a := input(t, "a", t.shape(1, maxRank), anyBits[T](t))
	p := t.padding(a.shape)
	fill := whole[T](t, -9, 9)()
	t.notef("fill = %v", fill)

	shape := p.padded(a.shape)
	inside := dense(shape...)
	for _, axis := range p.axes {
		inside = inside.slice(axis, p.before, p.before+a.shape[axis])
	}
	want := slices.Repeat([]T{fill}, product(shape))
	for i, position := range inside.at {
		want[position] = a.data[i]
	}
	expect(t, "the result", array.Pad(t.s, a.array, p.before, p.after, fill, p.options...), shape, want, sameBits)
}

// checkPadFromInside checks a fill that repeats the array's own elements. source gives the index that
// stands for one outside an axis of n elements.
func checkPadFromInside[T array.Value](t *trial, fill any, source func(i, n int) int) {
	shape := t.shape(1, maxRank)
	p := t.padding(shape)
	for _, axis := range p.axes {
		shape[axis] = max(shape[axis], 1) // an empty axis has nothing to repeat
	}
	a := input(t, "a", shape, anyBits[T](t))

	m := dense(shape...)
	for _, axis := range p.axes {
		n := shape[axis]
		m = m.pick(axis, generate(p.before+n+p.after, func(i int) int { return source(i-p.before, n) }))
	}
	result := array.Pad(t.s, a.array, p.before, p.after, fill, p.options...)
	expect(t, "the result", result, m.shape, elementsAt(a.data, m.at), sameBits)
}

func nearest(i, n int) int { return min(max(i, 0), n-1) }

func reflected(i, n int) int {
	switch {
	case n == 1:
		return 0
	case i < 0:
		return reflected(-i, n)
	case i >= n:
		return reflected(2*(n-1)-i, n)
	}
	return i
}
