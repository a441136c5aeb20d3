package engine

import (
	"slices"
	"sync"
	"sync/atomic"

	"github.com/clgo-dev/clgo/cl"
	"github.com/clgo-dev/clgo/cl/internal/bridge"
)

// A backlog lets a scope's programs compile side by side. An operation does not wait for its
// programs: its launches join the backlog, and the request goes on to ask for the next ones. Whatever
// could see the difference, such as a read, works the backlog off first.
type backlog struct {
	freed atomic.Int64 // the bytes of released arrays that it may be keeping

	mu     sync.Mutex // held through a launch, which keeps their order
	steps  []*step
	plans  []*plan // that its steps may use
	closed bool    // the user has the queue, so nothing may wait here any more
}

// A step is a program to wait for, and perhaps a launch.
type step struct {
	op       string
	built    *Built // nil if the kernel is ready
	optional bool   // the program may fail
	kernel   *Kernel
	groups   int
	args     []any // its buffers are references of its own
}

// Past these, a request waits for its programs, so that a long one takes bounded memory.
const mostSteps, mostFreed = 1 << 14, 256 << 20

// CompileAhead gives a scope that has not been used yet a backlog.
func (s *Scope) CompileAhead() { s.backlog = new(backlog) }

// postpone adds a program to the backlog. It reports false if the call must wait for it instead.
func (c *Call) postpone(built *Built, optional bool) bool {
	b := c.scope.backlog
	if b == nil || built.isReady() {
		return false
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	if !b.closed {
		b.steps = append(b.steps, &step{op: c.op, built: built, optional: optional})
	}
	return !b.closed
}

// launchInTurn is Launch for a scope with a backlog.
func (c *Call) launchInTurn(k *Kernel, groups int, args []any) {
	b := c.scope.backlog
	s := &step{op: c.op, built: k.pending, kernel: k, groups: groups, args: slices.Clone(args)}
	for i, arg := range s.args {
		if mem, ok := arg.(*cl.MemObject); ok && mem != nil {
			kept, err := bridge.Retain(mem)
			c.Check(err)
			s.args[i] = kept
		}
	}
	b.mu.Lock()
	b.steps = append(b.steps, s)
	mustWait := b.closed || len(b.steps) > mostSteps || b.freed.Load() > mostFreed
	b.mu.Unlock()
	c.workOff(mustWait)
}

// catchUp launches all that is in the backlog, and reports whether there was anything.
func (c *Call) catchUp() bool { return c.OK() && c.scope.backlog != nil && c.workOff(true) }

// workOff takes the steps in order. Unless it waits, it stops at a program that is not ready.
func (c *Call) workOff(waits bool) (hadAny bool) {
	b := c.scope.backlog
	b.mu.Lock()
	defer b.mu.Unlock()
	for c.OK() && len(b.steps) > 0 {
		s := b.steps[0]
		hadAny = true
		switch {
		case s.built == nil || s.built.isReady():
			b.steps = b.steps[1:]
			c.take(s)
		case waits:
			b.mu.Unlock()
			c.await(s.built)
			b.mu.Lock()
		default:
			return hadAny
		}
	}
	b.freed.Store(0)
	return hadAny
}

// take ends a step whose program is ready, under the name of its operation.
func (c *Call) take(s *step) {
	defer s.release()
	defer func(op string) { c.op = op }(c.op)
	c.op = s.op
	if s.built != nil && !s.optional {
		c.Check(s.built.err)
	}
	if s.kernel == nil || !c.OK() {
		return
	}
	if s.built != nil {
		s.kernel = s.built.kernels[s.kernel.Name]
	}
	c.launchNow(s.kernel, s.groups, s.args)
}

func (s *step) release() {
	for _, arg := range s.args {
		if mem, ok := arg.(*cl.MemObject); ok {
			mem.Release()
		}
	}
}

// release drops what is left at the scope's end, when no call is in progress.
func (b *backlog) release() {
	for _, s := range b.steps {
		s.release()
	}
	b.steps = nil
}

// settle works the backlog off for a caller that is in no call, and may close it for good.
func (s *Scope) settle(closes bool) {
	if s.backlog == nil || s.ended.Load() {
		return
	}
	if closes {
		s.backlog.mu.Lock()
		s.backlog.closed = true
		s.backlog.mu.Unlock()
	}
	c := Call{scope: s, op: "warm"}
	s.enter(&c)
	defer c.End()
	if c.entered {
		c.catchUp()
	}
}
