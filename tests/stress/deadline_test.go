package stress

import (
	"context"
	"errors"
	"io"
	"slices"
	"sync/atomic"
	"testing"
	"time"
	"unsafe"

	"github.com/clgo-dev/clgo/cl"
	"github.com/clgo-dev/clgo/cl/array"
	"github.com/clgo-dev/clgo/cl/cltest"
	"github.com/clgo-dev/clgo/internal/check"
)

// A hog keeps every core of a CPU device busy until it is told to stop.
type hog struct {
	q      *cl.CommandQueue
	kernel *cl.Kernel
	memory *cl.MemObject
	flags  *[2]atomic.Int32 // whether to stop, and whether it has started
}

func newHog(t *testing.T, c *cl.Context) *hog {
	q := check.Own(c.CreateCommandQueue(c.Devices()[0], 0))(t)
	if q.Device().Type()&cl.DeviceTypeCPU == 0 {
		t.Skip("the device is no CPU, so the host cannot stop a kernel")
	}
	page := check.Own(cl.NewPinned[byte](c, 4096))(t).Slice()
	return &hog{
		q:      q,
		kernel: check.Kernel(t, q, `kernel void k(volatile global int *flags) { flags[1] = 1; while (!flags[0]); }`),
		memory: check.Own(c.CreateBuffer(cl.MemUseHostPtr, page))(t),
		flags:  (*[2]atomic.Int32)(unsafe.Pointer(&page[0])),
	}
}

func (h *hog) start(q *cl.CommandQueue) error {
	return errors.Join(q.Launch(h.kernel, cl.Grid(64*q.Device().MaxComputeUnits()).Group(1), h.memory), q.Flush())
}

// returns checks that a call returns while the hog runs, which it does for as long as that takes.
func (h *hog) returns(t *testing.T, deadline time.Duration, call func(context.Context) error) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), deadline)
	defer cancel()
	done := make(chan error, 1)
	go func() { done <- call(ctx) }()
	select {
	case err := <-done:
		if err != nil {
			check.Fails(t, err, context.DeadlineExceeded)
		}
	case <-time.After(20 * time.Second):
		t.Error("the call waits for the other kernel")
		defer func() { <-done }()
	}
	h.flags[0].Store(1)
	check.OK(t, h.q.Wait(t.Context()))
}

func (h *hog) reset() { *h.flags = [2]atomic.Int32{} }

func TestABusyDeviceHoldsNoCallPastItsDeadline(t *testing.T) {
	const n = 1 << 20
	q := cltest.Open(t, cl.WithProfiling())
	c, h := q.Context(), newHog(t, q.Context())
	x, host := check.Buffer(t, q, make([]int32, n)...), make([]int32, n)
	picture := check.Own(c.CreateImageSimple(0, 512, 512, cl.ChannelOrderRGBA, cl.ChannelDataTypeUNormInt8, nil))(t)
	engine := check.Own(array.NewEngine(c))(t)
	inScope := func(request func(s *array.Scope)) func(context.Context) error {
		return func(ctx context.Context) error { return engine.Warm(ctx, request) }
	}
	for name, call := range map[string]func(context.Context) error{
		"read":         func(ctx context.Context) error { return x.Read(ctx, q, 0, host) },
		"write":        func(ctx context.Context) error { return x.Write(ctx, q, 0, host) },
		"small read":   func(ctx context.Context) error { return x.Read(ctx, q, 0, host[:1]) },
		"read image":   func(ctx context.Context) error { return check.Err(q.ReadImage(ctx, picture)) },
		"from a slice": inScope(func(s *array.Scope) { array.From(s, host) }),
		"keep": inScope(func(s *array.Scope) {
			kept, _ := array.Full[int32](s, 1, n).Keep(s)
			kept.Release()
		}),
		"share": func(ctx context.Context) error {
			shared, err := array.Share(ctx, engine, host)
			shared.Release()
			return err
		},
		"map": func(ctx context.Context) error {
			mapped, err := x.Map(ctx, q, cl.MapFlagRead, 0, n)
			return errors.Join(err, mapped.Unmap())
		},
		"timeline": func(ctx context.Context) error {
			return errors.Join(c.StartTimeline(1), x.Fill(q, 0), c.StopTimeline(ctx, io.Discard))
		},
		"a queue of the request's own": func(ctx context.Context) error {
			own := check.Must(c.CreateCommandQueue(q.Device(), 0))
			defer own.Release()
			return errors.Join(x.Fill(own, 0), own.Wait(ctx))
		},
		"layout": func(ctx context.Context) error {
			return cl.CheckLayout[struct{ A int32 }](ctx, q, "struct s { int a; };", "struct s")
		},
	} {
		t.Run(name, func(t *testing.T) {
			check.OK(t, call(t.Context())) // so that nothing is left to compile
			h.reset()
			check.OK(t, h.start(h.q))
			check.Eventually(t, "the kernel starts", func() bool { return h.flags[1].Load() == 1 })
			h.returns(t, 50*time.Millisecond, call)
			check.OK(t, q.Wait(t.Context()))
		})
	}
}

// A large transfer may give the driver the caller's slice, but not if a kernel can get in first.
func TestAKernelThatStartsDuringATransferDoesNotHoldIt(t *testing.T) {
	q := cltest.Open(t)
	h, want := newHog(t, q.Context()), check.Count[int32](1<<20)
	x, got := check.Buffer(t, q, want...), make([]int32, len(want))
	for round := 0; round < 60 && !t.Failed(); round++ {
		h.reset()
		started := make(chan error)
		go func() {
			for begin := time.Now(); time.Since(begin) < time.Duration(round)*5*time.Microsecond; {
			}
			started <- h.start(h.q)
		}()
		h.returns(t, 10*time.Millisecond, func(ctx context.Context) error {
			return errors.Join(x.Read(ctx, q, 0, got), <-started)
		})
	}
	check.OK(t, x.Read(t.Context(), q, 0, got))
	check.Equal(t, slices.Equal(got, want), true)
}
