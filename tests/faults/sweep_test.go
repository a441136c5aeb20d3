package faults

import (
	"context"
	"errors"
	"runtime"
	"testing"
	"time"
	"unsafe"

	"github.com/clgo-dev/clgo/cl"
	"github.com/clgo-dev/clgo/cl/cltest"
	"github.com/clgo-dev/clgo/internal/check"
	"github.com/clgo-dev/clgo/tests/driver"
	"github.com/clgo-dev/clgo/tests/driver/spy"
)

const outOfResources = -5

var errWrong = errors.New("a wrong answer")

// A workload releases all that it makes, and checks its answers. It panics with its first error.
type workload func(ctx context.Context, q *cl.CommandQueue)

func (w workload) run(ctx context.Context) (err error) {
	defer func() {
		if r := recover(); r != nil {
			if _, crash := r.(runtime.Error); crash {
				panic(r)
			}
			err = r.(error)
		}
	}()
	q := check.Must(cl.Open())
	defer q.Release()
	w(ctx, q)
	return nil
}

func must(err error) { check.Must(0, err) }

const shift = `typedef int amount;
	kernel void shift(global int *y, global const int *x, amount a) {
		y[get_global_id(0)] = x[get_global_id(0)] + a;
	}`

// building is what a service does first. The launch shows that the typedef has been resolved.
func building(ctx context.Context, q *cl.CommandQueue) {
	program := check.Must(q.Context().Build(ctx, shift))
	defer program.Release()
	add := check.Must(program.CreateKernel("shift"))
	defer add.Release()
	if q.Launch(add, cl.Grid(0), nil, nil, 1) != nil {
		panic(errWrong)
	}
}

// serving is what it does then. Its program comes from a binary, which loads faster than it builds.
func serving(t *testing.T) workload {
	q := check.Must(cl.Open())
	defer q.Release()
	program := check.Must(q.Context().Build(t.Context(), shift))
	defer program.Release()
	binaries := check.Must(program.Binaries())
	return func(ctx context.Context, q *cl.CommandQueue) { serve(ctx, q, binaries) }
}

var counting = check.Count[int32](300000) // enough to be staged in chunks

func serve(ctx context.Context, q *cl.CommandQueue, binaries [][]byte) {
	c, n := q.Context(), len(counting)
	program := check.Must(c.CreateProgramWithBinary(c.Devices(), binaries))
	defer program.Release()
	must(program.BuildProgram(nil, ""))
	add := check.Must(program.CreateKernel("shift"))
	defer add.Release()
	x := check.Must(cl.NewBuffer[int32](c, n))
	defer x.Release()
	y := check.Must(cl.PooledBuffer[int32](q, n))
	defer y.Release()
	must(x.Write(ctx, q, 0, counting))
	must(q.Launch(add, cl.Grid(n).Group(100), y, x, int32(-1)))

	gate := check.Must(c.CreateUserEvent())
	defer gate.Release()
	must(add.SetArgs(x, y, int32(2)))
	check.Must(q.EnqueueNDRangeKernel(add, nil, []int{n}, []int{100}, []*cl.Event{gate})).Release()
	first := make([]int32, 1)
	read := check.Must(q.EnqueueReadBuffer(x.Mem(), false, 0, 4, unsafe.Pointer(&first[0]), nil))
	defer read.Release()
	must(gate.SetUserEventStatus(0))
	must(read.Wait(ctx))
	got := check.Must(x.ReadAll(ctx, q))
	if first[0] != 1 || got[n-1] != int32(n) || !check.SameBits(got[:n-1], counting[1:]) {
		panic(errWrong)
	}
	must(q.Wait(ctx))
}

// settled waits for the references that background work still holds.
func settled(t *testing.T, references int) {
	t.Helper()
	check.Eventually(t, "retains and releases balance", func() bool { return spy.References() == references })
	check.Equal(t, spy.Violations(), 0)
}

// sweep runs a workload once for each driver call in it, and fails that call.
func sweep(t *testing.T, w workload) { sweepRuns(t, w.run, func() { settled(t, 0) }) }

// sweepRuns is sweep for any function. It calls after at the end of each run.
func sweepRuns(t *testing.T, run func(context.Context) error, after func()) {
	check.OK(t, run(t.Context()))
	after()
	// The number of polls varies, so each entry point is swept until a run has no more calls to it.
	const mostPolls = 12
	runs, failed := 0, 0
	for _, entry := range spy.Called() {
		for skip := 0; entry != "clGetEventInfo" || skip < mostPolls; skip++ {
			spy.Fail(entry, skip, 1, outOfResources)
			ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
			err := run(ctx)
			cancel()
			if errors.Is(err, errWrong) || errors.Is(err, context.DeadlineExceeded) || errors.Is(err, cl.ErrDeviceLost) {
				t.Errorf("failing call %d of %s: %v", skip, entry, err)
			}
			after()
			if spy.Failed() == "" {
				check.OK(t, err)
				break
			}
			if runs++; err != nil {
				failed++
			}
		}
	}
	t.Logf("%d runs with one failed call: %d gave an error, and the rest the right answer", runs, failed)
	check.Equal(t, runs > 100, true)
}

// The sweeps run on a CPU if there is one, because a GPU opens a context slowly.

func TestFaultSweepOfABuild(t *testing.T) {
	if driver.InChild(t, check.OnCPU()) {
		sweep(t, building)
	}
}

func TestFaultSweepOfRequests(t *testing.T) {
	for _, pretend := range []string{"nothing", "discrete"} {
		t.Run(pretend, func(t *testing.T) {
			if driver.InChild(t, check.OnCPU("SPY_PRETEND="+pretend)) {
				sweep(t, serving(t))
			}
		})
	}
}

func TestALostDeviceEndsEveryWait(t *testing.T) {
	if !driver.InChild(t, nil) {
		return
	}
	q := check.Must(cl.Open())
	x, k := check.Buffer[int32](t, q, 1), check.Kernel(t, q, mark)
	gate := check.Gate(t, q)
	waits := []func() error{
		func() error { return q.Wait(t.Context()) },
		q.Finish,
		func() error { return check.Err(x.ReadAll(t.Context(), q)) },
		func() error { return check.Done(q.EnqueueReadBufferFloat32(x.Mem(), true, 0, make([]float32, 1), nil)) },
		func() error { <-gate.Done(); return gate.Wait(t.Context()) },
	}
	results := make(chan error)
	for _, wait := range waits {
		go func() { results <- wait() }()
	}
	time.Sleep(50 * time.Millisecond)
	check.OK(t, q.Context().Err())
	spy.Fail("", 0, -1, outOfResources)
	for range waits {
		check.Fails(t, <-results, cl.ErrDeviceLost)
	}
	for _, err := range []error{q.Context().Err(), q.Launch(k, cl.Grid(1), x), check.Err(cl.NewBuffer[int32](q.Context(), 1))} {
		check.Fails(t, err, cl.ErrDeviceLost)
	}
}

func TestALossIsRecognisedAtALaunch(t *testing.T) {
	if driver.InChild(t, nil) {
		q := cltest.Open(t)
		x, k := check.Buffer[int32](t, q, 1), check.Kernel(t, q, mark)
		spy.Fail("", 0, -1, -9999)
		check.Fails(t, q.Launch(k, cl.Grid(1), x), cl.ErrDeviceLost, "-9999")
	}
}

func TestAnAllocationFailureIsRetriedAfterTrimming(t *testing.T) {
	const allocationFailure = -4
	defer spy.Recover()
	q := cltest.Open(t)
	c, x, k := q.Context(), check.Buffer[int32](t, q, 0), check.Kernel(t, q, mark)
	for entry, call := range map[string]func() error{
		"clEnqueueNDRangeKernel": func() error { return q.Launch(k, cl.Grid(1), x) },
		"clEnqueueFillBuffer":    func() error { return x.Fill(q, 42) },
		"clCreateBuffer": func() error {
			b, err := cl.NewBuffer[int32](c, 1)
			b.Release()
			return err
		},
	} {
		check.Must(cl.PooledBuffer[byte](q, 1000)).Release()
		spy.Fail(entry, 0, 1, allocationFailure)
		check.OK(t, call())
		check.Equal(t, c.Stats().PooledBytes, 0)
		spy.Fail(entry, 0, 2, allocationFailure)
		check.Fails(t, call(), cl.ErrMemObjectAllocationFailure, entry, "holds 4 bytes")
		check.OK(t, x.Write(t.Context(), q, 0, []int32{0}))
		check.OK(t, call())
		check.Holds(t, q, x, map[bool]int32{true: 42}[entry != "clCreateBuffer"])
	}
}

func TestAFinalizerWaitsForUserEvents(t *testing.T) {
	q := check.Own(cl.Open())(t)
	c, gate := q.Context(), check.Gate(t, q)
	check.OK(t, check.Must(cl.NewBuffer[int32](c, 1)).Fill(q, 1))
	check.Eventually(t, "the buffer is finalized", func() bool { return c.Stats().Finalized == 1 })
	check.Equal(t, c.Stats().Bytes, 4)
	check.OK(t, gate.SetUserEventStatus(0))
	check.Equal(t, c.Stats().Bytes, 0)
	check.OK(t, q.Wait(t.Context()))
}
