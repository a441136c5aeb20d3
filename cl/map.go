package cl

import (
	"cmp"
	"context"
	"sync"
	"unsafe"

	"github.com/clgo-dev/clgo/cl/internal/core"
)

// MapFlag is a set of things that the program will do with mapped memory.
type MapFlag int

// The uses of a mapping. The last promises to overwrite all of it, which saves a copy.
const (
	MapFlagRead MapFlag = 1 << iota
	MapFlagWrite
	MapFlagWriteInvalidateRegion
)

// A MappedMemObject is part of a buffer or image, lent to the program until it is unmapped.
// It keeps that memory alive, even through the object's Release and its own collection.
type MappedMemObject struct {
	h                    core.Handle // a second id of the memory object
	of                   *MemObject
	start                uintptr
	size                 int
	rowPitch, slicePitch int
}

// pendingMaps holds the events of a context's maps that have not ended, by address. PoCL finds the
// mapping for an unmap by its address alone, and crashes if it frees one that has yet to be made.
// So an unmap waits for every map of its address.
type pendingMaps struct {
	mu     sync.Mutex // held while a map or unmap is enqueued
	events map[uintptr]map[*Event]bool
}

// add needs p locked.
func (p *pendingMaps) add(e *Event, start uintptr) error {
	own, err := e.share()
	if err != nil {
		return err
	}
	if p.events == nil {
		p.events = map[uintptr]map[*Event]bool{}
	}
	if p.events[start] == nil {
		p.events[start] = map[*Event]bool{}
	}
	p.events[start][own] = true
	return own.watch(func(error) { go p.remove(own, start) })
}

func (p *pendingMaps) remove(own *Event, start uintptr) {
	p.mu.Lock()
	defer p.mu.Unlock()
	delete(p.events[start], own)
	if len(p.events[start]) == 0 {
		delete(p.events, start)
	}
	own.Release()
}

// at needs p locked.
func (p *pendingMaps) at(start uintptr) (events []*Event) {
	for e := range p.events[start] {
		if status, _ := e.Status(); status > CommandExecStatusComplete {
			events = append(events, e)
		}
	}
	return events
}

// mapMemory enqueues a mapping of m. args are the entry point's after the flags.
func (q *CommandQueue) mapMemory(m *MemObject, cmd command, entry string, flags MapFlag, args ...any) (*MappedMemObject, *Event, error) {
	id, err := core.Share(m.handle())
	if err != nil {
		return nil, nil, err
	}
	mapped, pending := &MappedMemObject{of: m}, &m.context.maps
	mapped.h.Init(id, core.Memory, m.context.counters)
	mapped.h.Immortal()
	pending.mu.Lock()
	e, err := q.enqueue(command{after: cmd.after, returned: &mapped.start}, entry, append([]any{&mapped.h, false, flags}, args...)...)
	if err != nil {
		pending.mu.Unlock()
		mapped.release()
		return nil, nil, err
	}
	err = pending.add(e, mapped.start)
	pending.mu.Unlock()
	if err == nil && cmd.blocking {
		err = q.block(e)
	}
	if err != nil {
		e.Release()
		_ = q.unmapSomehow(mapped)
		return nil, nil, err
	}
	return mapped, e, nil
}

// EnqueueMapBuffer maps size bytes from offset on. Without blocking, they are valid once the event
// has been waited for.
//
// Prefer [Buffer.Map].
func (q *CommandQueue) EnqueueMapBuffer(buffer *MemObject, blocking bool, flags MapFlag, offset, size int, eventWaitList []*Event) (*MappedMemObject, *Event, error) {
	mapped, e, err := q.mapBuffer(buffer, command{after: eventWaitList, blocking: blocking}, flags, offset, size)
	return mapped, e, bare("enqueue map", err)
}

func (q *CommandQueue) mapBuffer(m *MemObject, cmd command, flags MapFlag, offset, size int) (*MappedMemObject, *Event, error) {
	if err := m.checkRange("offset", offset, size); err != nil {
		return nil, nil, err
	}
	mapped, e, err := q.mapMemory(m, cmd, "clEnqueueMapBuffer", flags, offset, size)
	if err == nil {
		mapped.size = size
	}
	return mapped, e, err
}

// EnqueueUnmapMemObject gives a mapping back. None of its memory may be used afterwards.
//
// Prefer [Buffer.Map] and [Mapped.Unmap] for a buffer.
func (q *CommandQueue) EnqueueUnmapMemObject(buffer *MemObject, mappedObj *MappedMemObject, eventWaitList []*Event) (*Event, error) {
	const op = "enqueue unmap"
	if mappedObj == nil || buffer == nil || mappedObj.of != buffer {
		return nil, wrap(op, refuse(ErrInvalidValue, "mappedObj is not a mapping of this memory object"))
	}
	e, err := q.unmap(mappedObj, eventWaitList)
	return e, bare(op, err)
}

func (q *CommandQueue) unmap(m *MappedMemObject, after []*Event) (*Event, error) {
	pending := &m.of.context.maps
	pending.mu.Lock()
	defer pending.mu.Unlock()
	if !m.h.Live() {
		return nil, refuse(ErrInvalidValue, "the mapping has been unmapped already")
	}
	e, err := q.enqueue(command{after: append(pending.at(m.start), after...)}, "clEnqueueUnmapMemObject", &m.h, m.start)
	if err == nil {
		m.release()
	}
	return e, err
}

// unmapSomehow ends a mapping even if q has failed or was released, since a driver never frees
// memory that is mapped.
func (q *CommandQueue) unmapSomehow(m *MappedMemObject) error {
	defer m.release()
	if forget(q.unmap(m, nil)) == nil {
		return nil
	}
	other, err := q.context.newQueue(q.device, 0, 0, nil)
	if err != nil {
		return err
	}
	defer other.Release()
	return forget(other.unmap(m, nil))
}

func (m *MappedMemObject) release() {
	m.h.Mortal()
	m.h.Release()
}

// Ptr is the start of the memory, or nil once it is unmapped.
//
// Prefer [MappedMemObject.ByteSlice].
func (m *MappedMemObject) Ptr() unsafe.Pointer {
	if !orEmpty(m).h.Live() {
		return nil
	}
	return core.Pointer(m.start)
}

// ByteSlice is the memory, or nil once it is unmapped.
//
// Prefer [Mapped.Slice] for a buffer.
func (m *MappedMemObject) ByteSlice() []byte {
	start := m.Ptr()
	if start == nil {
		return nil
	}
	return unsafe.Slice((*byte)(start), m.size)
}

// Size is the number of bytes, for an image from its first pixel to its last.
func (m *MappedMemObject) Size() int { return orEmpty(m).size }

// RowPitch is the bytes from one row of an image to the next.
func (m *MappedMemObject) RowPitch() int { return orEmpty(m).rowPitch }

// SlicePitch is the bytes from one slice or layer of an image to the next, or zero if it has none.
func (m *MappedMemObject) SlicePitch() int { return orEmpty(m).slicePitch }

// Mapped is elements of a [Buffer], lent to the program until Unmap.
type Mapped[T any] struct {
	queue  *CommandQueue
	memory *MappedMemObject // nil if there are no elements
}

// Map lends n elements from offset on, once the queue's earlier commands have ended.
func (b *Buffer[T]) Map(ctx context.Context, q *CommandQueue, flags MapFlag, offset, n int) (*Mapped[T], error) {
	const op = "map"
	if err := cmp.Or(q.inOrder(), b.Mem().checkBuffer(), within("offset", offset, n, b.Len(), "elements")); err != nil {
		return nil, wrap(op, err)
	}
	m := &Mapped[T]{queue: q}
	if n == 0 {
		return m, nil
	}
	var err error
	if m.memory, err = q.mapAndWait(orBackground(ctx), &b.mem, flags, offset*sizeOf[T](), n*sizeOf[T]()); err != nil {
		return nil, wrap(op, err)
	}
	return m, nil
}

// mapAndWait maps bytes of a buffer. If it fails or ctx ends, nothing stays mapped.
func (q *CommandQueue) mapAndWait(ctx context.Context, m *MemObject, flags MapFlag, offset, size int) (*MappedMemObject, error) {
	mapped, e, err := q.mapBuffer(m, command{}, flags, offset, size)
	if err != nil {
		return nil, err
	}
	defer e.Release()
	if err := cmp.Or(core.Await(ctx, e.handle()), core.Check(q.handle())); err != nil {
		_ = q.unmapSomehow(mapped)
		return nil, err
	}
	return mapped, nil
}

// Slice is the elements, or nil after Unmap.
func (m *Mapped[T]) Slice() []T {
	bytes := orEmpty(m).memory.ByteSlice()
	return unsafe.Slice((*T)(address(bytes)), len(bytes)/max(sizeOf[T](), 1))
}

// Unmap enqueues giving the elements back, on the queue that mapped them. Whatever it returns, no
// slice of them may be used afterwards. A second call does nothing.
func (m *Mapped[T]) Unmap() error {
	if orEmpty(m).memory.Ptr() == nil {
		return nil
	}
	return wrap("unmap", m.queue.unmapSomehow(m.memory))
}
