package main

/*
#cgo LDFLAGS: -l:libOpenCL.so.1
#include <stdlib.h>
#include "plain.h"
*/
import "C"

import (
	"unsafe"

	"github.com/clgo-dev/clgo/cl"
)

func flagOf(set bool) C.int {
	if set {
		return 1
	}
	return 0
}

func plainOpen(d *cl.Device, source string) {
	raw, giveBack, err := cl.Lend(d)
	check(err)
	defer giveBack()
	text := C.CString(source)
	defer C.free(unsafe.Pointer(text))
	C.plain_open(raw, text)
}

func plainLaunch(count int, finishEach, freshBuffer bool) {
	C.plain_launch(C.int(count), flagOf(finishEach), flagOf(freshBuffer))
}

// plainLaunchFromGo crosses into C for each launch, which is the least that any Go binding pays.
func plainLaunchFromGo(count int) {
	for i := range count {
		C.plain_launch_once(C.int(i))
	}
	plainLaunch(0, false, false)
}

func plainFinish(q *cl.CommandQueue) {
	raw, giveBack, err := cl.Lend(q)
	check(err)
	defer giveBack()
	C.plain_finish(raw)
}

func plainTransfer(host []byte, write bool) {
	C.plain_transfer(unsafe.Pointer(&host[0]), C.size_t(len(host)), flagOf(write))
}

func plainPinned(size int) []byte { return unsafe.Slice((*byte)(C.plain_pinned(C.size_t(size))), size) }
