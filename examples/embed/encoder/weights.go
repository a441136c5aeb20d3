package encoder

import (
	"context"
	"fmt"

	"github.com/clgo-dev/clgo/cl/array"
	"github.com/x448/float16"
)

// An uploader copies tensors to the device as arrays of T. After an error it does nothing.
type uploader[T array.Float] struct {
	ctx     context.Context
	engine  *array.Engine
	tensors tensors
	convert func([]float32) []T
	arrays  arrays
	err     error
}

// arrays is what a model holds on the device.
type arrays []interface{ Release() }

func (all arrays) release() {
	for _, a := range all {
		a.Release()
	}
}

func asFloat32(values []float32) []float32 { return values }

func asFloat16(values []float32) []float16.Float16 {
	halves := make([]float16.Float16, len(values))
	for i, value := range values {
		halves[i] = float16.Fromfloat32(value)
	}
	return halves
}

// bert uploads a whole network.
func (u *uploader[T]) bert(c config, p pooling) (network, arrays, error) {
	b := &bert[T]{config: c, pooling: p}
	b.words = u.upload(u.read("embeddings.word_embeddings.weight", c.Vocabulary, c.Width), c.Vocabulary, c.Width)
	b.positions = u.positions(c)
	b.embeddingNorm = u.norm(c.Width, "embeddings.LayerNorm")
	for i := 0; i < c.Layers && u.err == nil; i++ {
		name := fmt.Sprintf("encoder.layer.%d.", i)
		self := name + "attention.self."
		b.layers = append(b.layers, layer[T]{
			qkv:           u.linear(c.Width, c.Width, self+"query", self+"key", self+"value"),
			merge:         u.linear(c.Width, c.Width, name+"attention.output.dense"),
			attentionNorm: u.norm(c.Width, name+"attention.output.LayerNorm"),
			expand:        u.linear(c.Inner, c.Width, name+"intermediate.dense"),
			shrink:        u.linear(c.Width, c.Inner, name+"output.dense"),
			outNorm:       u.norm(c.Width, name+"output.LayerNorm"),
		})
	}
	b.indices = u.indices(c.Positions)
	if u.err != nil {
		u.arrays.release()
		return nil, nil, u.err
	}
	return b, u.arrays, nil
}

// positions adds the embedding of the first token type, which every token has, to each position's.
func (u *uploader[T]) positions(c config) *array.Array[T] {
	positions := u.read("embeddings.position_embeddings.weight", c.Positions, c.Width)
	types := u.read("embeddings.token_type_embeddings.weight", c.TokenTypes, c.Width)
	if u.err != nil {
		return nil
	}
	for i := range positions {
		positions[i] += types[i%c.Width]
	}
	return u.upload(positions, c.Positions, c.Width)
}

// linear joins linear layers of one input into a layer with all their outputs.
func (u *uploader[T]) linear(outputs, inputs int, names ...string) affine[T] {
	var weight, bias []float32
	for _, name := range names {
		weight = append(weight, u.read(name+".weight", outputs, inputs)...)
		bias = append(bias, u.read(name+".bias", outputs)...)
	}
	return affine[T]{u.upload(weight, len(bias), inputs), u.upload(bias, len(bias))}
}

func (u *uploader[T]) norm(width int, name string) affine[T] {
	gain, bias := u.read(name+".weight", width), u.read(name+".bias", width)
	return affine[T]{u.upload(gain, width), u.upload(bias, width)}
}

// indices is a column of the numbers below n.
func (u *uploader[T]) indices(n int) (a *array.Array[int32]) {
	if u.err != nil {
		return nil
	}
	numbers := make([]int32, n)
	for i := range numbers {
		numbers[i] = int32(i)
	}
	a, u.err = array.Share(u.ctx, u.engine, numbers, n, 1)
	u.arrays = append(u.arrays, a)
	return a
}

func (u *uploader[T]) read(name string, shape ...int) (values []float32) {
	if u.err == nil {
		values, u.err = u.tensors.values(name, shape...)
	}
	return values
}

func (u *uploader[T]) upload(values []float32, shape ...int) (a *array.Array[T]) {
	if u.err == nil {
		a, u.err = array.Share(u.ctx, u.engine, u.convert(values), shape...)
		u.arrays = append(u.arrays, a)
	}
	return a
}
