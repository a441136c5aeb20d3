package main

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/clgo-dev/clgo/cl"
	"github.com/clgo-dev/clgo/examples/search/vectors"
)

const (
	floatBytes = 4

	// maxBlockRows bounds a batch's scores to 256 MiB, however large the index is.
	maxBlockRows = 1 << 20

	// maxDim bounds a batch's queries, which the host holds too, to 1 GiB.
	maxDim = 1 << 22
)

// An index is the vectors, split over devices.
type index struct {
	dim    int
	shards []*shard
}

// A device is an OpenCL device, and the bytes that the index may use on it.
type device struct {
	*cl.Device
	memory, largestBuffer int64
}

// blockRows is how many rows a block may have, so that its vectors fit in one buffer, and so do a
// full batch's scores. It fails if the device cannot hold and search that many rows in all.
func (d device) blockRows(rows, dim int) (int, error) {
	longest := min(d.largestBuffer/floatBytes/maxBatch, maxDim) // a batch's queries are one buffer too
	if int64(dim) > longest {
		return 0, fmt.Errorf("vectors of %d elements are too long; on %s the limit is %d", dim, d.Name(), longest)
	}
	blockRows := int(min(d.largestBuffer/floatBytes/int64(max(dim, maxBatch)), maxBlockRows))

	// These are floats because the sizes may overflow an integer.
	stored := float64(rows) * float64(dim)
	batch := maxBatch * float64(dim+min(rows, blockRows)) // its queries and scores
	needed := floatBytes * (stored + batch)
	if needed > float64(d.memory) {
		return 0, fmt.Errorf("%d vectors of %d elements need %.4g GiB, and %s has %.4g GiB; use fewer vectors or more devices",
			rows, dim, needed/(1<<30), d.Name(), float64(d.memory)/(1<<30))
	}
	return blockRows, nil
}

// newIndex gives each device an equal share of the rows. It checks the sizes before it reads any.
func newIndex(ctx context.Context, devices []device, source vectors.Source) (*index, error) {
	rows, dim := source.Shape()
	share := (rows-1)/len(devices) + 1
	blockRows := make([]int, len(devices))
	for i, d := range devices {
		var err error
		blockRows[i], err = d.blockRows(share, dim)
		if err != nil {
			return nil, err
		}
	}
	x := &index{dim: dim}
	for i, d := range devices {
		first, end := i*rows/len(devices), (i+1)*rows/len(devices)
		sh, err := newShard(ctx, d.Device, source, first, end, blockRows[i])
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
