// Package convolve slides a filter along the last one or two axes of an array. The direct method
// (direct.go) sums the products, and the Fourier method (fourier.go) multiplies spectra. cost.go
// chooses between them.
package convolve

import (
	"slices"

	"github.com/clgo-dev/clgo/cl/internal/dtype"
	"github.com/clgo-dev/clgo/cl/internal/engine"
	"github.com/clgo-dev/clgo/cl/internal/layout"
)

// mostTaps is the longest filter along an axis. The direct kernels count positions in 32 bits.
const mostTaps = 1 << 29

// A Span is the part of the full convolution that is wanted along one axis. It must not be empty.
type Span struct{ Start, Length int }

// An axis is one of the two that the filter slides along. Its result is
//
//	out[i] = Σ filter[t] · x[Start + i - t]
//
// where x is zero outside its size.
type axis struct {
	Span
	size int // of x
	taps int // of the filter
}

// before is how far the first output's window starts before x does.
func (a axis) before() int { return a.taps - 1 - a.Start }

// A job is always a batch of images. Signals are the rows of an image, and their filter has one row.
type job struct {
	x, filter     engine.View
	height, width axis
	images        int
	available     int // bytes of memory

	out engine.View // which the strategy makes
}

var algorithm = engine.Algorithm[dtype.Type, *job]{Name: "convolve", Strategies: []engine.Strategy[dtype.Type, *job]{
	{Name: "fourier", Suits: fourierSuits, Programs: fourierPrograms, Run: byFourier},
	{Name: "direct", Programs: directPrograms, Run: directly},
}}

// Convolve returns a new, dense array. There is a span for each of the filter's axes, and neither
// those nor as many last axes of x are empty.
func Convolve(c *engine.Call, x, filter engine.View, spans []Span) engine.View {
	shape := slices.Clone(x.Shape[:x.Rank()-len(spans)])
	for _, span := range spans {
		shape = append(shape, span.Length)
	}
	_, err := layout.Count(shape)
	c.Check(err)
	if !c.OK() {
		return engine.View{}
	}

	j := &job{x: withRows(c, x), filter: withRows(c, filter), available: c.Available()}
	batch := j.x.Rank() - 2
	if len(spans) == 1 {
		spans = []Span{{Length: j.x.Shape[batch]}, spans[0]}
	}
	j.images = layout.Product(j.x.Shape[:batch])
	j.height = axis{spans[0], j.x.Shape[batch], j.filter.Shape[0]}
	j.width = axis{spans[1], j.x.Shape[batch+1], j.filter.Shape[1]}
	if j.outputs() > 0 {
		j.trimFilter(c, 0, &j.height)
		j.trimFilter(c, 1, &j.width)
	}
	algorithm.Run(c, x.Type, j)
	return j.out.As(shape...)
}

// withRows makes a vector a matrix of one row.
func withRows(c *engine.Call, v engine.View) engine.View {
	if v.Rank() == 1 {
		return c.Reshape(v, 1, v.Shape[0])
	}
	return v
}

// trimFilter drops the taps that never meet x, which only a filter larger than x can have.
func (j *job) trimFilter(c *engine.Call, index int, a *axis) {
	first := max(a.Start-a.size+1, 0)
	end := min(a.Start+a.Length, a.taps)
	if end-first < a.taps {
		j.filter = c.Slice(j.filter, index, first, end)
		a.Start -= first
		a.taps = end - first
	}
	if a.taps > mostTaps {
		c.Refuse(engine.ErrShape, "the filter has %d taps along an axis, and the limit is 2^29", a.taps)
	}
}

func (j *job) outputs() int { return j.images * j.height.Length * j.width.Length }

// allocResult makes the job's result, with its batch as one axis.
func (j *job) allocResult(c *engine.Call) {
	j.out = c.Alloc(j.x.Type, j.images, j.height.Length, j.width.Length)
}
