package transform

import (
	"cmp"
	"embed"
	"math"
	"slices"

	"github.com/clgo-dev/clgo/cl/internal/dtype"
	"github.com/clgo-dev/clgo/cl/internal/engine"
	"github.com/clgo-dev/clgo/cl/internal/layout"
)

// A form is how an array holds the n complex points of a line.
type form int

const (
	complexes form = iota
	reals          // their real parts alone
	pairs          // 2n real numbers, of which two make a point
	oddHalf        // the first half, since the rest are its conjugates; n is odd
	evenHalf       // the n+1 points of the spectrum of the 2n real numbers that are their pairs
)

//go:embed *.cl *.h
var files embed.FS

var constants = engine.Constants{
	"COMPLEXES": int(complexes), "REALS": int(reals), "PAIRS": int(pairs), "ODD_HALF": int(oddHalf), "EVEN_HALF": int(evenHalf),
	"LARGEST_PRIME": largestPrime, "LARGEST_RADIX": largestRadix,
}

// The views of a walk over lines.
const (
	inView = iota
	outView
	countView // counts along one axis
	views
)

// An end is how the points of a line lie in the input or in the output.
type end struct {
	form   form
	stride int
}

// A job is the transforms of some lines. job.h is its other half.
type job struct {
	in, out  engine.View // the output is dense
	axis     int
	from, to end
	lines    []layout.Dim
	points   int

	conjugates bool       // the input
	scale      complex128 // of the output's real parts, and of its imaginary ones

	table  engine.View // Bluestein's filter and chirp, if the length needs them
	padded int         // and its length
	circle int         // if the lines are parts of longer ones, the length that this pass completes
}

// between aims a job at the lines along an axis of two arrays.
func (j job) between(in, out engine.View, axis int) job {
	j.in, j.out, j.axis = in, out, axis
	j.from.stride, j.to.stride = in.Stride(axis), out.Stride(axis)
	j.lines = make([]layout.Dim, 0, in.Rank())
	for other := in.Rank() - 1; other >= 0; other-- {
		if other != axis {
			j.lines = append(j.lines, dim(in.Shape[other], in.Stride(other), out.Stride(other), 0))
		}
	}
	return j
}

func dim(size, inStride, outStride, countStride int) layout.Dim {
	return layout.Dim{Size: size, Strides: []int{inStride, outStride, countStride}}
}

// precision is the type of the real numbers.
func (j job) precision() dtype.Type { return ComplexOf(j.in.Type).Part() }

// isAcross reports whether the next line is nearer in a view's memory than the next point.
func (j job) isAcross(view int) bool {
	stride := [...]int{inView: j.from.stride, outView: j.to.stride}[view]
	return slices.ContainsFunc(j.lines, func(d layout.Dim) bool {
		distance := d.Distance(view, view+1)
		return d.Size > 1 && distance != 0 && distance < max(stride, -stride)
	})
}

// walkLines is walk over the job's lines. Those that are neighbours in memory are so in the walk.
func (j job) walkLines(c *engine.Call, launch func(turns int, args []any)) {
	leading := outView
	if j.isAcross(inView) {
		leading = inView
	}
	j.walk(c, layout.Sort(layout.Merge(slices.Clone(j.lines)), func(d layout.Dim) int {
		return cmp.Or(d.Distance(leading, leading+1), math.MaxInt) // a broadcast axis comes last
	}), launch)
}

// walk calls launch for each part of a loop over dims, with the arguments for JOB_PARAMETERS.
func (j job) walk(c *engine.Call, dims []layout.Dim, launch func(turns int, args []any)) {
	if !c.OK() {
		return
	}
	dims = engine.AtLeastOne(layout.Merge(dims), views)
	sign := 1 - 2*engine.Bit(j.conjugates)
	numbers := engine.Long8(int(j.from.form), j.from.stride, sign, int(j.to.form), j.to.stride, j.points, j.padded, j.circle)
	var scale any = j.scale
	if j.precision() == dtype.Float32 {
		scale = complex64(j.scale)
	}
	c.InShortWalks(dims, []layout.Layout{j.in.Layout, j.out.Layout, {}}, func(walk engine.ShortWalk) {
		args := walk.Append(make([]any, 0, 20))
		launch(walk.Turns(), append(args, j.in.Mem, j.out.Mem, j.table.Argument(), numbers, scale))
	})
}
