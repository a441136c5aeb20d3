package serve

import (
	"context"
	"time"
)

// submit waits for the results of a request for which a place in the queue is reserved.
func (s *Service[Job, Result]) submit(ctx context.Context, jobs []Job) ([]Result, error) {
	ctx, cancel := context.WithTimeout(ctx, s.config.Timeout)
	defer cancel()
	r := newRequest[Job, Result](ctx, jobs, s.config.Cost)
	if !s.queue.add(r) {
		return nil, errOverloaded
	}
	select {
	case err := <-r.done:
		return r.results, err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// Run answers requests until ctx ends. It is for a caller that has its own server, in place of Listen.
// Only one call may run at a time.
func (s *Service[Job, Result]) Run(ctx context.Context) {
	for ctx.Err() == nil {
		if b := s.queue.take(time.Now()); len(b.jobs) > 0 {
			s.answer(ctx, b)
			continue
		}
		select {
		case <-s.queue.arrived:
		case <-ctx.Done():
		}
	}
}

func (s *Service[Job, Result]) answer(ctx context.Context, b batch[Job, Result]) {
	ctx, cancel := context.WithTimeout(ctx, s.config.Timeout)
	defer cancel()
	start := time.Now()
	results, err := s.config.Batch(ctx, b.jobs)
	s.queue.finish(time.Since(start)) // before the answers, so that their clients find room again
	s.config.CostLimit.Set(float64(s.queue.idleLimit()))
	s.config.BatchCosts.Observe(float64(b.cost))
	for i, r := range b.owners {
		if err != nil {
			r.end(err)
		} else {
			r.deliver(results[i])
		}
	}
}
