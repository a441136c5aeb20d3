package array

import "slices"

// An OpOption changes one operation. One that does not apply to the operation is an error.
type OpOption struct {
	kind optionKind
	axis int
}

type optionKind uint

const (
	optAxis optionKind = 1 << iota
	optAllAxes
	optKeepAxis
	optAscending
	optDescending
	optExclusive
	optTF32

	optsAxes      = optAxis | optAllAxes
	optsDirection = optAscending | optDescending
)

var optionNames = map[optionKind]string{
	0: "the zero OpOption", optAxis: "Axis", optAllAxes: "AllAxes", optKeepAxis: "KeepAxis", optAscending: "Ascending",
	optDescending: "Descending", optExclusive: "Exclusive", optTF32: "TF32",
}

// Axis works along one axis: 0 is the first, and -1 the last, which is the default.
func Axis(axis int) OpOption { return OpOption{optAxis, axis} }

// AllAxes works on all elements as one vector.
func AllAxes() OpOption { return OpOption{kind: optAllAxes} }

// KeepAxis leaves a reduced axis in the shape with size 1, so that the result broadcasts against
// the input.
func KeepAxis() OpOption { return OpOption{kind: optKeepAxis} }

// Ascending puts the smallest first. It is the default of sorts.
func Ascending() OpOption { return OpOption{kind: optAscending} }

// Descending puts the largest first. It is the default of [TopK].
func Descending() OpOption { return OpOption{kind: optDescending} }

// Exclusive leaves each element out of its own result in a [Scan], which then starts with the identity.
func Exclusive() OpOption { return OpOption{kind: optExclusive} }

type options struct {
	set  optionKind
	axis int
}

func (o options) has(kind optionKind) bool { return o.set&kind != 0 }

// options checks that each option is of an allowed kind.
func (c *call) options(opts []OpOption, allowed optionKind) options {
	o := options{axis: -1}
	for _, opt := range opts {
		if opt.kind&allowed == 0 {
			c.check(refuse(ErrArgument, "%s does not apply", optionNames[opt.kind]))
		}
		c.require(opt.kind != optAxis || !o.has(optAxis), ErrArgument, "Axis is given twice; work along one axis at a time, or use AllAxes")
		if o.set |= opt.kind; opt.kind == optAxis {
			o.axis = opt.axis
		}
	}
	c.require(o.set&optsAxes != optsAxes && o.set&optsDirection != optsDirection, ErrArgument, "the options contradict each other")
	return o
}

// An axisSplit is a shape around one axis: outer × length × inner.
type axisSplit struct {
	before, after        []int
	outer, length, inner int
}

// split finds the axis that the options choose. A single value counts as a vector.
func (c *call) split(shape []int, o options) axisSplit {
	if o.has(optAllAxes) || len(shape) == 0 {
		shape = []int{product(shape)}
	}
	axis := o.axis
	if axis < 0 {
		axis += len(shape)
	}
	if axis < 0 || axis >= len(shape) {
		c.check(refuse(ErrShape, "%v has no axis %d", shape, o.axis))
		axis = 0
	}
	before, after := shape[:axis], shape[axis+1:]
	return axisSplit{before, after, product(before), shape[axis], product(after)}
}

// shape is the shape with these sizes in place of the axis.
func (a axisSplit) shape(sizes ...int) []int { return slices.Concat(a.before, sizes, a.after) }

// turned swaps the last two axes of a batch of matrices, for an operation along the axis.
func (a axisSplit) turned(v view, rows, columns int) view {
	v = v.withShape(a.outer, rows, columns).transpose()
	v.fickle = v.fickle || len(a.after) > 0
	return v
}

// rows returns v as a packed matrix whose rows run along the axis, copying it if it must.
func (c *call) rows(v view, a axisSplit) view {
	if v.transposed {
		v = c.pack(v)
	}
	return c.pack(a.turned(v, a.length, a.inner)).withShape(a.outer*a.inner, a.length)
}

// unrows undoes rows for a matrix of results, whose rows may have another length.
func (c *call) unrows(v view, a axisSplit) view {
	length := v.shape[1]
	return c.pack(a.turned(v, a.inner, length)).withShape(a.shape(length)...)
}
