package engine

import (
	"slices"
	"sync/atomic"
	"unsafe"

	"github.com/clgo-dev/clgo/cl"
	"github.com/clgo-dev/clgo/cl/internal/bridge"
	"github.com/clgo-dev/clgo/cl/internal/dtype"
	"github.com/clgo-dev/clgo/cl/internal/layout"
)

// A Block is the memory behind an array and its views.
type Block struct {
	Mem   *cl.MemObject // the field of a cl.Buffer
	scope *Scope        // nil for a shared array
	owned bool          // false for a buffer of the user's, which the scope never frees
	gone  atomic.Bool

	// The scope's mu guards these.
	place int   // in the scope's blocks
	lent  bool  // whether the user has its cl.Buffer
	temp  *temp // what frees it before the scope's end, if anything does
}

// IsShared reports whether the memory outlives scopes.
func (b *Block) IsShared() bool { return b.scope == nil }

// Typed is the whole of a block as elements of T. A cl.Buffer of any type is just its MemObject.
func Typed[T any](b *Block) *cl.Buffer[T] { return (*cl.Buffer[T])(unsafe.Pointer(b.Mem)) }

// Lend is Typed for a buffer that the user keeps, and that must be dead once the block is released.
func Lend[T any](b *Block) *cl.Buffer[T] {
	if !b.IsShared() {
		b.scope.mu.Lock()
		defer b.scope.mu.Unlock()
		b.lent = true
	}
	return Typed[T](b)
}

// free gives the memory to the scope's spares if no call can be using it, and else back to the pool.
// The caller holds the scope's mu, has marked the block as gone, and updates its list.
func (b *Block) free(unused bool) {
	if !b.scope.aside {
		b.scope.engine.bytes.Add(-int64(b.Mem.Size()))
	}
	switch {
	case b.scope.backlog != nil: // whose launches would come after an upload to the same memory
		b.scope.backlog.freed.Add(int64(b.Mem.Size()))
		b.Mem.Release()
	case unused && !b.lent:
		b.scope.spares.put(b.Mem)
	default:
		b.Mem.Release()
	}
}

// Release frees the block before its scope's end.
func (b *Block) Release() {
	if b.IsShared() {
		b.gone.Store(true)
		b.Mem.Release()
		return
	}
	b.scope.mu.Lock()
	defer b.scope.mu.Unlock()
	b.scope.remove(b, b.scope.calls == 0)
}

// releaseScratch is Release for a block that only its call knows.
func (b *Block) releaseScratch() {
	b.scope.mu.Lock()
	defer b.scope.mu.Unlock()
	b.scope.remove(b, true)
}

// remove is Release for a caller that holds mu.
func (s *Scope) remove(b *Block, unused bool) {
	if b.gone.Swap(true) || !b.owned {
		return
	}
	last := len(s.blocks) - 1
	s.blocks[b.place] = s.blocks[last]
	s.blocks[b.place].place = b.place
	s.blocks[last] = nil
	s.blocks = s.blocks[:last]
	b.free(unused)
}

// add gives a block memory of a size, and makes it the scope's.
func (s *Scope) add(b *Block, bytes int) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	mem := s.spares.take(bytes)
	for mem == nil {
		s.mu.Unlock() // End must not wait for the driver
		buffer, err := cl.PooledBuffer[byte](s.queue, bytes)
		s.mu.Lock()
		if err == nil {
			mem = buffer.Mem()
		} else if !s.spares.release() {
			return err
		}
	}
	b.Mem, b.scope, b.owned, b.place = mem, s, true, len(s.blocks)
	s.blocks = append(s.blocks, b)
	return nil
}

// Alloc makes a dense array whose contents are undefined, and which lasts until the call's end.
// It keeps the slice of the shape.
func (c *Call) Alloc(t dtype.Type, shape ...int) View {
	v := View{Block: &Block{}, Layout: layout.Dense(shape...), Type: t}
	n, err := layout.Count(shape)
	c.Check(err)
	if c.queue() == nil {
		return v
	}
	s, bytes := c.scope, n*t.Size()
	counted := int64(bytes * Bit(!s.aside))
	if err := s.engine.reserve(counted); err != nil {
		c.Check(err)
		return v
	}
	err = s.add(v.Block, bytes)
	if err != nil && c.catchUp() {
		err = s.add(v.Block, bytes)
	}
	if err != nil {
		s.engine.bytes.Add(-counted)
		c.Check(err)
		return v
	}
	if c.first == nil {
		c.first = v.Block
	} else {
		c.more = append(c.more, v.Block)
	}
	return v
}

// LargestBuffer is the most bytes that the device takes in one array, or zero after a failure.
func (c *Call) LargestBuffer() int {
	if !c.OK() {
		return 0
	}
	return c.scope.engine.largestBuffer
}

// Available is the most bytes that an array could have now, which the engine's limit bounds too.
func (c *Call) Available() int {
	if !c.OK() {
		return 0
	}
	return min(c.LargestBuffer(), int(c.scope.engine.Limit-c.scope.engine.bytes.Load()))
}

// AllocBytes is Alloc for scratch memory that only kernels understand.
func (c *Call) AllocBytes(n int) View { return c.Alloc(dtype.Uint8, n) }

// AllocShared makes a dense array that outlives scopes. The caller releases it if the call fails.
func (c *Call) AllocShared(t dtype.Type, shape ...int) View {
	v := View{Block: &Block{}, Layout: layout.Dense(shape...), Type: t}
	if c.OK() {
		buffer, err := cl.NewBuffer[byte](c.scope.engine.Context, v.Len()*t.Size(), bridge.Unfilled)
		c.Check(err)
		v.Mem = buffer.Mem()
	}
	return v
}

// Borrow is a dense array over the memory of a cl.Buffer, which stays the user's.
func (c *Call) Borrow(mem *cl.MemObject, t dtype.Type, shape ...int) View {
	if c.OK() && (mem == nil || mem.Context() != c.scope.engine.Context) {
		c.Refuse(ErrArgument, "the buffer is nil, or of another context")
	}
	return View{Block: &Block{Mem: mem, scope: c.scope}, Layout: layout.Dense(shape...), Type: t}
}

// disown takes a block off the call's list, and reports whether it was there.
func (c *Call) disown(b *Block) bool {
	if b != nil && b == c.first {
		c.first = nil
		return true
	}
	i := slices.Index(c.more, b)
	if i >= 0 {
		c.more = slices.Delete(c.more, i, i+1)
	}
	return i >= 0
}

// Drop frees scratch memory before the call's end. It leaves be what the call did not make.
func (c *Call) Drop(views ...View) {
	for _, v := range views {
		if c.disown(v.Block) {
			v.releaseScratch()
		}
	}
}

// A Mark is the scratch memory that a call has at some point.
type Mark []*Block

// Mark is for a later DropSince.
func (c *Call) Mark() Mark { return append(slices.Clone(c.more), c.first) }

// DropSince frees the scratch memory that the call has made since a mark, except that of some views.
func (c *Call) DropSince(mark Mark, kept ...*View) {
	for _, v := range kept {
		mark = append(mark, v.Block)
	}
	for _, b := range c.Mark() {
		if !slices.Contains(mark, b) {
			c.Drop(View{Block: b})
		}
	}
}

// Result hands a block to the user, for the rest of the scope. It reports false if the call has failed.
func (c *Call) Result(b *Block) bool {
	if c.OK() && c.disown(b) && c.inTemp {
		c.scope.addToTemp(b)
	}
	return c.OK()
}
