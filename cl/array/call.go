package array

import (
	"cmp"
	"runtime"
	"slices"

	"github.com/clgo-dev/clgo/cl"
)

// A call is one operation in progress. After its first failure every method does nothing, and
// returns views that have a shape but no memory, so an algorithm need not check each step.
type call struct {
	*scope
	target
	owner *Scope
	op    string
	err   error
	// What end releases, unless result takes it. The first is apart so that most calls need no slice.
	first *block
	more  []*block
}

// call starts an operation. The caller must call end.
func (s *Scope) call(op string) *call {
	c := &call{owner: s, op: op} // on the caller's stack, since this function inlines
	c.begin()
	return c
}

func (c *call) begin() {
	state := c.owner.open()
	c.scope, c.target = state, state.engine.target
	state.mu.Lock()
	ended := state.ended
	c.err = state.err
	state.mu.Unlock()
	switch {
	case ended:
		c.check(errEnded)
	case !state.engine.live():
		c.check(errEngineReleased)
	default:
		c.check(state.ctx.Err())
	}
}

func (c *call) end() {
	if c.first != nil {
		c.first.release()
	}
	for _, b := range c.more {
		b.release()
	}
	runtime.KeepAlive(c.owner)
}

func (c *call) ok() bool { return c.err == nil }

// check makes err, unless it is nil, the error of the call and of its scope.
func (c *call) check(err error) {
	if err == nil || c.err != nil {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.scope.err = cmp.Or(c.scope.err, wrap(c.op, err))
	c.err = c.scope.err
}

// require fails the call unless a condition holds. It reports whether the call is still well.
func (c *call) require(holds bool, kind error, format string, args ...any) bool {
	if !holds && c.ok() {
		c.check(refuse(kind, format, args...))
	}
	return c.ok()
}

// input checks that the call may read v.
func (c *call) input(v view) view {
	switch {
	case !c.ok():
	case v.err != nil:
		c.check(v.err)
	case v.block == nil:
		c.check(refuse(ErrScope, "the array is nil, or comes from an operation that failed"))
	case v.scope == nil && v.engine.context != c.engine.context:
		c.check(refuse(ErrScope, "the array is shared in another context"))
	case v.scope != nil && v.scope != c.scope:
		c.check(refuse(ErrScope, "the array belongs to another scope; Keep makes one for any scope"))
	case v.gone.Load():
		c.check(refuse(ErrScope, "the array was released"))
	}
	if !c.ok() {
		return view{block: &block{}, dtype: v.dtype, shape: v.shape}
	}
	return v
}

// output checks that the call may write to v.
func (c *call) output(v view) view {
	v = c.input(v)
	c.require(v.scope != nil, ErrScope, "a shared array is read-only")
	c.require(!v.transposed, ErrShape, "a transposed view cannot be written to")
	return v
}

// alloc makes an array whose contents are undefined, and which lasts until the call's end.
func (c *call) alloc(t dtype, shape ...int) view {
	v := view{block: &block{}, dtype: t, shape: shape}
	n, err := count(shape)
	if c.check(err); !c.ok() {
		return v
	}
	bytes := int64(n) * int64(t.size())
	if c.check(c.engine.reserve(bytes)); !c.ok() {
		return v
	}
	if v.buffer, err = dtypes[t].pooled(c.queue, n); err != nil {
		c.engine.bytes.Add(-bytes)
		c.check(err)
		return v
	}
	v.mem, v.engine, v.scope, v.listed = v.buffer.Mem(), c.engine, c.scope, true
	c.mu.Lock()
	ended := c.ended
	if v.place = len(c.blocks); ended {
		v.free()
	} else {
		c.blocks = append(c.blocks, v.block)
	}
	c.mu.Unlock()
	if c.first == nil {
		c.first = v.block
	} else {
		c.more = append(c.more, v.block)
	}
	c.require(!ended, ErrScope, "the scope has ended")
	return v
}

// zeros is alloc for an array that starts as zero bytes.
func (c *call) zeros(t dtype, shape ...int) view {
	v := c.alloc(t, shape...)
	c.fill(v, 0)
	return v
}

// drop frees scratch memory before the call's end, if the call made it.
func (c *call) drop(views ...view) {
	for _, v := range views {
		if v.block != nil && v.block == c.first || slices.Contains(c.more, v.block) {
			v.release()
		}
	}
}

// result hands v to the caller, for the rest of the scope.
func result[T Element](c *call, v view) *Array[T] {
	if !c.ok() {
		return &Array[T]{view{err: c.err}}
	}
	if c.first == v.block {
		c.first = nil
	}
	c.more = slices.DeleteFunc(c.more, func(b *block) bool { return b == v.block })
	return &Array[T]{v}
}

// launch runs a kernel in this many work-groups. The first argument of every kernel is a count
// of work, and the kernel does nothing if that is zero.
func (c *call) launch(k *kernel, groups int, args ...any) {
	if !c.ok() || groups <= 0 {
		return
	}
	// Once End has returned, the queue may be another scope's.
	err := errEnded
	c.mu.Lock()
	if !c.ended {
		err = c.queue.Launch(k.Kernel, cl.Grid(groups*k.group).Group(k.group), args...)
	}
	c.mu.Unlock()
	c.check(err)
}

// launchItems runs a kernel in enough groups for this many work-items. On a serial device the grid
// is capped, so the kernel must stride over the rest.
func (c *call) launchItems(k *kernel, items int, args ...any) {
	if !c.ok() {
		return
	}
	groups := ceilDiv(items, k.group)
	if c.serial {
		groups = min(groups, maxSerialItems/k.group)
	}
	c.launch(k, groups, args...)
}

// PoCL compiles a kernel a second time for a grid of 65,535 items or more.
const maxSerialItems = 1 << 15

// asBit is a bool as a kernel or a macro takes it.
func asBit(b bool) int {
	if b {
		return 1
	}
	return 0
}

func ceilDiv(a, b int) int { return (a + b - 1) / b }
