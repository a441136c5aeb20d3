package cl

import (
	"cmp"
	"context"

	"github.com/clgo-dev/clgo/cl/internal/core"
)

// transfer copies between a buffer and host. Once it has returned, nothing touches host.
func (q *CommandQueue) transfer(ctx context.Context, m *MemObject, offset int, host []byte, write bool) error {
	if err := q.inOrder(); err != nil {
		return err
	}
	if len(host) == 0 {
		return core.Check(q.handle())
	}
	if err := core.Acquire(ctx, q.transferring); err != nil {
		return err
	}
	defer func() { <-q.transferring }()
	if q.device.cpu && q.device.unified && len(host) >= core.LargeTransfer {
		return q.transferByMapping(ctx, m, offset, host, write)
	}
	// Nothing can call off a direct copy, and one from pinned memory does not wait for kernels.
	direct := q.context.pinned.contain(spanOf(host))
	if q.device.unified {
		direct = ctx.Done() == nil
	}
	t := core.Transfer{
		Queue: q.handle(), Memory: m.handle(), Offset: offset, Host: host, Write: write, Direct: direct,
	}
	run := func() error { return t.Run(ctx) }
	return q.context.retryWithRoom(run(), run)
}

// transferByMapping does the copying itself, for a CPU, whose mappings cost nothing. A copy
// by the driver could wait behind another queue's kernel, and cannot be called off meanwhile.
func (q *CommandQueue) transferByMapping(ctx context.Context, m *MemObject, offset int, host []byte, write bool) error {
	flags := MapFlagRead
	switch {
	case write && ctx.Done() == nil: // nothing will stop it from writing all
		flags = MapFlagWriteInvalidateRegion
	case write:
		flags = MapFlagWrite
	}
	mapped, err := q.mapAndWait(ctx, m, flags, offset, len(host))
	if err != nil {
		return err
	}
	if !write {
		return cmp.Or(core.Copy(ctx, host, mapped.ByteSlice()), q.unmapSomehow(mapped))
	}
	if err := cmp.Or(core.Copy(ctx, mapped.ByteSlice(), host), q.unmapSomehow(mapped)); err != nil {
		return err
	}
	return core.Await(ctx, q.handle())
}
