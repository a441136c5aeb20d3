package conform

import (
	"fmt"
	"slices"
	"strings"

	"github.com/clgo-dev/clgo/cl/array"
)

// A step is one call that makes a view.
type step struct {
	name     string
	args     []int
	from, to []int // the shapes before and after
}

func (s step) String() string {
	args := generate(len(s.args), func(i int) string { return fmt.Sprint(s.args[i]) })
	return fmt.Sprintf("%s(%s) %v", s.name, strings.Join(args, ", "), s.to)
}

func (s step) isPart() bool { return s.name == "Real" || s.name == "Imag" }

func (s step) isReadOnly() bool { return s.name == "Broadcast" || s.name == "Windows" }

// onModel takes the step in plain Go.
func (s step) onModel(m model) model {
	rank := len(m.shape)
	axis := func(i int) int { return (s.args[i] + rank) % rank }
	switch s.name {
	case "Slice":
		return m.slice(axis(0), s.args[1], s.args[2])
	case "Rows":
		return m.slice(0, s.args[0], s.args[1])
	case "Step":
		return m.step(axis(0), s.args[1])
	case "Index":
		return m.index(axis(0), s.args[1])
	case "Permute":
		return m.permute(generate(rank, axis))
	case "T":
		return m.transpose()
	case "NewAxis":
		return m.newAxis((s.args[0] + rank + 1) % (rank + 1))
	case "Reshape":
		return m.reshape(s.to...)
	case "Diagonal":
		return m.diagonal(s.args[0])
	case "Broadcast":
		return m.broadcast(s.args)
	case "Windows":
		return m.windows(axis(0), s.args[1], s.args[2])
	case "Real":
		return m.part(0)
	case "Imag":
		return m.part(1)
	}
	panic("conform: no model of " + s.name)
}

// onArray takes steps on the device. Real and Imag change the type, so they are left to the caller.
func onArray[T array.Value](a *array.Array[T], steps []step) *array.Array[T] {
	for _, s := range steps {
		switch s.name {
		case "Slice":
			a = a.Slice(s.args[0], s.args[1], s.args[2])
		case "Rows":
			a = a.Rows(s.args[0], s.args[1])
		case "Step":
			a = a.Step(s.args[0], s.args[1])
		case "Index":
			a = a.Index(s.args[0], s.args[1])
		case "Permute":
			a = a.Permute(s.args...)
		case "T":
			a = a.T()
		case "NewAxis":
			a = a.NewAxis(s.args[0])
		case "Reshape":
			a = a.Reshape(s.args...)
		case "Diagonal":
			a = a.Diagonal(s.args[0])
		case "Broadcast":
			a = a.Broadcast(s.args...)
		case "Windows":
			a = a.Windows(s.args[0], s.args[1], s.args[2])
		default:
			panic("conform: no method " + s.name)
		}
	}
	return a
}

// stepMakers invent a step that ends in a given shape. They return a step without a name if they cannot.
var stepMakers = []func(t *trial, to []int) step{
	sliceTo, rowsTo, stepTo, stepTo, indexTo, permuteTo, permuteTo, transposeTo,
	newAxisTo, reshapeTo, diagonalTo, broadcastTo, windowsTo,
}

func sliceTo(t *trial, to []int) step {
	if len(to) == 0 {
		return step{}
	}
	axis := t.IntN(len(to))
	start := t.IntN(4)
	end := start + to[axis]
	return step{"Slice", []int{t.spell(axis, len(to)), start, end}, withSize(to, axis, end+t.IntN(3)), to}
}

func rowsTo(t *trial, to []int) step {
	if len(to) == 0 {
		return step{}
	}
	start := t.IntN(4)
	end := start + to[0]
	return step{"Rows", []int{start, end}, withSize(to, 0, end+t.IntN(3)), to}
}

func stepTo(t *trial, to []int) step {
	if len(to) == 0 {
		return step{}
	}
	axis := t.IntN(len(to))
	by := choose(t, -3, -2, -1, -1, 1, 2, 3)
	distance := max(by, -by)
	size := max(to[axis]*distance-t.IntN(distance), 0)
	return step{"Step", []int{t.spell(axis, len(to)), by}, withSize(to, axis, size), to}
}

func indexTo(t *trial, to []int) step {
	axis := t.IntN(len(to) + 1)
	size := t.between(1, 3)
	return step{"Index", []int{t.spell(axis, len(to)+1), t.IntN(size)}, withAxis(to, axis, size), to}
}

func permuteTo(t *trial, to []int) step {
	from := make([]int, len(to))
	args := make([]int, len(to))
	for i, axis := range t.Perm(len(to)) {
		from[axis] = to[i]
		args[i] = t.spell(axis, len(to))
	}
	return step{"Permute", args, from, to}
}

// reversalTo reverses the order of the axes, after which no two neighbours can be taken as one.
func reversalTo(to []int) step {
	axes := upTo(len(to))
	slices.Reverse(axes)
	return step{"Permute", axes, elementsAt(to, axes), to}
}

func transposeTo(_ *trial, to []int) step {
	from := slices.Clone(to)
	slices.Reverse(from[max(len(from)-2, 0):])
	return step{"T", nil, from, to}
}

func newAxisTo(t *trial, to []int) step {
	for _, axis := range t.Perm(len(to)) {
		if to[axis] == 1 {
			return step{"NewAxis", []int{t.spell(axis, len(to))}, withSize(to, axis), to}
		}
	}
	return step{}
}

// reshapeTo starts from a shape in which a run of axes is cut up in another way.
func reshapeTo(t *trial, to []int) step {
	first := t.IntN(len(to) + 1)
	end := t.between(first, len(to))
	from := slices.Concat(to[:first], t.factors(product(to[first:end]), 3), to[end:])
	args := slices.Clone(to)
	if len(to) > 0 && product(to) > 0 && t.oneIn(3) {
		args[t.IntN(len(to))] = -1
	}
	return step{"Reshape", args, from, to}
}

func diagonalTo(t *trial, to []int) step {
	if len(to) == 0 {
		return step{}
	}
	last := len(to) - 1
	offset := t.between(-2, 2)
	matrix := []int{to[last] + max(-offset, 0), to[last] + max(offset, 0)}
	matrix[t.IntN(2)] += t.IntN(3)
	return step{"Diagonal", []int{offset}, withSize(to, last, matrix...), to}
}

func broadcastTo(t *trial, to []int) step {
	return step{"Broadcast", to, t.shrink(to), to}
}

func windowsTo(t *trial, to []int) step {
	if len(to) < 2 || product(to) == 0 {
		return step{}
	}
	last := len(to) - 1
	axis := t.IntN(last)
	by := t.between(1, 3)
	size := (to[axis]-1)*by + to[last] + t.IntN(by)
	return step{"Windows", []int{t.spell(axis, last), to[last], by}, withSize(to[:last], axis, size), to}
}
