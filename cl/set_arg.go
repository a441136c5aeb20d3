package cl

import (
	"fmt"
	"reflect"
	"runtime"
	"unsafe"

	"github.com/clgo-dev/clgo/cl/internal/core"
)

// ErrUnsupportedArgumentType is SetArg's error for a value that no kernel can take.
type ErrUnsupportedArgumentType struct {
	Index int
	Value any
}

// Error names the argument and its type.
func (e ErrUnsupportedArgumentType) Error() string {
	return fmt.Sprintf("cl: argument %d: a kernel cannot take a %T", e.Index, e.Value)
}

// SetArgs sets the arguments from the first on, like [Kernel.SetArg].
//
// Prefer [CommandQueue.Launch], which sets the arguments and enqueues in one step.
func (k *Kernel) SetArgs(args ...any) error {
	for i, arg := range args {
		if err := k.SetArg(i, arg); err != nil {
			return err
		}
	}
	return nil
}

// SetArg sets an argument for [CommandQueue.EnqueueNDRangeKernel], and keeps it alive. It takes
// what [CommandQueue.Launch] takes, and also any value of the parameter's size, bit for bit.
//
// Prefer [CommandQueue.Launch], which sets the arguments and enqueues in one step, so that goroutines
// can share a kernel.
func (k *Kernel) SetArg(index int, arg any) error {
	return k.setArg(index, func(p *param) (core.Arg, []byte, error) {
		a := argTypeOf(reflect.TypeOf(arg))
		switch {
		case a.class == isUnsupported || a.class == isInt && p.opaque():
			return core.Arg{}, nil, ErrUnsupportedArgumentType{index, arg}
		case p.accepts(a, true):
			return p.pack(a, dataOf(arg), nil)
		case a.class == isValue && p.class == takesValue:
			return core.Arg{}, nil, p.refusal(ErrInvalidArgSize, a)
		}
		return core.Arg{}, nil, p.refusal(ErrInvalidArgValue, a)
	}, arg)
}

// setArg stores what pack makes. owner holds the argument's handle, if it has one.
func (k *Kernel) setArg(index int, pack func(*param) (core.Arg, []byte, error), owner any) error {
	op := k.operation("set an argument of")
	if err := k.checkIndex(index); err != nil {
		return wrap(op, err)
	}
	p := &k.params[index]
	arg, blob, err := pack(p)
	if _, own := err.(*cause); own {
		err = fmt.Errorf("%s: %w", p.label(index), err)
	} else if err == nil {
		err = core.SetArg(k.handle(), index, arg, blob)
	}
	runtime.KeepAlive(owner)
	return bare(op, err)
}

// SetArgUnsafe sets an argument to the argSize bytes at arg, which it does not check. A nil arg is
// local memory or a null buffer.
//
// Prefer [CommandQueue.Launch], which takes structs and vectors too.
func (k *Kernel) SetArgUnsafe(index, argSize int, arg unsafe.Pointer) error {
	return k.setArg(index, func(p *param) (core.Arg, []byte, error) {
		switch {
		case argSize <= 0 || arg != nil && argSize > len(zeros):
			return core.Arg{}, nil, refuse(ErrInvalidArgSize, "argSize %d is out of range", argSize)
		case arg == nil && p.mayBeLocal():
			return core.Arg{Kind: core.ArgLocal, Value: uint64(argSize)}, nil, nil
		case arg == nil && p.class != takesBuffer:
			return core.Arg{}, nil, refuse(ErrInvalidArgValue, "got nil; %s", p.advice())
		case arg == nil:
			return core.Arg{Kind: core.ArgNull}, nil, nil
		}
		return core.Arg{Kind: core.ArgBytes, Size: uint32(argSize)}, append([]byte(nil), unsafe.Slice((*byte)(arg), argSize)...), nil
	}, nil)
}

// SetArgBuffer sets a buffer, image or pipe. A nil one is a null pointer.
//
// Prefer [CommandQueue.Launch].
func (k *Kernel) SetArgBuffer(index int, buffer *MemObject) error {
	if buffer == nil {
		return k.SetArg(index, nil)
	}
	return k.SetArg(index, buffer)
}

// SetArgLocal gives each work-group size bytes of local memory.
//
// Prefer [CommandQueue.Launch] with [Local].
func (k *Kernel) SetArgLocal(index int, size int) error { return k.SetArg(index, LocalBuffer(size)) }

// SetArgFloat32 sets a float.
//
// Prefer [CommandQueue.Launch].
func (k *Kernel) SetArgFloat32(index int, val float32) error { return k.SetArg(index, val) }

// SetArgInt8 sets a char.
//
// Prefer [CommandQueue.Launch].
func (k *Kernel) SetArgInt8(index int, val int8) error { return k.SetArg(index, val) }

// SetArgUint8 sets a uchar.
//
// Prefer [CommandQueue.Launch].
func (k *Kernel) SetArgUint8(index int, val uint8) error { return k.SetArg(index, val) }

// SetArgInt32 sets an int.
//
// Prefer [CommandQueue.Launch].
func (k *Kernel) SetArgInt32(index int, val int32) error { return k.SetArg(index, val) }

// SetArgUint32 sets a uint.
//
// Prefer [CommandQueue.Launch].
func (k *Kernel) SetArgUint32(index int, val uint32) error { return k.SetArg(index, val) }

// SetArgInt64 sets a long.
//
// Prefer [CommandQueue.Launch].
func (k *Kernel) SetArgInt64(index int, val int64) error { return k.SetArg(index, val) }

// SetArgUint64 sets a ulong.
//
// Prefer [CommandQueue.Launch].
func (k *Kernel) SetArgUint64(index int, val uint64) error { return k.SetArg(index, val) }
