package core

import (
	"context"
	"runtime"
	"unsafe"
)

// A transfer is a clgo_transfer.
type transfer struct {
	queue, memory                   ID
	offset, size, issued, copied    uint64
	write, threads, direct, drained uint32
}

// A Transfer describes a copy between a buffer and host memory.
type Transfer struct {
	Queue, Memory *Handle
	Offset        int
	Host          []byte
	Write         bool
	Direct        bool // the device reaches it at full speed as it is
}

// Run performs the transfer. Once it has returned, nothing touches t.Host. A queue runs one
// transfer at a time, which the caller sees to.
func (t *Transfer) Run(ctx context.Context) error {
	state := transfer{
		queue: t.Queue.ID(), memory: t.Memory.ID(),
		offset: uint64(t.Offset), size: uint64(len(t.Host)),
		write: flag(t.Write), direct: flag(t.Direct), threads: copyThreads(len(t.Host)),
	}
	defer runtime.KeepAlive(t)
	for {
		if err := Acquire(ctx, turnstile); err != nil {
			return err
		}
		r := abiTransferStep(&state, unsafe.Pointer(unsafe.SliceData(t.Host)))
		leave()
		if r.err != nil || r.value != 0 {
			return r.err
		}
		if r.event != 0 {
			if err := sleepOn(ctx, r.event); err != nil {
				return err
			}
		}
	}
}

// LargeTransfer is the size from which a transfer is worth more than one command or thread.
const LargeTransfer = 1 << 20

func copyThreads(size int) uint32 {
	if size < LargeTransfer {
		return 1
	}
	// The copy threads spin, so some cores are left to the driver and the program.
	cores := runtime.GOMAXPROCS(0)
	return uint32(cores - cores/4)
}

// Copy copies between slices of one length on several threads. It stops early if ctx ends.
func Copy(ctx context.Context, to, from []byte) error {
	for len(to) > 0 {
		if err := Acquire(ctx, turnstile); err != nil {
			return err
		}
		size := min(len(to), 64<<20)
		abiCopy(to[:size], from[:size], copyThreads(size))
		leave()
		to, from = to[size:], from[size:]
	}
	return nil
}

func flag(set bool) uint32 {
	if set {
		return 1
	}
	return 0
}

// AllocHost allocates pinned host memory, whose address Raw returns.
func AllocHost(owner *Handle, size int) (ID, error) {
	enter()
	r := abiHostAlloc(owner.ID(), size)
	leave()
	runtime.KeepAlive(owner)
	if r.event != 0 {
		r.err = sleepOn(context.Background(), r.event)
	}
	if r.err != nil {
		ID(r.value).Release()
		return 0, r.err
	}
	return ID(r.value), nil
}

// AllocSVM allocates shared virtual memory, whose address Raw returns.
func AllocSVM(context *Handle, flags uint64, size int) (ID, error) {
	enter()
	defer leave()
	r := abiSVMAlloc(context.ID(), flags, size)
	runtime.KeepAlive(context)
	return ID(r.value), r.err
}

// FreeSVM releases block's id and frees it through a queue. It returns the command's event.
func FreeSVM(queue, block *Handle, after []*Handle) (ID, error) {
	enter()
	defer leave()
	r := abiSVMFree(queue.ID(), block.ID(), ids(after))
	runtime.KeepAlive([]any{queue, block, after})
	return r.event, r.err
}

// PoolClass returns the size of the pool's blocks for a request.
func PoolClass(size int) int { return abiPoolClass(size) }

// PoolGet leases fresh to the queue, or else a pooled block. It returns zero if there is none.
func PoolGet(queue *Handle, size int, fresh ID) (ID, error) {
	r := abiPoolGet(queue.ID(), size, fresh)
	runtime.KeepAlive(queue)
	return ID(r.value), r.err
}

// PoolTrim gives a context's idle blocks back to the driver.
func PoolTrim(context ID) { abiPoolTrim(context) }

// A Usage is a clgo_usage.
type Usage struct{ Bytes, Pooled, Hits, Misses, Contexts int64 }

// ReadUsage returns the counters of a context, or of the process for zero.
func ReadUsage(context ID) (usage Usage) {
	abiReadUsage(context, &usage)
	return usage
}
