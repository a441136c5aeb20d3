package cl_test

import (
	"testing"
	"unsafe"

	"github.com/clgo-dev/clgo/cl"
	"github.com/clgo-dev/clgo/cl/cltest"
	"github.com/clgo-dev/clgo/internal/check"
	"github.com/clgo-dev/clgo/tests/driver"
)

// On a CPU each of these would fault. Other devices work on a copy, and get the right answer.
func TestMisalignedHostMemoryIsRefusedWhereItWouldFault(t *testing.T) {
	driver.SkipUnder(t, driver.Wine, "callbacks")
	q := cltest.Open(t)
	c, onCPU := q.Context(), q.Device().Type()&cl.DeviceTypeCPU != 0
	page := check.Own(cl.NewPinned[float32](c, 1024))(t).Slice()
	askew := check.Own(c.CreateBufferFloat32(cl.MemUseHostPtr, page[1:513]))(t)
	expect := func(err error, words ...string) {
		t.Helper()
		if onCPU {
			check.Fails(t, err, cl.ErrInvalidHostPtr, words...)
		} else {
			check.OK(t, err)
		}
	}
	const source = `typedef struct { float4 at; } body; typedef struct { float x, y; } pair;
		kernel void vector(global float4 *x) { x[0] += 1; }
		kernel void holder(global body *x) { x[0].at += 1; }
		kernel void loose(global pair *x) { x[0].x += 1; }`
	inherited := check.Own(c.CreateProgramWithSource([]string{source}))(t)
	check.OK(t, inherited.BuildProgram(nil, ""))
	for _, p := range []*cl.Program{inherited, check.Own(c.Build(t.Context(), source))(t)} {
		for _, name := range []string{"vector", "holder"} {
			k := check.Own(p.CreateKernel(name))(t)
			expect(q.Launch(k, cl.Grid(1), askew), "aligned to 4 bytes", "needs 16")
			expect(k.SetArgBuffer(0, askew), "MemCopyHostPtr")
		}
		check.OK(t, q.Launch(check.Own(p.CreateKernel("loose"))(t), cl.Grid(1), askew))
	}
	got := make([]float32, 2)
	check.OK(t, check.Done(q.EnqueueReadBufferFloat32(askew, true, 0, got, nil)))
	check.Equal(t, got, map[bool][]float32{true: {2, 0}, false: {6, 4}}[onCPU])

	vector := check.Own(inherited.CreateKernel("vector"))(t)
	expect(q.Launch(vector, cl.Grid(1), check.Own(askew.CreateSubBuffer(0, 0, 16))(t)))
	expect(check.Done(q.EnqueueFillBuffer(askew, unsafe.Pointer(new([4]float32)), 16, 0, 64, nil)), "the pattern")
	pixels := unsafe.Slice((*byte)(unsafe.Pointer(&page[601])), 16)
	image, err := c.CreateImageSimple(cl.MemUseHostPtr, 1, 1, cl.ChannelOrderRGBA, cl.ChannelDataTypeFloat, pixels)
	image.Release()
	expect(err, "a pixel")
	check.OK(t, q.Launch(vector, cl.Grid(1), check.Own(c.CreateBufferFloat32(cl.MemUseHostPtr, page[804:]))(t)))
	check.OK(t, q.Wait(t.Context()))
}
