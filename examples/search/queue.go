package main

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/clgo-dev/clgo/examples/search/vectors"
)

var errOverloaded = errors.New("too many queries are waiting")

// A query is one request on its way through the service.
type query struct {
	ctx     context.Context // it has a deadline
	vector  []float32
	k       int
	matches []vectors.Match
	done    chan error // it has room for the one result
}

// A queue holds queries until their batch, and admits only as many as can be answered in time.
// A longer line would not get more done: the device would work on queries that then expire.
type queue struct {
	backlog int           // the most that may wait, however fast the device is
	arrived chan struct{} // it has a value when there may be a batch to take

	mu       sync.Mutex
	pace     pace
	reserved int // queries that are being decoded
	waiting  []*query
	running  int
}

func newQueue(backlog int, p pace) *queue {
	queryLimit.Set(float64(p.limit(0)))
	return &queue{backlog: backlog, arrived: make(chan struct{}, 1), pace: p}
}

// full reports whether reserve would fail now.
func (line *queue) full() bool {
	line.mu.Lock()
	defer line.mu.Unlock()
	return !line.hasRoom()
}

// hasRoom needs the lock.
func (line *queue) hasRoom() bool {
	return line.reserved+len(line.waiting) < min(line.backlog, line.pace.limit(line.running))
}

// reserve takes a place in the line, if there is one. Either add or unreserve must follow.
func (line *queue) reserve() bool {
	line.mu.Lock()
	defer line.mu.Unlock()
	if !line.hasRoom() {
		return false
	}
	line.reserved++
	return true
}

func (line *queue) unreserve() {
	line.mu.Lock()
	defer line.mu.Unlock()
	line.reserved--
}

// add puts a query in a reserved place.
func (line *queue) add(q *query) {
	line.mu.Lock()
	defer line.mu.Unlock()
	line.reserved--
	line.waiting = append(line.waiting, q)
	select {
	case line.arrived <- struct{}{}:
	default:
	}
}

// take returns the next batch, which is empty if nothing waits. On the way it drops the queries that
// have ended, and refuses those that would expire during the batch.
func (line *queue) take(now time.Time) (batch []*query) {
	line.mu.Lock()
	defer line.mu.Unlock()
	for len(line.waiting) > 0 && len(batch) < line.pace.batchSize() {
		q := line.waiting[0]
		line.waiting = line.waiting[1:]
		deadline, _ := q.ctx.Deadline()
		switch {
		case q.ctx.Err() != nil:
			q.done <- q.ctx.Err()
		case line.pace.tooLate(deadline.Sub(now)):
			q.done <- errOverloaded
		default:
			batch = append(batch, q)
		}
	}
	line.running = len(batch)
	return batch
}

// finish frees the places of the batch that was taken last, and learns from its time.
func (line *queue) finish(took time.Duration) {
	line.mu.Lock()
	defer line.mu.Unlock()
	line.pace.observe(line.running, took)
	line.running = 0
	queryLimit.Set(float64(line.pace.limit(0)))
}
