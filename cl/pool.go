package cl

import (
	"runtime"

	"github.com/clgo-dev/clgo/cl/internal/core"
)

// PooledBuffer takes a buffer of n elements from the context's pool, far faster than the driver
// makes one. Its contents are whatever the last user left. Release puts it back, even while queued
// commands still use it.
//
// The buffer works only on q, which must be in order: that is what makes reuse safe without a wait.
func PooledBuffer[T any](q *CommandQueue, n int) (*Buffer[T], error) {
	b := new(Buffer[T])
	size, err := bytesFor[T](n)
	if err == nil {
		err = q.lease(&b.mem, size)
	}
	if err != nil {
		return nil, wrap("pooled buffer", err)
	}
	return b, nil
}

func (q *CommandQueue) lease(m *MemObject, size int) error {
	if err := q.inOrder(); err != nil {
		return err
	}
	c := q.context
	if err := c.checkSize(max(size, 1)); err != nil {
		return err
	}
	id, err := core.PoolGet(q.handle(), size, 0)
	if err == nil && id == 0 {
		id, err = q.leaseFresh(size)
	}
	if err == nil {
		m.init(c, id, MemObjectTypeBuffer, size)
	}
	return err
}

func (q *CommandQueue) leaseFresh(size int) (core.ID, error) {
	c := q.context
	class := core.PoolClass(size)
	if int64(class) > c.account.maxAlloc {
		class = size // too large to round up, so the pool cannot take it
	}
	fresh, err := c.allocate(class, func() (core.ID, error) {
		return core.Create("clCreateBuffer", c.handle(), MemReadWrite, class, nil)
	})
	if err != nil || class != core.PoolClass(size) {
		return fresh, err
	}
	defer fresh.Release()
	return core.PoolGet(q.handle(), size, fresh)
}

// TrimPool gives the pool's idle memory back to the driver. The context does so itself when memory
// runs short.
func (c *Context) TrimPool() {
	core.PoolTrim(c.handle().ID())
	runtime.KeepAlive(c)
}
