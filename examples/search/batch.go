package main

import (
	"context"
	"time"

	"github.com/clgo-dev/clgo/examples/search/vectors"
)

// maxBatch is the most queries in one product. A CPU gains little from more, and a GPU already
// answers batches of this size about as fast as its host can decode them.
const maxBatch = 64

// A query asks for the k vectors that are nearest to one of length one.
type query struct {
	vector []float32
	k      int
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

// searchBatch answers the queries with one product.
func (x *index) searchBatch(ctx context.Context, batch []query) ([][]vectors.Match, error) {
	queries := vectors.NewSet(len(batch), x.dim)
	k := 0
	for i, q := range batch {
		copy(queries.Row(i), q.vector)
		k = max(k, q.k)
	}
	matches, err := x.search(ctx, queries, k)
	if err != nil {
		return nil, err
	}
	for i, q := range batch {
		matches[i] = matches[i][:min(q.k, len(matches[i]))]
	}
	return matches, nil
}
