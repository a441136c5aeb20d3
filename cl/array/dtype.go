package array

import (
	"github.com/x448/float16"

	"github.com/clgo-dev/clgo/cl"
)

// Number is the types that the algorithms compute in.
type Number interface {
	int32 | uint32 | int64 | uint64 | float32 | float64
}

// Element is the types that can be stored, converted and mapped from.
type Element interface {
	Number | uint8 | float16.Float16
}

// Float is the types of a matrix product.
type Float interface {
	float16.Float16 | float32 | float64
}

// A dtype is an element type at run time, so that algorithms need not be generic.
type dtype uint8

const (
	noType dtype = iota
	i32
	u32
	i64
	u64
	f32
	f64
	u8
	f16
)

var dtypes = [...]struct {
	name, goName string
	size         int
	pooled       func(*cl.CommandQueue, int) (buffer, error)
}{
	noType: {size: 1},
	i32:    {"int", "int32", 4, pooled[int32]},
	u32:    {"uint", "uint32", 4, pooled[uint32]},
	i64:    {"long", "int64", 8, pooled[int64]},
	u64:    {"ulong", "uint64", 8, pooled[uint64]},
	f32:    {"float", "float32", 4, pooled[float32]},
	f64:    {"double", "float64", 8, pooled[float64]},
	u8:     {"uchar", "uint8", 1, pooled[uint8]},
	f16:    {"half", "float16", 2, pooled[float16.Float16]},
}

// A buffer is a *cl.Buffer[T] of any T.
type buffer interface{ Mem() *cl.MemObject }

func pooled[T Element](q *cl.CommandQueue, n int) (buffer, error) { return cl.PooledBuffer[T](q, n) }

func typeOf[T Element]() dtype {
	switch any((*T)(nil)).(type) {
	case *int32:
		return i32
	case *uint32:
		return u32
	case *int64:
		return i64
	case *uint64:
		return u64
	case *float32:
		return f32
	case *float64:
		return f64
	case *uint8:
		return u8
	}
	return f16
}

func (t dtype) size() int      { return dtypes[t].size }
func (t dtype) isFloat() bool  { return t == f32 || t == f64 || t == f16 }
func (t dtype) String() string { return dtypes[t].goName }

// arithmetic is the type in which a kernel holds a value of type t.
func (t dtype) arithmetic() dtype {
	switch t {
	case f16:
		return f32
	case u8:
		return u32
	}
	return t
}
