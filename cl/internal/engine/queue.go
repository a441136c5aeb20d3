package engine

import (
	"github.com/clgo-dev/clgo/cl"
	"github.com/clgo-dev/clgo/cl/internal/bridge"
)

// queue is the one way to the scope's queue. It is nil once the call has failed or the scope has
// ended. Otherwise the queue stays this scope's until the call's End.
func (c *Call) queue() *cl.CommandQueue {
	if c.OK() && c.scope.ended.Load() {
		c.Check(errEnded)
	}
	if !c.OK() {
		return nil
	}
	return c.scope.queue
}

// LaunchRange runs any kernel over any range.
func (c *Call) LaunchRange(k *cl.Kernel, r cl.Range, args ...any) {
	c.catchUp()
	if q := c.queue(); q != nil {
		c.launched(q.Launch(k, r, args...))
	}
}

// launched takes the outcome of a launch, and counts it.
func (c *Call) launched(err error) {
	c.Check(err)
	if !c.OK() || c.scope.aside {
		return
	}
	c.scope.engine.launches.Add(1)
	if c.forced == Serial || c.forced == Groups {
		c.scope.forcedRuns.Add(1)
	}
}

// Launch runs a kernel in this many work-groups. The first argument of every kernel is a count
// of work, and the kernel does nothing if that is zero.
func (c *Call) Launch(k *Kernel, groups int, args ...any) {
	switch {
	case !c.OK() || groups <= 0:
	case c.scope.backlog != nil:
		c.launchInTurn(k, groups, args)
	default:
		c.launchNow(k, groups, args)
	}
}

func (c *Call) launchNow(k *Kernel, groups int, args []any) {
	grid := groups * k.Group
	switch q := c.queue(); {
	case q == nil:
	case q.Properties()&cl.CommandQueueProfilingEnable != 0:
		c.launched(q.Launch(k.Kernel, labelled(cl.Grid(grid).Group(k.Group), c.op+": "+k.Name), args...))
	default:
		c.launched(q.Launch(k.Kernel, cl.Grid(grid).Group(k.Group), args...))
	}
}

// labelled stays a function of its own, so that only a labelled range moves to the heap.
//
//go:noinline
func labelled(r cl.Range, label string) cl.Range {
	bridge.Label(&r, label)
	return r
}

// LaunchItems runs a kernel of GROUP(ITEMS) in enough groups for this many work-items. On a serial device the grid
// is capped, so the kernel must stride over the rest, as FOR_EACH does.
func (c *Call) LaunchItems(k *Kernel, items int, args ...any) {
	if !c.OK() {
		return
	}
	// The divisors are constants, because a small operation notices each true division.
	groups := CeilDiv(items, GroupItems)
	if c.Serial {
		groups = min(items, MaxSerialItems)
	}
	c.Launch(k, groups, args...)
}

// LaunchRuns is LaunchItems with an item for each [Target.Run] of n elements.
func (c *Call) LaunchRuns(k *Kernel, n int, args ...any) {
	items := CeilDiv(n, Quad)
	if c.Serial {
		items = CeilDiv(n, serialRun)
	}
	c.LaunchItems(k, items, args...)
}

// Wait waits for the scope's operations so far, and learns what they found.
func (c *Call) Wait() {
	c.catchUp()
	c.endTurn()
	defer c.takeTurn()
	if q := c.queue(); q != nil {
		c.Check(q.Wait(c.scope.ctx))
	}
	c.checkFaults()
}

// Upload copies data to a new, dense view whose elements have the size of a T.
func Upload[T any](c *Call, v View, data []T) {
	c.endTurn()
	defer c.takeTurn()
	if q := c.queue(); q != nil {
		c.Check(Typed[T](v.Block).Write(c.scope.ctx, q, v.Offset, data))
	}
}

// Download is the reverse of Upload. It fails if the device has found a fault.
func Download[T any](c *Call, v View, data []T) {
	c.catchUp()
	c.endTurn()
	defer c.takeTurn()
	c.checkFaults()
	if q := c.queue(); q != nil {
		c.Check(Typed[T](v.Block).Read(c.scope.ctx, q, v.Offset, data))
	}
}
