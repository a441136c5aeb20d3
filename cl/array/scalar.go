package array

import (
	"math"
	"reflect"
	"unsafe"

	"github.com/x448/float16"

	"github.com/clgo-dev/clgo/cl/internal/dtype"
)

// scalar converts a Go number to the type in which a kernel holds a t: uint8 for a Bool, float32
// for a float16, and otherwise t itself. It reports false if the number is out of range, or is a
// float for an integer, or complex for a real type.
func scalar(arg any, t dtype.Type) (any, bool) {
	if half, ok := arg.(float16.Float16); ok {
		arg = half.Float32()
	}
	v := reflect.ValueOf(arg)
	switch t {
	case dtype.Float16, dtype.Float32:
		return toFloat[float32](v)
	case dtype.Float64:
		return toFloat[float64](v)
	case dtype.Complex64, dtype.Complex128:
		return toComplex(v, t)
	case dtype.Bool:
		return toBool(v)
	case dtype.Int8:
		return toInteger[int8](v)
	case dtype.Uint8:
		return toInteger[uint8](v)
	case dtype.Int16:
		return toInteger[int16](v)
	case dtype.Uint16:
		return toInteger[uint16](v)
	case dtype.Int32:
		return toInteger[int32](v)
	case dtype.Uint32:
		return toInteger[uint32](v)
	case dtype.Int64:
		return toInteger[int64](v)
	}
	return toInteger[uint64](v)
}

func toInteger[T int8 | uint8 | int16 | uint16 | int32 | uint32 | int64 | uint64](v reflect.Value) (T, bool) {
	switch {
	case v.CanInt():
		x := T(v.Int())
		return x, int64(x) == v.Int() && (x < 0) == (v.Int() < 0)
	case v.CanUint():
		x := T(v.Uint())
		return x, uint64(x) == v.Uint() && x >= 0
	}
	return 0, false
}

func toBool(v reflect.Value) (uint8, bool) {
	if v.Kind() != reflect.Bool {
		x, ok := toInteger[uint8](v)
		return x, ok && x <= 1
	}
	if v.Bool() {
		return 1, true
	}
	return 0, true
}

func toFloat[T float32 | float64](v reflect.Value) (T, bool) {
	switch {
	case v.CanInt():
		return T(v.Int()), true
	case v.CanUint():
		return T(v.Uint()), true
	case v.CanFloat():
		return T(v.Float()), staysFinite(v.Float(), float64(T(v.Float())))
	}
	return 0, false
}

func toComplex(v reflect.Value, t dtype.Type) (any, bool) {
	x, ok := toFloat[float64](v)
	z := complex(x, 0)
	if v.CanComplex() {
		z, ok = v.Complex(), true
	}
	if t == dtype.Complex128 {
		return z, ok
	}
	narrow := complex64(z)
	return narrow, ok && staysFinite(real(z), float64(real(narrow))) && staysFinite(imag(z), float64(imag(narrow)))
}

func staysFinite(before, after float64) bool { return math.IsInf(before, 0) || !math.IsInf(after, 0) }

// element is scalar for a value that is stored as it is.
func element[T Value](arg any) (value T, ok bool) {
	if same, ok := arg.(T); ok {
		return same, true
	}
	held, ok := scalar(arg, typeOf[T]())
	switch to := any(&value).(type) {
	case *Bool:
		*to = Bool(held.(uint8))
	case *float16.Float16:
		*to = float16.Fromfloat32(held.(float32))
		ok = ok && staysFinite(float64(held.(float32)), float64(to.Float32()))
	default:
		value = held.(T)
	}
	return value, ok
}

// bitsOf is a value as the unsigned type of its size, for a fill.
func bitsOf[T Value](value T) any {
	aligned := struct {
		_     [0]uint64
		value T
	}{value: value}
	switch at := unsafe.Pointer(&aligned.value); unsafe.Sizeof(value) {
	case 1:
		return *(*uint8)(at)
	case 2:
		return *(*uint16)(at)
	case 4:
		return *(*uint32)(at)
	case 8:
		return *(*uint64)(at)
	default:
		return *(*[2]uint64)(at)
	}
}
