// Package core is the only Go code that calls into C. It gives the verbs of csupport/abi.h Go
// types, ties ids to the garbage collector, and turns the watcher's notices into Go calls.
package core

import (
	"bytes"
	"errors"
	"fmt"
	"sync"
)

// A Kind is a kind of object in the handle table. The values are those of clgo_kind.
type Kind int32

// The kinds of object.
const (
	Platform Kind = iota
	Device
	Context
	Queue
	Memory
	Sampler
	Program
	Kernel
	Event
	Host
	SVM
	Kinds // how many there are; in an Error, an object of any kind
)

// The core's own statuses. abi.h says what each puts in Error.Detail.
const (
	NoLoader = -20001 - iota
	Unsupported
	Stale
	Foreign
	Failed
	Lost
	WrongQueue
	UnsetArg
	LocalMemory
	Internal
)

// An Error is a status from the driver or the core.
type Error struct {
	Status int32
	Detail int32
	Call   string
}

func (e *Error) Error() string { return fmt.Sprintf("%s: status %d", e.Call, e.Status) }

// An ID names an object in the handle table. Whoever is given one must release it.
type ID uint64

// A result is a clgo_result.
type result struct {
	value uint64
	event ID
	err   error
}

// entries maps the name of each entry point to its index.
var entries = sync.OnceValues(func() (map[string]uint32, error) {
	loaded := abiLoad()
	if loaded.err != nil {
		return nil, loaded.err
	}
	indices := make(map[string]uint32, loaded.value)
	for i := range uint32(loaded.value) {
		indices[abiEntryName(i)] = i
	}
	go deliverNotices()
	return indices, nil
})

// turnstile bounds the goroutines inside the driver. One that blocks there, if only on a lock,
// holds a thread of the operating system, and the runtime never gives threads back.
var turnstile = make(chan struct{}, 10)

// brief does the same for the calls around a wait, which must not queue behind slow ones.
var brief = make(chan struct{}, 2)

func briefly(call func() result) result {
	brief <- struct{}{}
	defer func() { <-brief }()
	return call()
}

func enter() { turnstile <- struct{}{} }
func leave() { <-turnstile }

// TryDriver loads a driver's library, and returns the reason if that fails.
func TryDriver(library string) error {
	reason := make([]byte, 1024)
	if err := abiTryDriver(append([]byte(library), 0), reason).err; err != nil {
		return err
	}
	if text, _, _ := bytes.Cut(reason, []byte{0}); len(text) > 0 {
		return errors.New(string(text))
	}
	return nil
}

// Thread identifies the calling thread of the operating system, for as long as it lives.
func Thread() uintptr { return abiThread() }
