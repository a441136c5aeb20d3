package cl

import (
	"cmp"
	"context"
	"io/fs"
	"strings"

	"github.com/clgo-dev/clgo/cl/internal/bridge"
	"github.com/clgo-dev/clgo/cl/internal/core"
	"github.com/clgo-dev/clgo/cl/internal/source"
)

// A BuildOption configures [Context.Build] or [Context.BuildFS].
type BuildOption func(*buildConfig)

type buildConfig struct {
	source.Options
	rewrite bridge.Rewrite // only clgo's own programs have one
}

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

// BuildFS is [Context.Build] for a file and those that it includes, from fsys: an embed.FS, or
// os.DirFS for a folder. A name in quotes is looked for beside the including file. Then any name is
// looked for at the root, and in the folders of -I flags, which are those of fsys if it has them.
// The files may total 16 MiB, and nest 64 deep.
//
// If only the compiler can tell what is included, as with #include MACRO or __has_include, it reads
// copies of the files from a temporary folder.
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
	type outcome struct {
		program *Program
		err     error
	}
	done := make(chan outcome)
	go func() {
		p, err := c.loadAndBuild(ctx, load, options)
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

func (c *Context) loadAndBuild(ctx context.Context, load loader, options buildConfig) (*Program, error) {
	unit, err := load(options.Options)
	if err != nil {
		return nil, &cause{err.Error(), []error{ErrInvalidValue, err}}
	}
	if err := core.Acquire(ctx, buildTurns); err != nil {
		return nil, err
	}
	defer func() { <-buildTurns }()
	if options.rewrite.Apply != nil {
		return c.buildRewritten(ctx, unit, options.Flags, options.rewrite)
	}
	return c.buildUnit(ctx, unit, options.Flags)
}

func (c *Context) compileAndDescribe(ctx context.Context, unit *source.Unit, flags string, forCache bool) (*Program, error) {
	p, err := c.compileUnit(unit, flags)
	if err != nil {
		return nil, err
	}
	if err := p.describe(ctx, unit, flags, forCache); err != nil {
		p.Release()
		return nil, err
	}
	return p, nil
}

func (c *Context) compileUnit(unit *source.Unit, flags string) (*Program, error) {
	staged, err := unit.Stage()
	if err != nil {
		return nil, err
	}
	defer staged.Remove()
	p, err := c.fromSource(staged.Text)
	if err != nil {
		return nil, err
	}
	p.lines, p.addedFlags = staged.Lines, staged.Flags
	if staged.Flags != "" {
		p.unit = unit
	}
	err = p.run("clBuildProgram", nil, flags, nil, nil)
	if log, _ := err.(BuildError); is(err, ErrInvalidBuildOptions) || refusedFlags(string(log)) {
		err = refuse(ErrInvalidBuildOptions, "the compiler does not accept the flags %q", flags)
	}
	if err != nil {
		p.Release()
		return nil, err
	}
	return p, nil
}
