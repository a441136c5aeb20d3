package main

import (
	"math"
	"testing"

	"github.com/clgo-dev/clgo/cl"
	"github.com/clgo-dev/clgo/examples/search/vectors"
	"github.com/clgo-dev/clgo/internal/check"
)

// smallDevice is the best device, with a GiB of memory and a limit on its buffers.
func smallDevice(largestBuffer int64) device {
	return device{check.Must(cl.FindDevice("")), 1 << 30, largestBuffer}
}

func TestAnIndexLargerThanABufferIsSearchedInBlocks(t *testing.T) {
	// With 3 elements a batch's scores outgrow a buffer first, and with 100 the vectors do.
	for dim, blockRows := range map[int]int{3: 250, 100: 160} {
		source := vectors.RandomSource{Seed: 1, Rows: 4*blockRows + 3, Dim: dim}
		x := check.Must(newIndex(t.Context(), []device{smallDevice(64000)}, source))
		var sizes []int
		for _, b := range x.shards[0].blocks {
			sizes = append(sizes, b.rows)
		}
		check.Equal(t, sizes, []int{blockRows, blockRows, blockRows, blockRows, 3})

		queries := vectors.Random(2, maxBatch, dim)
		for _, k := range []int{10, 300} {
			var answers []vectors.Answer
			for i, matches := range check.Must(x.search(t.Context(), queries, k)) {
				answers = append(answers, vectors.Answer{Query: queries.Row(i), K: k, Matches: matches})
			}
			check.Equal(t, len(answers), maxBatch)
			check.OK(t, vectors.Verify(source, answers...))
		}
	}
}

func TestSizesThatCannotFitAreRefused(t *testing.T) {
	devices := []device{smallDevice(1 << 28)}
	for _, c := range []struct {
		rows, dim int
		want      string
	}{
		{1 << 30, 1024, "1073741824 vectors of 1024 elements need 4096 GiB"},
		{1 << 18, 1024, "has 1 GiB"}, // the vectors alone would just fit
		{math.MaxInt, 768, "use fewer vectors or more devices"},
		{1, 1<<20 + 1, "the limit is 1048576"},
		{math.MaxInt, math.MaxInt, "too long"},
	} {
		check.Fails(t, check.Err(newIndex(t.Context(), devices, vectors.RandomSource{Rows: c.rows, Dim: c.dim})), nil, c.want)
	}
}
