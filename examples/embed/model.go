package main

import (
	"context"
	"errors"

	"github.com/clgo-dev/clgo/examples/embed/encoder"
)

// A model is what this program needs of an encoder.Model.
type model interface {
	Dim() int
	MaxTokens() int
	Tokenize(text string) ([]int32, error)
	EmbedTokens(ctx context.Context, texts [][]int32) ([][]float32, error)
}

// errNotFinite is the error for a text to which embedBatch gave no vector.
var errNotFinite = errors.New("the model gave a vector that is not finite; if it runs with -float16, try without")

// embedBatch gives nil for a vector that is not finite, so that one text does not fail its whole batch.
func embedBatch(ctx context.Context, m model, texts [][]int32) ([][]float32, error) {
	vectors, err := m.EmbedTokens(ctx, texts)
	if errors.Is(err, encoder.ErrNotFinite) {
		return vectors, nil
	}
	return vectors, err
}
