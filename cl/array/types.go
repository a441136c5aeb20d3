package array

import (
	"github.com/x448/float16"

	"github.com/clgo-dev/clgo/cl/internal/dtype"
)

// Number is the types that expressions, reductions, scans and sorts compute in.
type Number interface {
	int32 | uint32 | int64 | uint64 | float32 | float64
}

// Element is the numbers, and the compact types that pictures and models are usually stored in.
type Element interface {
	Number | uint8 | float16.Float16
}

// Value is all the types that an array can hold. Any of them can be stored, moved, converted and
// added, and any but the complex ones can be an argument of a [Func].
type Value interface {
	Element | Bool | int8 | int16 | uint16 | complex64 | complex128
}

// Float is the types of matrix products, means, variances and neural networks.
type Float interface {
	float16.Float16 | float32 | float64
}

// Bool is an element of a mask: 0 or 1. Any other value counts as 1.
type Bool uint8

func typeOf[T Value]() dtype.Type {
	switch any((*T)(nil)).(type) {
	case *float32:
		return dtype.Float32
	case *float64:
		return dtype.Float64
	case *float16.Float16:
		return dtype.Float16
	case *Bool:
		return dtype.Bool
	case *int8:
		return dtype.Int8
	case *uint8:
		return dtype.Uint8
	case *int16:
		return dtype.Int16
	case *uint16:
		return dtype.Uint16
	case *int32:
		return dtype.Int32
	case *uint32:
		return dtype.Uint32
	case *int64:
		return dtype.Int64
	case *uint64:
		return dtype.Uint64
	case *complex64:
		return dtype.Complex64
	}
	return dtype.Complex128
}
