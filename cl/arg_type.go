package cl

import (
	"math"
	"reflect"
	"sync"
)

// A LocalBuffer is an argument for a local pointer: how many bytes each work-group gets.
type LocalBuffer int

// Local is local memory for n elements in each work-group.
func Local[T any](n int) LocalBuffer {
	size, ok := mulAdd(max(n, 0), sizeOf[T](), 0)
	if !ok {
		return math.MaxInt
	}
	return LocalBuffer(size)
}

// An argClass is what a Go value is to a kernel.
type argClass uint8

const (
	isUnsupported argClass = iota
	isNil
	isValue // has a fixed size
	isInt   // int and uint, which take the parameter's type
	isLocal
	isBuffer
	isSVM
	isMemObject
	isSampler
	isQueue
)

// An argType is what is known of a Go type as an argument.
type argType struct {
	goType  reflect.Type
	class   argClass
	kind    reflect.Kind
	size    int          // of the value, or of a buffer's elements
	element vectorType   // likewise
	scalar  reflect.Kind // what arrays of any length in a buffer are made of, unless that is a struct
	packed3 bool         // the elements are arrays of three, which lack a vector's padding
}

var argTypes sync.Map // from reflect.Type to *argType

func argTypeOf(t reflect.Type) *argType {
	if t == nil {
		return &argType{class: isNil}
	}
	if known, ok := argTypes.Load(t); ok {
		return known.(*argType)
	}
	a := &argType{goType: t, kind: t.Kind(), size: int(t.Size())}
	pointsTo := func(generic string) bool { return a.kind == reflect.Pointer && isGeneric(t.Elem(), generic) }
	switch {
	case t == reflect.TypeFor[LocalBuffer]():
		a.class = isLocal
	case t == reflect.TypeFor[*MemObject]():
		a.class = isMemObject
	case t == reflect.TypeFor[*Sampler]():
		a.class = isSampler
	case t == reflect.TypeFor[*CommandQueue]():
		a.class = isQueue
	case pointsTo("Buffer") || pointsTo("SVM"):
		a.class = isBuffer
		if pointsTo("SVM") {
			a.class = isSVM
		}
		element := t.Elem().Field(0).Type.Elem()
		a.size, a.element = int(element.Size()), vectorTypeOf(element)
		for element.Kind() == reflect.Array {
			element = element.Elem()
		}
		a.scalar = vectorTypeOf(element).scalar
		a.packed3 = a.element.width == 3 && a.size != a.element.size()
	case a.kind == reflect.Int || a.kind == reflect.Uint:
		a.class = isInt
	case a.size > 0 && unportable(t) == "":
		a.class, a.element = isValue, vectorTypeOf(t)
	}
	argTypes.Store(t, a)
	return a
}

func (a *argType) String() string {
	if a.class == isNil {
		return "nil"
	}
	return a.goType.String()
}

// converts reports whether a value of type a is converted to the parameter's scalar type.
func (p *param) converts(a *argType) bool {
	if p.class != takesValue || p.element.width != 1 {
		return false
	}
	return a.class == isInt || a.kind == reflect.Float64 && (p.element.scalar == reflect.Float32 || p.half)
}

// accepts reports whether arguments of type a can suit the parameter. A lenient check, SetArg's,
// lets the bits of any value of the right size through, as OpenCL does.
func (p *param) accepts(a *argType, lenient bool) bool {
	mayBeObject := p.class == takesObject || p.class == takesValue && p.info.Name == ""
	switch a.class {
	case isNil:
		return p.class == takesBuffer
	case isLocal:
		return p.mayBeLocal()
	case isBuffer, isSVM:
		return p.class == takesBuffer && (lenient || p.pointsTo(a))
	case isMemObject:
		return p.class == takesBuffer || p.class == takesImage || p.class == takesPipe || mayBeObject
	case isSampler:
		return p.class == takesSampler || mayBeObject
	case isQueue:
		return p.class == takesQueue
	case isInt:
		return p.converts(a)
	case isValue:
		if p.opaque() {
			return p.size == 0 || a.size == p.size
		}
		sameType := a.element.width == p.element.width && p.holds(a.element.scalar)
		return p.converts(a) || p.class == takesValue && (sameType || lenient && a.size == p.element.size())
	}
	return false
}

// takes reports whether the parameter takes a memory object of this kind.
func (p *param) takes(kind MemObjectType) bool {
	switch p.class {
	case takesBuffer:
		return kind == MemObjectTypeBuffer || p.info.Name == "" && kind.isImage()
	case takesPipe:
		return kind == MemObjectTypePipe
	case takesImage:
		return kind.isImage() && (p.image == 0 || p.image == kind)
	}
	return kind != MemObjectTypeBuffer
}
