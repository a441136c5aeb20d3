package cl_test

import (
	"math"
	"strings"
	"sync"
	"testing"

	"github.com/clgo-dev/clgo/cl"
	"github.com/clgo-dev/clgo/cl/cltest"
	"github.com/clgo-dev/clgo/internal/check"
)

const scale = `kernel void k(global float *x, float a) { x[get_global_id(0)] *= a; }`

func TestLaunchPassesEveryKindOfValue(t *testing.T) {
	q := cltest.Open(t)
	k := check.Kernel(t, q, `
		typedef struct { int a; float b; long c; } triple;
		kernel void k(global long *out, char c, ushort s, uint u, long l, ulong big, float f, float3 v, int16 w,
		              triple p, local int *shared, global int *absent, constant float4 *table) {
			shared[0] = 7;
			long all[] = {c, s, u, l, big >> 60, f * 2, v.z, w.sf, p.a + p.b + p.c, shared[0], absent == 0, table[1].y};
			for (int i = 0; i < 12; i++) out[i] = all[i];
		}`)
	out, table := check.Buffer(t, q, make([]int64, 12)...), check.Buffer(t, q, check.Count[float32](8)...)
	type triple struct {
		A int32
		B float32
		C int64
	}
	for _, vector := range []any{cl.Vec3[float32]{Z: 9}, [3]float32{2: 9}} {
		check.OK(t, q.Launch(k, cl.Grid(1), out, -128, uint16(65535), 1<<32-1, -1<<40, uint(1<<63), 2.5, vector,
			cl.Vec16[int32]{15: 11}, triple{1, 2, 3}, cl.Local[int32](1), nil, table))
		check.Holds(t, q, out, -128, 65535, 1<<32-1, -1<<40, 8, 5, 9, 11, 6, 7, 1, 5)
		check.OK(t, out.Fill(q, 0))
	}
}

func TestLaunchNamesTheArgumentThatDoesNotFit(t *testing.T) {
	q := cltest.Open(t)
	k := check.Kernel(t, q, `kernel void k(global float *x, float a, uchar n, int i, local int *l) {}`)
	x, ints, gone := check.Buffer[float32](t, q, 1), check.Buffer[int32](t, q, 1), check.Buffer[float32](t, q, 1)
	gone.Release()
	foreign := check.Buffer[float32](t, cltest.Open(t), 1)
	for _, c := range []struct {
		index int
		value any
		want  string
	}{
		{1, int32(1), "cl: launch k: argument 1 (float a): got int32; pass a float32"},
		{0, ints, "got *cl.Buffer[int32]; pass a *cl.Buffer[float32]"},
		{0, int64(1), "argument 0 (global float* x): got int64"},
		{0, []float32{1}, "got []float32"},
		{0, gone, "released"},
		{0, (*cl.Buffer[float32])(nil), "nil"},
		{0, struct{ *cl.Buffer[float32] }{x}, "got struct"},
		{0, foreign, "another context"},
		{1, x, "pass a float32"},
		{1, nil, "got nil"},
		{1, 1e39, "1e+39 is out of range for float"},
		{2, 256, "256 is out of range for uchar"},
		{2, -1, "-1 is out of range"},
		{2, true, "got bool"},
		{3, 2.0, "got float64; pass an int32"},
		{3, 1 << 31, "2147483648 is out of range for int"},
		{4, x, "pass cl.Local[T](n)"},
		{4, cl.Local[int32](0), "positive size"},
		{4, cl.Local[int32](1 << 28), "local memory"},
		{4, cl.Local[int32](math.MaxInt), "local memory"},
	} {
		args := []any{x, 1, 2, 3, cl.Local[int32](1)}
		check.OK(t, q.Launch(k, cl.Grid(1), args...))
		args[c.index] = c.value
		check.Fails(t, q.Launch(k, cl.Grid(1), args...), nil, c.want)
	}
	check.Fails(t, q.Launch(k, cl.Grid(1), x), cl.ErrInvalidKernelArgs, "got 1 arguments", "takes 5", "uchar n")
	check.OK(t, q.Launch(k, cl.Grid(1), ints.Mem(), 1, 2, 3, cl.Local[int32](1)))

	packed := check.Buffer(t, q, [3]float32{})
	check.Fails(t, q.Launch(check.Kernel(t, q, `kernel void k(global float3 *x) {}`), cl.Grid(1), packed),
		cl.ErrInvalidArgValue, "pass a *cl.Buffer[cl.Vec3[float32]]")
	check.Fails(t, packed.Fill(q, [3]float32{}), cl.ErrInvalidValue, "an element has 12 bytes")
}

// PoCL reads such an argument as a buffer's handle, whatever it is.
func TestAnImageOrSamplerBehindATypedef(t *testing.T) {
	q := cltest.Open(t)
	if !check.IsPoCL(q.Device()) {
		t.Skip("only PoCL is known to mistake them")
	}
	c, out := q.Context(), check.Buffer[float32](t, q, 0, 0, 0, 0)
	picture := check.Own(c.CreateImageSimple(cl.MemReadOnly, 1, 1, cl.ChannelOrderRGBA, cl.ChannelDataTypeFloat, nil))(t)
	sampler := check.Own(c.CreateSampler(false, cl.AddressingClamp, cl.FilterNearest))(t)
	const source = `typedef image2d_t picture_t; typedef sampler_t lens_t;
		kernel void k(global float4 *out, PICTURE p, LENS l) { *out = read_imagef(p, l, (int2)0); }`
	k := check.Kernel(t, q, source, cl.WithDefine("PICTURE", "image2d_t"), cl.WithDefine("LENS", "lens_t"))
	for _, lens := range []any{int64(8), sampler} {
		check.Fails(t, q.Launch(k, cl.Grid(1), out, picture, lens), cl.ErrInvalidArgValue, "lens_t l", "without the typedef")
		check.Fails(t, k.SetArg(2, lens), cl.ErrInvalidArgValue, "without the typedef")
	}
	k = check.Kernel(t, q, source, cl.WithDefine("PICTURE", "picture_t"), cl.WithDefine("LENS", "sampler_t"))
	check.Fails(t, q.Launch(k, cl.Grid(1), out, picture, sampler), cl.ErrInvalidArgValue, "picture_t p", "without the typedef")
}

func TestRanges(t *testing.T) {
	q := cltest.Open(t)
	k := check.Kernel(t, q, `kernel void k(global int *out) {
		atomic_inc(out); atomic_max(out + 1, get_global_id(1)); atomic_max(out + 2, get_local_size(0));
	}`)
	out := check.Buffer[int32](t, q, 0, 0, 0)
	check.OK(t, q.Launch(k, cl.Grid(0), out))
	check.OK(t, check.Done(q.EnqueueLaunch(k, cl.Grid(5, 0), nil, out)))
	check.OK(t, q.Launch(k, cl.Grid(5, 3).Group(4, 1).Offset(0, 10).RoundUp(), out))
	check.Holds(t, q, out, 24, 12, 4)
	for want, r := range map[string]cl.Range{
		"has 0 dimensions":      {},
		"has 4 dimensions":      cl.Grid(1, 1, 1, 1),
		"group has 2":           cl.Grid(4).Group(2, 2),
		"-1 is negative":        cl.Grid(-1),
		"0 is not positive":     cl.Grid(4).Group(0),
		"needs a Group":         cl.Grid(4).RoundUp(),
		"does not divide":       cl.Grid(5).Group(4),
		"exceeds the kernel's":  cl.Grid(1 << 20).Group(1 << 20),
		"overflows with":        cl.Grid(4).Offset(math.MaxInt),
		"more than 4294967295 ": cl.Grid(1<<30, 1<<30, 1<<30),
	} {
		check.Fails(t, q.Launch(k, r, out), nil, want)
	}
}

func TestLaunchDoesNotAllocate(t *testing.T) {
	q := cltest.Open(t)
	k := check.Kernel(t, q, `kernel void k(global float *x, global float *y, float a, int n, float b, float4 v,
		long c, long d, long e) {}`)
	x, i := check.Buffer[float32](t, q, 1), 1000
	check.Equal(t, 0, testing.AllocsPerRun(100, func() {
		i++
		check.OK(t, q.Launch(k, cl.Grid(1).Group(1), x, x, float32(i), i, float64(i), cl.Vec4[float32]{X: float32(i)}, i, i, i))
	}))
}

func TestLaunchLeavesSetArgAlone(t *testing.T) {
	q := cltest.Open(t)
	k, x, y := check.Kernel(t, q, scale), check.Buffer[float32](t, q, 1), check.Buffer[float32](t, q, 1)
	check.OK(t, k.SetArg(0, x))
	check.OK(t, q.Launch(k, cl.Grid(1), y, 5))
	check.Fails(t, check.Done(q.EnqueueTask(k, nil)), cl.ErrInvalidKernelArgs, "argument 1 is not set")
	check.OK(t, k.SetArg(1, float32(2)))
	check.OK(t, q.Launch(k, cl.Grid(1), y, 5))
	clone := check.Own(k.Clone())(t)
	check.OK(t, check.Done(q.EnqueueTask(k, nil)))
	check.OK(t, k.SetArgFloat32(1, 100))
	check.OK(t, check.Done(q.EnqueueTask(clone, nil)))
	check.Holds(t, q, x, 4)
	check.Holds(t, q, y, 25)
}

func TestGoroutinesShareAKernel(t *testing.T) {
	q := cltest.Open(t)
	k := check.Kernel(t, q, `kernel void k(global int *x, int n) { *x += n; }`)
	var wg sync.WaitGroup
	for g := range 16 {
		x := check.Buffer[int32](t, q, 0)
		wg.Add(1)
		go func() {
			defer wg.Done()
			for range 200 {
				if err := q.Launch(k, cl.Grid(1), x, g); err != nil {
					t.Error(err)
				}
			}
			check.Equal(t, check.Must(x.ReadAll(t.Context(), q)), []int32{int32(200 * g)})
		}()
	}
	wg.Wait()
}

func TestTooMuchStaticLocalMemoryIsAnError(t *testing.T) {
	q := cltest.Open(t)
	program, err := q.Context().Build(t.Context(), `kernel void k(global int *x) {
		local int big[1 << 24];
		big[x[0]] = 1; barrier(CLK_LOCAL_MEM_FENCE); x[0] = big[x[1]];
	}`)
	if err != nil { // a GPU's compiler refuses it
		check.Fails(t, err, cl.ErrBuildProgramFailure)
		return
	}
	defer program.Release()
	k := check.Own(program.CreateKernel("k"))(t)
	skipUnlessStaticLocalIsReported(t, k)
	check.Fails(t, q.Launch(k, cl.Grid(1), check.Buffer[int32](t, q, 0, 0)), cl.ErrOutOfResources, "declares 64 MiB")
}

func TestKernelInfo(t *testing.T) {
	q := cltest.Open(t)
	k := check.Kernel(t, q, `kernel __attribute__((reqd_work_group_size(2, 1, 1)))
		void k(global const float *restrict x, global int *y) { local int l[64]; l[*y] = *x; barrier(CLK_LOCAL_MEM_FENCE); *y = l[1]; }`)
	check.Equal(t, check.Must(k.ArgInfo(0)), cl.ArgInfo{
		Name: "x", TypeName: "float*", Address: cl.AddressGlobal, Access: cl.ArgAccessNone, Const: true, Restrict: true,
	})
	check.Equal(t, check.Must(k.NumArgs()), 2)
	check.Equal(t, check.Must(k.CompileWorkGroupSize(nil)), [3]int{2, 1, 1})
	check.Fails(t, check.Err(k.ArgInfo(2)), cl.ErrInvalidArgIndex, "has 2 parameters")
	check.Fails(t, q.Launch(k, cl.Grid(4).Group(4), nil, nil), cl.ErrInvalidWorkGroupSize, "requires the group [2 1 1]")
	skipUnlessStaticLocalIsReported(t, k)
	check.Equal(t, check.Must(k.LocalMemSize(q.Device())) >= 256, true)
}

func skipUnlessStaticLocalIsReported(t *testing.T, k *cl.Kernel) {
	if strings.Contains(k.Context().Devices()[0].Platform().Version(), "PoCL 6.0") && check.Must(k.LocalMemSize(nil)) == 0 {
		t.Skip("the driver does not report a kernel's own local arrays")
	}
}

func TestSubGroupInfo(t *testing.T) {
	q := cltest.Open(t)
	k := check.Kernel(t, q, scale)
	size, err := k.MaxSubGroupSize(nil, 16)
	check.Supported(t, err)
	check.Equal(t, check.Must(k.SubGroupCount(nil, 16)), (16+size-1)/size)
}
