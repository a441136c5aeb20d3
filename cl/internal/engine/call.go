package engine

import (
	"math"
	"runtime"
)

// A Call is one operation in progress. After its first failure every method does nothing, and
// returns views that have a shape but no memory, so an algorithm need not check each step.
type Call struct {
	Target
	scope   *Scope
	owner   any // keeps the user's handle of the scope from the collector
	op      string
	err     error
	entered bool // whether the scope counts this call
	writes  bool // whether it needs the scope to itself
	inTemp  bool // whether any goroutine is in a Temp of the scope

	// What End releases, unless Result takes it. The first is apart so that most calls need no slice.
	first *Block
	more  []*Block

	plans []*plan // that it uses
}

// Begin starts an operation, which errors and timelines know as op. The caller must call End.
// A nil scope counts as one that has ended.
func (c *Call) Begin(s *Scope, op string, owner any) {
	c.scope, c.op, c.owner = s, op, owner
	if c.scope != nil {
		c.scope.enter(c)
	}
	if !c.entered {
		c.Check(errEnded)
		return
	}
	c.Check(c.scope.engine.Err())
	c.Check(c.scope.ctx.Err())
}

// End frees the call's scratch memory.
func (c *Call) End() {
	if c.first != nil {
		c.first.releaseScratch()
	}
	for _, b := range c.more {
		b.releaseScratch()
	}
	if c.plans != nil {
		c.leavePlans()
	}
	if c.entered {
		c.scope.leave()
	}
	c.endTurn()
	runtime.KeepAlive(c.owner)
}

// OK reports whether neither the call nor its scope has failed so far.
func (c *Call) OK() bool { return c.err == nil }

// Err is the scope's first error, as far as the call has seen.
func (c *Call) Err() error { return c.err }

// Check makes err, unless it is nil, the error of the call and of its scope.
func (c *Call) Check(err error) {
	if err != nil {
		c.fail(err)
	}
}

func (c *Call) fail(err error) {
	if c.OK() {
		c.err = c.scope.fail(Blame(c.op, err))
	}
}

// Refuse fails the call with an error of a kind.
func (c *Call) Refuse(kind error, format string, args ...any) {
	if c.OK() {
		c.Check(Refuse(kind, format, args...))
	}
}

// Require fails the call unless a condition holds. It reports whether the call is still well.
func (c *Call) Require(holds bool, kind error, format string, args ...any) bool {
	if !holds {
		c.Refuse(kind, format, args...)
	}
	return c.OK()
}

// Indexable requires that int32 indices can hold a length.
func (c *Call) Indexable(length int) bool {
	if length > math.MaxInt32 {
		c.Refuse(ErrIndex, "int32 indices cannot hold the length %d", length)
	}
	return c.OK()
}
