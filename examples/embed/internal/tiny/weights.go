package tiny

import (
	"encoding/binary"
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/nlpodyssey/safetensors"
	"github.com/x448/float16"
)

// A Tensor is values in row-major order.
type Tensor struct {
	Shape  []uint64
	Values []float32
}

// Weights returns the model's tensors by their names. The values are small multiples of 1/128, which
// float16 and bfloat16 hold exactly.
func Weights() map[string]Tensor {
	random := rand.New(rand.NewPCG(1, 2))
	weights := map[string]Tensor{}
	add := func(name string, mean float32, shape ...uint64) {
		count := uint64(1)
		for _, size := range shape {
			count *= size
		}
		values := make([]float32, count)
		for i := range values {
			values[i] = mean + float32(random.IntN(81)-40)/128
		}
		weights[name] = Tensor{shape, values}
	}
	linear := func(name string, outputs, inputs uint64) {
		add(name+".weight", 0, outputs, inputs)
		add(name+".bias", 0, outputs)
	}
	norm := func(name string) {
		add(name+".LayerNorm.weight", 1, Dim)
		add(name+".LayerNorm.bias", 0, Dim)
	}

	add("embeddings.word_embeddings.weight", 0, uint64(len(Vocabulary())), Dim)
	add("embeddings.position_embeddings.weight", 0, Positions, Dim)
	add("embeddings.token_type_embeddings.weight", 0, 2, Dim)
	norm("embeddings")
	for i := range Layers {
		layer := fmt.Sprintf("encoder.layer.%d.", i)
		linear(layer+"attention.self.query", Dim, Dim)
		linear(layer+"attention.self.key", Dim, Dim)
		linear(layer+"attention.self.value", Dim, Dim)
		linear(layer+"attention.output.dense", Dim, Dim)
		norm(layer + "attention.output")
		linear(layer+"intermediate.dense", Inner, Dim)
		linear(layer+"output.dense", Dim, Inner)
		norm(layer + "output")
	}
	return weights
}

// WriteWeights replaces the model's weights, and stores them as F64, F32, F16 or BF16.
func WriteWeights(t testing.TB, folder string, weights map[string]Tensor, stored safetensors.DType) {
	t.Helper()
	views := map[string]safetensors.TensorView{}
	for name, tensor := range weights {
		view, err := safetensors.NewTensorView(stored, tensor.Shape, encode(tensor.Values, stored))
		if err != nil {
			t.Fatal(err)
		}
		views[name] = view
	}
	data, err := safetensors.Serialize(views, nil)
	if err != nil {
		t.Fatal(err)
	}
	WriteFile(t, folder, "model.safetensors", data)
}

func encode(values []float32, stored safetensors.DType) (data []byte) {
	for _, value := range values {
		switch stored {
		case safetensors.F64:
			data = binary.LittleEndian.AppendUint64(data, math.Float64bits(float64(value)))
		case safetensors.F32:
			data = binary.LittleEndian.AppendUint32(data, math.Float32bits(value))
		case safetensors.F16:
			data = binary.LittleEndian.AppendUint16(data, float16.Fromfloat32(value).Bits())
		case safetensors.BF16:
			data = binary.LittleEndian.AppendUint16(data, uint16(math.Float32bits(value)>>16))
		}
	}
	return data
}
