package core

import "runtime"

// An ArgKind says how to read an Arg. The values are those of clgo_arg_kind.
type ArgKind uint32

// The kinds of kernel argument.
const (
	ArgWord   ArgKind = iota + 1 // Value holds Size bytes
	ArgBytes                     // Value is the offset of Size bytes in the blob
	ArgObject                    // Value is an id
	ArgLocal                     // Value is a number of bytes
	ArgNull
)

// An Arg is a clgo_arg.
type Arg struct {
	Kind  ArgKind
	Size  uint32
	Value uint64
}

// Flags of a Launch.
const (
	LaunchEvent  = 1 << iota // return an event
	LaunchStored             // use the arguments from SetArg
	LaunchLabel              // the blob has a name for timelines at Label, which ends with a zero
)

// A Launch is a clgo_launch_spec.
type Launch struct {
	Queue, Kernel         ID
	Offset, Global, Group [3]uintptr
	LocalRoom, Label      uint64
	Rank, Flags           uint32
}

// Run binds the arguments and enqueues the kernel, in one crossing and without allocating.
// The caller keeps the owners of the ids in l and args alive.
func (l *Launch) Run(args []Arg, blob []byte, after []*Handle) (ID, error) {
	r := abiLaunch(l, args, blob, ids(after))
	runtime.KeepAlive(after)
	return r.event, r.err
}

// SetArg stores an argument for LaunchStored. The caller keeps the owner of its id alive.
func SetArg(kernel *Handle, index int, arg Arg, blob []byte) error {
	enter()
	defer leave()
	defer runtime.KeepAlive(kernel)
	return abiSetArg(kernel.ID(), index, arg, blob).err
}

// SetIndirect declares the SVM blocks that a kernel reaches through stored pointers.
func SetIndirect(kernel *Handle, blocks []*Handle) error {
	defer runtime.KeepAlive(kernel)
	defer runtime.KeepAlive(blocks)
	return abiSetIndirect(kernel.ID(), ids(blocks)).err
}

// CloneKernel copies a kernel with its stored arguments.
func CloneKernel(kernel *Handle) (ID, error) {
	r := abiCloneKernel(kernel.ID())
	runtime.KeepAlive(kernel)
	return ID(r.value), r.err
}
