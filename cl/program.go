package cl

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/clgo-dev/clgo/cl/internal/core"
	"github.com/clgo-dev/clgo/cl/internal/opencl"
	"github.com/clgo-dev/clgo/cl/internal/source"
)

// A Program is kernel code for some of a context's devices. [Context.Build] is the short way to one.
// For its methods that take one device, nil means its first.
type Program struct {
	h       core.Handle
	context *Context
	origin  ProgramOrigin
	devices []*Device
	// unit is the source of a program that the driver cannot build again as it is: one from the
	// cache, or one whose files it read from a temporary folder.
	unit    *source.Unit
	rebuilt atomic.Pointer[core.Handle] // stands in for h once unit has been built again

	mu         sync.RWMutex   // drivers do not expect calls during a build
	built      []*Device      // those with an executable
	notes      *notes         // from Build or BuildFS, until the next build
	lines      source.LineMap // from Build or BuildFS
	addedFlags string         // go before the user's
}

// A ProgramOrigin is what a program was made from.
type ProgramOrigin int

// The origins. A program from the cache is ProgramFromBinary.
const (
	ProgramFromSource ProgramOrigin = iota + 1
	ProgramFromBinary
	ProgramFromIL
	ProgramFromBuiltInKernels
	ProgramFromLink
	ProgramAdopted
)

// String is the constant's name without its prefix.
func (o ProgramOrigin) String() string {
	return enumName(o, ProgramFromSource, "FromSource FromBinary FromIL FromBuiltInKernels FromLink Adopted")
}

// BuildStatus is how a program's latest build, compile or link went on one device.
type BuildStatus int

// The outcomes of a build.
const (
	BuildStatusSuccess BuildStatus = -iota
	BuildStatusNone
	BuildStatusError
	BuildStatusInProgress
)

// String is the constant's name without its prefix.
func (s BuildStatus) String() string {
	return enumName(s, BuildStatusInProgress, "InProgress Error None Success")
}

// BinaryType is what a program holds for one device.
type BinaryType int

// The kinds of binary.
const (
	BinaryTypeNone           BinaryType = 0
	BinaryTypeCompiledObject BinaryType = 1
	BinaryTypeLibrary        BinaryType = 2
	BinaryTypeExecutable     BinaryType = 4
)

// String is the constant's name without its prefix.
func (t BinaryType) String() string {
	return enumName(t, 0, "None CompiledObject Library _ Executable")
}

func (p *Program) handle() *core.Handle { return cmp.Or(orEmpty(p).rebuilt.Load(), &orEmpty(p).h) }

func (c *Context) newProgram(origin ProgramOrigin, devices []*Device, entry string, args ...any) (*Program, error) {
	if (origin == ProgramFromLink || origin == ProgramFromBinary) && len(devices) > 0 {
		if err := devices[0].platform.checkCompilerRoom(); err != nil {
			return nil, err
		}
	}
	id, err := compile(entry, append([]any{c.handle()}, args...)...)
	if err != nil {
		return nil, err
	}
	p := &Program{context: c, origin: origin, devices: slices.Clone(devices)}
	p.h.Init(core.ID(id), core.Program, c.counters)
	return p, nil
}

// text checks a string that the driver would read only up to its first NUL.
func text(name string, values ...string) error {
	for _, s := range values {
		if i := strings.IndexByte(strings.TrimRight(s, "\x00"), 0); i >= 0 {
			return refuse(ErrInvalidValue, "%s has a NUL at byte %d", name, i)
		}
	}
	return nil
}

// CreateProgramWithSource makes a program from the concatenation of sources, to be built with
// [Program.BuildProgram].
//
// Prefer [Context.Build] or [Context.BuildFS], which use the cache and check more arguments.
func (c *Context) CreateProgramWithSource(sources []string) (*Program, error) {
	p, err := c.fromSource(sources...)
	return p, bare("create program", err)
}

func (c *Context) fromSource(sources ...string) (*Program, error) {
	if len(sources) == 0 {
		return nil, refuse(ErrInvalidValue, "sources is empty")
	}
	if err := text("the source", sources...); err != nil {
		return nil, err
	}
	return c.newProgram(ProgramFromSource, orEmpty(c).devices, "clCreateProgramWithSource", len(sources), sources, nil)
}

// CreateProgramWithBinary makes a program from one binary for each device, to be built with
// [Program.BuildProgram]. Drivers trust binaries: a damaged one can crash the process.
func (c *Context) CreateProgramWithBinary(devices []*Device, binaries [][]byte) (*Program, error) {
	p, err := c.fromBinaries(devices, binaries)
	return p, wrap("create program", err)
}

func (c *Context) fromBinaries(devices []*Device, binaries [][]byte) (*Program, error) {
	if err := c.has(devices...); err != nil {
		return nil, err
	}
	if len(devices) == 0 || len(binaries) != len(devices) {
		return nil, refuse(ErrInvalidValue, "got %d binaries for %d devices", len(binaries), len(devices))
	}
	lengths := make([]int, len(binaries))
	for i, b := range binaries {
		if lengths[i] = len(b); len(b) == 0 {
			return nil, refuse(ErrInvalidBinary, "binaries[%d] is empty", i)
		}
	}
	return c.newProgram(ProgramFromBinary, devices, "clCreateProgramWithBinary", handles(devices), lengths, binaries, nil)
}

// CreateProgramWithIL makes a program from SPIR-V, to be built with [Program.BuildProgram].
// Drivers trust it: a damaged module can crash the process.
func (c *Context) CreateProgramWithIL(il []byte) (*Program, error) {
	const op = "create program"
	if err := c.needs("SPIR-V", (*Device).hasIL); err != nil {
		return nil, wrap(op, err)
	}
	if len(il) == 0 {
		return nil, wrap(op, refuse(ErrInvalidValue, "il is empty"))
	}
	p, err := c.newProgram(ProgramFromIL, c.devices, "clCreateProgramWithIL", il, len(il))
	return p, wrap(op, err)
}

func (d *Device) hasIL() bool { return d.ILVersion() != "" }

// CreateProgramWithBuiltInKernels makes a program, which needs no build, of kernels that every one
// of the devices lists in [Device.BuiltInKernels]. No devices means all of the context's.
func (c *Context) CreateProgramWithBuiltInKernels(devices []*Device, names ...string) (*Program, error) {
	const op = "create program"
	if err := c.has(devices...); err != nil {
		return nil, wrap(op, err)
	}
	if len(devices) == 0 {
		devices = c.devices
	}
	for _, d := range devices {
		has := d.info(opencl.CL_DEVICE_BUILT_IN_KERNELS).names().orZero()
		if len(has) == 0 {
			return nil, wrap(op, lacks("built-in kernels"))
		}
		if len(names) == 0 || slices.ContainsFunc(names, func(name string) bool { return !slices.Contains(has, name) }) {
			return nil, wrap(op, refuse(ErrInvalidValue, "names is %q; %s has %q", names, d.Name(), has))
		}
	}
	p, err := c.newProgram(ProgramFromBuiltInKernels, devices, "clCreateProgramWithBuiltInKernels",
		handles(devices), strings.Join(names, ";"))
	if err != nil {
		return nil, wrap(op, err)
	}
	p.built = p.devices
	return p, nil
}

// SetSpecializationConstant gives a constant of a SPIR-V program its value for the next build.
// value is a sized number or a bool.
func (p *Program) SetSpecializationConstant(id uint32, value any) error {
	const op = "set specialization constant"
	if !p.handle().Live() {
		return wrap(op, released(core.Program))
	}
	if !slices.ContainsFunc(p.devices, (*Device).hasIL) {
		return wrap(op, lacks("SPIR-V"))
	}
	var encoded bytes.Buffer
	if value == nil || binary.Size(value) < 1 || binary.Write(&encoded, binary.NativeEndian, value) != nil {
		return wrap(op, refuse(ErrInvalidValue, "value is a %T; pass a sized number or a bool", value))
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	_, err := core.Call("clSetProgramSpecializationConstant", p.handle(), id, encoded.Len(), encoded.Bytes())
	return wrap(op, err)
}

// Release gives up the program. Its kernels keep working.
func (p *Program) Release() {
	orEmpty(p).h.Release()
	orEmpty(p).rebuilt.Load().Release()
}

// Context is the context that the program was made in.
func (p *Program) Context() *Context { return orEmpty(p).context }

// Devices is the devices that the program can be built for.
func (p *Program) Devices() []*Device { return slices.Clone(orEmpty(p).devices) }

// Origin is what the program was made from.
func (p *Program) Origin() ProgramOrigin { return orEmpty(p).origin }

// lockBuilt keeps builds out, if the program has an executable.
func (p *Program) lockBuilt() (unlock func(), err error) {
	if !p.handle().Live() {
		return nil, released(core.Program)
	}
	p.mu.RLock()
	if len(p.built) == 0 {
		p.mu.RUnlock()
		return nil, refuse(ErrInvalidProgramExecutable, "the program has not been built")
	}
	return p.mu.RUnlock, nil
}
