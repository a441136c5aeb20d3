// Package encoder turns text into vectors with a sentence-transformers model of the BERT kind, on any
// OpenCL device.
package encoder

import (
	"context"
	"errors"
	"io"

	"github.com/clgo-dev/clgo/cl/array"
)

// ErrInput means that a text is empty or not UTF-8, or that token ids do not suit the model.
var ErrInput = errors.New("bad input")

// A Model is a tokenizer, and weights on a device. It is safe for concurrent use.
type Model struct{}

// An Option changes how a model is loaded.
type Option func(*options)

type options struct{}

// Float16 computes in float16 instead of float32.
func Float16() Option { return nil }

// Progress shows the progress of downloads on w.
func Progress(w io.Writer) Option { return nil }

// Load reads a model from a folder, or by its name on Hugging Face, and warms the engine.
func Load(ctx context.Context, e *array.Engine, nameOrFolder string, opts ...Option) (*Model, error) {
	return nil, errors.ErrUnsupported
}

// Dim is the length of a vector.
func (m *Model) Dim() int { return 0 }

// MaxTokens is the most tokens that a text can have, special ones included.
func (m *Model) MaxTokens() int { return 0 }

// Tokenize returns the token ids of a text, with the special tokens, cut to MaxTokens.
func (m *Model) Tokenize(text string) ([]int32, error) { return nil, errors.ErrUnsupported }

// CheckTokens returns ErrInput unless there are 1 to MaxTokens ids, all in the vocabulary.
func (m *Model) CheckTokens(ids []int32) error { return errors.ErrUnsupported }

// EmbedTokens returns a vector for each text of token ids, in the given order.
func (m *Model) EmbedTokens(ctx context.Context, texts [][]int32) ([][]float32, error) {
	return nil, errors.ErrUnsupported
}

// Embed is Tokenize and then EmbedTokens.
func (m *Model) Embed(ctx context.Context, texts []string) ([][]float32, error) {
	return nil, errors.ErrUnsupported
}

// Release frees the weights.
func (m *Model) Release() {}
