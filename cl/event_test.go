package cl_test

import (
	"errors"
	"testing"
	"time"

	"github.com/clgo-dev/clgo/cl"
	"github.com/clgo-dev/clgo/cl/cltest"
	"github.com/clgo-dev/clgo/internal/check"
	"github.com/clgo-dev/clgo/tests/driver"
)

func TestEventsFollowAUserEvent(t *testing.T) {
	driver.SkipUnder(t, driver.Wine, "callbacks")
	q := cltest.Open(t, cl.WithProfiling())
	k, x := check.Kernel(t, q, scale), check.Buffer(t, q, make([]float32, 1<<16)...)
	gate := check.Own(q.Context().CreateUserEvent())(t)
	e := check.Own(q.EnqueueLaunch(k, cl.Grid(x.Len()), []*cl.Event{gate}, x, 2))(t)
	called := make(chan error, 2)
	for _, status := range []cl.CommandExecStatus{cl.CommandExecStatusRunning, cl.CommandExecStatusComplete} {
		check.OK(t, e.SetCallback(status, func(err error) { called <- err }))
	}
	check.OK(t, q.Flush())
	select {
	case <-e.Done():
		t.Fatal("the kernel did not wait")
	case <-called:
		t.Fatal("a callback came early")
	case <-time.After(20 * time.Millisecond):
	}
	check.Equal(t, check.Must(e.Status()) > cl.CommandExecStatusRunning, true)
	check.Fails(t, check.Err(e.Duration()), cl.ErrProfilingInfoNotAvailable, "wait for the event")
	check.OK(t, gate.SetUserEventStatus(0))
	check.Fails(t, gate.SetUserEventStatus(0), cl.ErrInvalidOperation)
	check.Fails(t, e.SetUserEventStatus(0), cl.ErrInvalidEvent)
	<-e.Done()
	check.OK(t, errors.Join(<-called, <-called, e.Wait(t.Context())))
	check.Equal(t, check.Must(e.Status()), cl.CommandExecStatusComplete)
	check.Equal(t, check.Must(e.Duration()) > 0, true)
	check.Equal(t, check.Must(e.CommandType()), cl.CommandTypeNDRangeKernel)
}

func TestAnOutOfOrderQueueFollowsItsEvents(t *testing.T) {
	plain := cltest.Open(t)
	q := check.Own(plain.Context().CreateCommandQueue(plain.Device(), cl.CommandQueueOutOfOrderExecModeEnable))(t)
	k, x := check.Kernel(t, plain, `kernel void k(global int *x, int digit) { *x = *x * 10 + digit; }`), check.Buffer[int32](t, plain, 0)
	check.Fails(t, q.Launch(k, cl.Grid(1), x, 1), cl.ErrInvalidCommandQueue, "out of order")
	first := check.Own(plain.EnqueueLaunch(k, cl.Grid(1), nil, x, 1))(t)
	second := check.Own(q.EnqueueLaunch(k, cl.Grid(1), []*cl.Event{first}, x, 2))(t)
	marker := check.Own(q.EnqueueMarkerWithWaitList([]*cl.Event{second}))(t)
	check.Own(q.EnqueueLaunch(k, cl.Grid(1), []*cl.Event{marker}, x, 3))(t)
	check.Own(q.EnqueueBarrierWithWaitList(nil))(t)
	check.Own(q.EnqueueLaunch(k, cl.Grid(1), nil, x, 4))(t)
	check.OK(t, q.Wait(t.Context()))
	check.Holds(t, plain, x, 1234)
}

func TestWorkBehindAFailedUserEventIsAnError(t *testing.T) {
	driver.SkipUnder(t, driver.Wine, "callbacks")
	for name, fail := range map[string]func(*cl.Event){
		"failed":   func(e *cl.Event) { check.OK(t, e.SetUserEventStatus(-1)) },
		"released": (*cl.Event).Release,
	} {
		t.Run(name, func(t *testing.T) {
			q := cltest.Open(t)
			k, x := check.Kernel(t, q, scale), check.Buffer[float32](t, q, 1)
			gate := check.Own(q.Context().CreateUserEvent())(t)
			check.Must(q.EnqueueLaunch(k, cl.Grid(1), []*cl.Event{gate}, x, 2)).Release()
			check.OK(t, q.Launch(k, cl.Grid(1), x, 2))
			last := check.Own(q.EnqueueLaunch(k, cl.Grid(1), nil, x, 2))(t)
			early := make(chan error, 1)
			check.OK(t, last.SetCallback(cl.CommandExecStatusRunning, func(err error) { early <- err }))
			waiting := make(chan error)
			go func() { waiting <- check.Err(x.ReadAll(t.Context(), q)) }()
			time.Sleep(5 * time.Millisecond)
			fail(gate)

			check.Equal(t, check.Must(last.Status()).String(), "Failed")
			fresh := check.Own(q.Context().CreateCommandQueue(q.Device(), 0))(t)
			called := make(chan error)
			check.OK(t, last.SetCallback(cl.CommandExecStatusRunning, func(err error) { called <- err }))
			for _, err := range []error{
				<-waiting, <-early, <-called, last.Wait(t.Context()), q.Wait(t.Context()), q.Finish(), check.Err(x.ReadAll(t.Context(), q)),
				check.Done(q.EnqueueReadBufferFloat32(x.Mem(), true, 0, make([]float32, 1), nil)),
				check.Done(fresh.EnqueueLaunch(k, cl.Grid(1), []*cl.Event{last}, x, 2)),
			} {
				check.Fails(t, err, cl.ErrExecStatusErrorForEventsInWaitList)
			}
			check.Equal(t, check.Must(last.Status()).String(), "Failed")
			check.Holds(t, fresh, check.Buffer[float32](t, fresh, 3), 3)
		})
	}
}

func TestAFailureReachesOnlyWhatDependsOnIt(t *testing.T) {
	const count, failing = 300, 200
	q := cltest.Open(t)
	var gates, markers []*cl.Event
	for i := range count {
		gates = append(gates, check.Own(q.Context().CreateUserEvent())(t))
		markers = append(markers, check.Own(q.EnqueueMarkerWithWaitList(gates[i:]))(t))
		markers[i].Done()
	}
	for i := range failing {
		check.OK(t, gates[failing-1-i].SetUserEventStatus(0))
	}
	check.OK(t, markers[failing-1].Wait(t.Context()))
	for i := count - 1; i > failing; i-- {
		check.OK(t, gates[i].SetUserEventStatus(0))
	}
	check.OK(t, gates[failing].SetUserEventStatus(-1))
	for i, marker := range markers {
		<-marker.Done()
		check.Equal(t, []any{i, check.Must(marker.Status()) < 0}, []any{i, i >= failing})
	}
}

func TestAFailurePassesThroughBarriersOutOfOrder(t *testing.T) {
	first := cltest.Open(t)
	c, k, x := first.Context(), check.Kernel(t, first, scale), check.Buffer[float32](t, first, 1)
	q := check.Own(c.CreateCommandQueue(first.Device(), cl.CommandQueueOutOfOrderExecModeEnable))(t)
	gate := check.Own(c.CreateUserEvent())(t)
	check.Own(q.EnqueueLaunch(k, cl.Grid(1), []*cl.Event{gate}, x, 2))(t)
	marker := check.Own(q.EnqueueMarkerWithWaitList(nil))(t)
	check.Own(q.EnqueueBarrierWithWaitList(nil))(t)
	behind := check.Own(q.EnqueueLaunch(k, cl.Grid(1), nil, x, 2))(t)
	check.OK(t, gate.SetUserEventStatus(-1))
	for _, e := range []*cl.Event{marker, behind} {
		check.Fails(t, e.Wait(t.Context()), cl.ErrExecStatusErrorForEventsInWaitList)
	}
	check.Fails(t, gate.Wait(t.Context()), cl.ErrDeviceNotFound) // the status that it was given
}
