package convolve

import (
	"github.com/clgo-dev/clgo/cl/fft/internal/transform"
	"github.com/clgo-dev/clgo/cl/internal/engine"
)

// A model estimates the nanoseconds that each method takes on a kind of device. Those for an element
// are of one compute unit, in float32.
type model struct {
	directStart     float64
	output, product float64 // of the direct method
	loneTask        float64 // how much longer a task takes with a compute unit to itself

	fourierStart float64
	copied       float64    // an output, into the blocks and out of them
	transformed  [2]float64 // an element of a block, there and back, along one axis or both

	signalBlocks, imageBlocks blockRule

	patience float64 // the longest that the direct method may take when memory is short
}

// The figures are fitted to timings on an NVIDIA H100, and on a core with AVX-512 under PoCL.
var (
	groupsModel = model{
		directStart: 10e3, output: 0.28, product: 0.007, loneTask: 1.5,
		fourierStart: 70e3, copied: 0.9, transformed: [2]float64{1.2, 2.3},
		signalBlocks: blockRule{shortest: 4096, filters: 8}, imageBlocks: blockRule{shortest: 512, filters: 4},
		patience: 1e9, // a GPU with a display ends a kernel that takes a few seconds
	}
	serialModel = model{
		directStart: 20e3, output: 0.7, product: 0.024, loneTask: 1,
		fourierStart: 80e3, copied: 1, transformed: [2]float64{4, 9},
		signalBlocks: blockRule{shortest: 2048, filters: 4}, imageBlocks: blockRule{shortest: 256, filters: 4},
		patience: 30e9,
	}
)

func modelOf(t engine.Target) *model {
	if t.Serial {
		return &serialModel
	}
	return &groupsModel
}

// A filter of up to so many taps in all always gets the direct method, as the docs promise.
const fewTaps = 100

func fourierSuits(t engine.Target, j *job) bool {
	if j.filter.Len() <= fewTaps || j.outputs() == 0 {
		return false
	}
	m, cut := modelOf(t), cuttingOf(t, j)
	if max(cut.height.length, cut.width.length) > transform.MaxLength {
		return false
	}
	direct := m.direct(t, j)
	if cut.bytes(j) > float64(j.available) && direct < m.patience {
		return false
	}
	return m.fourier(t, j, cut) < direct
}

// direct counts whole tiles, since the idle part of one takes time too.
func (m *model) direct(t engine.Target, j *job) float64 {
	p := tilingOf(t, j)
	outputs := engine.GroupItems * stripOf(j.x.Type)
	if t.Serial {
		outputs = p.serialOutputs()
	}
	taps := float64(p.along.usedTaps() * p.across.usedTaps())
	task := float64(outputs) * (m.output + m.product*taps) * j.floats()
	return m.directStart + task*max(float64(p.tasks())/float64(t.Units), m.loneTask)
}

func (m *model) fourier(t engine.Target, j *job, cut cutting) float64 {
	work := m.copied*float64(j.outputs()) + m.transformed[len(cut.axes)-1]*cut.elements(j)
	return m.fourierStart + work*j.floats()/float64(t.Units)
}

// floats is the size of an element, in float32s.
func (j *job) floats() float64 { return float64(j.x.Type.Size() / 4) }

// elements is those of all blocks, and of one for the filter.
func (cut cutting) elements(j *job) float64 {
	blocks := float64(j.images)*float64(cut.height.blocks)*float64(cut.width.blocks) + 1
	return blocks * float64(cut.height.length) * float64(cut.width.length)
}

// bytes is about the most that the Fourier method holds at once. That is during the inverse transform,
// which has an input and a result, and may need as much again between its passes.
func (cut cutting) bytes(j *job) float64 {
	return 4 * cut.elements(j) * float64(j.x.Type.Size())
}
