package stress

import (
	"bytes"
	"fmt"
	"os"
	"os/signal"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"
	"unsafe"

	"github.com/clgo-dev/clgo/cl"
	"github.com/clgo-dev/clgo/cl/cltest"
	"github.com/clgo-dev/clgo/internal/check"
	"github.com/clgo-dev/clgo/tests/driver"
)

const add = `kernel void k(global int *y, global const int *x, int a) { y[get_global_id(0)] = x[get_global_id(0)] + a; }`

// churn collects, and overwrites whatever Go memory that has freed.
func churn() {
	for range 3 {
		runtime.GC()
		for range 64 {
			sink = bytes.Repeat([]byte{0xEE}, 1<<16)
		}
	}
}

var sink []byte

func TestAKernelKeepsADroppedArgument(t *testing.T) {
	q := check.Own(cl.Open())(t)
	k, y := check.Kernel(t, q, add), check.Buffer[int32](t, q, 0)
	check.OK(t, k.SetArgs(y, check.Must(cl.BufferOf(q.Context(), []int32{40})), 2))
	check.Eventually(t, "the buffer is finalized", func() bool { return q.Context().Stats().Finalized == 1 })
	check.OK(t, check.Done(q.EnqueueTask(k, nil)))
	check.Holds(t, q, y, 42)
}

func TestDroppedHostMemoryStaysUntilTheDriverIsDone(t *testing.T) {
	q := cltest.Open(t)
	const n = 1 << 16
	var freed atomic.Int32
	watched := func() []byte {
		data := bytes.Repeat([]byte{7}, n)
		runtime.AddCleanup(&data[0], func(int) { freed.Add(1) }, 0)
		return data
	}
	written, copied := check.Buffer(t, q, make([]byte, n)...), check.Buffer(t, q, make([]byte, n)...)
	shared := check.Must(q.Context().CreateBuffer(cl.MemUseHostPtr, watched()))
	gate := check.Gate(t, q)
	check.Must(q.EnqueueWriteBuffer(written.Mem(), false, 0, n, unsafe.Pointer(&watched()[0]), nil)).Release()
	check.Must(q.EnqueueReadBuffer(written.Mem(), false, 0, n, unsafe.Pointer(&watched()[0]), nil)).Release()
	check.Must(q.EnqueueCopyBuffer(shared, copied.Mem(), 0, 0, n, nil)).Release()
	shared.Release()
	churn()
	check.Equal(t, freed.Load(), 0)
	check.OK(t, gate.SetUserEventStatus(0))
	check.Holds(t, q, written, bytes.Repeat([]byte{7}, n)...)
	check.Holds(t, q, copied, bytes.Repeat([]byte{7}, n)...)
	check.Eventually(t, "all three slices are freed", func() bool { return freed.Load() == 3 })
}

func TestADroppedUserEventFails(t *testing.T) {
	q := check.Own(cl.Open())(t)
	e := check.Own(q.EnqueueBarrierWithWaitList([]*cl.Event{check.Must(q.Context().CreateUserEvent())}))(t)
	check.Eventually(t, "the barrier ends", func() bool { return check.Must(e.Status()) < 0 })
	check.Fails(t, q.Wait(t.Context()), cl.ErrExecStatusErrorForEventsInWaitList)
}

// status reads a figure from /proc/self/status.
func status(name string) (value int) {
	_, rest, _ := strings.Cut(string(check.Must(os.ReadFile("/proc/self/status"))), "\n"+name+":")
	check.Must(fmt.Sscan(rest, &value))
	return value
}

func TestDroppedBuffersDoNotPileUp(t *testing.T) {
	if !driver.InChild(t, nil) {
		return
	}
	q := check.Own(cl.Open())(t)
	var peak int64
	for range 256 {
		check.Must(cl.NewBuffer[byte](q.Context(), 16<<20))
		peak = max(peak, q.Context().Stats().Bytes)
	}
	t.Logf("4 GiB dropped: at most %d MiB held, peak RSS %d MiB", peak>>20, status("VmHWM")>>10)
	check.Equal(t, peak < 1<<30 && status("VmHWM")<<10 < 1<<30, true)
}

func TestWaitersHoldNoThreads(t *testing.T) {
	if !driver.InChild(t, nil) {
		return
	}
	q := cltest.Open(t)
	x := check.Buffer[float32](t, q, 1)
	check.Holds(t, q, x, 1)
	before, gate := status("Threads"), check.Gate(t, q)
	waits := []func() error{
		q.Finish,
		func() error { return q.Wait(t.Context()) },
		func() error { return gate.Wait(t.Context()) },
		func() error { return cl.WaitForEvents([]*cl.Event{gate}) },
		func() error { return x.Read(t.Context(), q, 0, make([]float32, 1)) },
		func() error { return check.Done(q.EnqueueReadBufferFloat32(x.Mem(), true, 0, make([]float32, 1), nil)) },
	}
	const waiters = 2000
	results := make(chan error)
	for i := range waiters {
		go func() { results <- waits[i%len(waits)]() }()
	}
	time.Sleep(500 * time.Millisecond)
	check.OK(t, gate.SetUserEventStatus(0))
	for range waiters {
		check.OK(t, <-results)
	}
	t.Logf("%d threads before, and %d after %d waiters", before, status("Threads"), waiters)
	check.Equal(t, status("Threads")-before < 24+runtime.GOMAXPROCS(0), true)
}

func TestSignalsBehaveAsInAnyGoProgram(t *testing.T) {
	if !driver.InChild(t, check.OnCPU()) {
		return
	}
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, syscall.SIGUSR1, syscall.SIGTERM)
	q := cltest.Open(t)
	var stop atomic.Bool
	var wg sync.WaitGroup
	repeat := func(f func()) {
		wg.Add(1)
		go func() {
			defer wg.Done()
			for done := false; !done; done = stop.Load() {
				f()
			}
		}()
	}
	for range 2 {
		repeat(func() {
			defer func() { check.Equal(t, recover() != nil, true) }()
			sink = *(*[]byte)(unsafe.Pointer(unsafe.SliceData([]byte(nil))))
		})
	}
	repeat(func() {
		for _, s := range []syscall.Signal{syscall.SIGUSR1, syscall.SIGTERM} {
			check.Must(0, syscall.Kill(os.Getpid(), s))
			check.Equal(t, <-signals, os.Signal(s))
		}
	})
	k := check.Kernel(t, q, `kernel void k(global int *x) { x[0] = x[1] / x[0]; x[1] = N; }`, cl.WithDefine("N", time.Now().Nanosecond()))
	stop.Store(true)
	wg.Wait()
	x := check.Buffer[int32](t, q, 0, 1)
	check.OK(t, q.Launch(k, cl.Grid(1), x)) // a division by zero in a kernel is survived too
	check.OK(t, q.Wait(t.Context()))
}

const slow = `kernel void k(global uint *x) { for (int i = 0; i < 1 << 24; i++) x[0] = x[0] * x[1] + 1; }`

func TestQueuesReadAndMapOneBufferAtOnce(t *testing.T) {
	first := cltest.Open(t)
	want := check.Count[int32](1 << 17)
	x := check.Buffer(t, first, want...)
	var wg sync.WaitGroup
	for range 4 {
		q := check.Own(first.Context().CreateCommandQueue(first.Device(), 0))(t)
		wg.Add(1)
		go func() {
			defer wg.Done()
			for range 200 {
				mapped := check.Must(x.Map(t.Context(), q, cl.MapFlagRead, 0, x.Len()))
				check.Equal(t, check.SameBits(mapped.Slice(), want), true)
				check.Equal(t, mapped.Unmap(), nil)
				check.Equal(t, check.SameBits(check.Must(x.ReadAll(t.Context(), q)), want), true)
			}
		}()
	}
	wg.Wait()
}

func TestAMappingEndsAfterItsQueue(t *testing.T) {
	first := cltest.Open(t)
	q, x := check.Must(first.Context().CreateCommandQueue(first.Device(), 0)), check.Buffer[int32](t, first, 1)
	var freed atomic.Bool
	check.OK(t, x.Mem().SetDestructorCallback(func() { freed.Store(true) }))
	mapped := check.Must(x.Map(t.Context(), q, cl.MapFlagRead, 0, 1))
	q.Release()
	x.Release()
	check.OK(t, mapped.Unmap())
	check.Eventually(t, "the buffer is freed", freed.Load)
}

func TestAFailedQueueIsReleasedWhileAKernelRuns(t *testing.T) {
	first := cltest.Open(t)
	c, k := first.Context(), check.Kernel(t, first, slow)
	for _, across := range []bool{false, true} {
		q, gate := check.Must(c.CreateCommandQueue(first.Device(), 0)), check.Must(c.CreateUserEvent())
		x, after, runner := check.Buffer[uint32](t, first, 1, 3), []*cl.Event{gate}, q
		if across {
			runner = first
		}
		running := check.Own(runner.EnqueueLaunch(k, cl.Grid(1), nil, x))(t)
		if across {
			after = append(after, running)
		}
		check.Must(q.EnqueueMarkerWithWaitList(after)).Release()
		gate.Release()
		check.Fails(t, q.Finish(), cl.ErrExecStatusErrorForEventsInWaitList)
		q.Release()
		check.OK(t, running.Wait(t.Context()))
	}
}
