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

// A block is the rows in one buffer. A search makes the scores of one block at a time.
type block struct {
	vectors     *cl.Buffer[float32]
	first, rows int
}

// newShard copies the rows from first up to end to a device, in blocks of at most blockRows.
func newShard(ctx context.Context, device *cl.Device, source vectors.Source, first, end, blockRows int) (*shard, error) {
	c, err := cl.NewContext([]*cl.Device{device})
	if err != nil {
		return nil, err
	}
	engine, err := array.NewEngine(c)
	if err != nil {
		return nil, err
	}
	q, err := c.CreateCommandQueue(device, 0)
	if err != nil {
		return nil, err
	}
	defer q.Release()
	sh := &shard{context: c, engine: engine}
	for ; first < end; first += blockRows {
		b, err := newBlock(ctx, q, source, first, min(blockRows, end-first))
		if err != nil {
			return nil, err
		}
		sh.blocks = append(sh.blocks, b)
	}
	return sh, nil
}

// newBlock fills a buffer a piece at a time, so the host never holds a copy of it.
func newBlock(ctx context.Context, q *cl.CommandQueue, source vectors.Source, first, rows int) (block, error) {
	_, dim := source.Shape()
	buffer, err := cl.NewBuffer[float32](q.Context(), rows*dim)
	if err != nil {
		return block{}, err
	}
	err = vectors.Stream(source, first, first+rows, func(row int, piece vectors.Set) error {
		return buffer.Write(ctx, q, (row-first)*dim, piece.Data)
	})
	return block{buffer, first, rows}, err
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
	all := array.MatMul(s, queries, array.FromBuffer(s, b.vectors, b.rows, -1).T())
	defer all.Release() // the next block reuses its memory
	best, where := array.TopK(s, all, k)
	defer best.Release()
	defer where.Release()
	scores, _ := best.Read(s) // the second Read reports a failure of either
	rows, err := where.Read(s)
	return scores, rows, err
}
