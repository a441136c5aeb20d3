// Package spy puts a test driver between clgo and the real ones, in any program that imports it.
// spy.h describes it.
package spy

/*
#cgo CXXFLAGS: -std=c++17 -O0 -g1
#cgo LDFLAGS: -rdynamic -ldl
#include <stdlib.h>
#include "spy.h"
*/
import "C"

import (
	"unsafe"

	_ "github.com/clgo-dev/clgo/csupport" // for clgo::Error
)

func withC[T any](name string, f func(*C.char) T) T {
	text := C.CString(name)
	defer C.free(unsafe.Pointer(text))
	return f(text)
}

// Calls is how often an entry point has been called, or all of them for "".
func Calls(name string) int {
	return withC(name, func(name *C.char) int { return int(C.spy_calls(name)) })
}

// Called lists the entry points that have been called.
func Called() (names []string) {
	for name := C.spy_called(0); name != nil; name = C.spy_called(C.int(len(names))) {
		names = append(names, C.GoString(name))
	}
	return names
}

// Argument is one argument of an entry point's latest call.
func Argument(name string, index int) int {
	return withC(name, func(name *C.char) int { return int(C.spy_argument(name, C.int(index))) })
}

// References counts what was made or retained, and not yet released.
func References() int { return int(C.spy_references()) }

// Violations counts the releases that OpenCL leaves undefined.
func Violations() int { return int(C.spy_violations()) }

// Fail lets skip calls to name, or to anything for "", pass, and fails the next count with status.
// A negative count means all.
func Fail(name string, skip, count int, status int32) {
	withC(name, func(name *C.char) any {
		C.spy_fail(name, C.int64_t(skip), C.int64_t(count), C.int32_t(status))
		return nil
	})
}

// ReportError calls the error callback of the latest context.
func ReportError(text string) {
	withC(text, func(text *C.char) any {
		C.spy_report_error(text)
		return nil
	})
}

// Recover ends the failures.
func Recover() { Fail("", 0, 0, 0) }

// Failed is the entry point that was last made to fail, or "".
func Failed() string { return C.GoString(C.spy_failed()) }
