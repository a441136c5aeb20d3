package encoder

import (
	"fmt"
	"math"
	"slices"

	"github.com/clgo-dev/clgo/examples/embed/internal/tiny"
)

// This file is the tiny model in plain Go and float64, for one text without padding.

type rows = [][]float64

var plainWeights = tiny.Weights()

func plainGELU(x float64) float64 { return x / 2 * (1 + math.Erf(x/math.Sqrt2)) }

// weight is element i of a tensor.
func weight(name string, i int) float64 { return float64(plainWeights[name].Values[i]) }

func table(height, width int, element func(i, j int) float64) rows {
	result := make(rows, height)
	for i := range result {
		for j := range width {
			result[i] = append(result[i], element(i, j))
		}
	}
	return result
}

func sum(n int, term func(k int) float64) (total float64) {
	for k := range n {
		total += term(k)
	}
	return total
}

// plainTokens returns the last layer's vector for each token.
func plainTokens(ids []int32, activation func(float64) float64) rows {
	x := table(len(ids), tiny.Dim, func(i, j int) float64 {
		return weight("embeddings.word_embeddings.weight", int(ids[i])*tiny.Dim+j) +
			weight("embeddings.position_embeddings.weight", i*tiny.Dim+j) +
			weight("embeddings.token_type_embeddings.weight", j)
	})
	x = plainNorm(x, "embeddings")
	for l := range tiny.Layers {
		layer := fmt.Sprintf("encoder.layer.%d.", l)
		attended := plainLinear(plainAttention(x, layer+"attention.self."), layer+"attention.output.dense")
		x = plainNorm(plainAdd(x, attended), layer+"attention.output")
		inner := plainLinear(x, layer+"intermediate.dense")
		active := table(len(x), tiny.Inner, func(i, j int) float64 { return activation(inner[i][j]) })
		x = plainNorm(plainAdd(x, plainLinear(active, layer+"output.dense")), layer+"output")
	}
	return x
}

func plainAdd(x, y rows) rows {
	return table(len(x), tiny.Dim, func(i, j int) float64 { return x[i][j] + y[i][j] })
}

func plainLinear(x rows, name string) rows {
	inputs := len(x[0])
	matrix, bias := plainWeights[name+".weight"].Values, plainWeights[name+".bias"].Values
	return table(len(x), len(bias), func(i, j int) float64 {
		return float64(bias[j]) + sum(inputs, func(k int) float64 { return x[i][k] * float64(matrix[j*inputs+k]) })
	})
}

func plainNorm(x rows, name string) rows {
	return table(len(x), tiny.Dim, func(i, j int) float64 {
		mean := sum(tiny.Dim, func(k int) float64 { return x[i][k] }) / tiny.Dim
		variance := sum(tiny.Dim, func(k int) float64 { return (x[i][k] - mean) * (x[i][k] - mean) }) / tiny.Dim
		normal := (x[i][j] - mean) / math.Sqrt(variance+tiny.Epsilon)
		return normal*weight(name+".LayerNorm.weight", j) + weight(name+".LayerNorm.bias", j)
	})
}

func plainAttention(x rows, name string) rows {
	const depth = tiny.Dim / tiny.Heads
	q, k, v := plainLinear(x, name+"query"), plainLinear(x, name+"key"), plainLinear(x, name+"value")
	var weights [tiny.Heads]rows
	for head := range weights {
		weights[head] = table(len(x), len(x), func(query, key int) float64 {
			score := sum(depth, func(d int) float64 { return q[query][head*depth+d] * k[key][head*depth+d] })
			return math.Exp(score / math.Sqrt(depth))
		})
	}
	return table(len(x), tiny.Dim, func(i, j int) float64 {
		row := weights[j/depth][i]
		total := sum(len(x), func(key int) float64 { return row[key] })
		return sum(len(x), func(key int) float64 { return row[key] * v[key][j] }) / total
	})
}

// plainPool applies a function to each column of x.
func plainPool(x rows, pool func(column []float64) float64) []float64 {
	columns := table(tiny.Dim, len(x), func(j, i int) float64 { return x[i][j] })
	return table(1, tiny.Dim, func(_, j int) float64 { return pool(columns[j]) })[0]
}

func plainMean(column []float64) float64 {
	return sum(len(column), func(i int) float64 { return column[i] }) / float64(len(column))
}

var plainPoolings = map[string]func([]float64) float64{
	"mean":                 plainMean,
	"mean_sqrt_len_tokens": func(c []float64) float64 { return plainMean(c) * math.Sqrt(float64(len(c))) },
	"max":                  slices.Max[[]float64],
	"cls":                  func(c []float64) float64 { return c[0] },
	"lasttoken":            func(c []float64) float64 { return c[len(c)-1] },
	"weightedmean": func(c []float64) float64 {
		total := sum(len(c), func(i int) float64 { return float64(i + 1) })
		return sum(len(c), func(i int) float64 { return c[i] * float64(i+1) }) / total
	},
}

// plainVector is the vector of the model as tiny.Write saves it.
func plainVector(ids []int32) []float64 {
	mean := plainPool(plainTokens(ids, plainGELU), plainMean)
	length := math.Sqrt(sum(tiny.Dim, func(j int) float64 { return mean[j] * mean[j] }))
	return table(1, tiny.Dim, func(_, j int) float64 { return mean[j] / length })[0]
}
