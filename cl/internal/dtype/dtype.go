// Package dtype is the element types of arrays as values, so that algorithms need not be generic.
package dtype

// A Type is an element type. The zero Type is none.
type Type uint8

// The element types.
const (
	None Type = iota
	Bool      // a byte that is 0 or 1
	Int8
	Uint8
	Int16
	Uint16
	Int32
	Uint32
	Int64
	Uint64
	Float16
	Float32
	Float64
	Complex64
	Complex128
	Bits128 // sixteen bytes that are only moved
)

var facts = [...]struct {
	goName, cName string
	size          int
}{
	None:       {"", "", 1},
	Bool:       {"Bool", "bool", 1},
	Int8:       {"int8", "char", 1},
	Uint8:      {"uint8", "uchar", 1},
	Int16:      {"int16", "short", 2},
	Uint16:     {"uint16", "ushort", 2},
	Int32:      {"int32", "int", 4},
	Uint32:     {"uint32", "uint", 4},
	Int64:      {"int64", "long", 8},
	Uint64:     {"uint64", "ulong", 8},
	Float16:    {"float16", "half", 2},
	Float32:    {"float32", "float", 4},
	Float64:    {"float64", "double", 8},
	Complex64:  {"complex64", "float2", 8},
	Complex128: {"complex128", "double2", 16},
	Bits128:    {"bits128", "ulong2", 16},
}

// String is the type's name in Go.
func (t Type) String() string { return facts[t].goName }

// C is the type's name in OpenCL C.
func (t Type) C() string { return facts[t].cName }

// Size is the bytes of one element.
func (t Type) Size() int { return facts[t].size }

// IsInteger reports whether t holds whole numbers. Bool does not count.
func (t Type) IsInteger() bool { return t >= Int8 && t <= Uint64 }

// IsSigned reports whether t is an integer type with negative values.
func (t Type) IsSigned() bool { return t == Int8 || t == Int16 || t == Int32 || t == Int64 }

// IsFloat reports whether t is a real floating-point type.
func (t Type) IsFloat() bool { return t >= Float16 && t <= Float64 }

// IsComplex reports whether t is a pair of floats.
func (t Type) IsComplex() bool { return t == Complex64 || t == Complex128 }

// NeedsFloat64 reports whether only a device with float64 can compute in t.
func (t Type) NeedsFloat64() bool { return t == Float64 || t == Complex128 }

// Part is the type of each half of a complex type, and None for any other.
func (t Type) Part() Type {
	switch t {
	case Complex64:
		return Float32
	case Complex128:
		return Float64
	}
	return None
}

// Arithmetic is the type in which kernels compute with values of type t. It has at least 32 bits.
func (t Type) Arithmetic() Type {
	switch t {
	case Int8, Int16:
		return Int32
	case Bool, Uint8, Uint16:
		return Uint32
	case Float16:
		return Float32
	}
	return t
}

// Bits is the unsigned type of t's size. Kernels that only move elements use it, so that the types
// of one size share a program, and every element keeps its bits.
func (t Type) Bits() Type {
	return [...]Type{1: Uint8, 2: Uint16, 4: Uint32, 8: Uint64, 16: Bits128}[t.Size()]
}
