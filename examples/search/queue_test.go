package main

import (
	"context"
	"testing"
	"time"

	"github.com/clgo-dev/clgo/internal/check"
)

// due is a context whose deadline passes only on a test's own clock.
type due struct {
	context.Context
	at time.Time
}

func (d due) Deadline() (time.Time, bool) { return d.at, true }

// offer adds a query with a deadline, and returns nil if it is refused.
func offer(ctx context.Context, line *queue, deadline time.Time) *query {
	if !line.reserve() {
		return nil
	}
	q := &query{ctx: due{ctx, deadline}, done: make(chan error, 1)}
	line.add(q)
	return q
}

// simulate runs clients for a minute of made-up time, with a timeout of a second. Each asks again as
// soon as it can. It returns how many queries were answered in time, and how many were admitted and
// then were not.
func simulate(t *testing.T, clients int, batchTime func(queries int) time.Duration) (good, failed int) {
	line := newQueue(256, pace{time.Second, batchTime(maxBatch) / maxBatch})
	var now time.Time
	end := now.Add(time.Minute)
	askAgain := func(busy int) {
		for range clients - busy - len(line.waiting) {
			if offer(t.Context(), line, now.Add(time.Second)) == nil {
				return
			}
		}
	}
	askAgain(0)
	for now.Before(end) {
		waited := len(line.waiting)
		batch := line.take(now)
		failed += waited - len(line.waiting) - len(batch)
		askAgain(len(batch))
		if len(batch) == 0 {
			continue
		}
		took := batchTime(len(batch))
		now = now.Add(took)
		line.finish(took)
		for _, q := range batch {
			if deadline, _ := q.ctx.Deadline(); now.After(deadline) {
				failed++
			} else {
				good++
			}
		}
	}
	return good, failed
}

func TestGoodAnswersHoldUpUnderAnyOverload(t *testing.T) {
	for _, device := range []struct{ fixed, perQuery time.Duration }{
		{20 * ms, ms},
		{30 * ms, 4 * ms},
		{100 * ms, 8 * ms},
		{50 * ms, 40 * ms}, // 64 queries would take longer than the timeout
	} {
		batchTime := func(queries int) time.Duration { return device.fixed + time.Duration(queries)*device.perQuery }
		peak := 0
		for _, clients := range []int{1, 8, 32, 64, 128, 400, 2000} {
			good, failed := simulate(t, clients, batchTime)
			peak = max(peak, good)
			if good < peak*9/10 || failed > good/50 || good == 0 {
				t.Errorf("%v, %d clients: %d good answers and %d failures, after a peak of %d", device, clients, good, failed, peak)
			}
		}
	}
}

func TestABatchLeavesOutQueriesThatCannotGainFromIt(t *testing.T) {
	line := newQueue(256, pace{time.Second, 5 * ms}) // a batch takes 320 ms
	var now time.Time
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	gone := offer(ended, line, now.Add(time.Second))
	late := offer(t.Context(), line, now.Add(319*ms))
	inTime := offer(t.Context(), line, now.Add(321*ms))
	check.Equal(t, line.take(now), []*query{inTime})
	check.Equal(t, <-gone.done, context.Canceled)
	check.Equal(t, <-late.done, errOverloaded)
}

func TestTheBacklogBoundsAFastDevicesLine(t *testing.T) {
	line := newQueue(2, pace{time.Second, time.Microsecond})
	check.Equal(t, []bool{line.reserve(), line.reserve(), line.reserve()}, []bool{true, true, false})
	line.unreserve()
	check.Equal(t, line.full(), false)
}
