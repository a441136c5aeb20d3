package engine

import (
	"context"
	"sync"

	"github.com/clgo-dev/clgo/cl"
	"github.com/clgo-dev/clgo/cl/internal/dtype"
)

// A table is a plan's vector on the device. The scope that first needs it fills it on its own queue, as
// part of its work. So nothing waits for a table, and one that is begun is not lost with its request.
type table struct {
	View

	mu        sync.Mutex // orders the calls that use it
	filled    *cl.Event  // follows the commands that fill it, until they are seen to end well
	hasFailed bool
}

// Table is a read-only vector of n elements that fill writes. The engine keeps it for the key. If it is too
// large for that, or another queue is still filling it, the call gets its own in scratch memory.
func (c *Call) Table(key any, t dtype.Type, n int, fill func(*Call, View)) View {
	if c.OK() && n*t.Size() <= c.scope.engine.planBytes() {
		p := c.usePlan(key, nil)
		if p == nil {
			p = c.newTable(key, c.AllocShared(t, n), fill)
		}
		if p != nil && p.table.isReadyFor(c.scope.queue) {
			return p.table.View
		}
	}
	own := c.Alloc(t, n)
	fill(c, own)
	return own
}

// newTable fills a shared vector, and makes it the plan for a key, unless another call was faster. It
// returns nil if the call fails.
func (c *Call) newTable(key any, v View, fill func(*Call, View)) (p *plan) {
	fresh := &plan{key: key, table: &table{View: v}}
	fill(c, v)
	c.catchUp()
	if q := c.queue(); q != nil {
		marker, err := q.EnqueueMarkerWithWaitList(nil)
		fresh.table.filled = marker
		c.Check(err)
	}
	if c.OK() {
		p = c.usePlan(key, fresh)
	}
	if p != fresh {
		fresh.table.release()
	}
	return p
}

// isReadyFor reports whether a queue's next command would find the table filled.
func (t *table) isReadyFor(q *cl.CommandQueue) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.filled == nil || t.filled.Queue() == q {
		return true
	}
	status, err := t.filled.Status()
	if err == nil && status > cl.CommandExecStatusComplete {
		return false
	}
	// Only a wait makes the writes visible to another queue, and this one returns at once.
	if err != nil || t.filled.Wait(context.Background()) != nil {
		t.hasFailed = true
		return false
	}
	t.filled.Release()
	t.filled = nil
	return true
}

// release is for a table that no call is using.
func (t *table) release() {
	t.filled.Release()
	t.Release()
}
