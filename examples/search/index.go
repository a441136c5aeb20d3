package main

import (
	"context"
	"errors"
	"sync"

	"github.com/clgo-dev/clgo/examples/search/vectors"
)

// An index is the vectors, split over devices.
type index struct {
	dim    int
	shards []*shard
}

// newIndex gives each device an equal share of the rows. It checks the sizes before it reads any.
func newIndex(ctx context.Context, devices []device, f format, source vectors.Source) (*index, error) {
	rows, dim := source.Shape()
	if err := checkSizes(devices, f, rows, dim); err != nil {
		return nil, err
	}
	x := &index{dim: dim}
	for i, d := range devices {
		first, end := i*rows/len(devices), (i+1)*rows/len(devices)
		sh, err := newShard(ctx, d, f, source, first, end)
		if err != nil {
			return nil, err
		}
		x.shards = append(x.shards, sh)
	}
	return x, nil
}

// search returns the k best matches for each query.
func (x *index) search(ctx context.Context, queries vectors.Set, k int) ([][]vectors.Match, error) {
	found := make([][][]vectors.Match, len(x.shards))
	errs := make([]error, len(x.shards))
	var wg sync.WaitGroup
	for i, sh := range x.shards {
		wg.Go(func() { found[i], errs[i] = sh.search(ctx, queries, k) })
	}
	wg.Wait()
	if err := errors.Join(errs...); err != nil {
		return nil, err
	}
	matches := make([][]vectors.Match, queries.Rows)
	for query := range matches {
		for _, ofShard := range found {
			matches[query] = append(matches[query], ofShard[query]...)
		}
		matches[query] = vectors.Best(matches[query], k)
	}
	return matches, nil
}

// health is nil until a device is lost.
func (x *index) health() (err error) {
	for _, sh := range x.shards {
		err = errors.Join(err, sh.context.Err())
	}
	return err
}
