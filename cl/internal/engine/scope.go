package engine

import (
	"context"
	"sync"
	"sync/atomic"

	"github.com/clgo-dev/clgo/cl"
)

// A Scope is one request: a queue, the arrays made on it, and its first error.
//
// Every use of the queue is part of a Call, and the scope counts its calls in progress. The queue
// and the memory go back only when the scope has ended and the last call has left, so no call can
// reach a queue that is another request's by then.
type Scope struct {
	engine  *Engine
	ctx     context.Context
	queue   *cl.CommandQueue
	target  Target
	backlog *backlog // nil unless the scope compiles ahead
	aside   bool     // it is the engine's own, and counts against no limit and in no statistic

	ended      atomic.Bool   // changes only under mu
	done       chan struct{} // closed when ended is set
	forcedRuns atomic.Int64

	turn sync.RWMutex // taken before mu; see turn.go

	mu       sync.Mutex
	err      error
	calls    int
	blocks   []*Block
	spares   spares
	temps    []*temp
	faults   faults
	counters counters
}

// Begin waits for a free queue, and starts a scope on it.
func (e *Engine) Begin(ctx context.Context) (*Scope, error) {
	q, err := e.take(ctx)
	if err != nil {
		return nil, err
	}
	return &Scope{engine: e, ctx: ctx, queue: q, target: e.Target, done: make(chan struct{})}, nil
}

// Aside runs one call on a queue of its own, so that no request waits or pays for it.
func (e *Engine) Aside(ctx context.Context, op string, run func(*Call)) error {
	if err := e.Err(); err != nil {
		return Blame(op, err)
	}
	q, err := e.Context.CreateCommandQueue(e.Device, 0)
	if err != nil {
		return Blame(op, err)
	}
	s := &Scope{engine: e, ctx: ctx, queue: q, target: e.Target, aside: true, done: make(chan struct{})}
	defer s.End()
	c := new(Call)
	c.Begin(s, op, nil)
	defer c.End()
	run(c)
	return c.err
}

// End ends the scope without blocking. It reports false if the scope had ended before.
func (s *Scope) End() bool {
	if s == nil {
		return false
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.ended.Swap(true) {
		return false
	}
	close(s.done)
	if s.calls == 0 {
		s.finish()
	}
	return true
}

// Abandon ends a scope that the collector has found, and counts it.
func (s *Scope) Abandon() {
	if s.End() {
		s.engine.abandoned.Add(1)
	}
}

// enter counts a call in, unless the scope has ended, and tells it the scope's state.
func (s *Scope) enter(c *Call) {
	c.takeTurn()
	s.mu.Lock()
	defer s.mu.Unlock()
	c.err, c.Target, c.inTemp = s.err, s.target, len(s.temps) > 0
	if !s.ended.Load() {
		c.entered = true
		s.calls++
	}
}

func (s *Scope) leave() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.calls--
	if s.calls == 0 && s.ended.Load() {
		s.finish()
	}
}

// finish gives back the memory and the queue. The caller holds mu.
func (s *Scope) finish() {
	for _, b := range s.blocks {
		b.gone.Store(true)
		b.free(false)
	}
	s.blocks = nil
	s.faults.buffer.Release()
	if s.backlog != nil {
		s.backlog.release()
		s.engine.trimPlans(s.backlog.plans)
	}
	s.spares.release()
	s.counters.release()
	if s.aside {
		s.queue.Release()
	} else {
		go s.engine.giveBackWhenDrained(s.queue)
	}
}

// fail makes err the scope's error, unless it has one, and returns the one that it has then.
func (s *Scope) fail(err error) error {
	if s == nil {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.err == nil {
		s.err = err
	}
	return s.err
}

// Err is the scope's first error.
func (s *Scope) Err() error {
	if s == nil {
		return Blame("scope", errEnded)
	}
	s.settle(false)
	return s.fail(nil)
}

// Queue is the scope's queue, for the user's own commands. It is nil once the scope has ended.
func (s *Scope) Queue() *cl.CommandQueue {
	if s == nil || s.ended.Load() {
		return nil
	}
	s.settle(true)
	return s.queue
}

// Force applies [Target.Forcing] to a scope that has not been used yet.
func (s *Scope) Force(name string) (possible bool) {
	s.target, possible = s.target.Forcing(name)
	return possible
}

// ForcedRuns is how often the forced strategy has run. For Serial and Groups, every launch counts.
func (s *Scope) ForcedRuns() int { return int(s.forcedRuns.Load()) }
