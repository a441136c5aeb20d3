// Package encoder turns text into vectors with a sentence-transformers model of the BERT kind, on any
// OpenCL device. It follows the model's own files for sizes, pooling, normalising and the longest
// input, and refuses a model for which it would not give the vectors that Python gives.
package encoder

import (
	"context"
	"errors"
	"fmt"
	"unicode/utf8"

	"github.com/clgo-dev/clgo/cl/array"
	"github.com/clgo-dev/clgo/examples/embed/internal/wordpiece"
)

// ErrInput means that a text is empty or not UTF-8, or that token ids do not suit the model.
var ErrInput = errors.New("bad input")

// ErrNotFinite means that the model gave NaN or infinity for some texts. With this error alone, Embed
// and EmbedTokens still return the vectors of the other texts, and nil for those.
var ErrNotFinite = errors.New("a vector is not finite: the weights are damaged, or the model overflows float16")

// A Model is a tokenizer, and weights on a device. It is safe for concurrent use.
type Model struct {
	engine    *array.Engine
	config    config
	tokenizer *wordpiece.Tokenizer
	maxTokens int
	network   network
	weights   arrays
	normalize bool
	batching  batching
}

// A network is a bert in float16 or in float32.
type network interface {
	forward(s *array.Scope, ids, lengths *array.Array[int32]) *array.Array[float32]
}

// Dim is the number of elements in a vector.
func (m *Model) Dim() int { return m.config.Width }

// MaxTokens is the most tokens that a text can have, special ones included.
func (m *Model) MaxTokens() int { return m.maxTokens }

// Tokenize returns the token ids of a text, between [CLS] and [SEP]. Like sentence-transformers, it
// leaves out the end of a text that has more than MaxTokens.
func (m *Model) Tokenize(text string) ([]int32, error) {
	if text == "" {
		return nil, fmt.Errorf("%w: the text is empty", ErrInput)
	}
	if !utf8.ValidString(text) {
		return nil, fmt.Errorf("%w: the text is not valid UTF-8", ErrInput)
	}
	return m.tokenizer.Encode(text, m.maxTokens), nil
}

// checkTokens returns ErrInput unless there are 1 to MaxTokens ids, all in the vocabulary.
func (m *Model) checkTokens(ids []int32) error {
	if len(ids) == 0 {
		return fmt.Errorf("%w: there are no tokens", ErrInput)
	}
	if len(ids) > m.maxTokens {
		return fmt.Errorf("%w: there are %d tokens, and the model takes at most %d", ErrInput, len(ids), m.maxTokens)
	}
	for _, id := range ids {
		if id < 0 || int(id) >= m.config.Vocabulary {
			return fmt.Errorf("%w: the token id %d is not between 0 and %d", ErrInput, id, m.config.Vocabulary-1)
		}
	}
	return nil
}

// Embed returns a vector for each text. It is Tokenize and then EmbedTokens.
func (m *Model) Embed(ctx context.Context, texts []string) ([][]float32, error) {
	tokenized := make([][]int32, len(texts))
	for i, text := range texts {
		ids, err := m.Tokenize(text)
		if err != nil {
			return nil, fmt.Errorf("encoder: text %d: %w", i, err)
		}
		tokenized[i] = ids
	}
	return m.EmbedTokens(ctx, tokenized)
}

// EmbedTokens returns a vector for each text of token ids, in the given order. It takes any number of
// texts, and runs those of similar length together, in batches of bounded size. A text's vector
// depends on the others only by rounding.
//
// A text has 1 to MaxTokens ids, all in the vocabulary. Any other is an [ErrInput].
func (m *Model) EmbedTokens(ctx context.Context, texts [][]int32) ([][]float32, error) {
	for i, ids := range texts {
		if err := m.checkTokens(ids); err != nil {
			return nil, fmt.Errorf("encoder: text %d: %w", i, err)
		}
	}
	vectors := make([][]float32, len(texts))
	for _, indices := range m.batching.plan(texts) {
		batch := make([][]int32, len(indices))
		for row, i := range indices {
			batch[row] = texts[i]
		}
		matrix, err := m.run(ctx, batch)
		if err != nil {
			return nil, fmt.Errorf("encoder: %w", err)
		}
		for row, i := range indices {
			start, end := row*m.Dim(), (row+1)*m.Dim()
			vectors[i] = finish(matrix[start:end:end], m.normalize)
		}
	}
	for i, vector := range vectors {
		if vector == nil {
			return vectors, fmt.Errorf("encoder: text %d: %w", i, ErrNotFinite)
		}
	}
	return vectors, nil
}

// run returns the pooled vectors of a batch, one after the other.
func (m *Model) run(ctx context.Context, batch [][]int32) ([]float32, error) {
	s, err := m.engine.Begin(ctx)
	if err != nil {
		return nil, err
	}
	defer s.End()
	return m.start(s, batch).Read(s)
}

// start pads a batch to its first text, which is the longest, and starts the network on it. The ids
// and the lengths go to the device together, since an upload takes as long as several launches.
func (m *Model) start(s *array.Scope, batch [][]int32) *array.Array[float32] {
	tokens := len(batch[0])
	padded := len(batch) * tokens
	data := make([]int32, padded+len(batch))
	for row, ids := range batch {
		copy(data[row*tokens:], ids)
		data[padded+row] = int32(len(ids))
	}
	both := array.From(s, data)
	return m.network.forward(s, both.Rows(0, padded).Reshape(-1, tokens), both.Rows(padded, len(data)))
}

// Release frees the weights. Calls that need them fail from then on.
func (m *Model) Release() {
	if m != nil {
		m.weights.release()
	}
}
