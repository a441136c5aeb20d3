package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/x448/float16"

	"github.com/clgo-dev/clgo/cl"
	"github.com/clgo-dev/clgo/cl/array"
	"github.com/clgo-dev/clgo/cl/nn"
)

func init() {
	suites["nn"] = func(d *cl.Device) {
		if !onGPU {
			sweep(d, cpuNetworkCases(), false)
			return
		}
		sweep(d, slices.Concat(rowCases[float32](1<<25, gpuRowLengths...), rowCases[half](1<<26, gpuRowLengths...)), false)
		sweep(d, gpuAttentionCases(), false)
		sweep(d, gpuLinearCases(), false)
	}
}

type half = float16.Float16

var gpuRowLengths = []int{128, 200, 384, 768, 1001, 1024, 2048, 4096, 5000, 8192, 12288, 16384, 32768, 50257}

func typeName[T array.Float]() string {
	return strings.ToLower(strings.TrimPrefix(fmt.Sprintf("%T", *new(T)), "float16."))
}

// centred is random values from -0.5 to 0.5.
func centred[T array.Float](shape ...int) input {
	return input{Type: typeName[T](), Shape: shape, Bound: 1, Centred: true}
}

// network is an operation of up to three arrays of T.
func network[T array.Float](name, torch, numpy string, ours func(s scope, a, b, c *array.Array[T]) *array.Array[T]) sweepCase {
	return operation(typeName[T]()+" "+name, torch, numpy, func(s scope, in operands) result {
		var arrays [3]*array.Array[T]
		for i := range in {
			arrays[i] = in[i].(*array.Array[T])
		}
		return ours(s, arrays[0], arrays[1], arrays[2])
	})
}

// rowCases cuts about so many elements into rows of each length.
func rowCases[T array.Float](elements int, lengths ...int) (cases []sweepCase) {
	softmax := network("softmax", "a.softmax(-1)", "special.softmax(a, -1)",
		func(s scope, x, _, _ *array.Array[T]) *array.Array[T] { return nn.Softmax(s, x) })
	layerNorm := network("layer norm", "lib.nn.functional.layer_norm(a, b.shape, b, c)",
		"(a - a.mean(-1, keepdims=True)) / lib.sqrt(a.var(-1, keepdims=True) + 1e-5) * b + c",
		func(s scope, x, gain, bias *array.Array[T]) *array.Array[T] {
			return nn.LayerNorm(s, x, gain, bias, 1e-5)
		})
	for _, length := range lengths {
		x, vector := centred[T](elements/length, length), centred[T](length)
		cases = append(cases, softmax.on(x), layerNorm.on(x, vector, vector))
	}
	return cases
}

// attentionCase counts only the products that a causal one needs.
func attentionCase[T array.Float](causal bool, batch, heads, length, depth int) sweepCase {
	name, opts, operations := "attention", []nn.Option{}, 4*float64(batch*heads*length*length*depth)
	torch := "lib.nn.functional.scaled_dot_product_attention(a, b, c)"
	if causal {
		name, opts, operations = "causal attention", append(opts, nn.Causal()), operations/2
		torch = strings.Replace(torch, "c)", "c, is_causal=True)", 1)
	}
	x := centred[T](batch, heads, length, depth)
	c := network(name, torch, "special.softmax(a @ b.mT * a.shape[-1] ** -0.5, -1) @ c",
		func(s scope, q, k, v *array.Array[T]) *array.Array[T] { return nn.Attention(s, q, k, v, opts...) }).on(x, x, x)
	c.operations = operations
	return c
}

func gpuAttentionCases() []sweepCase {
	return []sweepCase{
		attentionCase[half](false, 256, 12, 128, 32), attentionCase[half](false, 32, 12, 512, 64),
		attentionCase[half](false, 1024, 12, 32, 32), attentionCase[half](false, 64, 12, 256, 32),
		attentionCase[half](false, 128, 12, 128, 64), attentionCase[half](false, 64, 12, 197, 64),
		attentionCase[half](false, 8, 16, 2048, 64), attentionCase[half](false, 16, 16, 1024, 80),
		attentionCase[half](false, 4, 16, 4096, 128),
		attentionCase[half](true, 16, 12, 1024, 64), attentionCase[half](true, 4, 16, 4096, 128),
		attentionCase[float32](false, 256, 12, 128, 32), attentionCase[float32](false, 32, 12, 512, 64),
	}
}

// linearCase has a bias, and perhaps a GELU, which PyTorch does in a second kernel.
func linearCase[T array.Float](gelu bool, rows, inputs, outputs int) sweepCase {
	name, opts, torch, numpy := "linear", []nn.Option{}, "lib.nn.functional.linear(a, b, c)", "a @ b.T + c"
	if gelu {
		name, opts = "linear with GELU", append(opts, nn.GELU())
		torch, numpy = "lib.nn.functional.gelu("+torch+")", "(x := "+numpy+") * special.ndtr(x)"
	}
	c := network(name, torch, numpy, func(s scope, x, weight, bias *array.Array[T]) *array.Array[T] {
		return nn.Linear(s, x, weight, bias, opts...)
	}).on(centred[T](rows, inputs), centred[T](outputs, inputs), centred[T](outputs))
	c.operations = sized(rows, inputs, outputs).operations()
	return c
}

// The first four are the layers of all-MiniLM-L6-v2, and the next two are BERT's.
func gpuLinearCases() []sweepCase {
	return []sweepCase{
		linearCase[half](false, 32768, 384, 1152), linearCase[half](false, 32768, 384, 384),
		linearCase[half](true, 32768, 384, 1536), linearCase[half](false, 32768, 1536, 384),
		linearCase[half](false, 16384, 768, 2304), linearCase[half](true, 16384, 768, 3072),
		linearCase[half](false, 4096, 4096, 4096), linearCase[half](true, 4096, 384, 1536),
	}
}

func cpuNetworkCases() []sweepCase {
	return append(rowCases[float32](1<<21, 128, 384, 1001, 32768),
		attentionCase[float32](false, 32, 12, 128, 32), attentionCase[float32](false, 2, 12, 512, 64),
		linearCase[float32](false, 4096, 384, 1152), linearCase[float32](false, 4096, 384, 384),
		linearCase[float32](true, 4096, 384, 1536), linearCase[float32](false, 4096, 1536, 384))
}
