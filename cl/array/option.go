package array

import (
	"math/bits"
	"slices"

	"github.com/clgo-dev/clgo/cl/internal/algo/elementwise"
	"github.com/clgo-dev/clgo/cl/internal/engine"
)

// An OpOption changes one operation. One that does not apply to the operation is an error.
type OpOption struct {
	kind   optionKind
	number int                 // an axis, a correction, or how many axes there are
	axes   [engine.MaxAxes]int // an array, so that options can be compared
	then   *finish
}

type optionKind uint

const (
	optAxis optionKind = 1 << iota
	optAxes
	optAllAxes
	optKeepAxis
	optAscending
	optDescending
	optExclusive
	optTF32
	optCorrection
	optRight
	optSplitTF32
	optThen

	optsOneAxis   = optAxis | optAllAxes
	optsManyAxes  = optAxis | optAxes | optAllAxes
	optsReducing  = optsManyAxes | optKeepAxis
	optsDirection = optAscending | optDescending
	optsPrecision = optTF32 | optSplitTF32
	optsProduct   = optsPrecision | optThen
)

var optionNames = map[optionKind]string{
	0: "the zero OpOption", optAxis: "Axis", optAxes: "Axes", optAllAxes: "AllAxes", optKeepAxis: "KeepAxis",
	optAscending: "Ascending", optDescending: "Descending", optExclusive: "Exclusive", optTF32: "TF32",
	optCorrection: "Correction", optRight: "Right", optSplitTF32: "SplitTF32", optThen: "Then",
}

// Axis works along one axis: 0 is the first, and -1 the last, which is the default.
func Axis(axis int) OpOption { return OpOption{kind: optAxis, number: axis} }

// Axes reduces along up to 8 axes together. Their elements count in row-major order, in whatever
// order the axes are given.
func Axes(axes ...int) OpOption {
	option := OpOption{kind: optAxes, number: len(axes)}
	copy(option.axes[:], axes)
	return option
}

// AllAxes works on all elements as one vector.
func AllAxes() OpOption { return OpOption{kind: optAllAxes} }

// KeepAxis leaves each reduced axis in the shape with size 1, so that the result broadcasts against
// the input.
func KeepAxis() OpOption { return OpOption{kind: optKeepAxis} }

// Ascending puts the smallest first. It is the default of sorts.
func Ascending() OpOption { return OpOption{kind: optAscending} }

// Descending puts the largest first. It is the default of [TopK].
func Descending() OpOption { return OpOption{kind: optDescending} }

// Exclusive leaves each element out of its own result in a [Scan], which then starts with the identity.
func Exclusive() OpOption { return OpOption{kind: optExclusive} }

// Correction makes [Variance] divide by the number of elements less n. With 1 it is a sample's variance.
func Correction(n int) OpOption { return OpOption{kind: optCorrection, number: n} }

// Right makes [SearchSorted] find the place after equal elements, and not before them.
func Right() OpOption { return OpOption{kind: optRight} }

// TF32 lets a float32 matrix product round its operands to 11 significant bits, which is several
// times faster on tensor cores. Other devices keep full precision.
func TF32() OpOption { return OpOption{kind: optTF32} }

// SplitTF32 lets a float32 matrix product split each element into a high and a low part of 11 bits, and
// multiply those on tensor cores. That is about as accurate as the plain product, and a large one is
// faster on NVIDIA's Hopper GPUs. Small products and other devices stay plain.
//
// Infinities and NaN have the same effect as in the plain product, but finite terms that overflow may give
// NaN. Elements under about 1e-34 keep fewer bits, and one under 1e-41 counts as zero. The parts
// take scratch memory of twice the operands' size.
func SplitTF32() OpOption { return OpOption{kind: optSplitTF32} }

// A finish is what Then applies.
type finish struct {
	def  *definition
	args []any
}

// Then applies a function to each element of a matrix product before it is stored, with no further
// pass. The element is f's first parameter, and args are the others, as for [Func.Map]. Up to six may
// be arrays, which broadcast to the product's shape. So this adds a bias and a residual:
//
//	layer := Define[float32]("sum, bias, residual", "max(sum + bias, 0) + residual")
//	MatMul(s, x, weights.T(), Then(layer, bias, x))
//
// T is the type of the product's sums: float64 for float64 operands, and otherwise float32.
func Then[T float32 | float64](f *Func[T], args ...any) OpOption {
	return OpOption{kind: optThen, then: &finish{f.definition(), slices.Clone(args)}}
}

type options struct {
	set        optionKind
	axes       []int // as they were given
	correction int
	then       *finish
}

func (o options) has(kind optionKind) bool { return o.set&kind != 0 }

var lastAxis = []int{-1}

// readOptions checks that each option is of an allowed kind.
func readOptions(c *engine.Call, opts []OpOption, allowed optionKind) options {
	o := options{axes: lastAxis}
	for _, opt := range opts {
		switch name := optionNames[opt.kind]; {
		case opt.kind&allowed == 0:
			c.Refuse(ErrArgument, "%s does not apply", name)
		case o.has(opt.kind & (optAxis | optAxes)):
			c.Refuse(ErrArgument, "%s is given twice; a reduction takes several axes in one Axes", name)
		case opt.kind == optAxis:
			o.axes = []int{opt.number}
		case opt.kind == optAxes && opt.number > len(opt.axes):
			c.Refuse(ErrArgument, "Axes has %d axes, and the limit is %d", opt.number, len(opt.axes))
		case opt.kind == optAxes:
			o.axes = opt.axes[:opt.number]
		case o.has(opt.kind & optThen):
			c.Refuse(ErrArgument, "Then is given twice; write both steps in one Func")
		case opt.kind == optThen:
			o.then = opt.then
		case opt.kind == optCorrection:
			o.correction = opt.number
		}
		o.set |= opt.kind
	}
	agree := bits.OnesCount(uint(o.set&optsManyAxes)) <= 1 && o.set&optsDirection != optsDirection &&
		o.set&optsPrecision != optsPrecision
	c.Require(agree, ErrArgument, "the options contradict each other")
	return o
}

// axesOf is the axes of a shape that the options choose, in rising order.
func (o options) axesOf(c *engine.Call, shape []int) (axes []int) {
	if o.has(optAllAxes) {
		return engine.OtherAxes(len(shape), nil)
	}
	axes = c.DistinctAxes(shape, o.axes)
	slices.Sort(axes)
	return axes
}

// reducing is the axes that a reduction of a shape runs along, and the shape of its result.
// A single value counts as a vector.
func (o options) reducing(c *engine.Call, shape []int) (axes, result []int) {
	if len(shape) == 0 && !o.has(optAllAxes) && len(o.axes) > 0 {
		_, result = o.reducing(c, []int{1})
		return nil, result
	}
	axes = o.axesOf(c, shape)
	if o.has(optKeepAxis) {
		return axes, engine.Resized(shape, 1, axes...)
	}
	return axes, engine.SizesOf(shape, engine.OtherAxes(len(shape), axes))
}

// alongOne returns the one axis that the options choose, and v, which for AllAxes becomes a vector.
// A single value counts as a vector too.
func (o options) alongOne(c *engine.Call, v engine.View) (engine.View, int) {
	if o.has(optAllAxes) || v.Rank() == 0 {
		v = elementwise.Reshape(c, v, v.Len())
	}
	if axes := o.axesOf(c, v.Shape); c.OK() {
		return v, axes[0]
	}
	return v, 0
}
