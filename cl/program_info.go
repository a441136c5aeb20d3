package cl

import (
	"slices"
	"strings"

	"github.com/clgo-dev/clgo/cl/internal/opencl"
)

func (p *Program) info(param int) query { return ask("clGetProgramInfo", p.handle(), param) }

func (p *Program) buildInfo(d *Device, param int) query {
	if devices := orEmpty(p).devices; d == nil && len(devices) > 0 {
		d = devices[0]
	}
	q := ask("clGetProgramBuildInfo", p.handle(), d.handle(), param)
	if p.handle().Live() {
		q.err = among(p.devices, "program", []*Device{d})
	}
	return q
}

// settled reads a property while no build is running.
func settled[T any](p *Program, read func() answer[T]) (T, error) {
	mu := &orEmpty(p).mu
	mu.RLock()
	defer mu.RUnlock()
	return read().get()
}

// Source is the text that the compiler got, or "" if the program was not made from source.
func (p *Program) Source() (string, error) {
	if p.handle().Live() && p.unit != nil {
		return p.unit.Shown(), nil
	}
	return settled(p, p.info(opencl.CL_PROGRAM_SOURCE).string)
}

// IL is the SPIR-V that the program was made from, or nothing.
func (p *Program) IL() ([]byte, error) {
	if p.handle().Live() && p.origin != ProgramFromIL && p.origin != ProgramAdopted {
		return nil, nil
	}
	return settled(p, func() answer[[]byte] { return list[byte](p.info(opencl.CL_PROGRAM_IL)) })
}

// KernelNames lists the kernels of a built program.
func (p *Program) KernelNames() ([]string, error) {
	names, err := settled(p, p.info(opencl.CL_PROGRAM_KERNEL_NAMES).names)
	return sourceNames(names), err
}

// HasGlobalConstructors reports whether a built program has global variables with constructors.
// The query is from OpenCL 2.2, and other drivers may refuse it.
func (p *Program) HasGlobalConstructors() (bool, error) {
	return settled(p, p.info(opencl.CL_PROGRAM_SCOPE_GLOBAL_CTORS_PRESENT).bool)
}

// HasGlobalDestructors is [Program.HasGlobalConstructors] for destructors.
func (p *Program) HasGlobalDestructors() (bool, error) {
	return settled(p, p.info(opencl.CL_PROGRAM_SCOPE_GLOBAL_DTORS_PRESENT).bool)
}

// ReferenceCount is the driver's count of references, for debugging only.
func (p *Program) ReferenceCount() (int, error) {
	return p.info(opencl.CL_PROGRAM_REFERENCE_COUNT).uint().get()
}

// Binaries returns what the driver has compiled for each of [Program.Devices], or nothing for a
// device that has no binary.
func (p *Program) Binaries() ([][]byte, error) {
	mu := &orEmpty(p).mu
	mu.Lock() // PoCL compiles here
	defer mu.Unlock()
	sizes := p.info(opencl.CL_PROGRAM_BINARY_SIZES).sizes()
	if sizes.err != nil {
		return nil, wrap("read binaries", sizes.err)
	}
	binaries := make([][]byte, len(sizes.value))
	for i, size := range sizes.value {
		binaries[i] = make([]byte, size)
	}
	if _, err := compile("clGetProgramInfo", p.handle(), opencl.CL_PROGRAM_BINARIES, len(binaries)*sizeOf[uintptr](), binaries, nil); err != nil {
		return nil, wrap("read binaries", err)
	}
	return binaries, nil
}

// BuildStatus is how the latest build went.
func (p *Program) BuildStatus(device *Device) (BuildStatus, error) {
	return settled(p, func() answer[BuildStatus] { return p.status(device) })
}

// BuildOptions is the options of the latest build, without those that clgo adds.
func (p *Program) BuildOptions(device *Device) (string, error) {
	return settled(p, func() answer[string] {
		return then(p.buildInfo(device, opencl.CL_PROGRAM_BUILD_OPTIONS).string(), func(options string) string {
			options = strings.TrimPrefix(options, p.addedFlags)
			return strings.TrimSpace(strings.TrimSuffix(strings.TrimSpace(options), argInfoOption))
		})
	})
}

// BuildLog is the compiler's output from the latest build, warnings included.
func (p *Program) BuildLog(device *Device) (string, error) {
	return settled(p, func() answer[string] {
		log := p.log(device)
		if noted := p.notesOrNone().Logs; log.err == nil && len(noted) == len(p.devices) {
			log.value = noted[max(slices.Index(p.devices, device), 0)]
		}
		return log
	})
}

func (p *Program) log(d *Device) answer[string] {
	return then(p.buildInfo(d, opencl.CL_PROGRAM_BUILD_LOG).string(), orEmpty(p).lines.Rewrite)
}

// BinaryType says whether the program is compiled, a library or an executable.
func (p *Program) BinaryType(device *Device) (BinaryType, error) {
	return settled(p, func() answer[BinaryType] { return p.binaryType(device) })
}

func (p *Program) binaryType(d *Device) answer[BinaryType] {
	return number[BinaryType, uint32](p.buildInfo(d, opencl.CL_PROGRAM_BINARY_TYPE))
}

// GlobalVariableTotalSize is the bytes that the program's global variables take.
func (p *Program) GlobalVariableTotalSize(device *Device) (int, error) {
	return settled(p, p.buildInfo(device, opencl.CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE).size)
}
