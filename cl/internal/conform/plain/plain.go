// Package plain is the operations of package nn in plain Go and float64, as their definitions read.
// Tests compare the kernels with it.
package plain

import (
	"math"
	"slices"
)

// ByRows applies f to each row of a length, and joins the results.
func ByRows(x []float64, length int, f func(row []float64) []float64) (y []float64) {
	for row := range slices.Chunk(x, max(length, 1)) {
		y = append(y, f(row)...)
	}
	return y
}

// Each applies f to each element.
func Each(x []float64, f func(float64) float64) []float64 {
	y := make([]float64, len(x))
	for i := range x {
		y[i] = f(x[i])
	}
	return y
}

// sum adds by halves, which keeps a long sum accurate.
func sum(x []float64) float64 {
	if len(x) > 8 {
		return sum(x[:len(x)/2]) + sum(x[len(x)/2:])
	}
	total := 0.0
	for _, term := range x {
		total += term
	}
	return total
}

// Dot is the sum of the products of a and b.
func Dot(a, b []float64) (total float64) {
	for i := range a {
		total += a[i] * b[i]
	}
	return total
}

// LogSoftmax is that of a row times a scale.
func LogSoftmax(row []float64, scale float64) []float64 {
	largest := slices.Max(row)
	below := Each(row, func(x float64) float64 { return (x - largest) * scale })
	total := math.Log(sum(Each(below, math.Exp)))
	return Each(below, func(x float64) float64 { return x - total })
}

// Softmax is that of a row times a scale.
func Softmax(row []float64, scale float64) []float64 { return Each(LogSoftmax(row, scale), math.Exp) }

// RMSNorm is that of a row. gain and bias may be nil.
func RMSNorm(row, gain, bias []float64, epsilon float64) []float64 {
	squares := sum(Each(row, func(x float64) float64 { return x * x }))
	y := Each(row, func(x float64) float64 { return x / math.Sqrt(squares/float64(len(row))+epsilon) })
	for i := range gain {
		y[i] *= gain[i]
	}
	for i := range bias {
		y[i] += bias[i]
	}
	return y
}

// LayerNorm is that of a row. gain and bias may be nil.
func LayerNorm(row, gain, bias []float64, epsilon float64) []float64 {
	for range 2 { // the second turn takes off what rounding left of the mean
		mean := sum(row) / float64(len(row))
		row = Each(row, func(x float64) float64 { return x - mean })
	}
	return RMSNorm(row, gain, bias, epsilon)
}

func ReLU(x float64) float64 { return max(x, 0) }
func SiLU(x float64) float64 { return x / (1 + math.Exp(-x)) }
func GELU(x float64) float64 { return x / 2 * math.Erfc(-x/math.Sqrt2) }

func GELUTanh(x float64) float64 {
	return x / 2 * (1 + math.Tanh(math.Sqrt(2/math.Pi)*(x+0.044715*x*x*x)))
}

// Linear is x·weightᵀ + bias, for so many rows, inputs and outputs. bias may be nil.
func Linear(x, weight, bias []float64, rows, inputs, outputs int) []float64 {
	y := make([]float64, rows*outputs)
	for i := range y {
		y[i] = Dot(x[i/outputs*inputs:][:inputs], weight[i%outputs*inputs:])
		if bias != nil {
			y[i] += bias[i%outputs]
		}
	}
	return y
}

// Attention is the sizes and the options of a call.
type Attention struct {
	Batch, Heads, KeyHeads, Queries, Keys, Depth, ValueDepth int

	Scale      float64
	Causal     bool
	KeyLengths []int32 // or nil
}

// Shapes is those of q, k, v and the result.
func (a Attention) Shapes() (q, k, v, result []int) {
	return []int{a.Batch, a.Heads, a.Queries, a.Depth}, []int{a.Batch, a.KeyHeads, a.Keys, a.Depth},
		[]int{a.Batch, a.KeyHeads, a.Keys, a.ValueDepth}, []int{a.Batch, a.Heads, a.Queries, a.ValueDepth}
}

// Of takes and returns elements in row-major order.
func (a Attention) Of(q, k, v []float64) []float64 {
	y := make([]float64, a.Batch*a.Heads*a.Queries*a.ValueDepth)
	for row := range a.Batch * a.Heads * a.Queries {
		batch, head, query := row/a.Queries/a.Heads, row/a.Queries%a.Heads, row%a.Queries
		firstKey := (batch*a.KeyHeads + head/(a.Heads/a.KeyHeads)) * a.Keys
		var scores []float64
		for key := 0; key < a.Keys && a.sees(batch, query, key); key++ {
			scores = append(scores, Dot(q[row*a.Depth:][:a.Depth], k[(firstKey+key)*a.Depth:]))
		}
		if scores == nil {
			continue
		}
		weights, terms := Softmax(scores, a.Scale), make([]float64, len(scores))
		for i := range a.ValueDepth {
			for key, weight := range weights {
				terms[key] = weight * v[(firstKey+key)*a.ValueDepth+i]
			}
			y[row*a.ValueDepth+i] = sum(terms)
		}
	}
	return y
}

func (a Attention) sees(batch, query, key int) bool {
	length := a.Keys
	if a.KeyLengths != nil {
		length = int(a.KeyLengths[batch])
	}
	past := max(length-a.Queries, 0) // the keys that come before the first query's own
	return key < length && (!a.Causal || key <= past+query)
}
