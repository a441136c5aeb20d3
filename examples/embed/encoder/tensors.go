package encoder

import (
	"context"
	"encoding/binary"
	"fmt"
	"math"
	"path"
	"slices"
	"strings"

	"github.com/clgo-dev/clgo/examples/embed/internal/source"
	"github.com/nlpodyssey/safetensors"
	"github.com/x448/float16"
)

// tensors is the content of model.safetensors, by the names that a plain BertModel has today.
type tensors map[string]safetensors.TensorView

// oldNames renames the parameters of a layer norm in early models.
var oldNames = strings.NewReplacer("LayerNorm.gamma", "LayerNorm.weight", "LayerNorm.beta", "LayerNorm.bias")

func readTensors(ctx context.Context, files *source.Source, folder string) (tensors, error) {
	name := path.Join(folder, "model.safetensors")
	data, err := files.Read(ctx, name)
	if err != nil {
		return nil, err
	}
	file, err := safetensors.Deserialize(data)
	if err != nil {
		return nil, fmt.Errorf("%s is truncated or damaged, at %d bytes: %w; %s", name, len(data), err, files.Remedy(ctx, name, data))
	}
	all := tensors{}
	for _, tensor := range file.Tensors() {
		all[oldNames.Replace(strings.TrimPrefix(tensor.Name, "bert."))] = tensor.TensorView
	}
	return all, nil
}

// values returns the elements of a tensor, which must have the given shape.
func (t tensors) values(name string, shape ...int) ([]float32, error) {
	tensor, ok := t[name]
	if !ok {
		return nil, fmt.Errorf("model.safetensors lacks the tensor %s", name)
	}
	if !slices.EqualFunc(tensor.Shape(), shape, func(a uint64, b int) bool { return a == uint64(b) }) {
		return nil, fmt.Errorf("model.safetensors: %s has the shape %v, but config.json implies %v", name, tensor.Shape(), shape)
	}
	decode, ok := decoders[tensor.DType()]
	if !ok {
		return nil, fmt.Errorf("model.safetensors: %s has the type %v; only F32, F16 and BF16 are supported", name, tensor.DType())
	}
	data, size := tensor.Data(), int(tensor.DType().Size())
	values := make([]float32, len(data)/size)
	for i := range values {
		values[i] = decode(data[i*size:])
	}
	return values, nil
}

// decoders read one element of each type.
var decoders = map[safetensors.DType]func([]byte) float32{
	safetensors.F32:  func(b []byte) float32 { return math.Float32frombits(binary.LittleEndian.Uint32(b)) },
	safetensors.F16:  func(b []byte) float32 { return float16.Frombits(binary.LittleEndian.Uint16(b)).Float32() },
	safetensors.BF16: func(b []byte) float32 { return math.Float32frombits(uint32(binary.LittleEndian.Uint16(b)) << 16) },
}
