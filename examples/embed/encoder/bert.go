package encoder

import (
	"github.com/clgo-dev/clgo/cl/array"
	"github.com/clgo-dev/clgo/cl/nn"
)

// A bert is the encoder of "BERT: Pre-training of Deep Bidirectional Transformers" (Devlin and others,
// 2018), with its weights on the device.
type bert[T array.Float] struct {
	config
	words         *array.Array[T] // vocabulary × width
	positions     *array.Array[T] // positions × width, with the first token type's embedding added
	embeddingNorm affine[T]
	layers        []layer[T]
	pooling       pooling
	indices       *array.Array[int32] // 0, 1, 2 and so on, as a column
}

type layer[T array.Float] struct {
	qkv, merge, attentionNorm affine[T] // qkv makes the queries, keys and values side by side
	expand, shrink, outNorm   affine[T]
}

// An affine is the parameters of a linear layer or of a layer norm.
type affine[T array.Float] struct{ weight, bias *array.Array[T] }

// forward turns ids, which are texts × tokens, into texts × width. Each text has its number of tokens
// in lengths, and then padding.
func (b *bert[T]) forward(s *array.Scope, ids, lengths *array.Array[int32]) *array.Array[float32] {
	tokens := ids.Size(1)
	x := array.Temp(s, func() *array.Array[T] {
		return b.addAndNorm(s, array.Gather(s, b.words, ids), b.positions.Rows(0, tokens), b.embeddingNorm)
	})
	for _, l := range b.layers {
		input := x
		x = array.Temp(s, func() *array.Array[T] {
			attended := b.addAndNorm(s, b.selfAttention(s, l, input, lengths), input, l.attentionNorm)
			return b.addAndNorm(s, b.feedForward(s, l, attended), attended, l.outNorm)
		})
		input.Release()
	}
	return b.pool(s, x, lengths)
}

func (b *bert[T]) selfAttention(s *array.Scope, l layer[T], x *array.Array[T], lengths *array.Array[int32]) *array.Array[T] {
	texts, tokens := x.Size(0), x.Size(1)
	qkv := nn.Linear(s, x, l.qkv.weight, l.qkv.bias)
	heads := qkv.Reshape(texts, tokens, 3, b.Heads, -1).Permute(2, 0, 3, 1, 4) // 3 × texts × heads × tokens × depth
	mixed := nn.Attention(s, heads.Index(0, 0), heads.Index(0, 1), heads.Index(0, 2), nn.KeyLengths(lengths))
	joined := mixed.Permute(0, 2, 1, 3).Reshape(texts, tokens, b.Width)
	return nn.Linear(s, joined, l.merge.weight, l.merge.bias)
}

func (b *bert[T]) feedForward(s *array.Scope, l layer[T], x *array.Array[T]) *array.Array[T] {
	inner := nn.Linear(s, x, l.expand.weight, l.expand.bias, activations[b.Activation])
	return nn.Linear(s, inner, l.shrink.weight, l.shrink.bias)
}

func (b *bert[T]) addAndNorm(s *array.Scope, x, residual *array.Array[T], norm affine[T]) *array.Array[T] {
	return nn.LayerNorm(s, x, norm.weight, norm.bias, b.Epsilon, nn.Residual(residual))
}

// pool makes one vector of those of each text's tokens, and leaves the padding out.
func (b *bert[T]) pool(s *array.Scope, x *array.Array[T], lengths *array.Array[int32]) *array.Array[float32] {
	indices := b.indices.Rows(0, x.Size(1))
	return b.pooling.term.Reduce(s, b.pooling.op, x, indices, lengths.Reshape(-1, 1, 1), array.Axis(1))
}
