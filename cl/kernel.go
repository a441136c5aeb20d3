package cl

import (
	"cmp"
	"slices"
	"strings"

	"github.com/clgo-dev/clgo/cl/internal/core"
	"github.com/clgo-dev/clgo/cl/internal/opencl"
)

// A Kernel is one kernel function of a built program. For its methods that take a device, nil means the
// first that it was built for.
type Kernel struct {
	h          core.Handle
	context    *Context
	program    *Program // nil if the kernel was adopted
	name       string
	params     []param
	builds     []kernelBuild
	attributes *string // if the program's notes have them
}

// A kernelBuild is a kernel on one device.
type kernelBuild struct {
	device      *Device
	staticLocal int64 // bytes of local memory that the kernel declares itself
}

func (k *Kernel) handle() *core.Handle { return &orEmpty(k).h }

// CreateKernel returns the kernel with this name. If there is none, the error lists the program's.
func (p *Program) CreateKernel(name string) (*Kernel, error) {
	op := "create kernel " + name
	unlock, err := p.lockBuilt()
	if err != nil {
		return nil, wrap(op, err)
	}
	defer unlock()
	names := p.info(opencl.CL_PROGRAM_KERNEL_NAMES).names()
	if slices.Contains(names.value, renamed+name) {
		name = renamed + name
	} else if names.err == nil && !slices.Contains(names.value, name) {
		has := cmp.Or(strings.Join(sourceNames(names.value), ", "), "no kernels")
		return nil, wrap(op, refuse(ErrInvalidKernelName, "no such kernel; the program has %s", has))
	}
	id, err := core.Create("clCreateKernel", p.handle(), name)
	if err != nil {
		return nil, bare(op, err)
	}
	k, err := newKernel(id, p.context, p, p.built)
	return k, bare(op, err)
}

// CreateKernels returns all of the program's kernels, by name.
func (p *Program) CreateKernels() (map[string]*Kernel, error) {
	kernels, err := p.createKernels()
	if err != nil {
		return nil, wrap("create kernels", err)
	}
	byName := make(map[string]*Kernel, len(kernels))
	for _, k := range kernels {
		byName[k.name] = k
	}
	return byName, nil
}

func (p *Program) createKernels() ([]*Kernel, error) {
	unlock, err := p.lockBuilt()
	if err != nil {
		return nil, err
	}
	defer unlock()
	// Mesa's driver refuses to create no kernels.
	if count := p.info(opencl.CL_PROGRAM_NUM_KERNELS).size(); count.err == nil && count.value == 0 {
		return nil, nil
	}
	raws, err := enumerate[uintptr]("clCreateKernelsInProgram", p.handle())
	if err != nil {
		return nil, err
	}
	return adoptAll(raws, func(raw uintptr) (*Kernel, error) {
		id, err := core.Adopt(core.Kernel, raw, p.handle(), false)
		if err != nil {
			return nil, err
		}
		return newKernel(id, p.context, p, p.built)
	})
}

// newKernel takes over id, and reads what launches need to know on the given devices.
func newKernel(id core.ID, c *Context, p *Program, devices []*Device) (_ *Kernel, err error) {
	k := &Kernel{context: c, program: p}
	k.h.Init(id, core.Kernel, c.counters)
	defer func() {
		if err != nil {
			k.Release()
		}
	}()
	name, count := k.info(opencl.CL_KERNEL_FUNCTION_NAME).string(), k.info(opencl.CL_KERNEL_NUM_ARGS).uint()
	if name.err != nil {
		return nil, name.err
	}
	if count.err != nil {
		return nil, count.err
	}
	k.name, k.params = sourceName(name.value), make([]param, count.value)
	// This comes first, because local arguments count too once they are set.
	for _, d := range devices {
		local := k.groupInfo(d, opencl.CL_KERNEL_LOCAL_MEM_SIZE).ulong()
		if local.err != nil {
			return nil, local.err
		}
		k.builds = append(k.builds, kernelBuild{d, local.value})
	}
	noted, hasNotes := p.notesOrNone().Kernels[k.name]
	if hasNotes = hasNotes && len(noted.Params) == len(k.params); hasNotes {
		k.attributes = &noted.Attributes
	}
	for i := range k.params {
		if hasNotes {
			k.params[i].info = noted.Params[i]
		}
		if err := k.params[i].load(k, i); err != nil {
			return nil, err
		}
	}
	return k, nil
}

// Clone returns a copy of the kernel with the arguments that SetArg has set so far.
func (k *Kernel) Clone() (*Kernel, error) {
	id, err := core.CloneKernel(k.handle())
	if err != nil {
		return nil, wrap(k.operation("clone"), err)
	}
	clone := &Kernel{context: k.context, program: k.program, name: k.name, builds: k.builds, attributes: k.attributes}
	clone.h.Init(id, core.Kernel, k.context.counters)
	clone.params = make([]param, len(k.params))
	for i := range k.params {
		clone.params[i].paramType = k.params[i].paramType
	}
	return clone, nil
}

// Release gives up the kernel and the arguments that it keeps. Queued launches still run.
func (k *Kernel) Release() { k.handle().Release() }

// Name is the kernel function's name.
func (k *Kernel) Name() string { return orEmpty(k).name }

// Program is the program that the kernel came from, or nil if the kernel was adopted.
func (k *Kernel) Program() *Program { return orEmpty(k).program }

// Context is the context that the kernel was made in.
func (k *Kernel) Context() *Context { return orEmpty(k).context }

func (k *Kernel) operation(verb string) string { return strings.TrimSpace(verb + " " + k.Name()) }

func (k *Kernel) checkIndex(index int) error {
	if !k.handle().Live() {
		return released(core.Kernel)
	}
	if index < 0 || index >= len(k.params) {
		return refuse(ErrInvalidArgIndex, "index %d is out of range: the kernel has %d parameters", index, len(k.params))
	}
	return nil
}

// localRoom is how many bytes of local memory the arguments may take on a device.
func (k *Kernel) localRoom(d *Device) (uint64, error) {
	for _, b := range k.builds {
		if b.device != d {
			continue
		}
		// A GPU's driver refuses too much by itself, and may allow more than it reports. PoCL aborts.
		if b.staticLocal > d.localMemory && !d.dedicatedLocal {
			return 0, refuse(ErrOutOfResources, "the kernel declares %s of local memory, and the device has %s",
				byteSize(b.staticLocal), byteSize(d.localMemory))
		}
		if d.dedicatedLocal {
			return uint64(d.localMemory), nil
		}
		return uint64(d.localMemory - b.staticLocal), nil
	}
	return 0, refuse(ErrInvalidProgramExecutable, "the kernel was not built for %s in this context", d.Name())
}
