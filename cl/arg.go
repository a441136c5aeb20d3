package cl

import (
	"encoding/binary"
	"fmt"
	"math"
	"reflect"
	"strconv"
	"strings"
	"unsafe"

	"github.com/clgo-dev/clgo/cl/internal/core"
)

// Packing must not let an argument reach the heap, or every launch would allocate. So it never
// formats an argument or calls its methods: it reads the type, and the value through dataOf.

// dataOf returns the pointer that v holds, or the address of any other value in it.
func dataOf(v any) unsafe.Pointer { return (*[2]unsafe.Pointer)(unsafe.Pointer(&v))[1] }

// typeOf returns a word that identifies v's type, and compares faster than a reflect.Type.
func typeOf(v any) uintptr { return (*[2]uintptr)(unsafe.Pointer(&v))[0] }

// A plan is how a parameter takes arguments of one type, which has passed the checks.
// The commonest cases have shortcuts, which leave whatever is wrong for pack to report.
type plan struct {
	typeWord uintptr
	*argType
	shortcut  shortcut
	low, high int // for anInt32
}

type shortcut uint8

const (
	aBuffer shortcut = iota + 1
	fourBytes
	anInt32
	anInt64
)

func (p *param) planFor(index int, v any) (*plan, error) {
	a := argTypeOf(reflect.TypeOf(v))
	if !p.accepts(a, false) {
		return nil, fmt.Errorf("%s: %w", p.label(index), p.refusal(ErrInvalidArgValue, a))
	}
	made := &plan{typeWord: typeOf(v), argType: a}
	switch {
	case a.class == isBuffer || a.class == isMemObject && p.class == takesBuffer:
		made.shortcut = aBuffer
	case a.class == isValue && a.size == 4 && p.element.size() == 4 && !bigEndian:
		made.shortcut = fourBytes
	case a.class == isInt && a.kind == reflect.Int && p.element.scalar == reflect.Int32 && !bigEndian:
		made.shortcut, made.low, made.high = anInt32, math.MinInt32, math.MaxInt32
	case a.class == isInt && a.kind == reflect.Int && p.element.scalar == reflect.Uint32 && !bigEndian:
		made.shortcut, made.high = anInt32, min(math.MaxUint32, math.MaxInt)
	case a.class == isInt && a.kind == reflect.Int && p.element.scalar == reflect.Int64:
		made.shortcut = anInt64
	}
	p.lastPlan.Store(made)
	return made, nil
}

// packAll checks a launch's arguments, and fills packed, which is as long. It appends to blob.
func (k *Kernel) packAll(packed []core.Arg, blob []byte, args []any) (_ []byte, err error) {
	if len(args) != len(k.params) {
		return nil, refuse(ErrInvalidKernelArgs, "got %d arguments; the kernel takes %d%s", len(args), len(k.params), k.signature())
	}
	for i, v := range args {
		p, out, data := &k.params[i], &packed[i], dataOf(v)
		plan := p.lastPlan.Load()
		if plan == nil || plan.typeWord != typeOf(v) {
			if plan, err = p.planFor(i, v); err != nil {
				return nil, err
			}
		}
		switch {
		case plan.shortcut == aBuffer && data != nil && (*MemObject)(data).isPlainBuffer():
			out.Kind, out.Value = core.ArgObject, uint64((*MemObject)(data).h.ID())
		case plan.shortcut == fourBytes:
			out.Kind, out.Size, out.Value = core.ArgWord, 4, uint64(binary.LittleEndian.Uint32((*[4]byte)(data)[:]))
		case plan.shortcut == anInt32 && *(*int)(data) >= plan.low && *(*int)(data) <= plan.high:
			out.Kind, out.Size, out.Value = core.ArgWord, 4, uint64(*(*int)(data))
		case plan.shortcut == anInt64:
			out.Kind, out.Size, out.Value = core.ArgWord, 8, uint64(*(*int)(data))
		default:
			if *out, blob, err = p.pack(plan.argType, data, blob); err != nil {
				return nil, fmt.Errorf("%s: %w", p.label(i), err)
			}
		}
	}
	return blob, nil
}

// isPlainBuffer reports whether m is a live buffer that needs no further check as an argument.
func (m *MemObject) isPlainBuffer() bool {
	return m.h.Live() && m.kind == MemObjectTypeBuffer && m.hostAlignment == 0
}

func (k *Kernel) signature() string {
	var declarations []string
	for i := range k.params {
		if info := k.params[i].info; info.Name != "" {
			declarations = append(declarations, info.String())
		}
	}
	if declarations == nil {
		return ""
	}
	return ": " + strings.Join(declarations, ", ")
}

// pack turns a value that p accepts into an argument.
func (p *param) pack(a *argType, data unsafe.Pointer, blob []byte) (arg core.Arg, _ []byte, err error) {
	switch a.class {
	case isNil:
		arg.Kind = core.ArgNull
	case isLocal:
		size := *(*LocalBuffer)(data)
		if size <= 0 {
			err = refuse(ErrInvalidArgSize, "local memory needs a positive size")
		}
		arg = core.Arg{Kind: core.ArgLocal, Value: uint64(size)}
	case isBuffer, isMemObject:
		m := (*MemObject)(data)
		if arg, err = objectArg(m.handle(), core.Memory); err == nil && !p.takes(m.kind) {
			err = refuse(ErrInvalidMemObject, "got a memory object of type %v; %s", m.kind, p.advice())
		} else if err == nil && m.hostAlignment != 0 && p.class == takesBuffer {
			err = checkAlignment(m.hostAlignment, p.alignment(), p.info.TypeName)
		}
	case isSVM:
		arg, err = objectArg((*svmBlock)(data).handle(), core.SVM)
	case isSampler:
		arg, err = objectArg((*Sampler)(data).handle(), core.Sampler)
	case isQueue:
		q := (*CommandQueue)(data)
		if arg, err = objectArg(q.handle(), core.Queue); err == nil && q.properties&CommandQueueOnDevice == 0 {
			err = refuse(ErrInvalidDeviceQueue, "got a host queue; %s", p.advice())
		}
	default:
		if p.converts(a) {
			arg, err = p.convert(a, data)
		} else {
			arg, blob = valueArg(unsafe.Slice((*byte)(data), a.size), max(a.size, p.element.size()), blob)
		}
	}
	return arg, blob, err
}

func objectArg(h *core.Handle, kind core.Kind) (core.Arg, error) {
	if !h.Live() {
		return core.Arg{}, released(kind)
	}
	return core.Arg{Kind: core.ArgObject, Value: uint64(h.ID())}, nil
}

// valueArg passes bytes, padded with zeros to size.
func valueArg(bytes []byte, size int, blob []byte) (core.Arg, []byte) {
	arg := core.Arg{Kind: core.ArgWord, Size: uint32(size)}
	if size <= 8 {
		copy((*[8]byte)(unsafe.Pointer(&arg.Value))[:], bytes)
		return arg, blob
	}
	arg.Kind, arg.Value = core.ArgBytes, uint64(len(blob))
	return arg, append(append(blob, bytes...), zeros[:size-len(bytes)]...)
}

// convert passes an int, uint or float64 as the parameter's scalar type, if it fits.
func (p *param) convert(a *argType, data unsafe.Pointer) (core.Arg, error) {
	var float float64
	var whole int64
	var huge bool // a uint beyond int64
	switch a.kind {
	case reflect.Int:
		whole = int64(*(*int)(data))
		float = float64(whole)
	case reflect.Uint:
		whole = int64(*(*uint)(data))
		float, huge = float64(uint64(whole)), whole < 0
	default:
		float = *(*float64)(data)
	}
	size := p.element.scalarSize()
	spare := 64 - 8*size
	word, fits := uint64(whole), true
	switch scalar := p.element.scalar; {
	case scalar == reflect.Float64:
		word = math.Float64bits(float)
	case scalar == reflect.Float32:
		word = uint64(math.Float32bits(float32(float)))
		fits = math.IsInf(float64(float32(float)), 0) == math.IsInf(float, 0)
	case p.half:
		word, fits = halfBits(float)
	case scalar <= reflect.Int64:
		fits = !huge && whole<<spare>>spare == whole
	default:
		fits = (huge || whole >= 0) && word<<spare>>spare == word
	}
	if !fits {
		text := strconv.FormatFloat(float, 'g', -1, 64)
		if a.kind == reflect.Int {
			text = strconv.FormatInt(whole, 10)
		}
		return core.Arg{}, refuse(ErrInvalidArgValue, "%s is out of range for %s", text, p.info.TypeName)
	}
	if bigEndian {
		word <<= spare
	}
	return core.Arg{Kind: core.ArgWord, Size: uint32(size), Value: word}, nil
}

var bigEndian = asBytes([]uint16{1})[0] == 0

// halfBits rounds to the nearest half, and reports whether a finite value stays finite.
func halfBits(x float64) (bits uint64, fits bool) {
	const infinity = 0x7C00
	sign := math.Float64bits(x) >> 63 << 15
	switch {
	case math.IsNaN(x):
		return infinity | 0x200, true
	case math.IsInf(x, 0):
		return sign | infinity, true
	case x == 0:
		return sign, true
	}
	exponent := max(math.Ilogb(x), -14)
	// The leading bit of the 11 carries into the exponent field, as does rounding up.
	bits = uint64(exponent+14)<<10 + uint64(math.RoundToEven(math.Ldexp(math.Abs(x), 10-exponent)))
	return sign | bits, bits < infinity
}
