package cl

import (
	"slices"
	"sort"
	"sync"
	"unsafe"

	"github.com/clgo-dev/clgo/cl/internal/core"
)

// Pinned is host memory that the device reaches at the full speed of the bus. [Buffer.Read] and
// [Buffer.Write] recognise any part of its slice, and skip the copy that other memory needs.
//
// The collector cannot see who holds the slice, so only Release frees it.
type Pinned[T any] struct {
	h       core.Handle
	context *Context
	data    []T
}

// NewPinned allocates n zeroed elements of pinned memory. That is slow: keep it and reuse it.
func NewPinned[T any](c *Context, n int) (*Pinned[T], error) {
	const op = "new pinned memory"
	size, err := bytesFor[T](n)
	if err == nil {
		err = c.checkSize(max(size, 1))
	}
	if err != nil {
		return nil, wrap(op, err)
	}
	id, err := core.AllocHost(c.handle(), max(size, 1))
	if err != nil {
		return nil, wrap(op, err)
	}
	p := &Pinned[T]{context: c}
	p.data = lend[T](&p.h, id, core.Host, c, n)
	clear(p.data)
	c.pinned.add(spanOf(asBytes(p.data)))
	return p, nil
}

// lend makes h the owner of a block that only an explicit release frees, and returns its memory.
func lend[T any](h *core.Handle, id core.ID, kind core.Kind, c *Context, n int) []T {
	h.Init(id, kind, c.counters)
	h.Immortal()
	start, _ := core.Raw(h, false) // cannot fail: nobody else has the id yet
	return unsafe.Slice((*T)(core.Pointer(start)), n)
}

// Slice is the memory, or nil after Release.
func (p *Pinned[T]) Slice() []T {
	if !orEmpty(p).h.Live() {
		return nil
	}
	return p.data
}

// Release frees the memory. No slice of it may be in use then, or be used afterwards.
func (p *Pinned[T]) Release() {
	if orEmpty(p).h.Live() {
		p.context.pinned.remove(spanOf(asBytes(p.data)))
		p.h.Mortal()
		p.h.Release()
	}
}

// pinnedRanges is the addresses of a context's pinned memory.
type pinnedRanges struct {
	mu    sync.RWMutex
	spans []span // by address
}

// A span is the addresses from start up to end.
type span struct{ start, end uintptr }

func spanOf(b []byte) span {
	start := uintptr(address(b))
	return span{start, start + uintptr(len(b))}
}

// after returns the index of the first span that ends after the address.
func (p *pinnedRanges) after(address uintptr) int {
	return sort.Search(len(p.spans), func(i int) bool { return p.spans[i].end > address })
}

func (p *pinnedRanges) add(s span) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if s.start != s.end {
		p.spans = slices.Insert(p.spans, p.after(s.start), s)
	}
}

func (p *pinnedRanges) remove(s span) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if i := p.after(s.start); i < len(p.spans) && p.spans[i] == s {
		p.spans = slices.Delete(p.spans, i, i+1)
	}
}

func (p *pinnedRanges) contain(s span) bool {
	p.mu.RLock()
	defer p.mu.RUnlock()
	i := p.after(s.start)
	return i < len(p.spans) && p.spans[i].start <= s.start && s.end <= p.spans[i].end
}
