package array

import (
	"context"

	"github.com/clgo-dev/clgo/cl"
	"github.com/clgo-dev/clgo/cl/internal/engine"
)

// An Engine holds what requests share: queues on a context's first device, and compiled kernels.
type Engine struct {
	inner *engine.Engine
}

// state is nil for a nil or zero Engine, which counts as a released one.
func (e *Engine) state() *engine.Engine {
	if e == nil {
		return nil
	}
	return e.inner
}

// An Option configures an [Engine].
type Option func(*engineConfig)

type engineConfig struct {
	queues int
	limit  int64
}

// WithQueues sets how many scopes can be open at once, from 1 to 1024. The default is 4.
func WithQueues(n int) Option { return func(c *engineConfig) { c.queues = n } }

// WithMemoryLimit bounds the bytes of all open scopes' arrays and scratch memory together.
// Shared arrays, plans and the pool's idle memory count only against the context's budget.
func WithMemoryLimit(bytes int64) Option { return func(c *engineConfig) { c.limit = bytes } }

// NewEngine makes an engine on c's first device. It compiles each kernel at its first use: see
// [Engine.Warm].
//
// The first engine on a device compiles and runs one small kernel. If the device gets that wrong,
// the error is [cl.ErrUnsupported].
func NewEngine(c *cl.Context, opts ...Option) (*Engine, error) {
	const op = "new engine"
	config := engineConfig{queues: 4, limit: 1 << 62}
	for _, opt := range opts {
		if opt != nil {
			opt(&config)
		}
	}
	if config.queues < 1 || config.queues > 1024 || config.limit < 1 {
		err := engine.Refuse(ErrArgument, "%d queues or a limit of %d bytes is out of range", config.queues, config.limit)
		return nil, engine.Blame(op, err)
	}
	inner, err := engine.New(c, config.queues, config.limit)
	if err != nil {
		return nil, engine.Blame(op, err)
	}
	return &Engine{inner: inner}, nil
}

// Release gives up the engine's queues and kernels. Open scopes fail from then on.
func (e *Engine) Release() { e.state().Release() }

// Warm runs request in a scope and waits for it. An operation compiles all that it needs for any
// length at its first use, so one small request at start-up spares all later ones of its kind.
// Only package fft compiles for particular lengths.
//
// Here an operation does not wait for the compiler, so the request's programs compile side by side.
// Reading a result waits for those so far, so do that last, if at all.
func (e *Engine) Warm(ctx context.Context, request func(*Scope)) error {
	if request == nil {
		return engine.Blame("warm", engine.Refuse(ErrArgument, "request is nil"))
	}
	s, err := e.Begin(ctx)
	if err != nil {
		return err
	}
	defer s.End()
	s.state().CompileAhead()
	request(s)
	return s.Wait()
}

// Stats is a snapshot of an engine's counters.
type Stats struct {
	Bytes      int64 // of open scopes' arrays
	IdleQueues int
	Programs   int   // compiled and kept
	Abandoned  int64 // scopes that the collector ended, because End was never called
	Launches   int64 // of kernels, by all scopes
	// Fallbacks counts the operations that ran a slower strategy, because the best one for the
	// device did not compile, or got a known result wrong. Their results are still right.
	Fallbacks    int64
	LastFallback string // the latest one's algorithm, strategies and cause
	// Plans counts the programs and tables that the engine keeps for particular lengths of Fourier
	// transforms: at most 256, besides those that operations in progress use.
	Plans     int
	PlanBytes int64 // of their tables: at most 256 MiB, or the engine's memory limit if that is less
}

// Stats returns the engine's counters.
func (e *Engine) Stats() Stats { return Stats(e.state().Stats()) }
