package encoder

import (
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"
)

func textsOf(lengths ...[]int) (texts [][]int32) {
	for _, length := range slices.Concat(lengths...) {
		texts = append(texts, make([]int32, length))
	}
	return texts
}

func many(count, length int) []int { return slices.Repeat([]int{length}, count) }

func TestPlans(t *testing.T) {
	type shape struct{ texts, tokens int }
	for _, c := range []struct {
		name     string
		batching batching
		texts    [][]int32
		want     []shape
	}{
		{"nothing", gpuBatching, nil, nil},
		{"a full batch", gpuBatching, textsOf(many(256, 128)), []shape{{256, 128}}},
		{"one too many", gpuBatching, textsOf(many(257, 128)), []shape{{256, 128}, {1, 128}}},
		{"a GPU pads", gpuBatching, textsOf(many(32, 10), many(32, 40)), []shape{{64, 40}}},
		{"a CPU does not", cpuBatching, textsOf(many(32, 10), many(32, 40)), []shape{{32, 40}, {32, 10}}},
		{"a CPU pads a little", cpuBatching, textsOf([]int{10, 12, 11}), []shape{{3, 12}}},
		{"one long text", gpuBatching, textsOf(many(63, 12), many(1, 256)), []shape{{1, 256}, {63, 12}}},
		{"a text beyond the bound", batching{maxTokens: 8}, textsOf(many(2, 9)), []shape{{1, 9}, {1, 9}}},
	} {
		var got []shape
		for _, batch := range c.batching.plan(c.texts) {
			got = append(got, shape{len(batch), len(c.texts[batch[0]])})
		}
		if !reflect.DeepEqual(got, c.want) {
			t.Errorf("%s: got %v, want %v", c.name, got, c.want)
		}
	}
}

func TestAPlanHasEveryTextOnceAndLittlePadding(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 8))
	lengths, tokens := make([]int, 5000), 0
	for i := range lengths {
		lengths[i] = 1 + random.IntN(512)
		tokens += lengths[i]
	}
	for _, b := range []batching{gpuBatching, cpuBatching} {
		times, padded := make([]int, len(lengths)), 0
		for _, batch := range b.plan(textsOf(lengths)) {
			longest := lengths[batch[0]]
			padded += len(batch) * longest
			for _, i := range batch {
				times[i]++
				if lengths[i] > longest || len(batch)*longest > b.maxTokens {
					t.Fatalf("%+v: a batch of %d × %d has a text of %d", b, len(batch), longest, lengths[i])
				}
			}
		}
		if slices.Min(times) != 1 || slices.Max(times) != 1 || padded > tokens*11/10 {
			t.Errorf("%+v: texts occur %d to %d times, and %d tokens became %d", b, slices.Min(times), slices.Max(times), tokens, padded)
		}
	}
}
