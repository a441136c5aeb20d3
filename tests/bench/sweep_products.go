package main

import (
	"fmt"
	"slices"

	"github.com/x448/float16"

	"github.com/clgo-dev/clgo/cl"
	"github.com/clgo-dev/clgo/cl/array"
)

// A productShape is a batch of products of m × k and k × n matrices.
type productShape struct {
	batch, m, k, n         int
	transposeA, transposeB bool
}

func sized(m, k, n int) productShape { return productShape{m: m, k: k, n: n} }
func cube(n int) productShape        { return sized(n, n, n) }

func (p productShape) times(batch int) productShape {
	p.batch = batch
	return p
}

func (p productShape) aTransposed() productShape {
	p.transposeA = true
	return p
}

func (p productShape) bTransposed() productShape {
	p.transposeB = true
	return p
}

func (p productShape) operations() float64 {
	return 2 * float64(max(p.batch, 1)) * float64(p.m) * float64(p.k) * float64(p.n)
}

func (p productShape) String() string {
	name := shapeName([]int{p.m, p.k, p.n})
	if p.m == p.k && p.k == p.n {
		name = fmt.Sprint(p.m, "³")
	}
	if p.batch > 0 {
		name = fmt.Sprint(p.batch, " of ", name)
	}
	if p.transposeA {
		name += ", aᵀ"
	}
	if p.transposeB {
		name += ", bᵀ"
	}
	return name
}

// operand is an input, and the peers' words for the matrix that it holds.
func (p productShape) operand(name, elementType string, rows, columns int, transposed bool) (input, string) {
	shape := []int{rows, columns}
	if transposed {
		shape, name = []int{columns, rows}, name+".mT"
	}
	if p.batch > 0 {
		shape = slices.Insert(shape, 0, p.batch)
	}
	return input{Type: elementType, Shape: shape, Bound: 1, Centred: true}, name
}

func transposedIf[T array.Float](transposed bool, r result) *array.Array[T] {
	if transposed {
		return r.(*array.Array[T]).T()
	}
	return r.(*array.Array[T])
}

// products is a case for each shape. The peer has TF32 if the label is that, and else full precision.
func products[T array.Float](label string, opts []array.OpOption, shapes ...productShape) (cases []sweepCase) {
	elementType := typeName[T]()
	for _, p := range shapes {
		a, aCode := p.operand("a", elementType, p.m, p.k, p.transposeA)
		b, bCode := p.operand("b", elementType, p.k, p.n, p.transposeB)
		cases = append(cases, sweepCase{
			name: fmt.Sprint(label, " ", p), inputs: []input{a, b}, torch: aCode + " @ " + bCode,
			operations: p.operations(), tf32: label == "TF32",
			ours: func(s scope, in operands) result {
				return array.MatMul(s, transposedIf[T](p.transposeA, in[0]), transposedIf[T](p.transposeB, in[1]), opts...)
			},
		})
	}
	return cases
}

func productCases(d *cl.Device) []sweepCase {
	if d.Type()&cl.DeviceTypeGPU == 0 {
		return cpuProductCases()
	}
	return slices.Concat(
		products[float16.Float16]("float16", nil,
			cube(4096), cube(8192), cube(4096).bTransposed(), cube(4096).aTransposed(), cube(4096).aTransposed().bTransposed(),
			cube(3000), cube(2048), cube(1024), cube(1000), cube(512), cube(100), sized(4001, 3999, 4003),
			sized(128, 4096, 4096), sized(16, 4096, 4096), sized(1, 4096, 4096),
			sized(128, 4096, 4096).bTransposed(), sized(16, 4096, 4096).bTransposed(), sized(1, 4096, 4096).bTransposed(),
			sized(32, 4096, 14336).bTransposed(), sized(4096, 4096, 16),
			sized(4096, 384, 1536), sized(4096, 1536, 384).bTransposed(), sized(32768, 384, 1152).bTransposed(),
			sized(512, 768, 50257).bTransposed(), sized(256, 65536, 256).aTransposed(),
			sized(512, 64, 512).times(384).bTransposed(), sized(128, 128, 32).times(3072)),
		products[float32]("TF32", []array.OpOption{array.TF32()},
			cube(4096), cube(4096).bTransposed(), cube(8192), cube(2048), cube(1024), sized(128, 4096, 4096)),
		products[float32]("split", []array.OpOption{array.SplitTF32()}, cube(4096), cube(2048)),
		products[float32]("float32", nil,
			cube(4096), cube(2048), cube(1024), cube(768), cube(512), cube(256), sized(4001, 3999, 4003), sized(1001, 999, 1003),
			cube(16).times(16384), cube(64).times(4096), cube(3).times(1<<16),
			sized(64, 1<<20, 64), sized(1<<20, 64, 64), sized(4096, 384, 1536).bTransposed(),
			sized(128, 4096, 4096), sized(16, 4096, 4096), sized(1, 4096, 4096), sized(4096, 4096, 1)),
		products[float64]("float64", nil, cube(4096), cube(2048), cube(1024), cube(512), sized(16, 4096, 4096)),
		[]sweepCase{layerCase(32768, 384, 1536)},
	)
}

func cpuProductCases() []sweepCase {
	return slices.Concat(
		products[float32]("float32", nil,
			cube(256), cube(384), cube(512), cube(1000), cube(1024), cube(2048), sized(1001, 999, 1003),
			cube(1024).bTransposed(), cube(1024).aTransposed(), sized(4096, 384, 1536).bTransposed(),
			sized(64, 1<<16, 64), sized(1<<16, 64, 64), sized(128, 2048, 2048), sized(16, 4096, 4096),
			sized(1, 4096, 4096), sized(4096, 4096, 1), cube(16).times(16384)),
		products[float64]("float64", nil, cube(256), cube(512), cube(1024)),
	)
}

var biasedGELU = array.Define[float32]("sum, bias", "0.5f * (sum + bias) * (1 + erf((sum + bias) * M_SQRT1_2_F))")

// layerCase is a layer of a model, which PyTorch does in two kernels.
func layerCase(m, k, n int) sweepCase {
	p := sized(m, k, n).bTransposed()
	c := products[float16.Float16]("float16 with a bias and GELU", nil, p)[0]
	c.inputs = append(c.inputs, input{Type: "float16", Shape: []int{n}, Bound: 1, Centred: true})
	c.torch = "lib.nn.functional.gelu(lib.nn.functional.linear(a, b, c))"
	c.ours = func(s scope, in operands) result {
		return array.MatMul(s, transposedIf[float16.Float16](false, in[0]), transposedIf[float16.Float16](true, in[1]), array.Then(biasedGELU, in[2]))
	}
	return c
}
