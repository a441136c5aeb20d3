package main

import (
	"context"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/clgo-dev/clgo/examples/serve"
)

const (
	maxBodyBytes     = 8 << 20
	maxInputs        = 2048    // in one request, as at OpenAI
	defaultMaxTokens = 300_000 // in one request, as at OpenAI

	// A small request may have to wait for two batches. So a GPU's has as many tokens as keep it busy,
	// and a CPU's as many as take batchTime.
	maxBatchTokens = 16384
	batchTime      = 200 * time.Millisecond
)

func newLimits(timeout time.Duration, backlog int, perToken time.Duration) serve.Limits {
	return serve.Limits{
		Timeout:   timeout,
		Backlog:   backlog,
		BodyBytes: maxBodyBytes,
		BatchCost: maxBatchTokens,
		BatchTime: batchTime,
		UnitTime:  perToken,
	}
}

// tokensInTime is the largest request that this device is fast enough for: half of what it can do in
// time. Such a request is admitted even if others are waiting, and leaves time for small ones to pass it.
func tokensInTime(m model, limits serve.Limits) int {
	return max(limits.Capacity()/2, m.MaxTokens())
}

// measurePace returns the time for each token of a full batch. It uses the longest texts, whose tokens
// cost the most, and doubles their number until the batch is about full.
func measurePace(ctx context.Context, m model) (time.Duration, error) {
	longest, err := m.Tokenize(strings.Repeat("a ", m.MaxTokens()))
	if err != nil {
		return 0, err
	}
	texts := [][]int32{longest}
	for {
		took, err := bestTime(ctx, m, texts)
		if err != nil {
			return 0, err
		}
		tokens := len(texts) * len(longest)
		if 2*tokens > maxBatchTokens || 2*took > batchTime {
			return took / time.Duration(tokens), nil
		}
		texts = slices.Repeat(texts, 2)
	}
}

// bestTime runs a batch three times, since the first run allocates memory and another may be disturbed.
func bestTime(ctx context.Context, m model, texts [][]int32) (time.Duration, error) {
	best := time.Duration(math.MaxInt64)
	for range 3 {
		start := time.Now()
		if _, err := m.EmbedTokens(ctx, texts); err != nil {
			return 0, err
		}
		best = min(best, time.Since(start))
	}
	return best, nil
}
