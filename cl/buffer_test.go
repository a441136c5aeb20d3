package cl_test

import (
	"context"
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"testing"
	"time"
	"unsafe"

	"github.com/clgo-dev/clgo/cl"
	"github.com/clgo-dev/clgo/cl/cltest"
	"github.com/clgo-dev/clgo/cl/internal/opencl"
	"github.com/clgo-dev/clgo/internal/check"
)

func TestTransfersRoundTripAtEverySize(t *testing.T) {
	q := cltest.Open(t)
	for _, n := range []int{0, 1, 1000, 1 << 16, 1<<18 + 3, 5<<20 + 1} {
		b := check.Own(cl.NewBuffer[uint32](q.Context(), n+5))(t)
		pinned := check.Own(cl.NewPinned[uint32](q.Context(), n))(t)
		want := check.Count[uint32](n)
		for _, host := range [][]uint32{make([]uint32, n), pinned.Slice()} {
			copy(host, want)
			check.OK(t, b.Write(t.Context(), q, 3, host))
			check.Holds(t, q, b, slices.Concat([]uint32{0, 0, 0}, want, []uint32{0, 0})...)
			clear(host)
			check.OK(t, b.Read(t.Context(), q, 3, host))
			check.Equal(t, check.SameBits(host, want), true)
			check.OK(t, b.Fill(q, 0))
		}
		check.Holds(t, q, check.Buffer(t, q, want...), want...)
	}
}

func TestNewBufferIsZeroEvenInRecycledMemory(t *testing.T) {
	q := cltest.Open(t)
	for _, n := range []int{100, 100001} {
		check.Buffer(t, q, slices.Repeat([]uint8{255}, n)...).Release()
		check.Holds(t, q, check.Own(cl.NewBuffer[uint8](q.Context(), n))(t), make([]uint8, n)...)
	}
}

func TestBuffersRefuseBadSizesAndTypes(t *testing.T) {
	q := cltest.Open(t)
	c, b := q.Context(), check.Buffer[float32](t, q, 1, 2, 3)
	for want, err := range map[string]error{
		"-1 is negative":                  check.Err(cl.NewBuffer[float32](c, -1)),
		"overflows":                       check.Err(cl.NewBuffer[float64](c, math.MaxInt/4)),
		"exceeds the device's largest":    check.Err(cl.NewBuffer[byte](c, 1<<50)),
		"int has no fixed size":           check.Err(cl.NewBuffer[int](c, 1)),
		"field B: bool":                   check.Err(cl.NewBuffer[struct{ B bool }](c, 1)),
		"holds a pointer":                 check.Err(cl.BufferOf(c, [][2]string{{}})),
		"is empty":                        check.Err(cl.NewPinned[struct{}](c, 1)),
		"MemUseHostPtr":                   check.Err(cl.BufferOf(c, []byte{1}, cl.MemUseHostPtr)),
		"2 elements at offset 2 are out":  b.Read(t.Context(), q, 2, make([]float32, 2)),
		"offset -1 is negative":           b.Write(t.Context(), q, -1, nil),
		"at offset 9223372036854775807 a": b.Write(t.Context(), q, math.MaxInt, []float32{1}),
	} {
		check.Fails(t, err, nil, want)
	}
	check.Holds(t, q, b, 1, 2, 3)
}

func TestACancelledTransferLeavesTheSliceAloneAndTheQueueUsable(t *testing.T) {
	for _, n := range []int{10, 8 << 20} {
		q := cltest.Open(t)
		source, target := check.Buffer(t, q, slices.Repeat([]int32{7}, n)...), check.Buffer(t, q, make([]int32, n)...)
		pinned := check.Own(cl.NewPinned[int32](q.Context(), n))(t).Slice()
		other := check.Own(q.Context().CreateCommandQueue(q.Device(), 0))(t)
		gate, otherGate := check.Gate(t, q), check.Gate(t, other)
		soon := func() context.Context {
			ctx, cancel := context.WithTimeout(t.Context(), 30*time.Millisecond)
			t.Cleanup(cancel)
			return ctx
		}
		dst, src := make([]int32, n), make([]int32, n)
		check.Fails(t, source.Read(soon(), q, 0, pinned), context.DeadlineExceeded)
		check.Fails(t, source.Read(soon(), q, 0, dst), context.DeadlineExceeded)
		check.Fails(t, target.Write(soon(), other, 0, src), context.DeadlineExceeded)
		check.Fails(t, q.Wait(soon()), context.DeadlineExceeded)
		src[0] = 99
		check.OK(t, gate.SetUserEventStatus(0))
		check.OK(t, otherGate.SetUserEventStatus(0))
		check.Equal(t, check.Must(source.ReadAll(t.Context(), q))[n-1], 7)
		check.Equal(t, check.Must(target.ReadAll(t.Context(), other))[0], 0)
		check.Equal(t, slices.Max(dst)+slices.Max(pinned), 0)
	}
}

func TestCopyAndFill(t *testing.T) {
	q := cltest.Open(t)
	src, dst := check.Buffer[int32](t, q, 1, 2, 3), check.Buffer[int32](t, q, 0, 0, 0, 0, 0)
	check.OK(t, dst.Fill(q, 9))
	check.OK(t, dst.CopyFrom(q, src))
	check.Holds(t, q, dst, 1, 2, 3, 9, 9)
	check.OK(t, check.Done(q.EnqueueCopyBuffer(src.Mem(), dst.Mem(), 0, 12, cl.ToEnd, nil)))
	check.Holds(t, q, dst, 1, 2, 3, 1, 2)
	pattern := int32(5)
	check.OK(t, check.Done(q.EnqueueFillBuffer(dst.Mem(), unsafe.Pointer(&pattern), 4, 4, 8, nil)))
	check.Holds(t, q, dst, 1, 5, 5, 1, 2)
	check.Fails(t, check.Done(q.EnqueueCopyBuffer(src.Mem(), dst.Mem(), 0, 16, 8, nil)), cl.ErrInvalidValue, "dstOffset 16")
	check.Fails(t, check.Done(q.EnqueueFillBuffer(dst.Mem(), unsafe.Pointer(&pattern), 3, 0, 6, nil)), cl.ErrInvalidValue, "patternSize 3")
}

func TestRectangles(t *testing.T) {
	q := cltest.Open(t)
	grid, out := check.Buffer(t, q, check.Count[byte](16)...), check.Buffer(t, q, make([]byte, 6)...)
	inner, region := cl.Rect{Origin: [3]int{1, 1}, RowPitch: 4}, [3]int{2, 2, 1}
	host := make([]byte, 4)
	check.OK(t, check.Done(q.EnqueueReadBufferRect(grid.Mem(), true, inner, cl.Rect{}, region, host, nil)))
	check.Equal(t, host, []byte{5, 6, 9, 10})
	check.OK(t, check.Done(q.EnqueueWriteBufferRect(grid.Mem(), false, inner, cl.Rect{}, region, []byte{50, 60, 90, 100}, nil)))
	check.OK(t, check.Done(q.EnqueueCopyBufferRect(grid.Mem(), out.Mem(), inner, cl.Rect{RowPitch: 3}, region, nil)))
	check.Holds(t, q, out, 50, 60, 0, 90, 100, 0)
	for want, r := range map[string]cl.Rect{
		"data has 4 bytes":    {RowPitch: 3},
		"row pitch 1":         {RowPitch: 1},
		"slice pitch 2":       {SlicePitch: 2},
		"negative":            {Origin: [3]int{0, -1}},
		"9223372036854775807": {Origin: [3]int{0, 0, math.MaxInt}},
	} {
		check.Fails(t, check.Done(q.EnqueueReadBufferRect(grid.Mem(), true, inner, r, region, host, nil)), cl.ErrInvalidValue, want)
	}
}

func TestSubBuffersShareMemoryAndOutliveTheirParent(t *testing.T) {
	q := cltest.Open(t)
	alignment := q.Device().MemBaseAddrAlign() / 8
	parent := check.Buffer(t, q, check.Count[float32](alignment)...)
	check.Fails(t, check.Err(parent.Mem().CreateSubBuffer(0, 4, 4)), cl.ErrMisalignedSubBufferOffset, fmt.Sprint(alignment, " bytes"))
	sub := check.Own(parent.Mem().CreateSubBuffer(0, alignment, 8))(t)
	check.Equal(t, check.Must(sub.Offset()), alignment)
	check.OK(t, q.Launch(check.Kernel(t, q, scale), cl.Grid(1), sub, 4))
	check.Equal(t, check.Must(parent.ReadAll(t.Context(), q))[alignment/4], float32(alignment))
	parent.Release()
	got := make([]float32, 2)
	check.OK(t, check.Done(q.EnqueueReadBufferFloat32(sub, true, 0, got, nil)))
	check.Equal(t, got, []float32{float32(alignment), float32(alignment/4 + 1)})
}

func TestAMappingLastsUntilUnmap(t *testing.T) {
	q := cltest.Open(t)
	b := check.Buffer[int32](t, q, 1, 2, 3, 4)
	m := check.Must(b.Map(t.Context(), q, cl.MapFlagRead|cl.MapFlagWrite, 1, 2))
	m.Slice()[0] += m.Slice()[1]
	check.OK(t, m.Unmap())
	check.OK(t, m.Unmap())
	check.Equal(t, len(m.Slice()), 0)
	check.Holds(t, q, b, 1, 5, 3, 4)

	raw, e, err := q.EnqueueMapBuffer(b.Mem(), true, cl.MapFlagRead, 4, 4, nil)
	check.OK(t, check.Done(e, err))
	b.Release()
	check.Equal(t, binary.NativeEndian.Uint32(raw.ByteSlice()), 5)
	check.OK(t, check.Done(q.EnqueueUnmapMemObject(b.Mem(), raw, nil)))
	check.Fails(t, check.Done(q.EnqueueUnmapMemObject(b.Mem(), raw, nil)), cl.ErrInvalidValue, "already")
}

func TestMigrationKeepsTheContents(t *testing.T) {
	q := cltest.Open(t)
	b := check.Buffer[int32](t, q, 1, 2)
	e := check.Own(q.EnqueueMigrateMemObjects([]*cl.MemObject{b.Mem()}, 0, nil))(t)
	check.Holds(t, q, b, 1, 2)
	check.Equal(t, check.Must(e.CommandType()), cl.CommandTypeMigrateMemObjects)
	check.Equal(t, cl.CommandTypeMigrateMemObjects.String(), "MigrateMemObjects")
}

func TestMemoryWithProperties(t *testing.T) {
	q := cltest.Open(t)
	m, err := q.Context().CreateBufferWithProperties(nil, cl.MemReadOnly|cl.MemCopyHostPtr, 2, []byte{3, 4, 5})
	check.Supported(t, err)
	defer m.Release()
	check.Equal(t, check.Must(m.Flags()).String(), "ReadOnly|CopyHostPtr")
	check.Equal(t, len(check.Must(m.PropertyList())), 0)
	check.Equal(t, check.Must(q.PropertyList()), []cl.Property{{Name: opencl.CL_QUEUE_PROPERTIES}})
	image := check.Own(q.Context().CreateImageWithProperties(nil, cl.MemCopyHostPtr, rgba8,
		cl.ImageDescription{Type: cl.MemObjectTypeImage1D, Width: 1}, []byte{1, 2, 3, 4}))(t)
	check.Equal(t, readPixels(t, q, image, [3]int{1, 1, 1}), []byte{1, 2, 3, 4})
}

func TestSVM(t *testing.T) {
	q := cltest.Open(t)
	a, err := cl.NewSVM[float32](q.Context(), 4)
	check.Supported(t, err)
	b := check.Own(cl.NewSVM[float32](q.Context(), 4))(t)
	check.OK(t, check.Done(a.EnqueueMap(q, cl.MapFlagWrite, nil)))
	copy(a.Slice(), []float32{1, 2, 3, 4})
	check.OK(t, check.Done(a.EnqueueUnmap(q, nil)))
	check.Fails(t, check.Done(a.EnqueueUnmap(q, nil)), cl.ErrInvalidOperation)
	check.OK(t, check.Done(b.EnqueueFill(q, 7, 0, 4, nil)))
	check.OK(t, check.Done(b.EnqueueCopyFrom(q, 1, a, 2, 2, nil)))
	check.Fails(t, check.Done(b.EnqueueCopyFrom(q, 3, a, 0, 2, nil)), cl.ErrInvalidValue, "offset 3")
	check.OK(t, check.Done(b.EnqueueMigrate(q, 0, nil)))
	check.OK(t, check.Done(a.EnqueueFree(q, nil)))
	check.Equal(t, a.Slice(), nil)
	check.OK(t, q.Launch(check.Kernel(t, q, scale), cl.Grid(4), b, 10))
	check.OK(t, check.Done(b.EnqueueMap(q, cl.MapFlagRead, nil)))
	check.Equal(t, b.Slice(), []float32{70, 30, 40, 70})
	address := uint64(uintptr(unsafe.Pointer(&b.Slice()[1])))
	check.OK(t, check.Done(b.EnqueueUnmap(q, nil)))

	// The block is reached only through its address, and released while the launch is queued.
	k, out := check.Kernel(t, q, `kernel void k(ulong at, global float *out) { *out = *(global float *)at; }`), check.Buffer[float32](t, q, 0)
	check.OK(t, k.SetIndirectSVM(b))
	gate := check.Gate(t, q)
	check.OK(t, q.Launch(k, cl.Grid(1), address, out))
	b.Release()
	k.Release()
	check.OK(t, gate.SetUserEventStatus(0))
	check.Holds(t, q, out, 30)
	check.Eventually(t, "the blocks are freed", func() bool { return q.Context().Stats().Bytes == 4 })
}

func TestCheckLayoutNamesTheField(t *testing.T) {
	q := cltest.Open(t)
	const declarations = `struct inner { char tag; int n; }; typedef struct { float mass; float3 at; struct inner id; } particle;`
	type inner struct {
		Tag   int8
		Count int32 `cl:"n"`
	}
	type padded struct {
		Mass float32
		_    [12]byte
		At   cl.Vec3[float32]
		ID   inner
		_    [8]byte
	}
	type unpadded struct {
		Mass float32
		At   cl.Vec3[float32]
	}
	check.OK(t, cl.CheckLayout[padded](t.Context(), q, declarations, "particle"))
	check.Fails(t, cl.CheckLayout[unpadded](t.Context(), q, declarations, "particle"), nil, "field At is at byte 4 in Go and 16")
	check.Fails(t, cl.CheckLayout[struct{ Tag int8 }](t.Context(), q, declarations, "struct inner"), nil, "1 bytes in Go and 8")
	check.Fails(t, cl.CheckLayout[inner](t.Context(), q, declarations, "x; }"), cl.ErrInvalidValue, "typeName")
}

// A block that a command still holds is freed by a marker instead, so this one is never used.
func TestTheDriverFreesAnIdleSVMBlockInOrder(t *testing.T) {
	q := cltest.Open(t)
	block, err := cl.NewSVM[float32](q.Context(), 4)
	check.Supported(t, err)
	freed := check.Own(block.EnqueueFree(q, nil))(t)
	check.OK(t, q.Wait(t.Context()))
	check.Equal(t, check.Must(freed.CommandType()), cl.CommandTypeSVMFree)
	check.Eventually(t, "the block is freed", func() bool { return q.Context().Stats().Bytes == 0 })
}
