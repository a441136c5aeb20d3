package engine

import (
	"slices"

	"github.com/clgo-dev/clgo/cl"
)

// spares is the memory of a scope's latest small arrays that were released. The next array of the
// same size takes it as it is. That saves two calls into the core, and a kernel that had the buffer
// as an argument keeps it.
type spares struct {
	buffers []*cl.MemObject // the oldest first
	bytes   int
}

const (
	mostSpares     = 16
	mostSpareBytes = 1 << 20 // of all together
)

// put takes a buffer over. Nothing else may refer to it any more.
func (s *spares) put(buffer *cl.MemObject) {
	if buffer.Size() > mostSpareBytes {
		buffer.Release()
		return
	}
	for len(s.buffers) == mostSpares || s.bytes+buffer.Size() > mostSpareBytes {
		s.remove(0).Release()
	}
	s.buffers = append(s.buffers, buffer)
	s.bytes += buffer.Size()
}

// take returns nil if there is no buffer of this size.
func (s *spares) take(bytes int) *cl.MemObject {
	for i := len(s.buffers) - 1; i >= 0; i-- {
		if s.buffers[i].Size() == bytes {
			return s.remove(i)
		}
	}
	return nil
}

func (s *spares) remove(i int) *cl.MemObject {
	buffer := s.buffers[i]
	s.buffers = slices.Delete(s.buffers, i, i+1)
	s.bytes -= buffer.Size()
	return buffer
}

// release gives all back to the pool, and reports whether there were any.
func (s *spares) release() bool {
	hadAny := len(s.buffers) > 0
	for _, buffer := range s.buffers {
		buffer.Release()
	}
	*s = spares{}
	return hadAny
}
