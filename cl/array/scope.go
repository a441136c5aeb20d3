package array

import (
	"cmp"
	"context"
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/clgo-dev/clgo/cl"
)

// A Scope is one request: a queue, the arrays made on it, and its first error.
type Scope struct {
	state   *scope // arrays refer to this and not to the Scope, so that a dropped one is noticed
	cleanup runtime.Cleanup
}

type scope struct {
	engine *Engine
	ctx    context.Context
	queue  *cl.CommandQueue

	mu     sync.Mutex
	err    error
	ended  bool
	blocks []*block
	faults *cl.Buffer[int64] // where kernels report a bad index; see fault.go
}

// Begin waits for a free queue, and starts a scope on it. Once ctx has ended, its operations fail.
func (e *Engine) Begin(ctx context.Context) (*Scope, error) {
	ctx = cmp.Or(ctx, context.Background())
	q, err := e.take(ctx)
	if err != nil {
		return nil, wrap("begin", err)
	}
	s := &Scope{state: &scope{engine: e, ctx: ctx, queue: q}}
	s.cleanup = runtime.AddCleanup(s, func(state *scope) {
		if state.end() {
			state.engine.abandoned.Add(1)
		}
	}, s.state)
	return s, nil
}

var errEnded = refuse(ErrScope, "the scope is nil or has ended")

// open returns the state, which for a nil or zero Scope is that of an ended one.
func (s *Scope) open() *scope {
	if s == nil || s.state == nil {
		return &scope{ended: true, engine: new(Engine)}
	}
	return s.state
}

// End releases the scope's arrays. It does not block: the queue is lent again once it has drained.
func (s *Scope) End() {
	if s.open().end() {
		s.cleanup.Stop()
	}
}

func (s *scope) end() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.ended {
		return false
	}
	s.ended = true
	for _, b := range s.blocks {
		b.free()
	}
	s.blocks = nil
	s.faults.Release()
	go s.engine.giveBackWhenDrained(s.queue)
	return true
}

// Err is the scope's first error. It does not wait: what only the device can find appears at
// [Array.Read] or [Scope.Wait].
func (s *Scope) Err() error {
	state := s.open()
	state.mu.Lock()
	defer state.mu.Unlock()
	if state.engine.context == nil {
		return wrap("scope", errEnded)
	}
	return state.err
}

// Wait waits for the scope's operations so far, and returns its first error.
func (s *Scope) Wait() error {
	c := s.call("wait")
	defer c.end()
	if c.ok() {
		c.check(c.queue.Wait(c.ctx))
		c.checkFaults()
	}
	return c.err
}

// Queue is the scope's queue, for kernels of one's own on [Array.Buffer]. It is nil once the scope
// has ended, and must not be used after that.
func (s *Scope) Queue() *cl.CommandQueue {
	state := s.open()
	state.mu.Lock()
	defer state.mu.Unlock()
	if state.ended {
		return nil
	}
	return state.queue
}

// A block is the memory behind an array and its views.
type block struct {
	buffer buffer
	mem    *cl.MemObject
	engine *Engine
	scope  *scope // nil for a shared array
	place  int    // in the scope's blocks, while it is there
	listed bool   // whether it is there, which the caller's buffer is not; the scope's mu guards both
	gone   atomic.Bool
}

func (b *block) free() {
	b.gone.Store(true)
	b.engine.bytes.Add(-int64(b.mem.Size()))
	b.mem.Release()
}

// release frees the block before its scope's end.
func (b *block) release() {
	s := b.scope
	if s == nil {
		b.gone.Store(true)
		b.mem.Release()
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if b.listed && !b.gone.Load() {
		last := s.blocks[len(s.blocks)-1]
		s.blocks[b.place], last.place = last, b.place
		s.blocks = s.blocks[:len(s.blocks)-1]
		b.free()
	}
	b.gone.Store(true)
}
