package core

import (
	"fmt"
	"reflect"
	"runtime"
	"unsafe"
)

// A call is the arguments of an entry point as words, with the Go memory that they point to pinned.
type call struct {
	entry  uint32
	words  []uint64
	pinner runtime.Pinner
	args   []any // keeps the handles alive
}

// prepare packs arguments, in the order of the C function. Each becomes one word:
//
//   - *Handle: the object; an untyped nil is a null handle or pointer
//   - an integer or bool: its value
//   - string: a C string
//   - a pointer or slice: its address, or null if it is empty
//
// A []*Handle becomes two, its length and the list. The caller must call done.
func prepare(name string, args []any) (*call, error) {
	indices, err := entries()
	if err != nil {
		return nil, err
	}
	entry, ok := indices[name]
	if !ok {
		return nil, &Error{Status: Internal, Call: "the unknown entry point " + name}
	}
	c := &call{entry: entry, words: make([]uint64, 0, len(args)+2), args: args}
	for _, arg := range args {
		if list, ok := arg.([]*Handle); ok {
			c.words = append(c.words, uint64(len(list)))
			arg = ids(list)
		}
		c.words = append(c.words, c.word(arg))
	}
	return c, nil
}

func (c *call) word(arg any) uint64 {
	switch arg := arg.(type) {
	case nil:
		return 0
	case *Handle:
		return uint64(arg.ID())
	case bool:
		if arg {
			return 1
		}
		return 0
	case string:
		return c.word(append([]byte(arg), 0))
	case []string:
		pointers := make([]uintptr, len(arg))
		for i, s := range arg {
			pointers[i] = uintptr(c.word(s))
		}
		return c.word(pointers)
	case [][]byte:
		pointers := make([]uintptr, len(arg))
		for i, b := range arg {
			pointers[i] = uintptr(c.word(b))
		}
		return c.word(pointers)
	}
	switch v := reflect.ValueOf(arg); {
	case v.CanInt():
		return uint64(v.Int())
	case v.CanUint():
		return v.Uint()
	case v.Kind() == reflect.Slice && v.Len() == 0:
		return 0
	case v.Kind() == reflect.Slice, v.Kind() == reflect.Pointer, v.Kind() == reflect.UnsafePointer:
		c.pinner.Pin(v.UnsafePointer())
		return uint64(uintptr(v.UnsafePointer()))
	}
	panic(fmt.Sprintf("core: no word for a %T", arg))
}

func (c *call) done() {
	c.pinner.Unpin()
	runtime.KeepAlive(c.args)
}

func ids(handles []*Handle) []ID {
	if len(handles) == 0 {
		return nil
	}
	list := make([]ID, len(handles))
	for i, h := range handles {
		list[i] = h.ID()
	}
	return list
}

// Call calls an entry point, leaving out errcode_ret, and returns what it returns.
func Call(name string, args ...any) (uint64, error) {
	enter()
	defer leave()
	return CallSlow(name, args...)
}

// CallSlow is Call for the compiler's entry points, whose callers bound their own number.
func CallSlow(name string, args ...any) (uint64, error) {
	c, err := prepare(name, args)
	if err != nil {
		return 0, err
	}
	defer c.done()
	r := abiCall(c.entry, c.words)
	return r.value, r.err
}

// Create calls an entry point that makes an object.
func Create(name string, args ...any) (ID, error) {
	id, err := Call(name, args...)
	return ID(id), err
}

// Enqueue calls an entry point that ends in a wait list and an event, which args leave out.
// The objects in keep live until the command has ended.
func Enqueue(name string, after, keep []*Handle, args ...any) (event ID, returned uint64, err error) {
	c, err := prepare(name, args)
	if err != nil {
		return 0, 0, err
	}
	defer c.done()
	enter()
	defer leave()
	r := abiEnqueue(c.entry, c.words, ids(after), ids(keep))
	runtime.KeepAlive(after)
	runtime.KeepAlive(keep)
	return r.event, r.value, r.err
}

// Info runs a clGet…Info entry point, whose args end with the property, and returns its answer as
// elements of type T.
func Info[T any](name string, args ...any) ([]T, error) {
	c, err := prepare(name, args)
	if err != nil {
		return nil, err
	}
	defer c.done()
	enter()
	defer leave()
	element := int(reflect.TypeFor[T]().Size())
	for size := 64; ; {
		answer := make([]T, (size+element-1)/element)
		r := abiInfo(c.entry, c.words, unsafe.Pointer(&answer[0]), size)
		if r.err != nil {
			return nil, r.err
		}
		if int(r.value) <= size {
			return answer[:(int(r.value)+element-1)/element], nil
		}
		size = int(r.value)
	}
}

// Pointer turns an address that the driver returned, which is never Go's to move, into a pointer.
func Pointer(address uintptr) unsafe.Pointer {
	return *(*unsafe.Pointer)(unsafe.Pointer(&address))
}
