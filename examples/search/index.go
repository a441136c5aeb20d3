package main

import (
	"context"
	"errors"
	"sync"

	"github.com/clgo-dev/clgo/cl"
	"github.com/clgo-dev/clgo/cl/array"
	"github.com/clgo-dev/clgo/examples/search/vectors"
)

// An index is the vectors, split over devices.
type index struct {
	dim    int
	shards []*shard
}

type shard struct {
	context *cl.Context
	engine  *array.Engine
	vectors *array.Array[float32]
	first   int // the index of its first row
}

func newIndex(ctx context.Context, devices []*cl.Device, set vectors.Set) (*index, error) {
	x := &index{dim: set.Dim}
	for i, device := range devices {
		first, end := i*set.Rows/len(devices), (i+1)*set.Rows/len(devices)
		c, err := cl.NewContext([]*cl.Device{device})
		if err != nil {
			return nil, err
		}
		engine, err := array.NewEngine(c)
		if err != nil {
			return nil, err
		}
		part, err := array.Share(ctx, engine, set.Data[first*set.Dim:end*set.Dim], end-first, set.Dim)
		if err != nil {
			return nil, err
		}
		x.shards = append(x.shards, &shard{c, engine, part, first})
	}
	_, err := x.search(ctx, set.Row(0), 1) // compiles all that any later batch needs
	return x, err
}

// search returns the k best matches for each of the queries, which lie end to end.
func (x *index) search(ctx context.Context, queries []float32, k int) ([][]vectors.Match, error) {
	count := len(queries) / x.dim
	matches, errs := make([][]vectors.Match, count), make([]error, len(x.shards))
	var mu sync.Mutex
	var wg sync.WaitGroup
	for i, shard := range x.shards {
		wg.Go(func() {
			scores, rows, err := shard.search(ctx, queries, count, k)
			errs[i] = err
			mu.Lock()
			defer mu.Unlock()
			for j, row := range rows {
				query := j / (len(rows) / count)
				matches[query] = append(matches[query], vectors.Match{Index: shard.first + int(row), Score: scores[j]})
			}
		})
	}
	wg.Wait()
	for i := range matches {
		matches[i] = vectors.Best(matches[i], k)
	}
	return matches, errors.Join(errs...)
}

func (shard *shard) search(ctx context.Context, queries []float32, count, k int) ([]float32, []int32, error) {
	s, err := shard.engine.Begin(ctx)
	if err != nil {
		return nil, nil, err
	}
	defer s.End()
	best, where := array.TopK(s, array.MatMul(s, array.From(s, queries, count, len(queries)/count), shard.vectors.T()), k)
	scores, _ := best.Read(s) // the second Read reports a failure of either
	rows, err := where.Read(s)
	return scores, rows, err
}

// health is nil until a device is lost.
func (x *index) health() (err error) {
	for _, shard := range x.shards {
		err = errors.Join(err, shard.context.Err())
	}
	return err
}
