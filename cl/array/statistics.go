package array

import (
	"slices"

	"github.com/clgo-dev/clgo/cl/internal/algo/histogram"
	"github.com/clgo-dev/clgo/cl/internal/algo/reduce"
	"github.com/clgo-dev/clgo/cl/internal/algo/statistics"
)

// Mean is the mean along an axis, or NaN for an empty one. float16 is summed in float32. It takes
// the options of [Reduce].
func Mean[T Float](s *Scope, a *Array[T], opts ...OpOption) *Array[T] {
	c := s.call("mean")
	defer c.End()
	v := c.Input(a.view())
	axes, shape := readOptions(c, opts, optsReducing).reducing(c, v.Shape)
	return result[T](c, reduce.Mean(c, v.Type, v, axes).As(shape...))
}

// Variance is the mean squared distance from the [Mean] along an axis. A large mean does not
// swamp a small variance. Options: those of [Reduce], and [Correction].
func Variance[T Float](s *Scope, a *Array[T], opts ...OpOption) *Array[T] {
	c := s.call("variance")
	defer c.End()
	v, o := c.Input(a.view()), readOptions(c, opts, optsReducing|optCorrection)
	axes, shape := o.reducing(c, v.Shape)
	c.Require(o.correction >= 0, ErrArgument, "the correction %d is negative", o.correction)
	return result[T](c, reduce.Variance(c, v, axes, o.correction).As(shape...))
}

// Quantile is the values that lie some fractions q, from 0 to 1, of the way through the sorted
// elements along an axis. Between two elements it interpolates linearly, so 0.5 gives the median.
// The result's first axis runs over q. An empty axis, or one with a NaN, gives NaN. It takes the
// options of [Reduce].
func Quantile[T float32 | float64](s *Scope, a *Array[T], q []float64, opts ...OpOption) *Array[T] {
	c := s.call("quantile")
	defer c.End()
	v := c.Input(a.view())
	axes, shape := readOptions(c, opts, optsReducing).reducing(c, v.Shape)
	for i, fraction := range q {
		c.Require(fraction >= 0 && fraction <= 1, ErrArgument, "q[%d] is %v, which is not from 0 to 1", i, fraction)
	}
	if !c.OK() {
		return failed[T](c)
	}
	return result[T](c, statistics.Quantiles(c, v, axes, q).As(slices.Insert(shape, 0, len(q))...))
}

// The most bins of a histogram.
const maxBins = 1 << 24

// Histogram counts all of a's elements into the bins between rising edges, of which there are 2 to
// 2^24+1. A bin holds its lower edge, and the last one its upper edge too. Elements outside the
// edges, and NaNs, are not counted.
func Histogram[T Number](s *Scope, a *Array[T], edges []T) *Array[int64] {
	c := s.call("histogram")
	defer c.End()
	v, bins := c.Input(a.view()), len(edges)-1
	c.Require(bins >= 1 && bins <= maxBins, ErrArgument, "there are %d edges, and 2 to %d are needed", len(edges), maxBins+1)
	for i := 0; i < bins && c.OK(); i++ {
		if !(edges[i] < edges[i+1]) {
			c.Refuse(ErrArgument, "the edges do not rise from %v to %v", edges[i], edges[i+1])
		}
	}
	if !c.OK() {
		return failed[int64](c)
	}
	return result[int64](c, histogram.Count(c, v, edges))
}
