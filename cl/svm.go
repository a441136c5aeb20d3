package cl

import (
	"cmp"
	"reflect"
	"sync"
	"unsafe"

	"github.com/clgo-dev/clgo/cl/internal/core"
)

// SVM is shared virtual memory: an array of T at one address for the host and the devices.
//
// The collector cannot see who holds its slice, so only Release or EnqueueFree frees it.
type SVM[T any] struct {
	_     [0]T // Launch reads T from this field, and relies on block being at offset zero
	block svmBlock
}

type svmBlock struct {
	h     core.Handle
	bytes []byte

	mu     sync.Mutex
	mapped bool
}

func (b *svmBlock) handle() *core.Handle { return &orEmpty(b).h }
func (s *SVM[T]) shared() *svmBlock      { return &orEmpty(s).block }

// NewSVM allocates n elements, at least one, whose contents are undefined. Unless flags have
// MemSVMFineGrainBuffer, the host may use them only while they are mapped.
func NewSVM[T any](c *Context, n int, flags ...MemFlag) (*SVM[T], error) {
	const op = "new SVM"
	all, needed := combine(flags), SVMCoarseGrainBuffer
	if all&MemSVMFineGrainBuffer != 0 {
		needed |= SVMFineGrainBuffer
	}
	if all&MemSVMAtomics != 0 {
		needed |= SVMAtomics
	}
	if all&(MemReadOnly|MemWriteOnly) == 0 {
		all |= MemReadWrite
	}
	size, err := bytesFor[T](n)
	has := func(d *Device) bool { return d.SVMCapabilities()&needed == needed }
	if err := cmp.Or(c.needs("this kind of shared virtual memory", has), err, c.checkSize(size)); err != nil {
		return nil, wrap(op, err)
	}
	if extra := all &^ (MemReadWrite | MemReadOnly | MemWriteOnly | MemSVMFineGrainBuffer | MemSVMAtomics); extra != 0 {
		return nil, wrap(op, refuse(ErrInvalidValue, "the flags %v do not apply to SVM", extra))
	}
	id, err := c.allocate(size, func() (core.ID, error) { return core.AllocSVM(c.handle(), uint64(all), size) })
	if err != nil {
		return nil, wrap(op, err)
	}
	s := new(SVM[T])
	s.block.bytes = lend[byte](&s.block.h, id, core.SVM, c, size)
	return s, nil
}

// Len is the number of elements.
func (s *SVM[T]) Len() int { return len(s.shared().bytes) / max(sizeOf[T](), 1) }

// Slice is the elements, or nil once they are freed.
func (s *SVM[T]) Slice() []T {
	if !s.shared().h.Live() {
		return nil
	}
	return unsafe.Slice((*T)(address(s.block.bytes)), s.Len())
}

// Release frees the memory once the commands and kernels that have it are done. No slice of it may
// be used afterwards.
func (s *SVM[T]) Release() {
	s.shared().h.Mortal()
	s.shared().h.Release()
}

// EnqueueFree is Release as a command, which frees the memory after the listed events.
func (s *SVM[T]) EnqueueFree(q *CommandQueue, after []*Event) (*Event, error) {
	id, err := core.FreeSVM(q.handle(), s.shared().handle(), handles(after))
	if core.Check(s.shared().handle()) != nil {
		s.Release()
	}
	if err != nil {
		return nil, wrap("enqueue free", err)
	}
	return q.newEvent(id), nil
}

// at is the address of an element, after checking that n lie from there on.
func (s *SVM[T]) at(name string, offset, n int) (uintptr, error) {
	if !s.shared().h.Live() {
		return 0, released(core.SVM)
	}
	if n == 0 {
		return 0, refuse(ErrInvalidValue, "n is zero")
	}
	return uintptr(address(s.block.bytes)) + uintptr(offset*sizeOf[T]()), within(name, offset, n, s.Len(), "elements")
}

func svmCommand(after []*Event, blocks ...*svmBlock) command {
	return command{after: after, keep: handles(blocks)}
}

// EnqueueMap lets the host use all of the elements, once the event has been waited for.
func (s *SVM[T]) EnqueueMap(q *CommandQueue, flags MapFlag, after []*Event) (*Event, error) {
	b := s.shared()
	e, err := b.setMapped(true, q, after, "clEnqueueSVMMap", false, flags, b.bytes, len(b.bytes))
	return e, wrap("enqueue map", err)
}

// EnqueueUnmap gives the elements back to the devices.
func (s *SVM[T]) EnqueueUnmap(q *CommandQueue, after []*Event) (*Event, error) {
	b := s.shared()
	e, err := b.setMapped(false, q, after, "clEnqueueSVMUnmap", b.bytes)
	return e, wrap("enqueue unmap", err)
}

func (b *svmBlock) setMapped(mapped bool, q *CommandQueue, after []*Event, entry string, args ...any) (*Event, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.h.Live() && b.mapped == mapped {
		return nil, refuse(ErrInvalidOperation, "maps and unmaps of one block must alternate")
	}
	e, err := q.enqueue(svmCommand(after, b), entry, args...)
	if err == nil {
		b.mapped = mapped
	}
	return e, err
}

// EnqueueCopyFrom copies n elements from srcOffset in src to offset. The two must not overlap.
func (s *SVM[T]) EnqueueCopyFrom(q *CommandQueue, offset int, src *SVM[T], srcOffset, n int, after []*Event) (*Event, error) {
	const op = "enqueue copy"
	to, toErr := s.at("offset", offset, n)
	from, fromErr := src.at("srcOffset", srcOffset, n)
	if err := cmp.Or(toErr, fromErr); err != nil {
		return nil, wrap(op, err)
	}
	if s == src && max(offset, srcOffset)-min(offset, srcOffset) < n {
		return nil, wrap(op, refuse(ErrMemCopyOverlap, "%d elements at %d and at %d overlap", n, offset, srcOffset))
	}
	e, err := q.enqueue(svmCommand(after, &s.block, &src.block), "clEnqueueSVMMemcpy", false, to, from, n*sizeOf[T]())
	return e, wrap(op, err)
}

// EnqueueFill sets n elements from offset on. T's size must be a power of two up to 128.
func (s *SVM[T]) EnqueueFill(q *CommandQueue, value T, offset, n int, after []*Event) (*Event, error) {
	const op = "enqueue fill"
	start, err := s.at("offset", offset, n)
	if err := cmp.Or(err, checkPattern(sizeOf[T]())); err != nil {
		return nil, wrap(op, err)
	}
	e, err := fillInPieces(sizeOf[T](), n*sizeOf[T](), after, func(skip, size int, after []*Event) (*Event, error) {
		return q.enqueue(svmCommand(after, &s.block), "clEnqueueSVMMemFill", start+uintptr(skip), &value, sizeOf[T](), size)
	})
	return e, wrap(op, err)
}

// EnqueueMigrate moves the elements ahead of their use. It needs OpenCL 2.1.
func (s *SVM[T]) EnqueueMigrate(q *CommandQueue, flags MigrationFlag, after []*Event) (*Event, error) {
	b := s.shared()
	e, err := q.enqueue(svmCommand(after, b), "clEnqueueSVMMigrateMem", 1, [][]byte{b.bytes}, []int{len(b.bytes)}, flags)
	return e, wrap("enqueue migrate", err)
}

// SetIndirectSVM declares, and keeps alive, the blocks that the kernel reaches through addresses
// stored in memory. Each is an *SVM[T].
func (k *Kernel) SetIndirectSVM(blocks ...any) error {
	op := k.operation("set the indirect SVM of")
	if len(blocks) == 0 {
		return wrap(op, refuse(ErrInvalidValue, "blocks is empty"))
	}
	list := make([]*svmBlock, len(blocks))
	for i, block := range blocks {
		if argTypeOf(reflect.TypeOf(block)).class != isSVM {
			return wrap(op, refuse(ErrInvalidValue, "blocks[%d] is a %T; pass a *cl.SVM[T]", i, block))
		}
		list[i] = (*svmBlock)(dataOf(block))
	}
	return wrap(op, core.SetIndirect(k.handle(), handles(list)))
}
