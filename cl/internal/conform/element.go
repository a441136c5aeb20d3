package conform

import (
	"fmt"
	"math"
	"unsafe"

	"github.com/x448/float16"

	"github.com/clgo-dev/clgo/cl/array"
)

// A class is a kind of number.
type class int

const (
	signed class = iota
	unsigned
	floating
	complexValued
)

func (c class) isInteger() bool { return c == signed || c == unsigned }

// An elementType describes one of the types of array.Value.
type elementType struct {
	name         string
	class        class
	epsilon      float64 // the distance from 1 to the next float
	needsFloat64 bool
}

func typeOf[T array.Value]() elementType {
	var zero T
	return describe(zero)
}

func describe(x any) elementType {
	switch x.(type) {
	case array.Bool:
		return elementType{name: "bool", class: unsigned}
	case float16.Float16:
		return elementType{"float16", floating, 0x1p-10, false}
	case float32:
		return elementType{"float32", floating, 0x1p-23, false}
	case float64:
		return elementType{"float64", floating, 0x1p-52, true}
	case complex64:
		return elementType{"complex64", complexValued, 0x1p-23, false}
	case complex128:
		return elementType{"complex128", complexValued, 0x1p-52, true}
	}
	return elementType{name: fmt.Sprintf("%T", x), class: widen(x).class}
}

// reinterpret is the same memory as elements of another type, which must need no stricter alignment.
func reinterpret[To, From array.Value](data []From) []To {
	if len(data) == 0 {
		return nil
	}
	var to To
	n := uintptr(len(data)) * unsafe.Sizeof(data[0]) / unsafe.Sizeof(to)
	return unsafe.Slice((*To)(unsafe.Pointer(&data[0])), n)
}

// bitsOf is the bits of an element, followed by zeros.
func bitsOf[T array.Value](x T) (bits [2]uint64) {
	*(*T)(unsafe.Pointer(&bits)) = x
	return bits
}

// fromBits is the reverse of bitsOf.
func fromBits[T array.Value](bits [2]uint64) T { return *(*T)(unsafe.Pointer(&bits)) }

// A number holds an element of any type exactly, so that a reference can be written once for all.
type number struct {
	class   class
	integer uint64     // in two's complement, if the class is of integers
	value   complex128 // which for a large integer is rounded
}

func fromInt(x int64) number          { return number{signed, uint64(x), complex(float64(x), 0)} }
func fromUint(x uint64) number        { return number{unsigned, x, complex(float64(x), 0)} }
func fromFloat(x float64) number      { return number{floating, 0, complex(x, 0)} }
func fromComplex(x complex128) number { return number{complexValued, 0, x} }

// widen is an element as a number.
func widen(x any) number {
	switch x := x.(type) {
	case int8:
		return fromInt(int64(x))
	case int16:
		return fromInt(int64(x))
	case int32:
		return fromInt(int64(x))
	case int64:
		return fromInt(x)
	case array.Bool:
		return fromUint(uint64(x))
	case uint8:
		return fromUint(uint64(x))
	case uint16:
		return fromUint(uint64(x))
	case uint32:
		return fromUint(uint64(x))
	case uint64:
		return fromUint(x)
	case float16.Float16:
		return fromFloat(float64(x.Float32()))
	case float32:
		return fromFloat(float64(x))
	case float64:
		return fromFloat(x)
	case complex64:
		return fromComplex(complex128(x))
	case complex128:
		return fromComplex(x)
	}
	panic("conform: not an element")
}

// narrow is a number as a T, by the rules of array.Convert.
func narrow[T array.Value](n number) T {
	var x T
	n.store(&x)
	return x
}

func toFloat[T array.Value](x T) float64 { return real(widen(x).value) }

func isNonZero[T array.Value](x T) bool { return widen(x).value != 0 }

func toBool(truth bool) array.Bool {
	if truth {
		return 1
	}
	return 0
}

func (n number) store(p any) {
	switch p := p.(type) {
	case *array.Bool:
		*p = toBool(n.value != 0)
	case *int8:
		*p = int8(n.toInteger(math.MinInt8, math.MaxInt8))
	case *int16:
		*p = int16(n.toInteger(math.MinInt16, math.MaxInt16))
	case *int32:
		*p = int32(n.toInteger(math.MinInt32, math.MaxInt32))
	case *int64:
		*p = int64(n.toInteger(math.MinInt64, math.MaxInt64))
	case *uint8:
		*p = uint8(n.toInteger(0, math.MaxUint8))
	case *uint16:
		*p = uint16(n.toInteger(0, math.MaxUint16))
	case *uint32:
		*p = uint32(n.toInteger(0, math.MaxUint32))
	case *uint64:
		*p = n.toInteger(0, math.MaxUint64)
	case *float16.Float16:
		*p = n.toFloat16()
	case *float32:
		*p = n.toFloat32()
	case *float64:
		*p = real(n.value)
	case *complex64:
		*p = complex(n.toFloat32(), float32(imag(n.value)))
	case *complex128:
		*p = n.value
	}
}

// toInteger leaves an integer to wrap around, and keeps a float within the limits.
func (n number) toInteger(lowest int64, highest uint64) uint64 {
	switch x := real(n.value); {
	case n.class.isInteger():
		return n.integer
	case math.IsNaN(x):
		return 0
	case x <= float64(lowest):
		return uint64(lowest)
	case x >= float64(highest):
		return highest
	case x < 0:
		return uint64(int64(x))
	default:
		return uint64(x)
	}
}

func (n number) toFloat32() float32 {
	switch n.class {
	case signed:
		return float32(int64(n.integer))
	case unsigned:
		return float32(n.integer)
	}
	return float32(real(n.value))
}

// toFloat16 goes by way of a float32. An inexact one is made odd, so that it cannot pass for a tie.
func (n number) toFloat16() float16.Float16 {
	exact := real(n.value)
	near := float32(exact)
	if float64(near) != exact && math.Float32bits(near)%2 == 0 {
		towards := math.Copysign(math.Inf(1), exact-float64(near))
		near = math.Nextafter32(near, float32(towards))
	}
	return float16.Fromfloat32(near)
}
