package core

/*
#cgo noescape clgo_launch
#cgo nocallback clgo_launch
#cgo noescape clgo_set_arg
#cgo nocallback clgo_set_arg
#cgo noescape clgo_transfer_step
#cgo nocallback clgo_transfer_step
#cgo noescape clgo_read_usage
#cgo nocallback clgo_read_usage
#include "../../../csupport/abi.h"
*/
import "C"

import (
	"runtime"
	"unsafe"

	_ "github.com/clgo-dev/clgo/csupport" // links the core
)

// These compile only while Go's constants and structs agree with the header's.
var (
	_ = [1]int{}[Kinds-C.CLGO_ANY_KIND]
	_ = [1]int{}[Internal-C.CLGO_INTERNAL]
	_ = [1]int{}[ArgNull-C.CLGO_ARG_NULL]
	_ = [1]int{}[OnError-C.CLGO_ON_ERROR]
	_ = [1]int{}[unsafe.Sizeof(Arg{})-C.sizeof_clgo_arg]
	_ = [1]int{}[unsafe.Sizeof(Launch{})-C.sizeof_clgo_launch_spec]
	_ = [1]int{}[unsafe.Sizeof(transfer{})-C.sizeof_clgo_transfer]
	_ = [1]int{}[unsafe.Sizeof(Usage{})-C.sizeof_clgo_usage]
)

func failure(r C.clgo_result) error {
	return &Error{int32(r.status), int32(r.detail), C.GoString(r.call)}
}

func convert(r C.clgo_result) result {
	if r.status != 0 {
		return result{err: failure(r)}
	}
	return result{value: uint64(r.value), event: ID(r.event)}
}

// first returns a slice's address as a pointer to its C counterpart.
func first[To, From any](s []From) *To { return (*To)(unsafe.Pointer(unsafe.SliceData(s))) }

func idList(pinner *runtime.Pinner, list []ID) C.clgo_ids {
	if len(list) == 0 {
		return C.clgo_ids{}
	}
	pinner.Pin(&list[0])
	return C.clgo_ids{ids: first[C.clgo_id](list), count: C.size_t(len(list))}
}

func abiThread() uintptr               { return uintptr(C.clgo_thread()) }
func abiLoad() result                  { return convert(C.clgo_load()) }
func abiEntryName(entry uint32) string { return C.GoString(C.clgo_entry_name(C.uint32_t(entry))) }
func abiShare(id ID) result            { return convert(C.clgo_share(C.clgo_id(id))) }
func abiRelease(id ID)                 { C.clgo_release(C.clgo_id(id)) }
func abiCheck(id ID) result            { return convert(C.clgo_check(C.clgo_id(id))) }
func abiCloneKernel(id ID) result      { return convert(C.clgo_clone_kernel(C.clgo_id(id))) }
func abiAwait(id ID) result            { return convert(C.clgo_await(C.clgo_id(id))) }
func abiUnwatch(token Token)           { C.clgo_unwatch(C.uint64_t(token)) }
func abiCallback(c Callback) uintptr   { return uintptr(C.clgo_callback(C.clgo_callback_kind(c))) }
func abiPoolClass(size int) int        { return int(C.clgo_pool_class(C.uint64_t(size))) }
func abiPoolTrim(context ID)           { C.clgo_pool_trim(C.clgo_id(context)) }

func abiCall(entry uint32, words []uint64) result {
	return convert(C.clgo_call(C.uint32_t(entry), first[C.uint64_t](words), C.size_t(len(words))))
}

func abiEnqueue(entry uint32, words []uint64, after, keep []ID) result {
	var pinner runtime.Pinner
	defer pinner.Unpin()
	return convert(C.clgo_enqueue(C.uint32_t(entry), first[C.uint64_t](words), C.size_t(len(words)),
		idList(&pinner, after), idList(&pinner, keep)))
}

func abiInfo(entry uint32, words []uint64, out unsafe.Pointer, room int) result {
	return convert(C.clgo_info(C.uint32_t(entry), first[C.uint64_t](words), C.size_t(len(words)),
		out, C.size_t(room)))
}

func abiAdopt(kind Kind, raw uintptr, parent ID, shared bool) result {
	return convert(C.clgo_adopt(C.clgo_kind(kind), C.uintptr_t(raw), C.clgo_id(parent), C.int(flag(shared))))
}

func abiRaw(id ID, lend bool) result {
	return convert(C.clgo_raw(C.clgo_id(id), C.int(flag(lend))))
}

func abiKeep(keeper, kept ID) result {
	return convert(C.clgo_keep(C.clgo_id(keeper), C.clgo_id(kept)))
}

func abiSetArg(kernel ID, index int, arg Arg, blob []byte) result {
	return convert(C.clgo_set_arg(C.clgo_id(kernel), C.uint32_t(index),
		*(*C.clgo_arg)(unsafe.Pointer(&arg)), first[C.char](blob)))
}

func abiSetIndirect(kernel ID, blocks []ID) result {
	return convert(C.clgo_set_indirect(C.clgo_id(kernel), first[C.clgo_id](blocks), C.size_t(len(blocks))))
}

func abiLaunch(l *Launch, args []Arg, blob []byte, after []ID) result {
	return convert(C.clgo_launch((*C.clgo_launch_spec)(unsafe.Pointer(l)),
		first[C.clgo_arg](args), C.size_t(len(args)), first[C.char](blob),
		first[C.clgo_id](after), C.size_t(len(after))))
}

func abiStatus(event ID) result { return convert(C.clgo_status(C.clgo_id(event))) }

func abiTryDriver(library, reason []byte) result {
	return convert(C.clgo_try_driver(first[C.char](library), first[C.char](reason), C.size_t(len(reason))))
}

func abiSetStatus(event ID, status int32) result {
	return convert(C.clgo_set_status(C.clgo_id(event), C.int32_t(status)))
}

func abiWatch(event ID, token Token) result {
	return convert(C.clgo_watch(C.clgo_id(event), C.uint64_t(token)))
}

var mailbox [64]C.clgo_notice // only deliverNotices reads it

func abiNext(notices []Notice) []Notice {
	count := C.clgo_next(&mailbox[0], C.size_t(len(mailbox))).value
	for i := range mailbox[:count] {
		n := &mailbox[i]
		notice := Notice{Token: Token(n.token), Text: C.GoString(&n.text[0])}
		if n.status != 0 {
			notice.Err = &Error{int32(n.status), int32(n.detail), "the command"}
		}
		notices = append(notices, notice)
	}
	return notices
}

func abiTransferStep(t *transfer, host unsafe.Pointer) result {
	return convert(C.clgo_transfer_step((*C.clgo_transfer)(unsafe.Pointer(t)), (*C.char)(host)))
}

func abiCopy(to, from []byte, threads uint32) {
	C.clgo_copy(first[C.char](to), first[C.char](from), C.size_t(len(to)), C.uint32_t(threads))
}

func abiHostAlloc(context ID, size int) result {
	return convert(C.clgo_host_alloc(C.clgo_id(context), C.size_t(size)))
}

func abiSVMAlloc(context ID, flags uint64, size int) result {
	return convert(C.clgo_svm_alloc(C.clgo_id(context), C.uint64_t(flags), C.size_t(size)))
}

func abiSVMFree(queue, block ID, after []ID) result {
	var pinner runtime.Pinner
	defer pinner.Unpin()
	return convert(C.clgo_svm_free(C.clgo_id(queue), C.clgo_id(block), idList(&pinner, after)))
}

func abiPoolGet(queue ID, size int, fresh ID) result {
	return convert(C.clgo_pool_get(C.clgo_id(queue), C.uint64_t(size), C.clgo_id(fresh)))
}

func abiReadUsage(context ID, usage *Usage) {
	C.clgo_read_usage(C.clgo_id(context), (*C.clgo_usage)(unsafe.Pointer(usage)))
}

func abiRecord(context ID, limit int) result {
	return convert(C.clgo_record(C.clgo_id(context), C.size_t(limit)))
}

func abiNextRecord(context ID, label []byte) result {
	return convert(C.clgo_next_record(C.clgo_id(context), first[C.char](label), C.size_t(len(label))))
}
