package array

import (
	"context"
	"slices"

	"github.com/clgo-dev/clgo/cl"
	"github.com/clgo-dev/clgo/cl/internal/bridge"
)

// shapeFor checks a shape for n elements. No shape means a vector.
func shapeFor(n int, shape []int) ([]int, error) {
	if len(shape) == 0 {
		return []int{n}, nil
	}
	fitted, ok := fit(shape, n)
	if !ok {
		return nil, refuse(ErrShape, "%v does not hold %d elements", slices.Clone(shape), n)
	}
	return fitted, nil
}

func typed[T Element](v view) *cl.Buffer[T] {
	b, _ := v.buffer.(*cl.Buffer[T])
	return b
}

func viewOf[T Element](b *cl.Buffer[T], e *Engine, s *scope, shape []int) view {
	return view{block: &block{buffer: b, mem: b.Mem(), engine: e, scope: s}, dtype: typeOf[T](), shape: shape}
}

// From copies data to the device, and has finished with it on return. No shape means a vector,
// and one size may be -1, for what is left.
func From[T Element](s *Scope, data []T, shape ...int) *Array[T] {
	c := s.call("from")
	defer c.end()
	return result[T](c, upload(c, data, shape...))
}

func upload[T Element](c *call, data []T, shape ...int) view {
	shape, err := shapeFor(len(data), shape)
	c.check(err)
	v := c.alloc(typeOf[T](), shape...)
	if c.ok() {
		c.check(typed[T](v).Write(c.ctx, c.queue, 0, data))
	}
	return v
}

// Share copies data to the device as a read-only array for any scope of any engine on e's context.
// It lasts until it is released or dropped.
func Share[T Element](ctx context.Context, e *Engine, data []T, shape ...int) (*Array[T], error) {
	const op = "share"
	shape, err := shapeFor(len(data), shape)
	if err != nil {
		return nil, wrap(op, err)
	}
	if !e.live() {
		return nil, wrap(op, errEngineReleased)
	}
	// A queue of its own, so that a caller who holds the last scope does not wait for itself.
	q, err := e.context.CreateCommandQueue(e.device, 0)
	if err != nil {
		return nil, wrap(op, err)
	}
	defer q.Release()
	b, err := cl.NewBuffer[T](e.context, len(data), bridge.Unfilled)
	if err == nil {
		err = b.Write(ctx, q, 0, data)
	}
	if err != nil {
		b.Release()
		return nil, wrap(op, err)
	}
	return &Array[T]{viewOf(b, e, nil, shape)}, nil
}

// Keep waits for a, and returns a copy that outlives the scope, like an array from [Share].
func (a *Array[T]) Keep(s *Scope) (*Array[T], error) {
	c := s.call("keep")
	defer c.end()
	v := c.input(a.view())
	if !c.ok() {
		return nil, c.err
	}
	b, err := cl.NewBuffer[T](c.engine.context, v.len(), bridge.Unfilled)
	c.check(err)
	kept := viewOf(b, c.engine, nil, v.shape)
	c.assign(kept, v)
	if err := s.Wait(); err != nil {
		b.Release()
		return nil, err
	}
	return &Array[T]{kept}, nil
}

// FromBuffer is an array over b's own memory, which stays the caller's to release. Work on b in
// other queues must have ended.
func FromBuffer[T Element](s *Scope, b *cl.Buffer[T], shape ...int) *Array[T] {
	c := s.call("from buffer")
	defer c.end()
	c.require(b != nil && b.Mem().Context() == c.engine.context, ErrArgument, "the buffer is nil, or of another context")
	shape, err := shapeFor(b.Len(), shape)
	c.check(err)
	return result[T](c, viewOf(b, c.engine, c.scope, shape))
}

// Buffer is a's elements for a kernel of one's own on [Scope.Queue]: a's own memory, or a copy if a
// is a partial or transposed view. It is nil if the scope has failed. Do not release it, nor write
// to a shared array's.
func (a *Array[T]) Buffer(s *Scope) *cl.Buffer[T] {
	c := s.call("buffer")
	defer c.end()
	v := c.input(a.view())
	if c.ok() && (v.transposed || v.len() != typed[T](v).Len()) {
		v = c.copy(v.dtype, v)
	}
	if result[T](c, v); !c.ok() {
		return nil
	}
	return typed[T](v)
}

// Read waits for the scope's operations so far, and returns a's elements or the scope's first error.
func (a *Array[T]) Read(s *Scope) ([]T, error) {
	data := make([]T, a.Len())
	if err := a.ReadInto(s, data); err != nil {
		return nil, err
	}
	return data, nil
}

// ReadInto is [Array.Read] into dst, which must have a's length.
func (a *Array[T]) ReadInto(s *Scope, dst []T) error {
	c := s.call("read")
	defer c.end()
	download(c, c.input(a.view()), dst)
	return c.err
}

func download[T Element](c *call, v view, dst []T) {
	if !c.require(len(dst) == v.len(), ErrShape, "dst has %d elements, and the array %d", len(dst), v.len()) {
		return
	}
	if v.transposed {
		v = c.copy(v.dtype, v)
	}
	if c.checkFaults(); c.ok() {
		c.check(typed[T](v).Read(c.ctx, c.queue, v.offset, dst))
	}
}
