package main

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/clgo-dev/clgo/examples/search/vectors"
)

const maxBatch = 64

var errOverloaded = errors.New("too many queries are waiting")

// A batcher turns the queries that arrive during one product into the next, so a lone query never
// waits for company.
type batcher struct {
	index   *index
	timeout time.Duration
	waiting chan *query
}

type query struct {
	ctx     context.Context
	vector  []float32
	k       int
	matches []vectors.Match
	done    chan error
}

func (b *batcher) search(ctx context.Context, vector []float32, k int) ([]vectors.Match, error) {
	ctx, cancel := context.WithTimeout(ctx, b.timeout)
	defer cancel()
	q := &query{ctx: ctx, vector: vector, k: k, done: make(chan error, 1)}
	select {
	case b.waiting <- q:
	default:
		return nil, errOverloaded
	}
	select {
	case err := <-q.done:
		return q.matches, err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// run answers queries until ctx ends.
func (b *batcher) run(ctx context.Context) {
	for {
		select {
		case <-ctx.Done():
			return
		case q := <-b.waiting:
			batch := []*query{q}
			for len(batch) < maxBatch && len(b.waiting) > 0 {
				batch = append(batch, <-b.waiting)
			}
			b.answer(ctx, slices.DeleteFunc(batch, func(q *query) bool { return q.ctx.Err() != nil }))
		}
	}
}

func (b *batcher) answer(ctx context.Context, batch []*query) {
	if len(batch) == 0 {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, b.timeout)
	defer cancel()
	joined, k := make([]float32, 0, len(batch)*b.index.dim), 0
	for _, q := range batch {
		joined, k = append(joined, q.vector...), max(k, q.k)
	}
	matches, err := b.index.search(ctx, joined, k)
	batchSizes.Observe(float64(len(batch)))
	for i, q := range batch {
		q.matches = matches[i][:min(q.k, len(matches[i]))]
		q.done <- err
	}
}
