package encoder

import (
	"context"
	"errors"
	"math"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/clgo-dev/clgo/cl/array"
	"github.com/clgo-dev/clgo/cl/cltest"
	"github.com/clgo-dev/clgo/examples/embed/internal/tiny"
	"github.com/nlpodyssey/safetensors"
)

var mixedTexts = randomTexts(7, tiny.MaxTokens, 1, 17, 7, 2, 33, 16)

func wantPlainVectors(t *testing.T, m *Model, tolerance float64) {
	t.Helper()
	for i, vector := range embed(t, m, mixedTexts) {
		wantNear(t, vector, plainVector(mixedTexts[i]), tolerance)
	}
}

func TestEveryStoredTypeLoadsInBothTypes(t *testing.T) {
	for _, stored := range []safetensors.DType{safetensors.F32, safetensors.F16, safetensors.BF16} {
		t.Run(stored.String(), func(t *testing.T) {
			folder := tiny.Write(t)
			tiny.WriteWeights(t, folder, tiny.Weights(), stored)
			wantPlainVectors(t, load(t, folder), 1e-5)
			wantPlainVectors(t, load(t, folder, WithFloat16()), 2e-3)
		})
	}
}

func TestPoolings(t *testing.T) {
	for _, c := range []struct {
		want string
		file tiny.Object
	}{
		{"mean", tiny.Object{}},
		{"mean", tiny.Object{"pooling_mode": "mean", "pooling_mode_cls_token": true}},
		{"cls", tiny.Object{"pooling_mode_cls_token": true, "pooling_mode_mean_tokens": false}},
		{"cls", tiny.Object{"pooling_mode": []string{"cls"}}},
		{"max", tiny.Object{"pooling_mode_max_tokens": true}},
		{"mean_sqrt_len_tokens", tiny.Object{"pooling_mode_mean_sqrt_len_tokens": true}},
		{"weightedmean", tiny.Object{"pooling_mode_weightedmean_tokens": true}},
		{"lasttoken", tiny.Object{"pooling_mode_lasttoken": true}},
		{"lasttoken", tiny.Object{"pooling_mode": "lasttoken"}},
	} {
		t.Run(c.want, func(t *testing.T) {
			folder := tiny.Write(t)
			tiny.WriteJSON(t, folder, "modules.json", modulesOf("Transformer", "Pooling"))
			tiny.WriteJSON(t, folder, "1_Pooling/config.json", c.file)
			m := load(t, folder)
			m.batching = gpuBatching // which pads these texts into one batch
			for i, vector := range embed(t, m, mixedTexts) {
				wantNear(t, vector, plainPool(plainTokens(mixedTexts[i], plainGELU), plainPoolings[c.want]), 1e-4)
			}
		})
	}
}

func TestActivations(t *testing.T) {
	for name, activation := range map[string]func(float64) float64{
		"relu": func(x float64) float64 { return max(x, 0) },
		"silu": func(x float64) float64 { return x / (1 + math.Exp(-x)) },
		"gelu_new": func(x float64) float64 {
			return x / 2 * (1 + math.Tanh(math.Sqrt(2/math.Pi)*(x+0.044715*x*x*x)))
		},
	} {
		t.Run(name, func(t *testing.T) {
			folder := tiny.Write(t)
			tiny.WriteJSON(t, folder, "modules.json", modulesOf("Transformer", "Pooling"))
			set(t, folder, "config.json", tiny.Object{"hidden_act": name})
			text := randomTexts(9)
			wantNear(t, embed(t, load(t, folder), text)[0], plainPool(plainTokens(text[0], activation), plainMean), 2e-5)
		})
	}
}

func TestAVectorDoesNotDependOnItsBatch(t *testing.T) {
	m := load(t, tiny.Write(t))
	var alone [][]float32
	for i := range mixedTexts {
		alone = append(alone, embed(t, m, mixedTexts[i:i+1])...)
	}
	for _, m.batching = range []batching{gpuBatching, cpuBatching, {maxTokens: 40, overhead: 10}} {
		for i, vector := range embed(t, m, slices.Repeat(mixedTexts, 3)) {
			wantNear(t, vector, alone[i%len(alone)], 2e-6)
		}
	}
}

func TestNothingCompilesAfterLoad(t *testing.T) {
	for _, opts := range [][]Option{nil, {WithFloat16()}} {
		fresh, err := array.NewEngine(cltest.Open(t).Context()) // the shared one has seen other tests' shapes
		if err != nil {
			t.Fatal(err)
		}
		defer fresh.Release()
		m, err := Load(t.Context(), fresh, tiny.Write(t), opts...)
		if err != nil {
			t.Fatal(err)
		}
		defer m.Release()
		before := m.engine.Stats()
		for _, shape := range [][2]int{{1, 1}, {1, 2}, {2, 1}, {1, 32}, {3, 5}, {33, 32}, {700, 1}, {200, tiny.MaxTokens}} {
			embed(t, m, slices.Repeat(randomTexts(shape[1]), shape[0]))
		}
		if after := m.engine.Stats(); after.Programs != before.Programs || after.Bytes != 0 {
			t.Errorf("before: %+v\nafter: %+v", before, after)
		}
	}
}

func TestSevenLaunchesForALayer(t *testing.T) {
	m := load(t, tiny.Write(t))
	before := m.engine.Stats().Launches
	embed(t, m, randomTexts(32))
	if got, want := m.engine.Stats().Launches-before, int64(2+7*tiny.Layers+1); got > want {
		t.Errorf("got %d launches, want %d", got, want)
	}
}

func TestEmbedFromManyGoroutines(t *testing.T) {
	m := load(t, tiny.Write(t))
	var ids []int32
	for token := range strings.FieldsSeq("[CLS] the cat ##s sat . [SEP]") {
		ids = append(ids, int32(slices.Index(tiny.Vocabulary(), token)))
	}
	var results [8][][]float32
	var errs [8]error
	var all sync.WaitGroup
	for i := range results {
		all.Go(func() { results[i], errs[i] = m.Embed(t.Context(), []string{"a", "The cats sat."}) })
	}
	all.Wait()
	if err := errors.Join(errs[:]...); err != nil {
		t.Fatal(err)
	}
	for _, vectors := range results {
		wantNear(t, vectors[1], plainVector(ids), 1e-5)
	}
}

func TestBadInput(t *testing.T) {
	m := load(t, tiny.Write(t))
	check := func(err error, want string) {
		t.Helper()
		if !errors.Is(err, ErrInput) || !strings.Contains(err.Error(), "text 1: bad input: "+want) {
			t.Errorf("got %v, want ErrInput with %q", err, want)
		}
	}
	for want, text := range map[string]string{"the text is empty": "", "the text is not valid UTF-8": "caf\xe9"} {
		_, err := m.Embed(t.Context(), []string{"fine", text})
		check(err, want)
	}
	for want, ids := range map[string][]int32{
		"there are no tokens": nil,
		"there are 49 tokens": make([]int32, tiny.MaxTokens+1),
		"the token id -1":     {1, -1},
		"the token id":        {int32(len(tiny.Vocabulary()))},
	} {
		_, err := m.EmbedTokens(t.Context(), [][]int32{{1}, ids})
		check(err, want)
	}
	embed(t, m, nil)
}

func TestACallFailsAfterItsContextOrItsModelHasEnded(t *testing.T) {
	m := load(t, tiny.Write(t))
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := m.EmbedTokens(ctx, mixedTexts); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want the context's error", err)
	}
	m.Release()
	if _, err := m.EmbedTokens(t.Context(), mixedTexts); !errors.Is(err, array.ErrScope) {
		t.Errorf("got %v, want ErrScope", err)
	}
}

func TestAnOverflowIsAnErrorThatSparesTheOtherTexts(t *testing.T) {
	const overflowing = 9 // a token's id
	folder, weights := tiny.Write(t), tiny.Weights()
	weights["embeddings.word_embeddings.weight"].Values[overflowing*tiny.Dim] = 1e6
	tiny.WriteWeights(t, folder, weights, safetensors.F32)
	m := load(t, folder, WithFloat16())
	m.batching = gpuBatching // which pads these texts into one batch
	texts := [][]int32{{5, 6}, {5, overflowing, 6}, {5, 6, 7, 8}}
	vectors, err := m.EmbedTokens(t.Context(), texts)
	if !errors.Is(err, ErrNotFinite) || !strings.Contains(err.Error(), "text 1: ") || vectors[1] != nil {
		t.Fatalf("got %v and %v", vectors, err)
	}
	wantNear(t, vectors[0], plainVector(texts[0]), 2e-3)
	wantNear(t, vectors[2], plainVector(texts[2]), 2e-3)
}
