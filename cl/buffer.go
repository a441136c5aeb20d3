package cl

import (
	"context"

	"github.com/clgo-dev/clgo/cl/internal/bridge"
)

// A Buffer is an array of T in device memory. T has a fixed size, and holds no pointer, int, uint
// or bool.
type Buffer[T any] struct {
	_   [0]T // Launch reads T from this field, and relies on mem being at offset zero
	mem MemObject
}

// Up to this size a new buffer is filled as it is made, which needs no queue and no wait.
const smallBuffer = 64 << 10

var zeros [smallBuffer]byte

// NewBuffer makes a buffer of n zeroed elements.
func NewBuffer[T any](c *Context, n int, flags ...MemFlag) (*Buffer[T], error) {
	b := new(Buffer[T])
	size, err := bytesFor[T](n)
	if err == nil {
		err = c.createFilled(&b.mem, combine(flags), size, nil)
	}
	if err != nil {
		return nil, wrap("new buffer", err)
	}
	return b, nil
}

// BufferOf makes a buffer that holds a copy of data.
func BufferOf[T any](c *Context, data []T, flags ...MemFlag) (*Buffer[T], error) {
	b := new(Buffer[T])
	size, err := bytesFor[T](len(data))
	if err == nil {
		err = c.createFilled(&b.mem, combine(flags), size, asBytes(data))
	}
	if err != nil {
		return nil, wrap("new buffer", err)
	}
	return b, nil
}

func combine(flags []MemFlag) (all MemFlag) {
	for _, f := range flags {
		all |= f
	}
	return all
}

// createFilled makes a buffer that holds data, or zeros if data is nil.
func (c *Context) createFilled(m *MemObject, flags MemFlag, size int, data []byte) error {
	if flags&MemUseHostPtr != 0 {
		return refuse(ErrInvalidValue, "a typed buffer has its own memory; for MemUseHostPtr, use CreateBuffer")
	}
	unfilled := flags&bridge.Unfilled != 0
	flags &^= bridge.Unfilled
	if size == 0 {
		// OpenCL has no empty buffer.
		err := c.createBuffer(m, nil, flags&^MemCopyHostPtr, 1, nil)
		m.size = 0
		return err
	}
	if err := c.checkSize(size); err != nil {
		return err
	}
	if data == nil && unfilled {
		return c.createBuffer(m, nil, flags, size, nil)
	}
	if data == nil && size <= smallBuffer {
		data = zeros[:]
	}
	cannotWrite := flags&(MemHostReadOnly|MemHostNoAccess) != 0
	if data != nil && (size <= smallBuffer || cannotWrite || c.devices[0].unified) {
		return c.createBuffer(m, nil, flags|MemCopyHostPtr, size, address(data))
	}
	q, err := c.serviceQueue()
	if err != nil {
		return err
	}
	if err := c.createBuffer(m, nil, flags&^MemCopyHostPtr, size, nil); err != nil {
		return err
	}
	if data != nil {
		err = q.transfer(context.Background(), m, 0, data, true)
	} else {
		err = q.zero(m)
	}
	if err != nil {
		m.Release()
	}
	return err
}

// Mem is the same buffer as bytes, for the Enqueue methods. Launch accepts it for any pointer.
func (b *Buffer[T]) Mem() *MemObject {
	if b == nil {
		return nil
	}
	return &b.mem
}

// Len is the number of elements.
func (b *Buffer[T]) Len() int { return b.Mem().Size() / max(sizeOf[T](), 1) }

// Release gives up the buffer, like [MemObject.Release]. A pooled one goes back to the pool.
func (b *Buffer[T]) Release() { b.Mem().Release() }

// Write copies src to the elements from offset on, after the queue's earlier commands, and waits
// for that. If it fails or ctx ends, any part of src may yet arrive, but src is not read again.
func (b *Buffer[T]) Write(ctx context.Context, q *CommandQueue, offset int, src []T) error {
	return wrap("write", b.transfer(ctx, q, offset, src, true))
}

// Read fills dst from the elements from offset on, after the queue's earlier commands. If it fails
// or ctx ends, dst may be partly filled, but is not written again.
func (b *Buffer[T]) Read(ctx context.Context, q *CommandQueue, offset int, dst []T) error {
	return wrap("read", b.transfer(ctx, q, offset, dst, false))
}

// ReadAll reads the whole buffer into a new slice.
func (b *Buffer[T]) ReadAll(ctx context.Context, q *CommandQueue) ([]T, error) {
	if err := b.Mem().checkBuffer(); err != nil {
		return nil, wrap("read", err)
	}
	all := make([]T, b.Len())
	if err := b.Read(ctx, q, 0, all); err != nil {
		return nil, err
	}
	return all, nil
}

func (b *Buffer[T]) transfer(ctx context.Context, q *CommandQueue, offset int, host []T, write bool) error {
	if err := b.Mem().checkBuffer(); err != nil {
		return err
	}
	if err := within("offset", offset, len(host), b.Len(), "elements"); err != nil {
		return err
	}
	return q.transfer(orBackground(ctx), &b.mem, offset*sizeOf[T](), asBytes(host), write)
}
