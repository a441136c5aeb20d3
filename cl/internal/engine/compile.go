package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/clgo-dev/clgo/cl"
	"github.com/clgo-dev/clgo/cl/internal/bridge"
	"github.com/clgo-dev/clgo/cl/internal/dtype"
	"github.com/clgo-dev/clgo/cl/internal/expr"
)

// A Kernel knows its group size, which its source fixes with GROUP.
type Kernel struct {
	*cl.Kernel
	Name  string
	Group int

	pending *Built // if it is only a name so far, in a scope with a backlog
}

// Kernels is a program's kernels by name.
type Kernels map[string]*Kernel

func (kernels Kernels) release() {
	for _, k := range kernels {
		k.Release()
	}
}

// A programKey is a program, and the traits of a target that change its source.
type programKey struct {
	Program
	serial bool
	nvidia int
}

// A Built is the outcome of a compilation, once ready is closed.
type Built struct {
	key     programKey
	ready   chan struct{}
	done    atomic.Bool // the same, and faster to look at
	kernels Kernels
	list    []*Kernel // the same, since a search of so few is faster than a map
	err     error
}

func (p *Built) release() {
	<-p.ready
	p.kernels.release()
}

// finish publishes the outcome.
func (p *Built) finish() {
	p.list = slices.Collect(maps.Values(p.kernels))
	p.done.Store(true)
	close(p.ready)
}

func (p *Built) isReady() bool { return p.done.Load() }

// Kernel is one of the program's kernels, for a call to launch.
func (p *Built) Kernel(name string) *Kernel {
	if p == nil {
		return nil
	}
	if p.isReady() {
		for _, k := range p.list {
			if k.Name == name {
				return k
			}
		}
	}
	return &Kernel{Name: name, pending: p}
}

// Build returns a program, or nil if the call fails. It waits for the compiler, unless the scope has
// a backlog.
func (c *Call) Build(p Program) *Built {
	if !c.OK() {
		return nil
	}
	recent := &c.scope.engine.recent[p.slot()]
	built := recent.Load()
	if built != nil && built.key.serial == c.Serial && built.key.nvidia == c.NVIDIA && built.key.Program == p {
		return built
	}
	built = c.awaited(c.scope.engine.compiled(&p, &c.Target))
	if built != nil && built.isReady() && built.err == nil {
		recent.Store(built)
	}
	return built
}

// awaited returns a program once it is built or in the backlog, or nil if the call fails.
func (c *Call) awaited(built *Built) *Built {
	if c.postpone(built, false) {
		return built
	}
	if c.await(built) {
		c.Check(built.err)
	}
	if !c.OK() {
		return nil
	}
	return built
}

// Prepare starts to compile a program that the call will ask for later.
func (c *Call) Prepare(p Program) {
	if c.OK() {
		c.scope.engine.compiled(&p, &c.Target)
	}
}

// slot is a program's place among an engine's recent ones. Hashing all of a program would take a
// fiftieth of a small operation's time, so this looks only at what usually differs.
func (p *Program) slot() uint8 {
	hash := len(p.Source.Name) + 7*len(p.Formula.Text) + 11*len(p.Formula.Builtin) + 13*len(p.Op.Combine) + 17*len(p.Macros)
	return uint8(hash + 19*int(p.T) + 23*int(p.U) + 29*int(p.Formula.Inputs[0]) + 31*p.Views)
}

// await waits for a compilation, and reports false if the call fails first.
func (c *Call) await(built *Built) bool {
	if built.isReady() {
		return c.OK()
	}
	select {
	case <-built.ready:
	case <-c.scope.done:
		c.Check(errEnded)
	case <-c.scope.ctx.Done():
		c.Check(c.scope.ctx.Err())
	}
	return c.OK()
}

// Kernels compiles a program outside any scope, so that a test can lend it to another engine.
func (e *Engine) Kernels(p Program, t Target) (Kernels, error) {
	built := e.compiled(&p, &t)
	<-built.ready
	return built.kernels, built.err
}

// compiled starts the compilation if it is new. It runs on, whatever becomes of the request.
func (e *Engine) compiled(p *Program, t *Target) *Built {
	e.mu.RLock()
	built := e.programs[programKey{*p, t.Serial, t.NVIDIA}]
	e.mu.RUnlock()
	if built != nil {
		return built
	}
	return e.startCompiling(*p, *t)
}

// retryAfter is how long an optional program rests after a failure that may pass.
const retryAfter = time.Minute

func (e *Engine) startCompiling(p Program, t Target) *Built {
	key := programKey{p, t.Serial, t.NVIDIA}
	e.mu.Lock()
	defer e.mu.Unlock()
	if built := e.programs[key]; built != nil {
		return built
	}
	built := &Built{key: key, ready: make(chan struct{}), err: e.Err()}
	if built.err != nil {
		built.finish()
		return built
	}
	e.programs[key] = built
	go func() {
		defer built.finish()
		built.kernels, built.err = e.Compile(p, t)
		switch {
		case built.err == nil || lasts(built.err):
		case p.Optional:
			time.AfterFunc(retryAfter, func() { e.forget(key) })
		default:
			e.forget(key)
		}
	}()
	return built
}

// forget returns the program that the engine had for a key, if any.
func (e *Engine) forget(key programKey) *Built {
	e.mu.Lock()
	defer e.mu.Unlock()
	built := e.programs[key]
	delete(e.programs, key)
	return built
}

// lasts reports whether a program would fail again. A compiler also fails for reasons that pass,
// such as a full disk, but then it does not point at a line of the source.
func lasts(err error) bool {
	var log cl.BuildError
	errors.As(err, &log)
	inSource := func(d cl.Diagnostic) bool {
		ours := d.File == "<defines>" || !strings.ContainsAny(d.File, `/\<`) && d.File != ""
		return d.Severity == "error" && ours
	}
	return errors.Is(err, ErrWrongResult) || errors.Is(err, bridge.ErrRewrite) || slices.ContainsFunc(log.Diagnostics(), inSource)
}

// Supports fails the call if the device cannot compute in a type.
func (c *Call) Supports(t dtype.Type) {
	if c.OK() && t.NeedsFloat64() && !c.Float64 {
		c.Check(c.scope.engine.lacksFloat64())
	}
}

func (e *Engine) lacksFloat64() error {
	return fmt.Errorf("%w: %s has no float64; use float32", cl.ErrUnsupported, e.Device.Name())
}

func (e *Engine) compileOnDevice(p Program, t Target) (Kernels, error) {
	kernels, err := e.build(p, t)
	if err == nil && t.Serial {
		err = e.Aside(context.Background(), "prime", kernels.prime)
	}
	if err == nil && p.Prober != nil {
		err = e.Aside(context.Background(), "probe", func(c *Call) { p.Prober.Probe(c, p, kernels) })
	}
	if err != nil {
		kernels.release()
		if blamed, ok := err.(*opError); ok { // the operation that needs the program names itself
			err = blamed.cause
		}
		return nil, err
	}
	return kernels, nil
}

func (e *Engine) build(p Program, t Target) (Kernels, error) {
	options, err := p.Options(t)
	if errors.Is(err, expr.ErrNeedsFloat64) {
		return nil, e.lacksFloat64()
	} else if err != nil {
		return nil, err
	}
	wanted := context.Background()
	if p.plan != nil {
		wanted = p.plan.wanted
	}
	built, err := e.Context.BuildFS(wanted, p.Source, p.Source.Name, options...)
	if err != nil {
		return nil, err
	}
	defer built.Release()
	all, err := built.CreateKernels()
	kernels := Kernels{}
	for name, k := range all {
		group, groupErr := k.CompileWorkGroupSize(e.Device)
		err = errors.Join(err, groupErr)
		// PoCL-Remote does not report the size, which for every portable kernel is ITEMS.
		kernels[name] = &Kernel{Kernel: k, Name: name, Group: cmp.Or(group[0], t.Items())}
	}
	if err != nil {
		kernels.release()
		return nil, err
	}
	return kernels, nil
}
