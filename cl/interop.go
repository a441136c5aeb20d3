package cl

import (
	"cmp"
	"slices"
	"sync"
	"unsafe"

	"github.com/clgo-dev/clgo/cl/internal/core"
	"github.com/clgo-dev/clgo/cl/internal/opencl"
)

// An Object is a *Platform, *Device, *Context, *CommandQueue, *MemObject, *Sampler, *Program,
// *Kernel or *Event.
type Object interface{ handle() *core.Handle }

// Lend returns an object's OpenCL handle, such as its cl_mem, for another library. The handle stays
// valid until giveBack is called, even if the object is released or collected meanwhile.
func Lend(object Object) (raw unsafe.Pointer, giveBack func(), err error) {
	if object == nil {
		return nil, nil, wrap("lend", released(core.Kinds))
	}
	word, giveBack, err := hold(object.handle(), true)
	return core.Pointer(word), giveBack, wrap("lend", err)
}

func hold(h *core.Handle, lend bool) (raw uintptr, giveBack func(), err error) {
	id, err := core.Share(h)
	if err != nil {
		return 0, nil, err
	}
	if raw, err = core.Raw(h, lend); err != nil {
		id.Release()
		return 0, nil, err
	}
	return raw, sync.OnceFunc(id.Release), nil
}

// ExtensionFunction returns the address of an extension's C function. A driver may return one for
// an extension that a device lacks, so check [Device.HasExtension] too.
func (p *Platform) ExtensionFunction(name string) (unsafe.Pointer, error) {
	word, err := core.Call("clGetExtensionFunctionAddressForPlatform", p.handle(), name)
	if err == nil && word == 0 {
		err = refuse(ErrUnsupported, "the platform has no such function")
	}
	return core.Pointer(uintptr(word)), wrap("look up "+name, err)
}

// AdoptContext wraps another library's cl_context. Like every Adopt method it takes a reference of
// its own, so the caller still releases theirs, and it trusts that raw is what it is said to be.
func AdoptContext(raw unsafe.Pointer, opts ...OpenOption) (*Context, error) {
	const op = "adopt context"
	config := configure(opts)
	if config.properties != nil || config.onError != nil {
		config.err = refuse(ErrInvalidValue, "WithProperties and WithErrorHandler apply only to a new context")
	}
	all, err := Devices()
	if err := cmp.Or(config.err, err); err != nil {
		return nil, wrap(op, err)
	}
	id, err := core.Adopt(core.Context, uintptr(raw), nil, true)
	if err != nil {
		return nil, wrap(op, err)
	}
	var h core.Handle
	h.Init(id, core.Context, nil)
	defer h.Release()
	raws := list[uintptr](ask("clGetContextInfo", &h, opencl.CL_CONTEXT_DEVICES))
	devices, err := pick(all, raws)
	if err == nil {
		id, err = core.Share(&h)
	}
	if err != nil {
		return nil, wrap(op, err)
	}
	return wrapContext(id, devices, config), nil
}

// pick finds the devices that a query has named.
func pick(known []*Device, raws answer[[]uintptr]) (devices []*Device, err error) {
	for _, raw := range raws.value {
		i := slices.IndexFunc(known, func(d *Device) bool { return d.raw == raw })
		if i < 0 {
			return nil, refuse(ErrInvalidDevice, "the object is on a sub-device that clgo did not make")
		}
		devices = append(devices, known[i])
	}
	return devices, raws.err
}

// adopt takes a reference to raw, checks that it is of this context, and has describe wrap its id.
// entry is the kind's info query, and param its property that names the context.
func adopt[T any](c *Context, kind core.Kind, raw unsafe.Pointer, entry string, param int,
	describe func(id core.ID, info func(param int) query) (*T, error),
) (*T, error) {
	op := "adopt " + kinds[kind].name
	own, err := core.Raw(c.handle(), false)
	if err != nil {
		return nil, wrap(op, err)
	}
	id, err := core.Adopt(kind, uintptr(raw), c.handle(), true)
	if err != nil {
		return nil, wrap(op, err)
	}
	info := func(param int) query { return ask(entry, id, param) }
	if context := one[uintptr](info(param)); context.err != nil || context.value != own {
		id.Release()
		return nil, wrap(op, cmp.Or(context.err, c.owns(nil, kind)))
	}
	object, err := describe(id, info)
	if err != nil {
		id.Release()
	}
	return object, wrap(op, err)
}

// AdoptQueue wraps a cl_command_queue of this context.
func (c *Context) AdoptQueue(raw unsafe.Pointer) (*CommandQueue, error) {
	return adopt(c, core.Queue, raw, "clGetCommandQueueInfo", opencl.CL_QUEUE_CONTEXT, func(id core.ID, info func(int) query) (*CommandQueue, error) {
		devices, err := pick(c.devices, list[uintptr](info(opencl.CL_QUEUE_DEVICE)))
		properties := number[CommandQueueProperty, uint64](info(opencl.CL_QUEUE_PROPERTIES))
		if err := cmp.Or(err, properties.err); err != nil {
			return nil, err
		}
		return c.wrapQueue(id, devices[0], properties.value, c.counters), nil
	})
}

// AdoptMem wraps a cl_mem of this context.
func (c *Context) AdoptMem(raw unsafe.Pointer) (*MemObject, error) {
	return adopt(c, core.Memory, raw, "clGetMemObjectInfo", opencl.CL_MEM_CONTEXT, func(id core.ID, _ func(int) query) (*MemObject, error) {
		return c.describeMem(id)
	})
}

// describeMem takes over id, and asks the driver what it is.
func (c *Context) describeMem(id core.ID) (*MemObject, error) {
	m := new(MemObject).init(c, id, 0, 0)
	kind := number[MemObjectType, uint32](m.info(opencl.CL_MEM_TYPE))
	size := m.info(opencl.CL_MEM_SIZE).size()
	host := one[uintptr](m.info(opencl.CL_MEM_HOST_PTR)) // zero without MemUseHostPtr
	m.kind, m.size, m.hostAlignment = kind.value, size.value, c.hostAlignment(MemUseHostPtr, host.value)
	err := cmp.Or(kind.err, size.err, host.err)
	if err == nil && m.kind.isImage() {
		format, desc, pixel, failure := m.imageInfo()
		m.image, err = &imageShape{format, pixel, desc.extent()}, failure
	}
	if err != nil {
		m.Release()
		return nil, err
	}
	return m, nil
}

// AdoptSampler wraps a cl_sampler of this context.
func (c *Context) AdoptSampler(raw unsafe.Pointer) (*Sampler, error) {
	return adopt(c, core.Sampler, raw, "clGetSamplerInfo", opencl.CL_SAMPLER_CONTEXT, func(id core.ID, _ func(int) query) (*Sampler, error) {
		return c.newSampler(id), nil
	})
}

// AdoptProgram wraps a cl_program of this context.
func (c *Context) AdoptProgram(raw unsafe.Pointer) (*Program, error) {
	return adopt(c, core.Program, raw, "clGetProgramInfo", opencl.CL_PROGRAM_CONTEXT, func(id core.ID, info func(int) query) (p *Program, err error) {
		p = &Program{context: c, origin: ProgramAdopted}
		p.h.Init(id, core.Program, c.counters)
		if p.devices, err = pick(c.devices, list[uintptr](info(opencl.CL_PROGRAM_DEVICES))); err == nil {
			err = p.findBuilt()
		}
		if err != nil {
			p.Release()
			return nil, err
		}
		return p, nil
	})
}

// AdoptKernel wraps a cl_kernel of this context. Its arguments must be set anew.
func (c *Context) AdoptKernel(raw unsafe.Pointer) (*Kernel, error) {
	return adopt(c, core.Kernel, raw, "clGetKernelInfo", opencl.CL_KERNEL_CONTEXT, func(id core.ID, _ func(int) query) (*Kernel, error) {
		return newKernel(id, c, nil, c.devices)
	})
}

// AdoptEvent wraps a cl_event of this context.
func (c *Context) AdoptEvent(raw unsafe.Pointer) (*Event, error) {
	return adopt(c, core.Event, raw, "clGetEventInfo", opencl.CL_EVENT_CONTEXT, func(id core.ID, _ func(int) query) (*Event, error) {
		return c.newEvent(id), nil
	})
}
