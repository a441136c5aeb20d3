package engine

import "github.com/clgo-dev/clgo/cl"

// leastCounters is enough for every usual launch, so that a scope clears counters only once.
const leastCounters = 1 << 13

// Counters is a kernel's argument for at least n uint that are zero. The kernel must leave them so,
// which spares the next one a launch to clear them.
func (c *Call) Counters(n int) any {
	q := c.queue()
	if q == nil {
		return nil
	}
	c.scope.mu.Lock()
	buffer, err := c.scope.counters.atLeast(q, n)
	c.scope.mu.Unlock()
	c.Check(err)
	return buffer
}

// counters is a scope's buffers, each longer than the last. Another call may still use a shorter one.
type counters []*cl.Buffer[uint32]

func (all *counters) atLeast(q *cl.CommandQueue, n int) (*cl.Buffer[uint32], error) {
	for _, buffer := range *all {
		if buffer.Len() >= n {
			return buffer, nil
		}
	}
	buffer, err := zeroed[uint32](q, max(2*n, leastCounters))
	if err == nil {
		*all = append(*all, buffer)
	}
	return buffer, err
}

func (all counters) release() {
	for _, buffer := range all {
		buffer.Release()
	}
}

// zeroed is a pooled buffer of n zeros.
func zeroed[T uint32 | int64](q *cl.CommandQueue, n int) (*cl.Buffer[T], error) {
	buffer, err := cl.PooledBuffer[T](q, n)
	if err == nil {
		err = buffer.Fill(q, 0)
	}
	if err != nil {
		buffer.Release()
		return nil, err
	}
	return buffer, nil
}
