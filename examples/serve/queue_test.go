package serve

import (
	"context"
	"slices"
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

// In these tests a job is its own cost.
type (
	testQueue   = queue[int, int]
	testRequest = request[int, int]
)

func ownCost(job int) int { return job }

// offer adds a request with a deadline, and returns nil if it is refused.
func offer(ctx context.Context, line *testQueue, deadline time.Time, jobs ...int) *testRequest {
	r := newRequest[int, int](due{ctx, deadline}, jobs, ownCost)
	if !line.reserve() || !line.add(r) {
		return nil
	}
	return r
}

// simulate runs clients for a minute of made-up time, with a timeout of a second. Each asks again as
// soon as it can. It returns how many queries were answered in time, and how many were admitted and
// then were not.
func simulate(t *testing.T, clients int, batchTime func(queries int) time.Duration) (good, failed int) {
	line := newQueue[int, int](limitsAt(batchTime(64) / 64))
	var now time.Time
	end := now.Add(time.Minute)
	askAgain := func(busy int) {
		for range clients - busy - len(line.waiting) {
			if offer(t.Context(), line, now.Add(time.Second), 1) == nil {
				return
			}
		}
	}
	askAgain(0)
	for now.Before(end) {
		waited := len(line.waiting)
		batch := line.take(now).owners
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
	line := newQueue[int, int](limitsAt(5 * ms)) // a batch takes 320 ms
	var now time.Time
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	gone := offer(ended, line, now.Add(time.Second), 1)
	late := offer(t.Context(), line, now.Add(319*ms), 1)
	inTime := offer(t.Context(), line, now.Add(321*ms), 1)
	check.Equal(t, line.take(now).owners, []*testRequest{inTime})
	check.Equal(t, <-gone.done, context.Canceled)
	check.Equal(t, <-late.done, errOverloaded)
}

func TestTheBacklogBoundsAFastDevicesLine(t *testing.T) {
	limits := limitsAt(time.Microsecond)
	limits.Backlog = 2
	line := newQueue[int, int](limits)
	check.Equal(t, []bool{line.reserve(), line.reserve(), line.reserve()}, []bool{true, true, false})
	line.unreserve()
	check.Equal(t, line.full(), false)
}

func TestSmallRequestsPassALargeOneInHalfOfABatch(t *testing.T) {
	line := newQueue[int, int](limitsAt(ms))
	var now time.Time
	deadline := now.Add(time.Second)
	offer(t.Context(), line, deadline, slices.Repeat([]int{16}, 20)...)
	for _, cost := range []int{10, 11, 12, 9} {
		offer(t.Context(), line, deadline, cost)
	}
	check.Equal(t, line.take(now).jobs, []int{16, 10, 11, 9, 16})
	check.Equal(t, line.take(now).jobs, []int{16, 12, 16, 16})
	check.Equal(t, line.take(now).jobs, []int{16, 16, 16, 16})
}

func TestALargeRequestEndsInTimeAmongSmallOnesThatNeverStop(t *testing.T) {
	for _, jobs := range []int{10, 25, 48} { // the last is all that the line admits
		line := newQueue[int, int](limitsAt(ms))
		var now time.Time
		deadline := now.Add(time.Second)
		large := offer(t.Context(), line, deadline, slices.Repeat([]int{16}, jobs)...)
		for len(large.jobs) > 0 && !large.ended {
			for range 20 {
				offer(t.Context(), line, now.Add(time.Second), 4)
			}
			took := time.Duration(line.take(now).cost) * ms
			now = now.Add(took)
			line.finish(took)
		}
		if large.ended || now.After(deadline) {
			t.Errorf("%d of %d jobs were left, with %v to go", len(large.jobs), jobs, deadline.Sub(now))
		}
	}
}

func TestAJobLargerThanABatchIsNotStarved(t *testing.T) {
	line := newQueue[int, int](limitsAt(ms))
	var now time.Time
	deadline := now.Add(time.Second)
	large := offer(t.Context(), line, deadline, 100)
	offer(t.Context(), line, deadline, 4)
	check.Equal(t, line.take(now).jobs, []int{100, 4})
	check.Equal(t, len(large.jobs), 0)
}

func TestAdmissionCountsARequestsWholeCost(t *testing.T) {
	line := newQueue[int, int](limitsAt(ms)) // 768 units may wait
	deadline := time.Time{}.Add(time.Second)
	var admitted []bool
	for _, cost := range []int{700, 69, 68, 1} {
		admitted = append(admitted, offer(t.Context(), line, deadline, cost) != nil)
	}
	check.Equal(t, admitted, []bool{true, false, true, false})
	check.Equal(t, line.reserved, 0)
}

func TestAnEmptyLineTakesAnyRequestSoThatThePaceCanRecover(t *testing.T) {
	line := newQueue[int, int](limitsAt(time.Hour))
	check.Equal(t, offer(t.Context(), line, time.Time{}.Add(time.Second), 100, 100) != nil, true)
}
