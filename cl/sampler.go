package cl

import (
	"github.com/clgo-dev/clgo/cl/internal/core"
	"github.com/clgo-dev/clgo/cl/internal/opencl"
)

// A Sampler says how a kernel reads an image between and beyond its pixels.
type Sampler struct {
	h       core.Handle
	context *Context
}

// AddressingMode is what a read outside an image gives.
type AddressingMode int

// The modes. Clamp gives the border colour, and the two that repeat need normalized coordinates.
const (
	AddressingNone AddressingMode = opencl.CL_ADDRESS_NONE + iota
	AddressingClampToEdge
	AddressingClamp
	AddressingRepeat
	AddressingMirroredRepeat
)

// String is the constant's name without its prefix.
func (m AddressingMode) String() string {
	return enumName(m, AddressingNone, "None ClampToEdge Clamp Repeat MirroredRepeat")
}

// FilterMode is what a read between pixels gives.
type FilterMode int

// The nearest pixel, or a weighted mean of those around.
const (
	FilterNearest FilterMode = opencl.CL_FILTER_NEAREST + iota
	FilterLinear
)

// String is the constant's name without its prefix.
func (m FilterMode) String() string { return enumName(m, FilterNearest, "Nearest Linear") }

func (s *Sampler) handle() *core.Handle { return &orEmpty(s).h }

func (c *Context) newSampler(id core.ID) *Sampler {
	s := &Sampler{context: c}
	s.h.Init(id, core.Sampler, c.counters)
	return s
}

// CreateSampler makes a sampler. With normalized, coordinates run from 0 to 1.
func (c *Context) CreateSampler(normalized bool, addressing AddressingMode, filter FilterMode) (*Sampler, error) {
	const op = "create sampler"
	switch err := c.needs("images", (*Device).ImageSupport); {
	case err != nil:
		return nil, wrap(op, err)
	case addressing < AddressingNone || addressing > AddressingMirroredRepeat:
		return nil, wrap(op, refuse(ErrInvalidValue, "addressing %#x is not an AddressingMode", int(addressing)))
	case !normalized && addressing >= AddressingRepeat:
		return nil, wrap(op, refuse(ErrInvalidValue, "addressing %v needs normalized coordinates", addressing))
	case filter != FilterNearest && filter != FilterLinear:
		return nil, wrap(op, refuse(ErrInvalidValue, "filter %#x is not a FilterMode", int(filter)))
	}
	properties := []int64{
		opencl.CL_SAMPLER_NORMALIZED_COORDS, 0,
		opencl.CL_SAMPLER_ADDRESSING_MODE, int64(addressing),
		opencl.CL_SAMPLER_FILTER_MODE, int64(filter),
		0,
	}
	if normalized {
		properties[1] = 1
	}
	id, err := core.Create("clCreateSamplerWithProperties", c.handle(), properties)
	if is(err, ErrUnsupported) {
		id, err = core.Create("clCreateSampler", c.handle(), normalized, addressing, filter)
	}
	if err != nil {
		return nil, wrap(op, err)
	}
	return c.newSampler(id), nil
}

// Release gives up the sampler.
func (s *Sampler) Release() { s.handle().Release() }

// Context is the context that the sampler was made in.
func (s *Sampler) Context() *Context { return orEmpty(s).context }

func (s *Sampler) info(param int) query { return ask("clGetSamplerInfo", s.handle(), param) }

// NormalizedCoords reports whether coordinates run from 0 to 1.
func (s *Sampler) NormalizedCoords() (bool, error) {
	return s.info(opencl.CL_SAMPLER_NORMALIZED_COORDS).bool().get()
}

// AddressingMode is what a read outside the image gives.
func (s *Sampler) AddressingMode() (AddressingMode, error) {
	return number[AddressingMode, uint32](s.info(opencl.CL_SAMPLER_ADDRESSING_MODE)).get()
}

// FilterMode is what a read between pixels gives.
func (s *Sampler) FilterMode() (FilterMode, error) {
	return number[FilterMode, uint32](s.info(opencl.CL_SAMPLER_FILTER_MODE)).get()
}

// ReferenceCount is the driver's count of references, for debugging only.
func (s *Sampler) ReferenceCount() (int, error) {
	return s.info(opencl.CL_SAMPLER_REFERENCE_COUNT).uint().get()
}

// PropertyList reads back the names and values that made the sampler. It needs OpenCL 3.0.
func (s *Sampler) PropertyList() ([]Property, error) {
	return s.info(opencl.CL_SAMPLER_PROPERTIES).properties().get()
}
