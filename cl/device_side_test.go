package cl_test

import (
	"slices"
	"testing"

	"github.com/clgo-dev/clgo/cl"
	"github.com/clgo-dev/clgo/cl/cltest"
	"github.com/clgo-dev/clgo/internal/check"
)

func TestKernelsTalkThroughAPipe(t *testing.T) {
	q := cltest.Open(t)
	pipe, err := q.Context().CreatePipe(4, 64)
	check.Supported(t, err)
	defer pipe.Release()
	size, packets, err := pipe.PipeInfo()
	check.Equal(t, []any{size, packets, err}, []any{4, 64, nil})
	p := check.Own(q.Context().Build(t.Context(), `
		kernel void produce(write_only pipe int out) { int value = get_global_id(0); write_pipe(out, &value); }
		kernel void consume(read_only pipe int in, global int *got) { int value = -1; read_pipe(in, &value); got[get_global_id(0)] = value; }`,
		cl.WithFlags("-cl-std=CL2.0")))(t)
	produce, consume := check.Own(p.CreateKernel("produce"))(t), check.Own(p.CreateKernel("consume"))(t)
	got := check.Buffer(t, q, make([]int32, 16)...)
	check.Fails(t, q.Launch(produce, cl.Grid(16), got.Mem()), cl.ErrInvalidMemObject, "pass a pipe")
	check.OK(t, q.Launch(produce, cl.Grid(16), pipe))
	check.OK(t, q.Launch(check.Own(consume.Clone())(t), cl.Grid(16), pipe, got))
	check.Own(produce.Clone())(t)
	check.Equal(t, slices.Sorted(slices.Values(check.Must(got.ReadAll(t.Context(), q)))), check.Count[int32](16))
}

func TestAKernelEnqueuesAnother(t *testing.T) {
	q := cltest.Open(t)
	onDevice, err := q.Context().CreateDeviceQueue(q.Device(), cl.CommandQueueOnDeviceDefault, 0)
	check.Supported(t, err)
	defer onDevice.Release()
	check.Equal(t, []bool{check.Must(onDevice.IsDeviceDefault()), check.Must(onDevice.Size()) > 0}, []bool{true, true})
	k := check.Kernel(t, q, `kernel void k(global int *x, queue_t named) {
		enqueue_kernel(named, CLK_ENQUEUE_FLAGS_WAIT_KERNEL, ndrange_1D(2), ^{ x[get_global_id(0)] = 7; });
		enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_WAIT_KERNEL, ndrange_1D(1), ^{ x[2] = 8; });
	}`, cl.WithFlags("-cl-std=CL2.0"))
	x := check.Buffer[int32](t, q, 0, 0, 0, 0)
	check.Fails(t, q.Launch(k, cl.Grid(1), x, q), cl.ErrInvalidDeviceQueue, "pass a device queue")
	check.OK(t, q.Launch(k, cl.Grid(1), x, onDevice))
	check.Holds(t, q, x, 7, 7, 8, 0)
}
