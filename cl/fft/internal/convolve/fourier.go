package convolve

import (
	"github.com/clgo-dev/clgo/cl/fft/internal/transform"
	"github.com/clgo-dev/clgo/cl/internal/algo/elementwise"
	"github.com/clgo-dev/clgo/cl/internal/dtype"
	"github.com/clgo-dev/clgo/cl/internal/engine"
	"github.com/clgo-dev/clgo/cl/internal/layout"
)

// The Fourier method pads x with zeros, and cuts it into blocks that overlap. The product of a block's
// spectrum and the filter's is a convolution that wraps around. Only the first outputs are spoiled by
// that, and the block before has those (overlap-save).

// A blocking is how one axis is cut.
type blocking struct {
	length, blocks int
	hop            int // from one block to the next, and so the outputs that each one gives
	lead           int // the zeros before x
	skip           int // the outputs of a block before those
}

func (b blocking) padded() int { return (b.blocks-1)*b.hop + b.length }

// A blockRule gives the length of a block. It is a power of two, so that there are few programs. It is
// several times the filter's, since that much of each block is wasted.
type blockRule struct{ shortest, filters int }

func (r blockRule) length(taps int) int {
	return max(engine.PowerOfTwoFrom(r.filters*taps), r.shortest)
}

// blockingOf is for an axis that is transformed.
func blockingOf(a axis, rule blockRule) blocking {
	// One block need only be so long that what wraps around misses the span.
	whole := transform.FastLength(max(a.Start+a.Length, a.size+a.before()))
	length := rule.length(a.taps)
	hop := (length - a.taps + 1) / engine.Quad * engine.Quad
	if whole <= 2*length {
		return blocking{length: whole, blocks: 1, hop: a.Length, skip: a.Start}
	}
	return blocking{length: length, blocks: engine.CeilDiv(a.Length, hop), hop: hop, lead: a.before(), skip: a.taps - 1}
}

// The axes of the blocks, which are images × blocks down × blocks across × height × width.
const (
	blockHeight = 3
	blockWidth  = 4
)

// A cutting is how a job is cut into blocks, and which of their axes are transformed.
type cutting struct {
	height, width blocking
	axes          []int
}

// cuttingOf leaves an axis as it is if the filter has one tap there. With a single tap, it takes the width.
func cuttingOf(t engine.Target, j *job) cutting {
	m := modelOf(t)
	asItIs := func(a axis) blocking { return blocking{length: a.size, blocks: 1, hop: a.size} }
	switch {
	case j.height.taps == 1:
		return cutting{asItIs(j.height), blockingOf(j.width, m.signalBlocks), []int{blockWidth}}
	case j.width.taps == 1:
		return cutting{blockingOf(j.height, m.imageBlocks), asItIs(j.width), []int{blockHeight}}
	}
	return cutting{blockingOf(j.height, m.imageBlocks), blockingOf(j.width, m.imageBlocks), []int{blockHeight, blockWidth}}
}

// product is the formula that multiplies the spectra of reals of a type, and the type of those spectra.
func product(element dtype.Type) (engine.Formula, dtype.Type) {
	spectrum := transform.ComplexOf(element)
	f := engine.Builtin("multiply_wrapping(p0, p1)", spectrum, spectrum)
	f.Inputs = f.Params
	return f, spectrum
}

// fourierPrograms leaves out those of the transforms, which depend on their lengths.
func fourierPrograms(_ engine.Target, element dtype.Type) []engine.Program {
	f, spectrum := product(element)
	return []engine.Program{
		elementwise.FillProgram(element), elementwise.CopyProgram(element), elementwise.Program(spectrum, spectrum, f),
	}
}

func byFourier(c *engine.Call, j *job) {
	if j.outputs() == 0 {
		j.allocResult(c)
		return
	}
	cut := cuttingOf(c.Target, j)
	response := cut.filterSpectrum(c, j)
	spectra := cut.blockSpectra(c, j)
	f, spectrum := product(j.x.Type)
	elementwise.Evaluate(c, spectra, spectrum, f, engine.Operand{View: spectra}, engine.Operand{View: response})
	c.Drop(response)
	if !c.OK() {
		return
	}

	halved := cut.width
	if cut.axes[len(cut.axes)-1] == blockHeight {
		halved = cut.height
	}
	blocks := transform.InverseReal(c, spectra, halved.length, cut.axes)
	c.Drop(spectra)
	j.allocResult(c)
	if c.OK() {
		cut.join(c, j.out, blocks)
	}
}

// filterSpectrum broadcasts to the spectra of the blocks.
func (cut cutting) filterSpectrum(c *engine.Call, j *job) engine.View {
	shape := []int{1, 1, 1, 1, 1}
	lengths := [...]int{blockHeight: cut.height.length, blockWidth: cut.width.length}
	for _, axis := range cut.axes {
		shape[axis] = lengths[axis]
	}
	padded := elementwise.Zeros(c, j.filter.Type, shape[blockHeight:]...)
	defer c.Drop(padded)
	elementwise.Assign(c, c.Slice(c.Slice(padded, 0, 0, j.height.taps), 1, 0, j.width.taps), j.filter)
	return transform.Real(c, padded.As(shape...), cut.axes)
}

// blockSpectra transforms the blocks where they lie in the padded copy of x.
func (cut cutting) blockSpectra(c *engine.Call, j *job) engine.View {
	height, width := cut.height.padded(), cut.width.padded()
	batch := j.x.Rank() - 2
	padded := c.Alloc(j.x.Type, append(j.x.Shape[:batch:batch], height, width)...)
	defer c.Drop(padded)
	middle := clearAround(c, padded, batch, cut.height.lead, j.height.size)
	middle = clearAround(c, middle, batch+1, cut.width.lead, j.width.size)
	elementwise.Assign(c, middle, j.x)

	blocks := layout.Strided(0,
		[]int{j.images, cut.height.blocks, cut.width.blocks, cut.height.length, cut.width.length},
		[]int{height * width, cut.height.hop * width, cut.width.hop, width, 1})
	return transform.Real(c, padded.With(blocks), cut.axes)
}

// clearAround returns count positions along an axis of v, and sets the others to zero.
func clearAround(c *engine.Call, v engine.View, axis, first, count int) engine.View {
	elementwise.Fill(c, c.Slice(v, axis, 0, first), 0)
	elementwise.Fill(c, c.Slice(v, axis, first+count, v.Shape[axis]), 0)
	return c.Slice(v, axis, first, first+count)
}

// A stretch is some consecutive blocks along an axis, that each give so many outputs.
type stretch struct{ first, blocks, outputs int }

// stretches is the blocks that give a whole hop, and the last one if it gives less. Either may be empty.
func (b blocking) stretches(outputs int) [2]stretch {
	whole := outputs / b.hop
	return [2]stretch{{0, whole, b.hop}, {whole, 1, outputs - whole*b.hop}}
}

// join copies the good outputs of each block to their place in the result.
func (cut cutting) join(c *engine.Call, out, blocks engine.View) {
	images, height, width := out.Shape[0], out.Shape[1], out.Shape[2]
	from := blocks.Strides()
	to := []int{height * width, cut.height.hop * width, cut.width.hop, width, 1}
	skipped := cut.height.skip*from[blockHeight] + cut.width.skip*from[blockWidth]
	for _, down := range cut.height.stretches(height) {
		for _, across := range cut.width.stretches(width) {
			shape := []int{images, down.blocks, across.blocks, down.outputs, across.outputs}
			part := func(v engine.View, offset int, strides []int) engine.View {
				return v.With(layout.Strided(v.Offset+offset+down.first*strides[1]+across.first*strides[2], shape, strides))
			}
			elementwise.Assign(c, part(out, 0, to), part(blocks, skipped, from))
		}
	}
}
