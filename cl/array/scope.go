package array

import (
	"cmp"
	"context"
	"runtime"

	"github.com/clgo-dev/clgo/cl"
	"github.com/clgo-dev/clgo/cl/internal/engine"
)

// A Scope is one request: a queue, the arrays made on it, and its first error.
type Scope struct {
	inner   *engine.Scope // arrays refer to this and not to the Scope, so that a dropped one is noticed
	cleanup runtime.Cleanup
}

// state is nil for a nil or zero Scope, which counts as one that has ended.
func (s *Scope) state() *engine.Scope {
	if s == nil {
		return nil
	}
	return s.inner
}

// call starts an operation. The caller must call its End.
func (s *Scope) call(op string) *engine.Call {
	c := new(engine.Call) // on the caller's stack, since this function inlines
	s.begin(c, op)
	return c
}

//go:noinline
func (s *Scope) begin(c *engine.Call, op string) { c.Begin(s.state(), op, s) }

// writingCall is call for an operation that writes to one of its arguments.
func (s *Scope) writingCall(op string) *engine.Call {
	c := new(engine.Call)
	s.beginWriting(c, op)
	return c
}

//go:noinline
func (s *Scope) beginWriting(c *engine.Call, op string) { c.BeginWriting(s.state(), op, s) }

// Begin waits for a free queue, and starts a scope on it. Once ctx has ended, its operations fail.
func (e *Engine) Begin(ctx context.Context) (*Scope, error) {
	inner, err := e.state().Begin(cmp.Or(ctx, context.Background()))
	if err != nil {
		return nil, engine.Blame("begin", err)
	}
	s := &Scope{inner: inner}
	s.cleanup = runtime.AddCleanup(s, (*engine.Scope).Abandon, inner)
	return s, nil
}

// End releases the scope's arrays. It does not block. The queue is lent again once it has drained,
// and the calls that other goroutines have in progress on the scope have returned.
func (s *Scope) End() {
	if s.state().End() {
		s.cleanup.Stop()
	}
}

// Err is the scope's first error. It does not wait for the device: what only that can find appears at
// [Array.Read] or [Scope.Wait]. In [Engine.Warm] it waits for the programs so far.
func (s *Scope) Err() error { return s.state().Err() }

// Wait waits for the scope's operations so far, and returns its first error.
func (s *Scope) Wait() error {
	c := s.call("wait")
	defer c.End()
	c.Wait()
	return c.Err()
}

// Queue is the scope's queue, for commands of one's own on [Array.Buffer]. It is nil once the scope
// has ended, and must not be used after that. For a kernel, [Scope.Launch] is simpler.
func (s *Scope) Queue() *cl.CommandQueue { return s.state().Queue() }

// Temp runs f, and then releases every array that f made on s, but for the one that it returns,
// which may be a view or nil. So a loop whose body is a Temp runs in bounded memory.
//
// Arrays that other goroutines make on s meanwhile are left alone, even if f started them.
func Temp[T Value](s *Scope, f func() *Array[T]) (kept *Array[T]) {
	if f == nil {
		c := s.call("temp")
		defer c.End()
		c.Refuse(ErrArgument, "f is nil")
		return failed[T](c)
	}
	s.state().Temp(func() *engine.Block {
		kept = f()
		v, _ := kept.view()
		return v.Block
	})
	return kept
}
