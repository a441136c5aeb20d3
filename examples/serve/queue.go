package serve

import (
	"errors"
	"slices"
	"sync"
	"time"
)

var errOverloaded = errors.New("too many requests are waiting")

// A queue holds requests until their batch, and admits only as many as can be answered in time.
// A longer line would not get more done: the device would work on requests that then expire.
type queue[Job, Result any] struct {
	backlog int           // the most that may wait, however fast the device is
	arrived chan struct{} // it has a value when there may be a batch to take

	mu          sync.Mutex
	pace        pace
	reserved    int // requests that are being decoded; each counts as one unit of work until then
	waiting     []*request[Job, Result]
	waitingCost int
	runningCost int
}

func newQueue[Job, Result any](limits Limits) *queue[Job, Result] {
	return &queue[Job, Result]{backlog: limits.Backlog, arrived: make(chan struct{}, 1), pace: newPace(limits)}
}

// full reports whether reserve would fail now.
func (line *queue[Job, Result]) full() bool {
	line.mu.Lock()
	defer line.mu.Unlock()
	return !line.hasRoom(1)
}

// hasRoom reports whether one more request of some cost may wait. It needs the lock.
func (line *queue[Job, Result]) hasRoom(cost int) bool {
	requests := line.reserved + len(line.waiting) + 1
	work := line.reserved + line.waitingCost + cost
	return requests <= line.backlog && work <= line.pace.limit(line.runningCost)
}

// reserve takes a place in the line, if there is one. Either add or unreserve must follow.
func (line *queue[Job, Result]) reserve() bool {
	line.mu.Lock()
	defer line.mu.Unlock()
	if !line.hasRoom(1) {
		return false
	}
	line.reserved++
	return true
}

func (line *queue[Job, Result]) unreserve() {
	line.mu.Lock()
	defer line.mu.Unlock()
	line.reserved--
}

// add puts a request in a reserved place. It fails if the request is more than the one unit that was
// reserved, and the rest does not fit. An empty line takes any request, so that the pace can recover.
func (line *queue[Job, Result]) add(r *request[Job, Result]) bool {
	line.mu.Lock()
	defer line.mu.Unlock()
	line.reserved--
	if r.cost > 1 && len(line.waiting) > 0 && !line.hasRoom(r.cost) {
		return false
	}
	line.waiting = append(line.waiting, r)
	line.waitingCost += r.cost
	select {
	case line.arrived <- struct{}{}:
	default:
	}
	return true
}

// take returns the next batch, which is empty if nothing waits. Small requests may pass large ones, in
// up to half of the batch. The rest of it goes to the oldest requests, so none is starved.
func (line *queue[Job, Result]) take(now time.Time) (b batch[Job, Result]) {
	line.mu.Lock()
	defer line.mu.Unlock()
	line.endHopeless(now)
	line.removeFinished()
	if len(line.waiting) == 0 {
		return b
	}

	size := line.pace.batchSize()
	slack := line.slack(now)
	b.takeJob(line.waiting[0]) // even if that job alone is more than a batch
	forSmall := b.cost + min(size/2, slack)
	for _, r := range line.waiting {
		if b.cost+r.cost <= forSmall {
			b.fill(r, forSmall)
		}
	}
	for _, r := range line.waiting {
		b.fill(r, size)
		if len(r.jobs) > 0 {
			break
		}
	}
	line.removeFinished()
	line.runningCost = b.cost
	return b
}

// endHopeless ends the requests whose clients have gone, and refuses those that would expire during
// the next batch.
func (line *queue[Job, Result]) endHopeless(now time.Time) {
	for _, r := range line.waiting {
		deadline, _ := r.ctx.Deadline()
		switch {
		case r.ctx.Err() != nil:
			r.end(r.ctx.Err())
		case line.pace.tooLate(deadline.Sub(now)):
			r.end(errOverloaded)
		}
	}
}

// removeFinished leaves in the line only the requests that still need a batch.
func (line *queue[Job, Result]) removeFinished() {
	line.waiting = slices.DeleteFunc(line.waiting, func(r *request[Job, Result]) bool {
		return r.ended || len(r.jobs) == 0
	})
	line.waitingCost = 0
	for _, r := range line.waiting {
		line.waitingCost += r.cost
	}
}

// slack is how much work could go ahead of the whole line without making any request in it late.
func (line *queue[Job, Result]) slack(now time.Time) int {
	slack := line.pace.capacity()
	work := 0
	for _, r := range line.waiting {
		work += r.cost
		deadline, _ := r.ctx.Deadline()
		slack = min(slack, line.pace.workWithin(deadline.Sub(now))-work)
	}
	return slack
}

// finish frees the room of the batch that was taken last, and learns from its time.
func (line *queue[Job, Result]) finish(took time.Duration) {
	line.mu.Lock()
	defer line.mu.Unlock()
	line.pace.observe(line.runningCost, took)
	line.runningCost = 0
}

// idleLimit is how much work may wait when no batch is running.
func (line *queue[Job, Result]) idleLimit() int {
	line.mu.Lock()
	defer line.mu.Unlock()
	return line.pace.limit(0)
}
