package cl

import (
	"cmp"
	"math"
	"unsafe"
)

// EnqueueReadBuffer copies dataSize bytes from offset in the buffer to dataPtr. Without blocking,
// Go memory there stays alive and in place until the command has ended.
//
// Prefer [Buffer.Read].
func (q *CommandQueue) EnqueueReadBuffer(buffer *MemObject, blocking bool, offset, dataSize int, dataPtr unsafe.Pointer, eventWaitList []*Event) (*Event, error) {
	e, err := q.enqueueTransfer("clEnqueueReadBuffer", buffer, blocking, offset, dataSize, dataPtr, eventWaitList)
	return e, bare("enqueue read", err)
}

// EnqueueWriteBuffer copies dataSize bytes from dataPtr to offset in the buffer. Without blocking,
// Go memory there stays alive and in place until the command has ended.
//
// Prefer [Buffer.Write].
func (q *CommandQueue) EnqueueWriteBuffer(buffer *MemObject, blocking bool, offset, dataSize int, dataPtr unsafe.Pointer, eventWaitList []*Event) (*Event, error) {
	e, err := q.enqueueTransfer("clEnqueueWriteBuffer", buffer, blocking, offset, dataSize, dataPtr, eventWaitList)
	return e, bare("enqueue write", err)
}

// EnqueueReadBufferFloat32 fills data from the buffer. offset counts bytes.
//
// Prefer [Buffer.Read].
func (q *CommandQueue) EnqueueReadBufferFloat32(buffer *MemObject, blocking bool, offset int, data []float32, eventWaitList []*Event) (*Event, error) {
	return q.EnqueueReadBuffer(buffer, blocking, offset, 4*len(data), address(data), eventWaitList)
}

// EnqueueWriteBufferFloat32 copies data to the buffer. offset counts bytes.
//
// Prefer [Buffer.Write].
func (q *CommandQueue) EnqueueWriteBufferFloat32(buffer *MemObject, blocking bool, offset int, data []float32, eventWaitList []*Event) (*Event, error) {
	return q.EnqueueWriteBuffer(buffer, blocking, offset, 4*len(data), address(data), eventWaitList)
}

func (q *CommandQueue) enqueueTransfer(entry string, m *MemObject, blocking bool, offset, size int, host unsafe.Pointer, after []*Event) (*Event, error) {
	if host == nil {
		return nil, refuse(ErrInvalidValue, "data is empty or nil")
	}
	if err := m.checkRange("offset", offset, size); err != nil {
		return nil, err
	}
	return q.enqueue(command{after: after, blocking: blocking, host: host}, entry, m.handle(), false, offset, size, host)
}

// ToEnd, as the length of a copy, means as much as both buffers have after their offsets.
const ToEnd = math.MinInt

// EnqueueCopyBuffer copies byteCount bytes, or [ToEnd], between buffers or disjoint parts of one.
//
// Prefer [Buffer.CopyFrom] for whole buffers.
func (q *CommandQueue) EnqueueCopyBuffer(srcBuffer, dstBuffer *MemObject, srcOffset, dstOffset, byteCount int, eventWaitList []*Event) (*Event, error) {
	const op = "enqueue copy"
	if byteCount == ToEnd {
		byteCount = max(min(srcBuffer.Size()-srcOffset, dstBuffer.Size()-dstOffset), 1)
	}
	if err := cmp.Or(srcBuffer.checkRange("srcOffset", srcOffset, byteCount), dstBuffer.checkRange("dstOffset", dstOffset, byteCount)); err != nil {
		return nil, wrap(op, err)
	}
	e, err := q.enqueue(command{after: eventWaitList}, "clEnqueueCopyBuffer",
		srcBuffer.handle(), dstBuffer.handle(), srcOffset, dstOffset, byteCount)
	return e, bare(op, err)
}

// CopyFrom enqueues copying src to the start of b: as many elements as both have, like copy.
func (b *Buffer[T]) CopyFrom(q *CommandQueue, src *Buffer[T]) error {
	err := cmp.Or(q.inOrder(), b.Mem().checkBuffer(), src.Mem().checkBuffer())
	if size := min(b.Mem().Size(), src.Mem().Size()); err == nil && size > 0 && b != src {
		err = forget(q.enqueue(command{}, "clEnqueueCopyBuffer", src.mem.handle(), b.mem.handle(), 0, 0, size))
	}
	return wrap("copy", err)
}

// forget releases the event of a short verb's command.
func forget(e *Event, err error) error {
	e.Release()
	return err
}

// MigrationFlag is a set of options for moving memory.
type MigrationFlag int

// Memory moves to the queue's device with its contents, unless these say otherwise.
const (
	MigrateToHost MigrationFlag = 1 << iota
	MigrateContentUndefined
)

// EnqueueMigrateMemObjects moves memory objects ahead of their use.
func (q *CommandQueue) EnqueueMigrateMemObjects(objects []*MemObject, flags MigrationFlag, after []*Event) (*Event, error) {
	return q.migrate("clEnqueueMigrateMemObjects", objects, flags, after)
}

// EnqueueMigrateMemObjectsEXT is [CommandQueue.EnqueueMigrateMemObjects] through the extension
// cl_ext_migrate_memobject, which has only the flag MigrateToHost.
func (q *CommandQueue) EnqueueMigrateMemObjectsEXT(objects []*MemObject, flags MigrationFlag, after []*Event) (*Event, error) {
	if q.handle().Live() && !q.device.HasExtension("cl_ext_migrate_memobject") {
		return nil, wrap("enqueue migrate", lacks("cl_ext_migrate_memobject"))
	}
	return q.migrate("clEnqueueMigrateMemObjectEXT", objects, flags, after)
}

var errNoObjects = refuse(ErrInvalidValue, "objects is empty")

func (q *CommandQueue) migrate(entry string, objects []*MemObject, flags MigrationFlag, after []*Event) (*Event, error) {
	if len(objects) == 0 {
		return nil, wrap("enqueue migrate", errNoObjects)
	}
	e, err := q.enqueue(command{after: after}, entry, handles(objects), flags)
	return e, wrap("enqueue migrate", err)
}
