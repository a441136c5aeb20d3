package compat

import (
	"fmt"
	"strings"
	"testing"
	"unsafe"

	"github.com/clgo-dev/clgo/cl"
	"github.com/clgo-dev/clgo/cl/cltest"
	"github.com/clgo-dev/clgo/internal/check"
)

// The program below has the habits of go-opencl's users, and releases nothing.
func TestAGoOpenCLProgramRuns(t *testing.T) {
	device := check.Must(cl.FindDevice(""))
	context := check.Must(cl.CreateContext([]*cl.Device{device}))
	queue := check.Must(context.CreateCommandQueue(device, 0))
	program := check.Must(context.CreateProgramWithSource([]string{`
		typedef struct { float scale; int shift; } settings;
		__kernel void apply(__global float *data, __global settings *s, const unsigned int count, float2 extra, __local int *l) {
			int i = get_global_id(0);
			if (i < count) data[i] = data[i] * s->scale + s->shift + extra.y;
		}` + "\x00"}))
	check.OK(t, program.BuildProgram(nil, ""))
	kernel := check.Must(program.CreateKernel("apply"))
	check.Equal(t, check.Must(kernel.ArgName(2)), "count")
	check.Equal(t, check.Must(kernel.WorkGroupSize(nil)) >= check.Must(kernel.PreferredWorkGroupSizeMultiple(nil)), true)

	settings := struct {
		scale float32
		shift int32
	}{10, 1}
	data := check.Must(context.CreateEmptyBufferFloat32(cl.MemReadOnly, 3)) // and the kernel writes to it
	options := check.Must(context.CreateBufferUnsafe(cl.MemCopyHostPtr, int(unsafe.Sizeof(settings)), unsafe.Pointer(&settings)))
	check.Must(queue.EnqueueWriteBufferFloat32(data, true, 0, []float32{1, 2, 3}, nil))
	check.OK(t, kernel.SetArgs(data, options, int32(3), cl.Vec2[float32]{Y: 0.5}, cl.LocalBuffer(4)))
	check.Must(queue.EnqueueNDRangeKernel(kernel, []int{0, 0, 0}, []int{4}, []int{2}, []*cl.Event{}))
	check.OK(t, queue.Finish())
	results := make([]float32, 2)
	check.Must(queue.EnqueueReadBufferFloat32(data, true, 4, results, nil)) // the offset counts bytes
	check.Equal(t, results, []float32{21.5, 31.5})
}

func TestErrorsCompareAndAssertAsBefore(t *testing.T) {
	q := cltest.Open(t)
	c, k := q.Context(), check.Kernel(t, q, `kernel void k(int a) {}`)
	log, ok := check.Own(c.CreateProgramWithSource([]string{"kernel void k() { oops; }"}))(t).BuildProgram(nil, "").(cl.BuildError)
	check.Equal(t, ok && strings.Contains(string(log), "oops") && !strings.Contains(string(log), "\x00"), true)
	check.Equal(t, log.Diagnostics()[0].Column, 19)
	check.Equal(t, k.SetArg(0, "text").(cl.ErrUnsupportedArgumentType), cl.ErrUnsupportedArgumentType{Index: 0, Value: "text"})
	check.Equal(t, check.Err(q.Device().Platform().GetDevices(cl.DeviceTypeAccelerator)) == cl.ErrDeviceNotFound, true)
	check.Equal(t, check.Err(c.CreateEmptyBuffer(cl.MemCopyHostPtr, 4)) == cl.ErrInvalidHostPtr, true)
	check.Equal(t, check.Err(q.Device().GetInfoString(0x7FFF)) == cl.ErrInvalidValue, true)
	check.Equal(t, check.Must(q.Device().GetInfoUint(0x1002)), uint(q.Device().MaxComputeUnits()))
}

func TestEmptySlices(t *testing.T) {
	q := cltest.Open(t)
	c, b := q.Context(), check.Buffer[float32](t, q, 1).Mem()
	check.OK(t, cl.WaitForEvents(nil))
	check.OK(t, check.Done(q.EnqueueMarkerWithWaitList([]*cl.Event{})))
	check.Fails(t, check.Err(c.CreateBuffer(cl.MemCopyHostPtr, nil)), cl.ErrInvalidBufferSize)
	check.Fails(t, check.Err(q.EnqueueReadBufferFloat32(b, true, 0, nil, nil)), cl.ErrInvalidValue, "empty")
	check.Fails(t, check.Err(cl.CreateContext(nil)), cl.ErrInvalidValue, "empty")
	check.Fails(t, check.Err(c.CreateProgramWithSource(nil)), cl.ErrInvalidValue, "empty")
}

func TestFlushDoesNotBlock(t *testing.T) {
	q := cltest.Open(t)
	gate := check.Gate(t, q)
	check.OK(t, q.Flush())
	check.OK(t, gate.SetUserEventStatus(int(cl.CommmandExecStatusComplete)))
}

func TestNamesPrintInAFixedOrder(t *testing.T) {
	check.Equal(t, fmt.Sprint(cl.FPConfigFMA|cl.FPConfigDenorm|cl.FPConfigInfNaN, cl.DeviceTypeGPU|cl.DeviceTypeCPU,
		cl.ChannelOrderBGRA, cl.ChannelDataTypeUNormInt24, cl.LocalMemType(9)), "Denorm|InfNaN|FMA CPU|GPU BGRA UNormInt24 Unknown(0x9)")
}
