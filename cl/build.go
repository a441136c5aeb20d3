package cl

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"strings"

	"github.com/clgo-dev/clgo/cl/internal/core"
	"github.com/clgo-dev/clgo/cl/internal/diskcache"
	"github.com/clgo-dev/clgo/cl/internal/source"
)

// A BuildOption configures [Context.Build] or [Context.BuildFS].
type BuildOption func(*buildConfig)

type buildConfig struct{ source.Options }

// WithDefine defines a macro, named like "N" or "MAX(a, b)". value is a number, a bool for 1 or 0, or
// a string of OpenCL C on one line. It never passes through the compiler's options, so spaces and
// quotes are safe.
func WithDefine(name string, value any) BuildOption {
	return func(o *buildConfig) { o.Defines = append(o.Defines, source.Define{Name: name, Value: value}) }
}

// WithFlags adds compiler options, such as "-cl-fast-relaxed-math", as the driver reads them.
func WithFlags(flags string) BuildOption {
	return func(o *buildConfig) { o.Flags = strings.TrimSpace(o.Flags + " " + flags) }
}

// Build compiles OpenCL C for all of the context's devices. If the source is at fault, the error
// wraps a [BuildError]. If ctx ends first, the driver finishes unseen and the result is dropped.
//
// If kernels take structs or typedefs, it compiles twice and runs a small kernel to learn their
// types, so that [CommandQueue.Launch] can check them.
func (c *Context) Build(ctx context.Context, source string, opts ...BuildOption) (*Program, error) {
	p, err := c.build(orBackground(ctx), fromText(source), opts)
	return p, wrap("build", err)
}

// BuildFS is [Context.Build] for a file and those that it includes, all from fsys: an embed.FS, or
// os.DirFS for a folder. A name in quotes is looked for beside the including file and then at the
// root, and one in angle brackets at the root. The files may total 16 MiB, and nest 64 deep.
func (c *Context) BuildFS(ctx context.Context, fsys fs.FS, name string, opts ...BuildOption) (*Program, error) {
	p, err := c.build(orBackground(ctx), func(o source.Options) (*source.Unit, error) {
		return source.FromFS(fsys, name, o)
	}, opts)
	return p, wrap("build "+name, err)
}

type loader func(source.Options) (*source.Unit, error)

func fromText(text string) loader {
	return func(o source.Options) (*source.Unit, error) { return source.FromText(text, o) }
}

func (c *Context) build(ctx context.Context, load loader, opts []BuildOption) (*Program, error) {
	if err := cmp.Or(c.has(), ctx.Err()); err != nil {
		return nil, err
	}
	var options buildConfig
	for _, opt := range opts {
		if opt != nil {
			opt(&options)
		}
	}
	unit, err := load(options.Options)
	if err != nil {
		return nil, &cause{err.Error(), []error{ErrInvalidValue, err}}
	}
	type outcome struct {
		program *Program
		err     error
	}
	done := make(chan outcome)
	go func() {
		p, err := c.buildUnit(ctx, unit, options.Flags)
		if err == nil {
			if err = p.learnTypes(ctx, unit, options.Flags); err != nil {
				p.Release()
				p = nil
			}
		}
		select {
		case done <- outcome{p, err}:
		case <-ctx.Done():
			p.Release()
		}
	}()
	select {
	case o := <-done:
		return o.program, o.err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// buildTurns keeps builds whose callers have given up from queueing for the compiler.
var buildTurns = make(chan struct{}, cap(compileJobs))

func (c *Context) buildUnit(ctx context.Context, unit *source.Unit, flags string) (*Program, error) {
	if err := core.Acquire(ctx, buildTurns); err != nil {
		return nil, err
	}
	defer func() { <-buildTurns }()
	finish := func(p *Program, err error) (*Program, error) {
		if err != nil {
			return nil, err
		}
		p.lines = unit.Lines
		if err := p.run("clBuildProgram", nil, flags, nil, nil); err != nil {
			p.Release()
			if is(err, ErrInvalidBuildOptions) {
				err = refuse(ErrInvalidBuildOptions, "the compiler does not accept the flags %q", flags)
			}
			return nil, err
		}
		return p, nil
	}
	// The key cannot cover files that the driver finds by itself.
	if c.cache == nil || unit.Open || strings.Contains(flags, "-include") {
		return finish(c.fromSource(unit.Text))
	}
	key := c.cacheKey(unit.Text, flags)
	if binaries := c.cache.Get(key); binaries != nil {
		if p, err := finish(c.fromBinaries(c.devices, binaries)); err == nil {
			return p, nil
		}
	}
	p, err := finish(c.fromSource(unit.Text))
	if err == nil {
		if binaries, err := p.Binaries(); err == nil {
			c.cache.Put(key, binaries)
		}
	}
	return p, err
}

func (c *Context) cacheKey(text, flags string) diskcache.Key {
	parts := []string{text, flags}
	for _, d := range c.devices {
		parts = append(parts, d.platform.Name(), d.platform.Version(), d.Name(), d.Version(), d.DriverVersion(),
			fmt.Sprint(d.VendorID()), d.Extensions())
	}
	return diskcache.KeyOf(parts...)
}
