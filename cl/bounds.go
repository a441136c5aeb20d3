package cl

import (
	"math"
	"math/bits"
	"unsafe"

	"github.com/clgo-dev/clgo/cl/internal/core"
)

// mulAdd returns a*b+c for values that are not negative, and whether it fits an int.
func mulAdd(a, b, c int) (int, bool) {
	high, low := bits.Mul64(uint64(a), uint64(b))
	sum, carry := bits.Add64(low, uint64(c), 0)
	return int(sum), a >= 0 && b >= 0 && c >= 0 && high == 0 && carry == 0 && sum <= math.MaxInt
}

// byteCount is the size of n elements.
func byteCount(n, element int) (int, error) {
	if n < 0 {
		return 0, refuse(ErrInvalidBufferSize, "length %d is negative", n)
	}
	size, ok := mulAdd(n, element, 0)
	if !ok {
		return 0, refuse(ErrInvalidBufferSize, "the size of %d elements of %d bytes overflows", n, element)
	}
	return size, nil
}

// within checks that count units from offset lie inside a total of them. name is the offset's.
func within(name string, offset, count, total int, units string) error {
	switch {
	case offset < 0:
		return refuse(ErrInvalidValue, "%s %d is negative", name, offset)
	case count < 0:
		return refuse(ErrInvalidValue, "size %d is negative", count)
	case offset > total || count > total-offset:
		return refuse(ErrInvalidValue, "%d %s at %s %d are out of range: there are %d", count, units, name, offset, total)
	}
	return nil
}

// checkBuffer checks that m is a live buffer.
func (m *MemObject) checkBuffer() error {
	if !m.handle().Live() {
		return released(core.Memory)
	}
	if m.kind != MemObjectTypeBuffer {
		return refuse(ErrInvalidMemObject, "the memory object is of type %v, and a buffer is needed", m.kind)
	}
	return nil
}

// checkRange checks that m is a buffer with size bytes, at least one, from offset on.
func (m *MemObject) checkRange(name string, offset, size int) error {
	if err := m.checkBuffer(); err != nil {
		return err
	}
	if size == 0 {
		return refuse(ErrInvalidValue, "size is zero")
	}
	return within(name, offset, size, m.size, "bytes")
}

// address is where a slice starts, or nil if it is empty.
func address[T any](s []T) unsafe.Pointer {
	if len(s) == 0 {
		return nil
	}
	return unsafe.Pointer(&s[0])
}

func sizeOf[T any]() int { return int(unsafe.Sizeof(*new(T))) }

// asBytes views a slice of pointer-free elements as bytes.
func asBytes[T any](s []T) []byte { return unsafe.Slice((*byte)(address(s)), len(s)*sizeOf[T]()) }
