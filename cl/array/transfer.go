package array

import (
	"cmp"
	"context"
	"slices"

	"github.com/clgo-dev/clgo/cl"
	"github.com/clgo-dev/clgo/cl/internal/algo/elementwise"
	"github.com/clgo-dev/clgo/cl/internal/engine"
	"github.com/clgo-dev/clgo/cl/internal/layout"
)

// shapeFor checks a shape for n elements. No shape means a vector.
func shapeFor(c *engine.Call, n int, shape []int) []int {
	if len(shape) == 0 {
		return []int{n}
	}
	fitted, ok := layout.Fit(shape, n)
	if !ok {
		c.Refuse(ErrShape, "%v does not hold %d elements", slices.Clone(shape), n)
	}
	return fitted
}

// From copies data to the device, and has finished with it on return. No shape means a vector,
// and one size may be -1, for what is left.
func From[T Value](s *Scope, data []T, shape ...int) *Array[T] {
	c := s.call("from")
	defer c.End()
	return result[T](c, upload(c, data, shape...))
}

func upload[T Value](c *engine.Call, data []T, shape ...int) engine.View {
	v := c.Alloc(typeOf[T](), shapeFor(c, len(data), shape)...)
	engine.Upload(c, v, data)
	return v
}

// Share copies data to the device as a read-only array for any scope of any engine on e's context.
// It lasts until it is released or dropped.
func Share[T Value](ctx context.Context, e *Engine, data []T, shape ...int) (*Array[T], error) {
	shared := new(Array[T])
	// A queue of its own, so that a caller who holds the last scope does not wait for itself.
	err := e.state().Aside(cmp.Or(ctx, context.Background()), "share", func(c *engine.Call) {
		shared.v = c.AllocShared(typeOf[T](), shapeFor(c, len(data), shape)...)
		engine.Upload(c, shared.v, data)
	})
	if err != nil {
		shared.Release()
		return nil, err
	}
	return shared, nil
}

// Keep waits for a, and returns a copy that outlives the scope, like an array from [Share].
func (a *Array[T]) Keep(s *Scope) (*Array[T], error) {
	c := s.call("keep")
	defer c.End()
	v := c.Input(a.view())
	kept := &Array[T]{v: c.AllocShared(v.Type, v.Shape...)}
	elementwise.Assign(c, kept.v, v)
	c.Wait()
	if !c.OK() {
		kept.Release()
		return nil, c.Err()
	}
	return kept, nil
}

// FromBuffer is an array over b's own memory, which stays the caller's to release. Work on b in
// other queues must have ended.
func FromBuffer[T Value](s *Scope, b *cl.Buffer[T], shape ...int) *Array[T] {
	c := s.call("from buffer")
	defer c.End()
	v := c.Borrow(b.Mem(), typeOf[T]())
	return result[T](c, v.As(shapeFor(c, b.Len(), shape)...))
}

// Buffer is a's elements for commands of one's own on [Scope.Queue]: a's own memory, or a copy if a
// is a view of a part, or in another order. It is nil if the scope has failed. Do not release it,
// nor write to a shared array's.
func (a *Array[T]) Buffer(s *Scope) *cl.Buffer[T] {
	c := s.call("buffer")
	defer c.End()
	v := c.Input(a.view())
	if !v.IsDense() || v.Len() != engine.Typed[T](v.Block).Len() {
		v = elementwise.Copy(c, v)
	}
	if !c.Result(v.Block) {
		return nil
	}
	return engine.Lend[T](v.Block)
}

// Read waits for the scope's operations so far, and returns a's elements in row-major order, or the
// scope's first error.
func (a *Array[T]) Read(s *Scope) ([]T, error) {
	c := s.call("read")
	defer c.End()
	v := dense(c, c.Input(a.view())) // which refuses a broadcast that no memory could hold
	if !c.OK() {
		return nil, c.Err()
	}
	data := make([]T, v.Len())
	engine.Download(c, v, data)
	if !c.OK() {
		return nil, c.Err()
	}
	return data, nil
}

// ReadInto is [Array.Read] into dst, which must have a's length.
func (a *Array[T]) ReadInto(s *Scope, dst []T) error {
	c := s.call("read")
	defer c.End()
	v := c.Input(a.view())
	if len(dst) != v.Len() {
		c.Refuse(ErrShape, "dst has %d elements, and the array %d", len(dst), v.Len())
	}
	engine.Download(c, dense(c, v), dst)
	return c.Err()
}

// dense compiles nothing for an array that is dense already, so a transfer alone needs no program.
func dense(c *engine.Call, v engine.View) engine.View {
	if v.IsDense() {
		return v
	}
	return elementwise.Copy(c, v)
}
