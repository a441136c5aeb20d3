package cl

import "cmp"

// A Rect places a box in linear memory. The first coordinate counts bytes, the second rows and the
// third slices. A zero pitch means that the box's rows, or slices, are packed.
type Rect struct {
	Origin               [3]int
	RowPitch, SlicePitch int
}

// resolve fills in the pitches, and checks that a box of this region lies within size bytes.
// name is the argument's.
func (r Rect) resolve(name string, region [3]int, size int) (Rect, error) {
	if min(region[0], region[1], region[2]) < 1 {
		return r, refuse(ErrInvalidValue, "region %v is not positive", region)
	}
	if min(r.Origin[0], r.Origin[1], r.Origin[2]) < 0 {
		return r, refuse(ErrInvalidValue, "the origin %v of %s is negative", r.Origin, name)
	}
	if r.RowPitch = cmp.Or(r.RowPitch, region[0]); r.RowPitch < region[0] {
		return r, refuse(ErrInvalidValue, "the row pitch %d of %s is less than a row, %d bytes", r.RowPitch, name, region[0])
	}
	slice, fits := mulAdd(r.RowPitch, region[1], 0)
	if r.SlicePitch = cmp.Or(r.SlicePitch, slice); fits && r.SlicePitch < slice {
		return r, refuse(ErrInvalidValue, "the slice pitch %d of %s is less than a slice, %d bytes", r.SlicePitch, name, slice)
	}
	end := 1
	for i, pitch := range [3]int{1, r.RowPitch, r.SlicePitch} {
		last, lastFits := mulAdd(r.Origin[i], 1, region[i]-1)
		var endFits bool
		end, endFits = mulAdd(last, pitch, end)
		fits = fits && lastFits && endFits
	}
	if !fits || end > size {
		return r, refuse(ErrInvalidValue, "region %v at %v, with pitches %d and %d, is out of range: %s has %d bytes",
			region, r.Origin, r.RowPitch, r.SlicePitch, name, size)
	}
	return r, nil
}

func (m *MemObject) resolveRect(name string, r Rect, region [3]int) (Rect, error) {
	if err := m.checkBuffer(); err != nil {
		return r, err
	}
	return r.resolve(name, region, m.size)
}

// EnqueueReadBufferRect copies a box from the buffer to data.
func (q *CommandQueue) EnqueueReadBufferRect(buffer *MemObject, blocking bool, inBuffer, inData Rect, region [3]int, data []byte, after []*Event) (*Event, error) {
	e, err := q.transferRect("clEnqueueReadBufferRect", buffer, blocking, inBuffer, inData, region, data, after)
	return e, wrap("enqueue read", err)
}

// EnqueueWriteBufferRect copies a box from data to the buffer.
func (q *CommandQueue) EnqueueWriteBufferRect(buffer *MemObject, blocking bool, inBuffer, inData Rect, region [3]int, data []byte, after []*Event) (*Event, error) {
	e, err := q.transferRect("clEnqueueWriteBufferRect", buffer, blocking, inBuffer, inData, region, data, after)
	return e, wrap("enqueue write", err)
}

func (q *CommandQueue) transferRect(entry string, m *MemObject, blocking bool, b, h Rect, region [3]int, data []byte, after []*Event) (*Event, error) {
	b, bufferErr := m.resolveRect("buffer", b, region)
	h, dataErr := h.resolve("data", region, len(data))
	if err := cmp.Or(bufferErr, dataErr); err != nil {
		return nil, err
	}
	return q.enqueue(command{after: after, blocking: blocking, host: address(data)}, entry, m.handle(), false,
		&b.Origin, &h.Origin, &region, b.RowPitch, b.SlicePitch, h.RowPitch, h.SlicePitch, data)
}

// EnqueueCopyBufferRect copies a box between buffers, or disjoint parts of one.
func (q *CommandQueue) EnqueueCopyBufferRect(src, dst *MemObject, inSrc, inDst Rect, region [3]int, after []*Event) (*Event, error) {
	s, srcErr := src.resolveRect("src", inSrc, region)
	d, dstErr := dst.resolveRect("dst", inDst, region)
	if err := cmp.Or(srcErr, dstErr); err != nil {
		return nil, wrap("enqueue copy", err)
	}
	e, err := q.enqueue(command{after: after}, "clEnqueueCopyBufferRect", src.handle(), dst.handle(),
		&s.Origin, &d.Origin, &region, s.RowPitch, s.SlicePitch, d.RowPitch, d.SlicePitch)
	return e, wrap("enqueue copy", err)
}
