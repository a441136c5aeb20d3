package cl

import (
	"fmt"
	"sync"

	"github.com/clgo-dev/clgo/cl/internal/core"
)

// An account decides whether a context may allocate. The core counts the bytes.
type account struct {
	limit    int64
	budgeted bool
	maxAlloc int64
	growth   growth

	mu       sync.Mutex
	reserved int64 // by allocations in progress
}

func (a *account) init(devices []*Device, budget int64) {
	for _, d := range devices {
		a.limit += d.memory
		a.maxAlloc = max(a.maxAlloc, d.maxAlloc)
	}
	if budget != 0 {
		a.limit, a.budgeted = budget, true
	}
}

func (c *Context) usage() core.Usage { return core.ReadUsage(c.h.ID()) }

// checkSize refuses an allocation that no amount of free memory could satisfy.
func (c *Context) checkSize(size int) error {
	if err := c.has(); err != nil {
		return err
	}
	if size <= 0 {
		return refuse(ErrInvalidBufferSize, "size %d is not positive", size)
	}
	if int64(size) > c.account.maxAlloc {
		return refuse(ErrInvalidBufferSize, "size %s exceeds the device's largest allocation, %s",
			byteSize(size), byteSize(c.account.maxAlloc))
	}
	return nil
}

// allocate runs create, which takes size bytes of device memory, within the context's limit.
func (c *Context) allocate(size int, create func() (core.ID, error)) (id core.ID, err error) {
	if err := c.reserve(int64(size)); err != nil {
		return 0, err
	}
	try := func() (err error) {
		id, err = create()
		return err
	}
	err = c.retryWithRoom(try(), try)
	c.account.mu.Lock()
	c.account.reserved -= int64(size)
	c.account.mu.Unlock()
	return id, err
}

// reserve finds room for an allocation. It holds no lock while it makes room, which is slow.
func (c *Context) reserve(size int64) error {
	if err := core.Check(c.handle()); err != nil {
		return err
	}
	a := &c.account
	a.growth.collectIfGrown(c.inUse)
	processGrowth.collectIfGrown(processMemory)
	fits := c.tryReserve(size)
	if !fits && size <= a.limit {
		c.TrimPool()
		if fits = c.tryReserve(size); !fits {
			c.makeRoom()
			fits = c.tryReserve(size)
		}
	}
	if fits {
		return nil
	}
	limit := "the device's memory"
	if a.budgeted {
		limit = "the budget"
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	return refuse(ErrMemObjectAllocationFailure, "%s more would exceed %s of %s, with %s in use",
		byteSize(size), limit, byteSize(a.limit), byteSize(c.usage().Bytes+a.reserved))
}

func (c *Context) tryReserve(size int64) bool {
	a := &c.account
	a.mu.Lock()
	defer a.mu.Unlock()
	if c.usage().Bytes+a.reserved+size > a.limit {
		return false
	}
	a.reserved += size
	return true
}

// inUse is the context's memory, apart from what lies idle in the pool.
func (c *Context) inUse() int64 {
	usage := c.usage()
	return usage.Bytes - usage.Pooled
}

// outOfRoom reports whether the driver lacked memory. Some allocate only at first use, so an
// enqueue can fail in this way too.
func outOfRoom(err error) bool {
	kind := statusError(statusOf(err))
	return kind == ErrMemObjectAllocationFailure || kind == ErrOutOfResources || kind == ErrOutOfHostMemory
}

// makeRoom frees what is unreachable or idle.
func (c *Context) makeRoom() {
	collect()
	c.TrimPool()
}

// stillOutOfRoom adds the sizes to the error of a second try.
func (c *Context) stillOutOfRoom(err error) error {
	if !outOfRoom(err) {
		return err
	}
	return refuse(statusError(statusOf(err)), "%v, even after collecting; the context holds %s of at most %s",
		explain(err), byteSize(c.usage().Bytes), byteSize(c.account.limit))
}

// retryWithRoom runs try again, after making room, if err says that there was none.
func (c *Context) retryWithRoom(err error, try func() error) error {
	if err == nil || !outOfRoom(err) {
		return err
	}
	c.makeRoom()
	return c.stillOutOfRoom(try())
}

// byteSize formats a size for people.
func byteSize[T int | int64](n T) string {
	value, unit := float64(n), 0
	for ; value >= 1024 && unit < 6; unit++ {
		value /= 1024
	}
	if unit == 0 {
		return fmt.Sprintf("%d bytes", n)
	}
	return fmt.Sprintf("%.4g %ciB", value, " KMGTPE"[unit])
}
