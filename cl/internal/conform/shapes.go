package conform

import (
	"math"
	"slices"

	"github.com/clgo-dev/clgo/cl/array"
)

const maxRank = 8

// A scale is the kind of shape that a round works on.
type scale int

const (
	tiny   scale = iota // a few short axes
	empty               // one of them has the size 0
	deep                // as many axes as there can be
	medium              // around the sizes of tiles and work-groups
	long                // one axis takes several passes
)

// The rounds go through the scales in this order, so that even a short run has each.
var schedule = []scale{medium, deep, long, tiny, empty, tiny, medium, tiny}

const (
	shortRounds = 5
	fullRounds  = 32
)

func (t *trial) scale() scale { return schedule[t.round%len(schedule)] }

// budget is about the most elements that an array of this round should have.
func (t *trial) budget() int {
	switch {
	case t.scale() != medium && t.scale() != long:
		return 1000
	case t.Short && t.scale() == medium:
		return 1000
	case t.Short:
		return 5000
	case t.scale() == medium:
		return 20_000
	}
	return 120_000
}

func choose[T any](t *trial, values ...T) T { return values[t.IntN(len(values))] }

func (t *trial) oneIn(n int) bool { return t.IntN(n) == 0 }

// between includes both limits.
func (t *trial) between(least, most int) int { return least + t.IntN(most-least+1) }

// length is between two positive limits, with each order of magnitude as likely as any other. It is
// often a power of two or next to one.
func (t *trial) length(least, most int) int {
	exponent := math.Log2(float64(least)) + t.Float64()*math.Log2(float64(most+1)/float64(least))
	n := int(math.Exp2(exponent))
	if t.oneIn(3) {
		n = 1<<int(math.Round(exponent)) + t.between(-1, 1)
	}
	return min(max(n, least), most)
}

// lengthBeside is a size for an axis that keeps an array with these other axes within the budget.
func (t *trial) lengthBeside(others []int) int {
	return t.length(1, max(t.budget()/max(product(others), 1), 3))
}

// shape is a shape of the round's scale, with a number of axes between the limits.
func (t *trial) shape(least, most int) []int {
	var shape []int
	switch t.scale() {
	case tiny, empty:
		rank := t.between(least, min(most, 4))
		shape = generate(rank, func(int) int { return choose(t, 1, 1, 2, 3, 4, 5, 7) })
	case deep:
		shape = slices.Repeat([]int{2}, most)
		shape[0] = 3
	case medium:
		for range t.between(max(least, 1), min(most, 3)) {
			shape = append(shape, t.length(1, min(t.budget()/product(shape), 2000)))
		}
	case long:
		shape = []int{t.longLength()}
		for range t.between(max(least, 1), min(most, 3)) - 1 {
			shape = append(shape, t.between(1, min(t.budget()/product(shape), 9)))
		}
	}
	if t.scale() == empty {
		shape = append(shape[:min(len(shape), most-1)], 0)
	}
	return elementsAt(shape, t.Perm(len(shape)))
}

// longLength is a size for the long axis. That of the first long round is near the budget.
func (t *trial) longLength() int {
	if t.round < len(schedule) {
		return t.length(t.budget()/2, t.budget())
	}
	return t.length(2000, t.budget())
}

// rowsShape is a shape whose first axis is the one that matters.
func (t *trial) rowsShape() []int {
	shape := t.shape(1, maxRank)
	axis := t.axis(shape)
	shape[0], shape[axis] = shape[axis], shape[0]
	return shape
}

// shrink is a shape that broadcasts to the given one.
func (t *trial) shrink(shape []int) []int {
	shape = slices.Clone(shape)
	for axis := range shape {
		if t.oneIn(3) {
			shape[axis] = 1
		}
	}
	if t.oneIn(2) {
		return shape[t.IntN(len(shape)+1):]
	}
	return shape
}

// maybeShrink is shrink half of the time.
func (t *trial) maybeShrink(shape []int) []int {
	if t.oneIn(2) {
		return shape
	}
	return t.shrink(shape)
}

// factors is a shape of n elements with at most so many axes, which must be one or more.
func (t *trial) factors(n, most int) []int {
	if n == 1 && t.oneIn(2) {
		return nil
	}
	shape := []int{n}
	for range t.IntN(most) {
		factor := t.between(1, 7)
		for shape[0]%factor != 0 {
			factor--
		}
		shape[0] /= factor
		shape = append(shape, factor)
	}
	return elementsAt(shape, t.Perm(len(shape)))
}

// axis is one of a shape's axes, most often the longest.
func (t *trial) axis(shape []int) int {
	if t.scale() == long && t.round < len(schedule) || t.oneIn(2) {
		return slices.Index(shape, slices.Max(shape))
	}
	return t.IntN(len(shape))
}

// spell counts an axis from the end half of the time.
func (t *trial) spell(axis, rank int) int { return axis - rank*t.IntN(2) }

// oneAxis chooses what an operation along one axis works on. It returns the shape as the operation
// sees it, which is a vector's under AllAxes.
func (t *trial) oneAxis(shape []int) (seen []int, axis int, options []array.OpOption) {
	if len(shape) == 0 || t.oneIn(6) {
		t.notef("AllAxes()")
		return []int{product(shape)}, 0, []array.OpOption{array.AllAxes()}
	}
	axis = t.axis(shape)
	return shape, axis, t.axisOption(axis, len(shape))
}

func (t *trial) axisOption(axis, rank int) []array.OpOption {
	if axis == rank-1 && t.oneIn(2) {
		return nil
	}
	spelled := t.spell(axis, rank)
	t.notef("Axis(%d)", spelled)
	return []array.OpOption{array.Axis(spelled)}
}

// someAxes chooses one, several or all axes, and returns them in rising order.
func (t *trial) someAxes(shape []int) (axes []int, options []array.OpOption) {
	rank := len(shape)
	if rank == 0 || t.oneIn(5) {
		t.notef("AllAxes()")
		return upTo(rank), []array.OpOption{array.AllAxes()}
	}
	if t.oneIn(2) {
		axis := t.axis(shape)
		return []int{axis}, t.axisOption(axis, rank)
	}
	axes = t.Perm(rank)[:t.between(min(2, rank), rank)]
	spelled := generate(len(axes), func(i int) int { return t.spell(axes[i], rank) })
	t.notef("Axes(%v...)", spelled)
	slices.Sort(axes)
	return axes, []array.OpOption{array.Axes(spelled...)}
}

// A reduction is a choice of axes to reduce.
type reduction struct {
	options []array.OpOption
	shape   []int   // of the result
	lines   [][]int // for each element of the result, the positions of those that go into it
}

func (t *trial) reduction(shape []int) reduction {
	axes, options := t.someAxes(shape)
	reduced := elementsAt(shape, otherAxes(len(shape), axes))
	if t.oneIn(3) {
		t.notef("KeepAxis()")
		options = append(options, array.KeepAxis())
		for _, axis := range axes {
			reduced = withAxis(reduced, axis, 1)
		}
	}
	return reduction{options, reduced, dense(shape...).lines(axes...)}
}

// reduceLines is the result of f for each line of a reduction.
func reduceLines[T, U any](r reduction, data []T, f func(line []T) U) []U {
	return generate(len(r.lines), func(i int) U { return f(elementsAt(data, r.lines[i])) })
}
