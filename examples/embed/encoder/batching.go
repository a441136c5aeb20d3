package encoder

import (
	"math"
	"slices"
)

// A batching says which batches suit a device.
type batching struct {
	maxTokens int // in a batch, padding included, unless one text has more
	overhead  int // the time that a batch takes whatever its size, as a number of tokens
}

var (
	gpuBatching = batching{maxTokens: 32768, overhead: 4000}
	cpuBatching = batching{maxTokens: 4096, overhead: 32}
)

// plan returns the indices of the texts in each batch, the longest first. It weighs the time that
// padding wastes against that of more batches.
func (b batching) plan(texts [][]int32) (batches [][]int) {
	order := make([]int, len(texts))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(i, j int) int { return len(texts[j]) - len(texts[i]) })

	// The order may be cut into groups wherever the length changes.
	var cuts []int
	for place := range order {
		if place == 0 || len(texts[order[place]]) != len(texts[order[place-1]]) {
			cuts = append(cuts, place)
		}
	}
	last := len(cuts)
	cuts = append(cuts, len(order))

	// The texts from cuts[i] on cost least[i] at best, and their first group then ends at cuts[next[i]].
	least, next := make([]int, len(cuts)), make([]int, len(cuts))
	for i := last - 1; i >= 0; i-- {
		least[i] = math.MaxInt
		for j := i + 1; j <= last; j++ {
			cost := b.cost(cuts[j]-cuts[i], len(texts[order[cuts[i]]])) + least[j]
			if cost < least[i] {
				least[i], next[i] = cost, j
			}
		}
	}

	for i := 0; i < last; i = next[i] {
		group := order[cuts[i]:cuts[next[i]]]
		batches = slices.AppendSeq(batches, slices.Chunk(group, b.textsInBatch(len(texts[group[0]]))))
	}
	return batches
}

// cost is the time for a group of texts that are padded to one length, as a number of tokens.
func (b batching) cost(texts, length int) int {
	batches := (texts-1)/b.textsInBatch(length) + 1
	return texts*length + batches*b.overhead
}

func (b batching) textsInBatch(length int) int { return max(b.maxTokens/length, 1) }
