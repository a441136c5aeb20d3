//go:build !cgo

package core

import "unsafe"

// Without cgo there is no core. Importers still compile, and every call says why it fails.
var noCore = result{err: &Error{
	Status: NoLoader,
	Call:   "this program was built with CGO_ENABLED=0; build it with CGO_ENABLED=1 and a C++ compiler",
}}

func abiThread() uintptr                                   { return 0 }
func abiLoad() result                                      { return noCore }
func abiEntryName(uint32) string                           { return "" }
func abiShare(ID) result                                   { return noCore }
func abiRelease(ID)                                        {}
func abiCheck(ID) result                                   { return noCore }
func abiCloneKernel(ID) result                             { return noCore }
func abiAwait(ID) result                                   { return noCore }
func abiUnwatch(Token)                                     {}
func abiCallback(Callback) uintptr                         { return 0 }
func abiPoolClass(int) int                                 { return 0 }
func abiPoolTrim(ID)                                       {}
func abiCall(uint32, []uint64) result                      { return noCore }
func abiEnqueue(uint32, []uint64, []ID, []ID) result       { return noCore }
func abiInfo(uint32, []uint64, unsafe.Pointer, int) result { return noCore }
func abiAdopt(Kind, uintptr, ID, bool) result              { return noCore }
func abiRaw(ID, bool) result                               { return noCore }
func abiKeep(ID, ID) result                                { return noCore }
func abiSetArg(ID, int, Arg, []byte) result                { return noCore }
func abiSetIndirect(ID, []ID) result                       { return noCore }
func abiLaunch(*Launch, []Arg, []byte, []ID) result        { return noCore }
func abiSetStatus(ID, int32) result                        { return noCore }
func abiWatch(ID, Token) result                            { return noCore }
func abiNext([]Notice) []Notice                            { return nil }
func abiTransferStep(*transfer, unsafe.Pointer) result     { return noCore }
func abiHostAlloc(ID, int) result                          { return noCore }
func abiSVMAlloc(ID, uint64, int) result                   { return noCore }
func abiSVMFree(ID, ID, []ID) result                       { return noCore }
func abiPoolGet(ID, int, ID) result                        { return noCore }
func abiReadUsage(ID, *Usage)                              {}
func abiRecord(ID, int) result                             { return noCore }
func abiNextRecord(ID, []byte) result                      { return noCore }
func abiStatus(ID) result                                  { return noCore }
func abiTryDriver([]byte, []byte) result                   { return noCore }
func abiCopy([]byte, []byte, uint32)                       {}
