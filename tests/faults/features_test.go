package faults

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/clgo-dev/clgo/cl"
	"github.com/clgo-dev/clgo/cl/cltest"
	"github.com/clgo-dev/clgo/internal/check"
	"github.com/clgo-dev/clgo/tests/driver"
	"github.com/clgo-dev/clgo/tests/driver/spy"
)

// An optional is a call that only some devices have.
type optional func(t *testing.T, q *cl.CommandQueue) error

const mark = `kernel void k(global int *out) { *out = 42; }`

func marks(t *testing.T, q *cl.CommandQueue, p *cl.Program) {
	out := check.Buffer[int32](t, q, 0)
	check.OK(t, q.Launch(check.Own(p.CreateKernel("spy_mark"))(t), cl.Grid(1), out.Mem()))
	check.Holds(t, q, out, 42)
}

func arguments(entry string, indices ...int) (values []int) {
	for _, i := range indices {
		values = append(values, spy.Argument(entry, i))
	}
	return values
}

// skipIfReal skips a feature that the device has by itself. The tests of package cl cover those.
func skipIfReal(t *testing.T, has bool) {
	if has && os.Getenv("SPY_PRETEND") != "features" {
		t.Skip("the device has the feature")
	}
}

// Each returns its first error, and otherwise checks what the test driver pretends.
var optionals = map[string]optional{
	"timers": func(t *testing.T, q *cl.CommandQueue) error {
		skipIfReal(t, q.Device().Platform().HostTimerResolution() != 0)
		device, host, err := q.Device().DeviceAndHostTimer()
		if err == nil {
			check.Equal(t, []time.Duration{device, host, check.Must(q.Device().HostTimer())}, []time.Duration{1000, 2000, 2000})
		}
		return err
	},
	"sub-devices by affinity": func(t *testing.T, q *cl.CommandQueue) error {
		skipIfReal(t, slices.Contains(q.Device().PartitionSchemes(), cl.PartitionByAffinityDomain))
		if os.Getenv("SPY_PRETEND") == "features" && q.Device().PartitionMaxSubDevices() < 2 {
			t.Skip("the device underneath cannot be split")
		}
		parts, err := q.Device().CreateSubDevicesByAffinity(cl.AffinityL2Cache)
		if err == nil {
			check.Equal(t, len(parts), q.Device().MaxComputeUnits())
			for _, part := range parts {
				check.Equal(t, check.Own(part, nil)(t).MaxComputeUnits(), 1)
			}
			check.Fails(t, check.Err(q.Device().CreateSubDevicesByAffinity(cl.AffinityNUMA)), cl.ErrInvalidValue)
		}
		return err
	},
	"pipes": func(t *testing.T, q *cl.CommandQueue) error {
		skipIfReal(t, q.Device().MaxPipeArgs() != 0)
		pipe, err := q.Context().CreatePipe(16, 100)
		if err == nil {
			defer pipe.Release()
			size, count, err := pipe.PipeInfo()
			check.OK(t, err)
			check.Equal(t, arguments("clCreatePipe", 2, 3), []int{size, count})
			check.Fails(t, check.Err(q.Context().CreatePipe(16, -1)), cl.ErrInvalidPipeSize, "maxPackets -1")
		}
		return err
	},
	"device queues": func(t *testing.T, q *cl.CommandQueue) error {
		skipIfReal(t, q.Device().MaxOnDeviceQueues() != 0)
		onDevice, err := q.Context().CreateDeviceQueue(q.Device(), 0, 4096)
		if err == nil {
			defer onDevice.Release()
			check.Equal(t, check.Must(onDevice.IsDeviceDefault()), false)
			check.OK(t, q.Context().SetDefaultDeviceQueue(onDevice))
			check.Equal(t, []any{check.Must(onDevice.IsDeviceDefault()), check.Must(onDevice.Size())}, []any{true, 4096})
		}
		return err
	},
	"built-in kernels": func(t *testing.T, q *cl.CommandQueue) error {
		p, err := q.Context().CreateProgramWithBuiltInKernels(nil, "spy_mark")
		if errors.Is(err, cl.ErrInvalidValue) {
			return cl.ErrUnsupported // the device has others
		}
		if err == nil {
			marks(t, q, check.Own(p, nil)(t))
		}
		return err
	},
	"SPIR-V": func(t *testing.T, q *cl.CommandQueue) error {
		skipIfReal(t, q.Device().ILVersion() != "")
		p, err := q.Context().CreateProgramWithIL(make([]byte, 20))
		if err == nil {
			check.OK(t, check.Own(p, nil)(t).SetSpecializationConstant(3, int16(1)))
			check.Equal(t, arguments("clCreateProgramWithIL", 2), []int{20})
			check.Equal(t, arguments("clSetProgramSpecializationConstant", 1, 2), []int{3, 2})
		}
		return err
	},
	"sub-groups": func(t *testing.T, q *cl.CommandQueue) error {
		skipIfReal(t, q.Device().MaxNumSubGroups() != 0)
		k := check.Kernel(t, q, mark)
		size, err := k.MaxSubGroupSize(nil, 64, 2)
		if err == nil {
			check.Equal(t, arguments("clGetKernelSubGroupInfo", 3, 5), []int{16, 8})
			check.Equal(t,
				[]int{size, check.Must(k.SubGroupCount(nil, 8)), check.Must(k.GroupForSubGroupCount(nil, 2, 3))[0], check.Must(k.MaxNumSubGroups(nil))},
				[]int{0x2033 + 64, 0x2034 + 8, 0x11B8 + 2, 0x11B9})
		}
		return err
	},
	"migration by extension": func(t *testing.T, q *cl.CommandQueue) error {
		err := check.Done(q.EnqueueMigrateMemObjectsEXT([]*cl.MemObject{check.Buffer[int32](t, q, 1).Mem()}, cl.MigrateToHost, nil))
		if err == nil {
			check.Equal(t, arguments("clEnqueueMigrateMemObjectEXT", 1, 3), []int{1, 1})
		}
		return err
	},
	"OpenGL contexts": func(t *testing.T, q *cl.CommandQueue) error {
		skipIfReal(t, q.Device().HasExtension("cl_khr_gl_sharing"))
		gl := cl.ContextProperty{Name: cl.ContextGL, Value: 1}
		c, err := cl.NewContext(q.Context().Devices(), cl.WithProperties(gl))
		if err == nil {
			c.Release()
			check.Equal(t, check.Must(q.Device().Platform().GLDevices(gl))[0] == q.Device(), true)
		}
		return err
	},
	"OpenGL objects": func(t *testing.T, q *cl.CommandQueue) error {
		skipIfReal(t, q.Device().HasExtension("cl_khr_gl_sharing"))
		c := q.Context()
		buffer, err := c.CreateFromGLBuffer(cl.MemReadOnly, 7)
		if err != nil {
			check.Fails(t, check.Done(q.EnqueueAcquireGLObjects(nil, nil)), cl.ErrUnsupported)
			return err
		}
		all := []*cl.MemObject{
			check.Own(buffer, nil)(t), check.Own(c.CreateFromGLTexture(cl.MemWriteOnly, 0x0DE1, 2, 8))(t),
			check.Own(c.CreateFromGLRenderbuffer(cl.MemReadWrite, 9))(t),
		}
		check.Equal(t, arguments("clCreateFromGLTexture", 1, 2, 3, 4), []int{int(cl.MemWriteOnly), 0x0DE1, 2, 8})
		check.Equal(t, []any{all[0].Size(), all[2].Type(), spy.Argument("clCreateFromGLRenderbuffer", 2)}, []any{1600, cl.MemObjectTypeImage2D, 9})
		check.Equal(t, fmt.Sprint(buffer.GLObjectInfo()), fmt.Sprint(cl.GLObjectBuffer, 7, nil))
		check.Equal(t, fmt.Sprint(all[1].GLTextureInfo()), fmt.Sprint(0x0DE1, 2, nil))
		check.OK(t, check.Done(q.EnqueueAcquireGLObjects(all, nil)))
		check.OK(t, check.Done(q.EnqueueReleaseGLObjects(all[1:], nil)))
		check.Equal(t, []int{spy.Argument("clEnqueueAcquireGLObjects", 1), spy.Argument("clEnqueueReleaseGLObjects", 1)}, []int{3, 2})
		return nil
	},
}

func TestPretendedFeaturesReachTheDriver(t *testing.T) {
	if driver.InChild(t, check.OnCPU("SPY_PRETEND=features")) {
		for name, use := range optionals {
			t.Run(name, func(t *testing.T) { check.OK(t, use(t, cltest.Open(t))) })
		}
		p := check.Kernel(t, cltest.Open(t), mark).Program()
		check.Equal(t, []bool{check.Must(p.HasGlobalConstructors()), check.Must(p.HasGlobalDestructors())}, []bool{true, false})
	}
}

func TestMissingFeaturesAreUnsupported(t *testing.T) {
	for name, use := range optionals {
		t.Run(name, func(t *testing.T) { check.Fails(t, use(t, cltest.Open(t)), cl.ErrUnsupported) })
	}
}

// The test driver ends the process if a newer entry point is called.
func TestOpenCL12GetsTheOlderCallOrUnsupported(t *testing.T) {
	if !driver.InChild(t, driver.With("SPY_PRETEND=1.2")) {
		return
	}
	TestMissingFeaturesAreUnsupported(t)
	check.OK(t, workload(building).run(t.Context()))
	check.OK(t, serving(t).run(t.Context()))
	q := cltest.Open(t)
	c, out := q.Context(), check.Buffer[int32](t, q, 0)
	check.Equal(t, check.Must(check.Own(c.CreateSampler(true, cl.AddressingRepeat, cl.FilterLinear))(t).AddressingMode()), cl.AddressingRepeat)
	k := check.Kernel(t, q, mark)
	check.OK(t, k.SetArg(0, out))
	check.OK(t, check.Done(q.EnqueueTask(check.Own(k.Clone())(t), nil)))
	check.Holds(t, q, out, 42)
	check.Equal(t, len(q.Device().ExtensionsWithVersion()), len(strings.Fields(q.Device().Extensions())))
	check.Fails(t, check.Err(cl.NewSVM[int32](c, 1)), cl.ErrUnsupported)
	check.Fails(t, c.SetDestructorCallback(func() {}), cl.ErrUnsupported, "clSetContextDestructorCallback")
	check.Fails(t, check.Err(c.CreateBufferWithProperties(nil, 0, 4, nil)), cl.ErrUnsupported)
}

func TestTheErrorHandlerHearsTheDriver(t *testing.T) {
	heard := make(chan string, 8)
	cltest.Open(t, cl.WithErrorHandler(func(message string) { heard <- message }))
	spy.ReportError("out of cheese")
	check.Equal(t, <-heard, "out of cheese")
}
