package cl

import (
	"runtime"
	"unsafe"

	"github.com/clgo-dev/clgo/cl/internal/core"
)

// Launch enqueues a kernel with these arguments, in one step that is safe while other goroutines
// launch the same kernel. It does not wait, does not allocate, and leaves SetArg's state alone.
//
// Each argument is checked against the kernel's signature:
//
//	global or constant T*   *Buffer[T], *SVM[T], any buffer's *MemObject, or nil
//	local T*                Local[T](n)
//	a scalar                its Go type; an int or float64 is converted if it fits
//	a vector                Vec2[T] and its kin, or an array
//	a struct                a value of the same size
//	an image or pipe        *MemObject
//	sampler_t, queue_t      *Sampler, *CommandQueue
//
// A typedef counts as what it stands for. That and a struct's size are known only for a program from
// [Context.Build] or [Context.BuildFS], whose devices agree on them. Otherwise pass exactly the
// matching Go type.
func (q *CommandQueue) Launch(k *Kernel, r Range, args ...any) error {
	err := q.inOrder()
	if err == nil {
		_, err = q.launch(k, &r, nil, 0, args)
	}
	if err != nil {
		return wrap(k.operation("launch"), err)
	}
	return nil
}

// EnqueueLaunch is [CommandQueue.Launch] with a wait list and an event, for any kind of queue.
func (q *CommandQueue) EnqueueLaunch(k *Kernel, r Range, after []*Event, args ...any) (*Event, error) {
	e, err := q.launch(k, &r, after, core.LaunchEvent, args)
	if err != nil {
		return nil, wrap(k.operation("launch"), err)
	}
	return e, nil
}

// EnqueueNDRangeKernel enqueues a kernel with the arguments from SetArg. The offset and the local
// size may be empty.
//
// Prefer [CommandQueue.Launch], or [CommandQueue.EnqueueLaunch] for an event.
func (q *CommandQueue) EnqueueNDRangeKernel(kernel *Kernel, globalWorkOffset, globalWorkSize, localWorkSize []int, eventWaitList []*Event) (*Event, error) {
	// As in C, values beyond the grid's rank are ignored.
	cut := func(values []int) []int { return values[:min(len(values), len(globalWorkSize))] }
	r := Grid(globalWorkSize...).Group(cut(localWorkSize)...).Offset(cut(globalWorkOffset)...)
	e, err := q.launch(kernel, &r, eventWaitList, core.LaunchEvent|core.LaunchStored, nil)
	if err != nil {
		return nil, bare(kernel.operation("enqueue"), err)
	}
	return e, nil
}

// EnqueueTask enqueues a kernel as a single work-item, with the arguments from SetArg.
//
// Prefer [CommandQueue.Launch] with Grid(1).
func (q *CommandQueue) EnqueueTask(kernel *Kernel, eventWaitList []*Event) (*Event, error) {
	return q.EnqueueNDRangeKernel(kernel, nil, []int{1}, []int{1}, eventWaitList)
}

func (q *CommandQueue) launch(k *Kernel, r *Range, after []*Event, flags uint32, args []any) (*Event, error) {
	if !q.handle().Live() {
		return nil, released(core.Queue)
	}
	if !k.handle().Live() {
		return nil, released(core.Kernel)
	}
	l := core.Launch{Queue: q.h.ID(), Kernel: k.h.ID(), Flags: flags}
	work, err := r.fill(&l)
	if err != nil {
		return nil, err
	}
	if l.LocalRoom, err = k.localRoom(q.device); err != nil {
		return nil, err
	}
	var argRoom [8]core.Arg
	var blobRoom [64]byte
	var packed []core.Arg
	var blob []byte
	if flags&core.LaunchStored == 0 {
		packed, blob = argRoom[:], blobRoom[:0]
		if len(args) > len(argRoom) { // these are on the stack too, and cleared only when they are needed
			packed, blob = new([32]core.Arg)[:], new([384]byte)[:0]
		}
		if len(args) > len(packed) {
			packed = make([]core.Arg, len(args))
		}
		packed = packed[:len(args)]
		if blob, err = k.packAll(packed, blob, args); err != nil {
			return nil, err
		}
	}
	if !work {
		if flags&core.LaunchEvent == 0 {
			return nil, nil
		}
		return q.enqueue(command{after: after}, "clEnqueueMarkerWithWaitList")
	}

	if r.label != nil {
		l.Flags |= core.LaunchLabel
		l.Label = uint64(len(blob))
		blob = append(append(blob, *r.label...), 0)
	}

	var id core.ID
	for retried := false; ; retried = true {
		q.launching.Lock()
		id, err = l.Run(packed, blob, handles(after))
		q.launching.Unlock()
		if err == nil || retried || !outOfRoom(err) {
			break
		}
		q.context.makeRoom()
	}
	runtime.KeepAlive(args)
	runtime.KeepAlive(k)
	switch {
	case err != nil:
		return nil, k.explainLaunch(q.context.stillOutOfRoom(err), q.device, l, flags&core.LaunchStored == 0)
	case id != 0:
		return q.newEvent(id), nil
	}
	return nil, nil
}

// explainLaunch finds the cause behind the statuses that do not name one.
func (k *Kernel) explainLaunch(err error, d *Device, l core.Launch, explainDriver bool) error {
	if statusOf(err) == core.LocalMemory {
		return refuse(ErrOutOfResources, "the local arguments exceed the %s of local memory that the kernel has left",
			byteSize(int64(l.LocalRoom)))
	}
	if !explainDriver || !is(err, ErrInvalidWorkGroupSize, ErrInvalidWorkItemSize) {
		return err
	}
	kind := statusError(statusOf(err))
	grid, group := convertAll[int](l.Global[:l.Rank]), convertAll[int](l.Group[:l.Rank])
	if required, _ := k.CompileWorkGroupSize(d); required[0] != 0 && required != [3]int{
		int(l.Group[0]), max(int(l.Group[1]), 1), max(int(l.Group[2]), 1),
	} {
		return refuse(kind, "the kernel requires the group %v", required)
	}
	for i := range grid {
		if group[i] != 0 && grid[i]%group[i] != 0 {
			return refuse(kind, "the group %v does not divide the grid %v; use RoundUp", group, grid)
		}
	}
	limit, _ := k.WorkGroupSize(d)
	return refuse(kind, "the group %v exceeds the kernel's limit of %d work-items, or the device's of %v",
		group, limit, d.MaxWorkItemSizes())
}

// EnqueueNativeKernel runs function, a C function void(void*), on a device that can: see
// [Device.ExecutionCapabilities]. It gets a copy of args, in which the pointer at each offset in
// buffers has become the address of that buffer's memory. It must not call Go.
func (q *CommandQueue) EnqueueNativeKernel(function unsafe.Pointer, args []byte, buffers map[int]*MemObject, after []*Event) (*Event, error) {
	const op = "enqueue native kernel"
	switch {
	case !q.handle().Live():
		return nil, wrap(op, released(core.Queue))
	case q.device.ExecutionCapabilities()&ExecCapabilityNativeKernel == 0:
		return nil, wrap(op, lacks("native kernels"))
	case function == nil:
		return nil, wrap(op, errNilFunc)
	}
	block := append([]byte(nil), args...)
	var objects []*MemObject
	var places [][]byte
	for offset, m := range buffers {
		if err := within("offset", offset, sizeOf[uintptr](), len(block), "bytes"); err != nil {
			return nil, wrap(op, err)
		}
		if err := m.checkBuffer(); err != nil {
			return nil, wrap(op, err)
		}
		raw, _ := core.Raw(m.handle(), false) // the enqueue reports a release
		copy(block[offset:], asBytes([]uintptr{raw}))
		objects, places = append(objects, m), append(places, block[offset:])
	}
	e, err := q.enqueue(command{after: after}, "clEnqueueNativeKernel", function, block, len(block), handles(objects), places)
	return e, wrap(op, err)
}
