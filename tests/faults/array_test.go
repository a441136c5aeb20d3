package faults

import (
	"cmp"
	"context"
	"slices"
	"testing"

	"github.com/clgo-dev/clgo/cl"
	"github.com/clgo-dev/clgo/cl/array"
	"github.com/clgo-dev/clgo/internal/check"
	"github.com/clgo-dev/clgo/tests/driver"
	"github.com/clgo-dev/clgo/tests/driver/spy"
)

// request uploads, launches, uses scratch memory, waits in the middle, reports to the buffer of
// faults, and reads a view. Every step counts towards its answer.
func request(ctx context.Context, e *array.Engine) error {
	shared, err := array.Share(ctx, e, []float32{3, 1, 3, 2})
	if err != nil {
		return err
	}
	defer shared.Release()
	s, err := e.Begin(ctx)
	if err != nil {
		return err
	}
	defer s.End()

	long := array.From(s, counting).Step(0, -1).Slice(0, len(counting)-4, len(counting)) // 3 2 1 0
	total := array.Reduce(s, array.OpSum, array.Sub(s, shared, shared))                  // 0
	sums := array.Temp(s, func() *array.Array[float32] {
		return array.Scan(s, array.OpSum, array.Filter(s, array.Gather(s, array.Add(s, shared, total), long), long)) // of 2 3 1
	})
	kept, keepErr := sums.Keep(s)
	defer kept.Release()
	got, err := array.Concat(s, 0, kept, shared).Step(0, 2).Read(s)
	if err == nil && (keepErr != nil || !slices.Equal(got, []float32{2, 6, 1, 2})) {
		return errWrong
	}
	return cmp.Or(keepErr, err)
}

// One engine serves all runs, so each failure must also leave it fit for the next request.
func TestFaultSweepOfArrayRequests(t *testing.T) {
	if !driver.InChild(t, check.OnCPU()) {
		return
	}
	q := check.Must(cl.Open())
	e := check.Must(array.NewEngine(q.Context(), array.WithQueues(1)))
	sweepRuns(t, func(ctx context.Context) error { return request(ctx, e) }, func() {
		check.Eventually(t, "the queue is back", func() bool { return e.Stats().IdleQueues == 1 })
		check.Equal(t, e.Stats().Bytes, 0)
	})
	spy.Recover()
	check.OK(t, request(t.Context(), e))
	check.Eventually(t, "the queue is back", func() bool { return e.Stats().IdleQueues == 1 })
	e.Release()
	q.Release()
	settled(t, 0)
}

// A failure while an operation compiles must not stick to the engine.
func TestFaultSweepOfAFirstArrayOperation(t *testing.T) {
	if !driver.InChild(t, check.OnCPU()) {
		return
	}
	first := func(ctx context.Context, e *array.Engine) (got []int32, err error) {
		err = e.Warm(ctx, func(s *array.Scope) { got, _ = array.Range[int32](s, 5, 2, 2).Read(s) })
		return got, err
	}
	sweep(t, func(ctx context.Context, q *cl.CommandQueue) {
		e := check.Must(array.NewEngine(q.Context(), array.WithQueues(1)))
		defer e.Release()
		got, err := first(ctx, e)
		if err != nil {
			got, _ = first(ctx, e)
		}
		if !slices.Equal(got, []int32{5, 7}) {
			panic(errWrong)
		}
		must(err)
	})
}
