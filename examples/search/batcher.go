package main

import (
	"context"
	"time"

	"github.com/clgo-dev/clgo/examples/search/vectors"
)

// A batcher turns the queries that arrive during one product into the next, so a lone query never
// waits for company.
type batcher struct {
	index   *index
	timeout time.Duration
	queue   *queue
	refuser refuser
}

// warmUp compiles all that any batch needs, and then returns the time for each query of a full one.
func warmUp(ctx context.Context, x *index) (time.Duration, error) {
	if _, err := x.search(ctx, vectors.Random(0, 1, x.dim), defaultK); err != nil {
		return 0, err
	}
	queries := vectors.Random(0, maxBatch, x.dim)
	start := time.Now()
	_, err := x.search(ctx, queries, defaultK)
	return time.Since(start) / maxBatch, err
}

// search answers a query for which a place in the queue is reserved.
func (b *batcher) search(ctx context.Context, vector []float32, k int) ([]vectors.Match, error) {
	ctx, cancel := context.WithTimeout(ctx, b.timeout)
	defer cancel()
	q := &query{ctx: ctx, vector: vector, k: k, done: make(chan error, 1)}
	b.queue.add(q)
	select {
	case err := <-q.done:
		return q.matches, err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// run answers queries until ctx ends.
func (b *batcher) run(ctx context.Context) {
	for ctx.Err() == nil {
		if batch := b.queue.take(time.Now()); len(batch) > 0 {
			b.answer(ctx, batch)
			continue
		}
		select {
		case <-b.queue.arrived:
		case <-ctx.Done():
		}
	}
}

func (b *batcher) answer(ctx context.Context, batch []*query) {
	ctx, cancel := context.WithTimeout(ctx, b.timeout)
	defer cancel()
	start := time.Now()
	queries := vectors.NewSet(len(batch), b.index.dim)
	k := 0
	for i, q := range batch {
		copy(queries.Row(i), q.vector)
		k = max(k, q.k)
	}
	matches, err := b.index.search(ctx, queries, k)
	b.queue.finish(time.Since(start)) // before the answers, so that their clients find room again
	batchSizes.Observe(float64(len(batch)))
	for i, q := range batch {
		if err == nil {
			q.matches = matches[i][:min(q.k, len(matches[i]))]
		}
		q.done <- err
	}
}
