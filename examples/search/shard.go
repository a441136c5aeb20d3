package main

import (
	"context"

	"github.com/clgo-dev/clgo/cl"
	"github.com/clgo-dev/clgo/cl/array"
	"github.com/clgo-dev/clgo/examples/search/vectors"
)

// A shard is the rows that one device holds.
type shard struct {
	context *cl.Context
	engine  *array.Engine
	blocks  []block
}

// A block is the rows in one buffer.
type block struct {
	vectors     matrix
	first, rows int
}

// newShard copies the rows from first up to end to a device, in as few blocks as it allows.
func newShard(ctx context.Context, d device, f format, source vectors.Source, first, end int) (*shard, error) {
	c, err := cl.NewContext([]*cl.Device{d.Device})
	if err != nil {
		return nil, err
	}
	engine, err := array.NewEngine(c)
	if err != nil {
		return nil, err
	}
	sh := &shard{context: c, engine: engine}
	_, dim := source.Shape()
	for first < end {
		rows := min(d.blockRows(f, dim), end-first)
		b, err := sh.newBlock(ctx, f, source, first, rows)
		if err != nil {
			return nil, err
		}
		sh.blocks = append(sh.blocks, b)
		first += rows
	}
	return sh, nil
}

// newBlock fills a buffer a piece at a time, so neither the host nor the device holds a copy of it.
func (sh *shard) newBlock(ctx context.Context, f format, source vectors.Source, first, rows int) (block, error) {
	_, dim := source.Shape()
	m, err := f.newMatrix(sh.context, rows, dim)
	if err != nil {
		return block{}, err
	}
	err = vectors.Stream(source, first, first+rows, func(row int, piece vectors.Set) error {
		s, err := sh.engine.Begin(ctx)
		if err != nil {
			return err
		}
		defer s.End()
		m.write(s, row-first, piece)
		return s.Wait()
	})
	return block{m, first, rows}, err
}

// search returns the shard's k best matches for each query.
func (sh *shard) search(ctx context.Context, queries vectors.Set, k int) ([][]vectors.Match, error) {
	s, err := sh.engine.Begin(ctx)
	if err != nil {
		return nil, err
	}
	defer s.End()
	onDevice := array.From(s, queries.Data, queries.Rows, queries.Dim)
	matches := make([][]vectors.Match, queries.Rows)
	for _, b := range sh.blocks {
		scores, rows, err := b.search(s, onDevice, k)
		if err != nil {
			return nil, err
		}
		found := min(k, b.rows)
		for query := range matches {
			for i := query * found; i < (query+1)*found; i++ {
				matches[query] = append(matches[query], vectors.Match{Index: b.first + int(rows[i]), Score: scores[i]})
			}
			matches[query] = vectors.Best(matches[query], k)
		}
	}
	return matches, nil
}

// search returns the k best scores for one query after another, and their rows within the block.
func (b block) search(s *array.Scope, queries *array.Array[float32], k int) ([]float32, []int32, error) {
	best, where := b.vectors.best(s, queries, k)
	defer best.Release()
	defer where.Release()
	scores, _ := best.Read(s) // the second Read reports a failure of either
	rows, err := where.Read(s)
	return scores, rows, err
}
