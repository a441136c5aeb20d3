package cl

import (
	"context"
	"runtime"
	"sync"
	"unsafe"

	"github.com/clgo-dev/clgo/cl/internal/core"
)

// A command is one call of an entry point that enqueues. The driver is never asked to block:
// a blocked call would hold a thread.
type command struct {
	after    []*Event
	blocking bool           // return only when the command has ended
	host     unsafe.Pointer // memory that the driver uses until then, which may be Go's
	keep     []*core.Handle // objects that it uses until then, without retaining them
	returned *uintptr       // gets what the entry point returns
}

// enqueue calls entry with the queue, args, the wait list and an event.
func (q *CommandQueue) enqueue(cmd command, entry string, args ...any) (*Event, error) {
	if !q.handle().Live() {
		return nil, released(core.Queue)
	}
	var pinner *runtime.Pinner
	if cmd.host != nil {
		pinner = new(runtime.Pinner)
		pinner.Pin(cmd.host)
	}
	args = append([]any{q.handle()}, args...)
	var id core.ID
	var returned uint64
	try := func() (err error) {
		id, returned, err = core.Enqueue(entry, handles(cmd.after), cmd.keep, args...)
		return err
	}
	if err := q.context.retryWithRoom(try(), try); err != nil {
		unpin(pinner, nil)
		return nil, err
	}
	if cmd.returned != nil {
		*cmd.returned = uintptr(returned)
	}
	e := q.newEvent(id)
	if pinner != nil {
		if _, err := core.Watch(id, func(err error) { unpin(pinner, err) }); err != nil {
			unpin(pinner, err)
		}
		// Nobody may ever wait for the command, and its memory stays pinned until it has run.
		_, _ = core.Call("clFlush", q.handle())
	}
	if cmd.blocking {
		if err := q.block(e); err != nil {
			e.Release()
			return nil, err
		}
	}
	return e, nil
}

// block waits until the driver has finished with a command, then reports any failure on its queue.
func (q *CommandQueue) block(e *Event) error {
	if pending, err := core.Begin(context.Background(), e.handle()); pending != 0 || err != nil {
		// Even if flushing failed, the caller's memory is not theirs until the command has ended.
		pending.ReleaseEvent()
		ended := make(chan error, 1)
		if _, err := core.Watch(e.h.ID(), func(err error) { ended <- err }); err != nil {
			return err
		}
		if err := <-ended; err != nil {
			return err
		}
		runtime.KeepAlive(e)
	}
	return core.Recheck(context.Background(), q.handle())
}

// stranded holds memory that a lost device may still write to. It stays pinned for good.
var stranded sync.Map

// unpin gives Go its memory back, unless the outcome leaves it open whether the driver is done.
func unpin(pinner *runtime.Pinner, outcome error) {
	switch {
	case pinner == nil:
	case outcome == nil || statusOf(outcome) == core.Failed:
		pinner.Unpin()
	default:
		stranded.Store(pinner, nil)
	}
}

// EnqueueMarkerWithWaitList returns an event that ends after the listed events, or after all
// earlier commands if the list is empty.
//
// Prefer [CommandQueue.Wait] to wait for all earlier commands.
func (q *CommandQueue) EnqueueMarkerWithWaitList(eventWaitList []*Event) (*Event, error) {
	e, err := q.enqueue(command{after: eventWaitList}, "clEnqueueMarkerWithWaitList")
	return e, bare("enqueue marker", err)
}

// EnqueueBarrierWithWaitList is a marker that later commands wait for too.
//
// Prefer an in-order queue, which needs none.
func (q *CommandQueue) EnqueueBarrierWithWaitList(eventWaitList []*Event) (*Event, error) {
	e, err := q.enqueue(command{after: eventWaitList}, "clEnqueueBarrierWithWaitList")
	return e, bare("enqueue barrier", err)
}
