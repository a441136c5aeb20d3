package main

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"sync"

	"github.com/clgo-dev/clgo/examples/embed/encoder"
)

// A fakeModel has a token for each of a text's first 8 bytes. A vector is the text's first byte, its
// last token and the number of its tokens. A text that starts with ! is not finite, and one that starts
// with # is the client's mistake.
type fakeModel struct {
	proceed chan struct{} // if it is not nil, each batch waits for it

	mu      sync.Mutex
	batches [][]string
}

func newGatedModel() *fakeModel {
	return &fakeModel{proceed: make(chan struct{})}
}

func (*fakeModel) Dim() int { return 3 }

func (*fakeModel) MaxTokens() int { return 8 }

func (m *fakeModel) Tokenize(text string) (ids []int32, err error) {
	if strings.HasPrefix(text, "#") {
		return nil, fmt.Errorf("%w: a hash", encoder.ErrInput)
	}
	for _, b := range []byte(text[:min(len(text), m.MaxTokens())]) {
		ids = append(ids, int32(b))
	}
	return ids, nil
}

func (m *fakeModel) EmbedTokens(ctx context.Context, texts [][]int32) (vectors [][]float32, err error) {
	var batch []string
	for _, ids := range texts {
		batch = append(batch, string(ids))
		vector := []float32{float32(ids[0]), float32(ids[len(ids)-1]), float32(len(ids))}
		if ids[0] == '!' {
			vector = nil
			err = encoder.ErrNotFinite
		}
		vectors = append(vectors, vector)
	}
	m.mu.Lock()
	m.batches = append(m.batches, batch)
	m.mu.Unlock()
	if m.proceed != nil {
		select {
		case <-m.proceed:
		case <-ctx.Done():
		}
	}
	return vectors, cmp.Or(ctx.Err(), err)
}

func (m *fakeModel) batchesSoFar() [][]string {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.batches
}
