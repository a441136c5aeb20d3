// Package serve is what the examples' HTTP services share: batching, deadlines, overload handling,
// metrics and a clean shutdown.
//
// A request is one or more jobs, and each job has a cost, in units that the service chooses. The jobs
// that arrive during one batch form the next, so a lone request never waits for company. A request
// is admitted only if it can be answered in time at the measured pace. The rest get a 503.
package serve

import (
	"context"
	"time"
)

// A Config describes a service.
type Config[Job, Result any] struct {
	Limits
	Metrics

	// Cost is the work of a job, and is at least one. If Cost is nil, every job costs one.
	Cost func(Job) int
	// Batch returns a result for each job. Only one call runs at a time.
	Batch func(context.Context, []Job) ([]Result, error)
	// Health returns nil while the service can answer.
	Health func() error
	// FormatError makes the body of a failure. If FormatError is nil, that is a line of plain text.
	FormatError func(status int, err error) (contentType string, body []byte)
	// Overloaded is what a refused client is told. If Overloaded is nil, that is "too many requests are waiting".
	Overloaded error
}

// Limits bound the work that a service takes on.
type Limits struct {
	Timeout   time.Duration // each request's deadline
	Backlog   int           // the most requests that may wait, however fast the device is
	BodyBytes int64         // the size of the largest request
	BatchCost int           // the most work in a batch; a job of more than half of this can overrun it
	BatchTime time.Duration // how long a batch may take; zero leaves that to the timeout
	UnitTime  time.Duration // a full batch's time divided by its cost, as measured at the start
}

// Capacity is how much work can be done within the timeout, at the pace measured at the start.
func (l Limits) Capacity() int {
	p := newPace(l)
	return p.capacity()
}

// A Service answers requests in batches. Its methods are safe to call from any goroutine.
type Service[Job, Result any] struct {
	config   Config[Job, Result]
	queue    *queue[Job, Result]
	bodies   *bodyRoom
	refuser  refuser
	failures failureLog
}

// New returns a service that admits requests. It answers them once Run or Listen is called.
func New[Job, Result any](config Config[Job, Result]) *Service[Job, Result] {
	if config.Cost == nil {
		config.Cost = func(Job) int { return 1 }
	}
	if config.FormatError == nil {
		config.FormatError = plainText
	}
	if config.Overloaded == nil {
		config.Overloaded = errOverloaded
	}
	s := &Service[Job, Result]{
		config: config,
		queue:  newQueue[Job, Result](config.Limits),
		bodies: newBodyRoom(config.BodyBytes),
	}
	config.CostLimit.Set(float64(s.queue.idleLimit()))
	return s
}
