package cl

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/clgo-dev/clgo/cl/internal/core"
	"github.com/clgo-dev/clgo/cl/internal/opencl"
)

// Every build gets this option, so that launches can check their arguments.
const argInfoOption = "-cl-kernel-arg-info"

var (
	compiler    sync.RWMutex             // held for writing to unload it
	compileJobs = make(chan struct{}, 4) // each holds a thread for a long time
)

// compile calls an entry point that may run the driver's compiler.
func compile(entry string, args ...any) (uint64, error) {
	compileJobs <- struct{}{}
	defer func() { <-compileJobs }()
	compiler.RLock()
	defer compiler.RUnlock()
	return core.CallSlow(entry, args...)
}

// BuildProgram compiles and links the program for some of its devices, or for all if there are none.
// If the source is at fault, the error is a [BuildError]. A program with kernels cannot be rebuilt.
//
// Prefer [Context.Build] or [Context.BuildFS] for source.
func (p *Program) BuildProgram(devices []*Device, options string) error {
	return bare("build", p.runAgain("clBuildProgram", devices, options, nil, nil))
}

// Compile compiles the program without linking it, for [Context.LinkProgram]. headers holds the
// source that each #include name stands for.
func (p *Program) Compile(devices []*Device, options string, headers map[string]string) error {
	const op = "compile"
	if !p.handle().Live() {
		return wrap(op, released(core.Program))
	}
	names := slices.Sorted(maps.Keys(headers))
	var programs []*Program
	for _, name := range names {
		// PoCL writes each header to a file of this name.
		if !filepath.IsLocal(name) || len(name) > 255 || text("", name) != nil {
			return wrap(op, refuse(ErrInvalidValue, "the header name %q is not a short relative path", name))
		}
		header, err := p.context.fromSource(headers[name] + "\n")
		if err != nil {
			return wrap(op, err)
		}
		defer header.Release()
		programs = append(programs, header)
	}
	return wrap(op, p.runAgain("clCompileProgram", devices, options, handles(programs), names, nil, nil))
}

// runAgain is run for a program that may have come from Build.
func (p *Program) runAgain(entry string, devices []*Device, options string, rest ...any) error {
	if !p.handle().Live() || p.unit == nil {
		return p.run(entry, devices, options, rest...)
	}
	if err := cmp.Or(among(p.devices, "program", devices), text("options", options)); err != nil {
		return err
	}
	staged, err := p.unit.Stage()
	if err != nil {
		return err
	}
	defer staged.Remove()
	id, err := compile("clCreateProgramWithSource", p.context.handle(), 1, []string{staged.Text}, nil)
	if err != nil {
		return err
	}
	fresh := new(core.Handle)
	fresh.Init(core.ID(id), core.Program, nil)
	p.mu.Lock()
	p.rebuilt.Swap(fresh).Release()
	p.built, p.notes, p.lines, p.addedFlags = nil, nil, staged.Lines, staged.Flags
	p.mu.Unlock()
	if !p.h.Live() { // it was released meanwhile
		fresh.Release()
	}
	return p.run(entry, devices, options, rest...)
}

// run builds or compiles. rest is the entry point's arguments after the options.
func (p *Program) run(entry string, devices []*Device, options string, rest ...any) error {
	if !p.handle().Live() {
		return released(core.Program)
	}
	if err := cmp.Or(among(p.devices, "program", devices), text("options", options)); err != nil {
		return err
	}
	if p.origin == ProgramFromLink || p.origin == ProgramFromBuiltInKernels {
		return refuse(ErrInvalidOperation, "a linked program, or one of built-in kernels, cannot be built")
	}
	if err := p.devices[0].platform.checkCompilerRoom(); err != nil {
		return err
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	try := func(options string) error {
		_, err := compile(entry, append([]any{p.handle(), handles(devices), p.addedFlags + options}, rest...)...)
		return err
	}
	err := try(strings.TrimRight(options, "\x00") + " " + argInfoOption)
	if len(devices) == 0 {
		devices = p.devices
	}
	if err != nil && brokeOnArgInfo(p.log(devices[0]).orZero()) {
		err = try(options)
	}
	switch {
	case err == nil:
		p.notes = nil
		p.built = slices.DeleteFunc(slices.Clone(p.devices), func(d *Device) bool {
			return entry != "clBuildProgram" || !slices.Contains(devices, d)
		})
	case is(err, ErrBuildProgramFailure, ErrCompileProgramFailure):
		p.built, p.notes = nil, nil
		return p.failure(devices, err)
	case is(err, ErrInvalidBuildOptions, ErrInvalidCompilerOptions):
		p.built, p.notes = nil, nil
	}
	return err
}

// failure gathers the logs of a failed build.
func (p *Program) failure(devices []*Device, err error) error {
	var logs []string
	for _, d := range devices {
		if log := strings.TrimSpace(p.log(d).orZero()); log != "" && !slices.Contains(logs, log) {
			logs = append(logs, log)
		}
	}
	if logs == nil {
		return BuildError(explain(err).Error() + ", and the driver wrote no log")
	}
	return BuildError(strings.Join(logs, "\n"))
}

// LinkProgram links compiled programs and libraries into a new program, for some of the context's
// devices, or for all if there are none. The option -create-library makes a library.
func (c *Context) LinkProgram(devices []*Device, options string, programs ...*Program) (*Program, error) {
	p, err := c.link(devices, options, programs)
	return p, wrap("link", err)
}

func (c *Context) link(devices []*Device, options string, programs []*Program) (*Program, error) {
	if err := cmp.Or(c.has(devices...), text("options", options)); err != nil {
		return nil, err
	}
	if len(programs) == 0 {
		return nil, refuse(ErrInvalidValue, "programs is empty")
	}
	if len(devices) == 0 {
		devices = c.devices
	}
	// One order for the locks, so that two links cannot wait for each other.
	byID := func(a, b *Program) int { return cmp.Compare(a.handle().ID(), b.handle().ID()) }
	for _, input := range slices.Compact(slices.SortedFunc(slices.Values(programs), byID)) {
		if !input.handle().Live() {
			return nil, released(core.Program)
		}
		input.mu.Lock()
		defer input.mu.Unlock()
		for _, d := range devices {
			kind := input.binaryType(d)
			if kind.err != nil {
				return nil, kind.err
			}
			if kind.value != BinaryTypeCompiledObject && kind.value != BinaryTypeLibrary {
				return nil, refuse(ErrInvalidOperation, "a program has not been compiled for %s", d.Name())
			}
		}
	}
	var optionsOrNull any // PoCL keeps argument info only for a link without options
	if options != "" {
		optionsOrNull = options
	}
	p, err := c.newProgram(ProgramFromLink, devices, "clLinkProgram", handles(devices), optionsOrNull, handles(programs), nil, nil)
	if is(err, ErrLinkProgramFailure) {
		return nil, BuildError("the link failed, and the driver wrote no log")
	}
	if err != nil {
		return nil, err
	}
	if err := p.findBuilt(); err != nil || p.failed() {
		defer p.Release()
		return nil, cmp.Or(err, p.failure(devices, ErrLinkProgramFailure))
	}
	return p, nil
}

func (p *Program) status(d *Device) answer[BuildStatus] {
	return number[BuildStatus, int32](p.buildInfo(d, opencl.CL_PROGRAM_BUILD_STATUS))
}

func (p *Program) failed() bool {
	return slices.ContainsFunc(p.devices, func(d *Device) bool { return p.status(d).value == BuildStatusError })
}

// findBuilt asks the driver which devices have an executable.
func (p *Program) findBuilt() error {
	for _, d := range p.devices {
		kind, status := p.binaryType(d), p.status(d)
		if err := cmp.Or(kind.err, status.err); err != nil {
			return err
		}
		if kind.value == BinaryTypeExecutable && status.value == BuildStatusSuccess {
			p.built = append(p.built, d)
		}
	}
	return nil
}
