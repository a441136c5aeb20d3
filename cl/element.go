package cl

import (
	"fmt"
	"reflect"
	"strconv"
	"strings"
	"sync"
)

// A vectorType is an OpenCL scalar or vector in Go's terms. Its zero value is any other type.
type vectorType struct {
	scalar reflect.Kind
	width  int
}

var scalars = map[string]reflect.Kind{
	"char": reflect.Int8, "uchar": reflect.Uint8, "short": reflect.Int16, "ushort": reflect.Uint16,
	"int": reflect.Int32, "uint": reflect.Uint32, "long": reflect.Int64, "ulong": reflect.Uint64,
	"float": reflect.Float32, "double": reflect.Float64, "half": reflect.Uint16,
}

// parseVectorType reads a name such as "uint" or "float4".
func parseVectorType(name string) vectorType {
	name = strings.TrimPrefix(strings.Replace(name, "unsigned ", "u", 1), "signed ")
	base := strings.TrimRight(name, "0123456789")
	width, _ := strconv.Atoi(name[len(base):])
	scalar, ok := scalars[base]
	if !ok || base != name && !isVectorWidth(width) {
		return vectorType{}
	}
	return vectorType{scalar, max(width, 1)}
}

func isVectorWidth(n int) bool { return n == 2 || n == 3 || n == 4 || n == 8 || n == 16 }

func (v vectorType) known() bool { return v.width != 0 }

func (v vectorType) scalarSize() int {
	switch v.scalar {
	case reflect.Int8, reflect.Uint8:
		return 1
	case reflect.Int16, reflect.Uint16:
		return 2
	case reflect.Int32, reflect.Uint32, reflect.Float32:
		return 4
	}
	return 8
}

func (v vectorType) size() int {
	if v.width == 3 {
		return 4 * v.scalarSize()
	}
	return v.width * v.scalarSize()
}

// String is the type's name in Go.
func (v vectorType) String() string {
	if v.width == 1 {
		return v.scalar.String()
	}
	return fmt.Sprintf("cl.Vec%d[%v]", v.width, v.scalar)
}

var thisPackage = reflect.TypeFor[Range]().PkgPath()

// isGeneric reports whether t is an instance of one of this package's generic types.
func isGeneric(t reflect.Type, name string) bool {
	return t.PkgPath() == thisPackage && strings.HasPrefix(t.Name(), name+"[")
}

// vectorTypeOf recognises scalars, complex numbers, the Vec types and arrays of scalars.
func vectorTypeOf(t reflect.Type) vectorType {
	switch kind := t.Kind(); kind {
	case reflect.Int8, reflect.Uint8, reflect.Int16, reflect.Uint16, reflect.Int32, reflect.Uint32,
		reflect.Int64, reflect.Uint64, reflect.Float32, reflect.Float64:
		return vectorType{kind, 1}
	case reflect.Complex64:
		return vectorType{reflect.Float32, 2}
	case reflect.Complex128:
		return vectorType{reflect.Float64, 2}
	case reflect.Array:
		if element := vectorTypeOf(t.Elem()); element.width == 1 && isVectorWidth(t.Len()) {
			return vectorType{element.scalar, t.Len()}
		}
	case reflect.Struct:
		for width := 2; width <= 4; width++ {
			if isGeneric(t, "Vec"+strconv.Itoa(width)) {
				return vectorType{t.Field(0).Type.Kind(), width}
			}
		}
	}
	return vectorType{}
}

// unportable says why a device cannot hold a t, or returns "".
func unportable(t reflect.Type) string {
	switch t.Kind() {
	case reflect.Array:
		return unportable(t.Elem())
	case reflect.Struct:
		for i := range t.NumField() {
			if why := unportable(t.Field(i).Type); why != "" {
				return "field " + t.Field(i).Name + ": " + why
			}
		}
		return ""
	case reflect.Int, reflect.Uint, reflect.Uintptr:
		return t.Kind().String() + " has no fixed size; use a sized type such as int32"
	case reflect.Bool:
		return "bool has no fixed size in OpenCL; use uint8"
	}
	if !vectorTypeOf(t).known() {
		return t.String() + " holds a pointer"
	}
	return ""
}

var elementErrors sync.Map // from reflect.Type to the outcome of checkElement

// checkElement checks that a device can hold values of type T.
func checkElement[T any]() error {
	t := reflect.TypeFor[T]()
	if known, ok := elementErrors.Load(t); ok {
		err, _ := known.(error)
		return err
	}
	var err error
	if why := unportable(t); why != "" {
		err = refuse(ErrInvalidValue, "element type %v: %s", t, why)
	} else if t.Size() == 0 {
		err = refuse(ErrInvalidValue, "element type %v is empty", t)
	}
	elementErrors.Store(t, err)
	return err
}

// bytesFor checks T, and returns the size of n of them.
func bytesFor[T any](n int) (int, error) {
	if err := checkElement[T](); err != nil {
		return 0, err
	}
	return byteCount(n, sizeOf[T]())
}
