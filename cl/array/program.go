package array

import (
	"cmp"
	"context"
	"embed"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/clgo-dev/clgo/cl"
)

//go:embed kernels
var sources embed.FS

// A program is a file in kernels/ and its macros. Equal values share one compilation, so nothing
// in it may come from a length or a scalar.
type program struct {
	file    string
	t       dtype   // the macro T
	u       dtype   // the macro U, a second type, if the file needs one
	formula formula // the macros of formula.h, if it does
	op      Op      // the macros of op.h, if it does
	macros  string  // any others, as "NAME=value" separated by spaces
	prober  prober  // if the kernels must prove themselves before their first use
}

// A prober tries a program's kernels on the device. It must be comparable. It reports a wrong result
// as errWrongResult, which the engine remembers.
type prober interface {
	probe(*Engine, map[string]*kernel) error
}

var errWrongResult = fmt.Errorf("%w: a wrong result", cl.ErrBuildProgramFailure)

// A kernel knows its group size, which its source fixes with GROUP.
type kernel struct {
	*cl.Kernel
	group int
}

type compiled struct {
	ready   chan struct{}
	kernels map[string]*kernel
	err     error
}

func (p *compiled) release() {
	<-p.ready
	releaseAll(p.kernels)
}

// kernels returns a program's kernels by name, or none if the call fails.
func (c *call) kernels(p program) map[string]*kernel {
	built := c.await(p)
	if built == nil {
		return nil
	}
	c.check(built.err)
	return built.kernels
}

// await returns the outcome of a program's compilation, or nil if the call fails first.
func (c *call) await(p program) *compiled {
	if !c.ok() {
		return nil
	}
	built := c.engine.compiled(p)
	select {
	case <-built.ready:
	default:
		select {
		case <-built.ready:
		case <-c.ctx.Done():
			c.check(c.ctx.Err())
			return nil
		}
	}
	return built
}

// compiled starts the compilation if it is new. It runs on, whatever becomes of the request.
func (e *Engine) compiled(p program) *compiled {
	e.mu.RLock()
	built := e.programs[p]
	e.mu.RUnlock()
	if built != nil {
		return built
	}
	return e.startCompiling(p)
}

func (e *Engine) startCompiling(p program) *compiled {
	e.mu.Lock()
	defer e.mu.Unlock()
	if built := e.programs[p]; built != nil {
		return built
	}
	built := &compiled{ready: make(chan struct{})}
	if !e.live() {
		built.err = errEngineReleased
		close(built.ready)
		return built
	}
	e.programs[p] = built
	go func() {
		defer close(built.ready)
		built.kernels, built.err = e.compile(e, p)
		switch {
		case built.err == nil || lasts(built.err):
		case p.prober != nil: // another strategy stands in, and must not wait for a new try each time
			time.AfterFunc(retryAfter, func() { e.forget(p) })
		default:
			e.forget(p)
		}
	}()
	return built
}

const retryAfter = time.Minute

// lasts reports whether a program would fail again. A compiler also fails for reasons that pass,
// such as a full disk, but then it does not point at a line of the source.
func lasts(err error) bool {
	_, found := firstError(err)
	return found || errors.Is(err, errWrongResult)
}

// firstError is the compiler's first complaint about a place in the source, if it has one.
func firstError(err error) (cl.Diagnostic, bool) {
	var log cl.BuildError
	errors.As(err, &log)
	for _, d := range log.Diagnostics() {
		if d.Severity == "error" && (strings.HasPrefix(d.File, "kernels/") || d.File == "<defines>") {
			return d, true
		}
	}
	return cl.Diagnostic{}, false
}

func (e *Engine) forget(p program) {
	e.mu.Lock()
	defer e.mu.Unlock()
	delete(e.programs, p)
}

func (p program) options(t target) []cl.BuildOption {
	// Compilers count their warnings on the standard error, and -w keeps them quiet.
	options := []cl.BuildOption{cl.WithFlags("-w"), cl.WithDefine("SERIAL", t.serial), cl.WithDefine("NVIDIA", t.nvidia)}
	define := func(name, value string) {
		if value != "" {
			options = append(options, cl.WithDefine(name, value))
		}
	}
	define("T", dtypes[p.t].name)
	define("U", dtypes[p.u].name)
	p.formula.define(define)
	p.op.define(define)
	for _, macro := range strings.Fields(p.macros) {
		name, value, _ := strings.Cut(macro, "=")
		define(name, value)
	}
	return options
}

func (e *Engine) compileOnDevice(p program) (map[string]*kernel, error) {
	if !e.target.float64 && (p.t == f64 || p.u == f64 || p.formula.reads(f64)) {
		return nil, fmt.Errorf("%w: %s has no float64; use float32", cl.ErrUnsupported, e.device.Name())
	}
	kernels, err := e.build(p)
	if err == nil && e.target.serial {
		err = e.prime(kernels)
	}
	if err == nil && p.prober != nil {
		err = p.prober.probe(e, kernels)
	}
	if err != nil {
		releaseAll(kernels)
		return nil, err
	}
	return kernels, nil
}

func (e *Engine) build(p program) (map[string]*kernel, error) {
	built, err := e.context.BuildFS(context.Background(), sources, "kernels/"+p.file, p.options(e.target)...)
	if err != nil {
		return nil, p.blame(err)
	}
	defer built.Release()
	all, err := built.CreateKernels()
	kernels := map[string]*kernel{}
	for name, k := range all {
		group, groupErr := k.CompileWorkGroupSize(e.device)
		// PoCL-Remote does not report the size, which for every portable kernel is ITEMS.
		kernels[name], err = &kernel{k, cmp.Or(group[0], e.target.items())}, errors.Join(err, groupErr)
	}
	if err != nil {
		releaseAll(kernels)
		return nil, err
	}
	return kernels, nil
}

func releaseAll(kernels map[string]*kernel) {
	for _, k := range kernels {
		k.Release()
	}
}

// blame turns a compiler's error into one about the user's expression, if the program has one.
func (p program) blame(err error) error {
	texts := strings.TrimSpace(p.formula.text + " " + p.op.text)
	d, found := firstError(err)
	if texts == "" || !found {
		return err
	}
	message := strings.NewReplacer(paramPrefix, "", "'_cl_", "'").Replace(d.Message) // PoCL renames built-ins
	if p.t.isFloat() && (strings.Contains(message, "is ambiguous") || strings.Contains(message, "no matching function")) {
		message += "; with floats, write numbers like 0.0, and abs as fabs"
	}
	return &expressionError{fmt.Sprintf("%s for %v: %s", texts, p.t, message), err}
}

// An expressionError prints a summary, and keeps the compiler's whole log.
type expressionError struct {
	summary string
	log     error
}

func (e *expressionError) Error() string   { return "bad expression: " + e.summary }
func (e *expressionError) Unwrap() []error { return []error{ErrArgument, e.log} }

// prime launches each kernel with no work, because PoCL finishes compiling one at its first launch.
func (e *Engine) prime(kernels map[string]*kernel) error {
	q, err := e.context.CreateCommandQueue(e.device, 0)
	if err != nil {
		return err
	}
	defer q.Release()
	for _, k := range kernels {
		count, err := k.NumArgs()
		if err != nil {
			return err
		}
		args := make([]any, count)
		for i := range args {
			info, err := k.ArgInfo(i)
			switch {
			case err != nil:
				return err
			case info.TypeName == "long4":
				args[i] = cl.Vec4[int64]{}
			case info.Address == cl.AddressPrivate:
				args[i] = 0
			}
		}
		if err := q.Launch(k.Kernel, cl.Grid(k.group).Group(k.group), args...); err != nil {
			return err
		}
	}
	return q.Finish()
}
