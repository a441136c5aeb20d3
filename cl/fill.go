package cl

import (
	"cmp"
	"math/bits"
	"unsafe"
)

// EnqueueFillBuffer repeats a pattern over size bytes from offset on. patternSize is a power of two
// up to 128 that divides both. More than 2^30 repeats take several commands, and the event is the
// last one's.
//
// Prefer [Buffer.Fill].
func (q *CommandQueue) EnqueueFillBuffer(buffer *MemObject, pattern unsafe.Pointer, patternSize, offset, size int, eventWaitList []*Event) (*Event, error) {
	e, err := q.enqueueFill(buffer, pattern, patternSize, offset, size, eventWaitList)
	return e, bare("enqueue fill", err)
}

// Fill enqueues setting every element to value. T's size must be a power of two up to 128.
func (b *Buffer[T]) Fill(q *CommandQueue, value T) error {
	err := cmp.Or(q.inOrder(), b.Mem().checkBuffer())
	if err == nil && checkPattern(sizeOf[T]()) != nil {
		err = refuse(ErrInvalidValue, "an element has %d bytes, which is not a power of two up to 128; use Write", sizeOf[T]())
	}
	if err == nil && b.Len() > 0 {
		err = forget(q.enqueueFill(&b.mem, unsafe.Pointer(&value), sizeOf[T](), 0, b.mem.size, nil))
	}
	return wrap("fill", err)
}

// zero fills a buffer with zeros, and waits for that.
func (q *CommandQueue) zero(m *MemObject) error {
	pattern := min(m.size&-m.size, 16) // wide patterns fill faster
	e, err := q.enqueueFill(m, address(zeros[:]), pattern, 0, m.size, nil)
	if err != nil {
		return err
	}
	defer e.Release()
	return q.block(e)
}

func checkPattern(size int) error {
	if size > 128 || bits.OnesCount(uint(size)) != 1 {
		return refuse(ErrInvalidValue, "patternSize %d is not a power of two up to 128", size)
	}
	return nil
}

func (q *CommandQueue) enqueueFill(m *MemObject, pattern unsafe.Pointer, patternSize, offset, size int, after []*Event) (*Event, error) {
	if err := cmp.Or(m.checkRange("offset", offset, size), checkPattern(patternSize)); err != nil {
		return nil, err
	}
	if pattern == nil {
		return nil, refuse(ErrInvalidValue, "pattern is nil")
	}
	if offset%patternSize != 0 || size%patternSize != 0 {
		return nil, refuse(ErrInvalidValue, "offset %d and size %d are not multiples of patternSize %d", offset, size, patternSize)
	}
	if err := checkAlignment(m.hostAlignment, patternSize, "the pattern"); err != nil {
		return nil, err
	}
	return fillInPieces(patternSize, size, after, func(start, size int, after []*Event) (*Event, error) {
		return q.enqueue(command{after: after}, "clEnqueueFillBuffer", m.handle(), pattern, patternSize, offset+start, size)
	})
}

// Older NVIDIA cards hang on a fill that repeats its pattern 2^31 times.
const maxRepeats = 1 << 30

// fillInPieces enqueues a fill of size bytes as commands that each wait for the one before.
func fillInPieces(patternSize, size int, after []*Event, fill func(start, size int, after []*Event) (*Event, error)) (*Event, error) {
	for start := 0; ; {
		piece := min((size-start)/patternSize, maxRepeats) * patternSize
		e, err := fill(start, piece, after)
		start += piece
		if err != nil || start == size {
			return e, err
		}
		defer e.Release()
		after = []*Event{e}
	}
}
