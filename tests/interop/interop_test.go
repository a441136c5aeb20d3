package interop

import (
	"encoding/binary"
	"testing"
	"unsafe"

	"github.com/clgo-dev/clgo/cl"
	"github.com/clgo-dev/clgo/cl/cltest"
	"github.com/clgo-dev/clgo/internal/check"
	"github.com/clgo-dev/clgo/tests/driver"
)

func lend(t *testing.T, object cl.Object) unsafe.Pointer {
	t.Helper()
	raw, giveBack, err := cl.Lend(object)
	check.OK(t, err)
	t.Cleanup(giveBack)
	return raw
}

func TestANativeKernelSeesItsBuffer(t *testing.T) {
	q := cltest.Open(t)
	x := check.Buffer[int32](t, q, 40)
	args := binary.NativeEndian.AppendUint32(make([]byte, 8), 2)
	check.Supported(t, check.Done(q.EnqueueNativeKernel(nativeAdd(), args, map[int]*cl.MemObject{0: x.Mem()}, nil)))
	check.Holds(t, q, x, 42)
	check.Fails(t, check.Done(q.EnqueueNativeKernel(nativeAdd(), args, map[int]*cl.MemObject{8: x.Mem()}, nil)), cl.ErrInvalidValue, "offset 8")
}

func TestAdoptedHandlesOutliveTheirLenders(t *testing.T) {
	first := check.Must(cl.Open())
	lenders := []interface {
		cl.Object
		Release()
	}{
		first.Context(), first, check.Buffer[float32](t, first, 21).Mem(),
		check.Kernel(t, first, `kernel void k(global float *x) { *x *= 2; }`).Program(),
		check.Must(first.Context().CreateSampler(true, cl.AddressingRepeat, cl.FilterNearest)),
		check.Must(first.EnqueueMarkerWithWaitList(nil)),
	}
	raw := func(i int) unsafe.Pointer {
		defer lenders[i].Release()
		return lend(t, lenders[i])
	}
	c := check.Must(cl.AdoptContext(raw(0)))
	cltest.CheckLeaks(t, c)
	t.Cleanup(c.Release)
	q, x, p := check.Own(c.AdoptQueue(raw(1)))(t), check.Own(c.AdoptMem(raw(2)))(t), check.Own(c.AdoptProgram(raw(3)))(t)
	s, e := check.Own(c.AdoptSampler(raw(4)))(t), check.Own(c.AdoptEvent(raw(5)))(t)
	k := check.Own(c.AdoptKernel(lend(t, check.Own(p.CreateKernel("k"))(t))))(t)
	check.OK(t, check.Done(q.EnqueueLaunch(k, cl.Grid(1), []*cl.Event{e}, x)))
	got := make([]float32, 1)
	check.OK(t, check.Done(q.EnqueueReadBufferFloat32(x, true, 0, got, nil)))
	check.Equal(t, []any{got[0], check.Must(s.AddressingMode())}, []any{float32(42), cl.AddressingRepeat})
	check.Fails(t, check.Err(cltest.Open(t).Context().AdoptMem(lend(t, x))), cl.ErrInvalidContext, "another context")
	check.Fails(t, check.Err(c.AdoptMem(nil)), cl.ErrInvalidValue)
}

func TestExtensionFunctions(t *testing.T) {
	driver.SkipUnder(t, driver.Wine, "extension functions")
	platform := check.Must(cl.FindDevice("")).Platform()
	check.Equal(t, check.Must(platform.ExtensionFunction("clIcdGetPlatformIDsKHR")) != nil, true)
	check.Fails(t, check.Err(platform.ExtensionFunction("clNoSuchThing")), cl.ErrUnsupported, "clNoSuchThing")
}
