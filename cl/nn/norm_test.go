package nn_test

import (
	"slices"
	"testing"

	"github.com/clgo-dev/clgo/cl/array"
	"github.com/clgo-dev/clgo/cl/internal/conform/plain"
	"github.com/clgo-dev/clgo/cl/nn"
)

const epsilon = 0x1p-17

func layerNorms(x []float64, length int, gain, bias []float64) []float64 {
	return plain.ByRows(x, length, func(row []float64) []float64 { return plain.LayerNorm(row, gain, bias, epsilon) })
}

func rmsNorms(x []float64, length int, gain []float64) []float64 {
	return plain.ByRows(x, length, func(row []float64) []float64 { return plain.RMSNorm(row, gain, nil, epsilon) })
}

func TestNormsOfEveryLength(t *testing.T) { eachWay(t, norms, norms, norms) }

func norms[T array.Float](b bench[T]) {
	for _, length := range rowLengths() {
		x, values := b.normal(1, 2, rowsFor(length), length)
		gain, gains := b.normal(1, 0.2, length)
		bias, biases := b.normal(0, 1, length)
		b.near(length, nn.LayerNorm(b.s, x, gain, bias, epsilon), layerNorms(values, length, gains, biases), 8, 2)
		b.near(length, nn.RMSNorm(b.s, x, gain, epsilon), rmsNorms(values, length, gains), 8, 0)
	}
}

// The values have few bits, so that their sum is exact in a float, though not in a half.
func TestNormsAddABroadcastResidualWithoutRounding(t *testing.T) {
	eachWay(t, normsWithResidual, normsWithResidual, normsWithResidual)
}

func normsWithResidual[T array.Float](b bench[T]) {
	const batch, rows = 3, 2
	for _, length := range []int{5, 384, 1001, 8200} {
		values, residuals := make([]float64, batch*rows*length), make([]float64, rows*length)
		sums := make([]float64, len(values))
		for i := range residuals {
			residuals[i] = float64(1024 + b.random.IntN(3))
		}
		for i := range values {
			values[i] = float64(b.random.IntN(64)) / 64
			sums[i] = values[i] + residuals[i%len(residuals)]
		}
		x, residual := b.from(values, batch, rows, length), nn.Residual(b.from(residuals, rows, length))
		b.near(length, nn.LayerNorm(b.s, x, nil, nil, epsilon, residual), layerNorms(sums, length, nil, nil), 8, 1)
		b.near(length, nn.RMSNorm(b.s, x, nil, epsilon, residual), rmsNorms(sums, length, nil), 16, 0)
	}
}

func TestLayerNormOfLargeMeansAndOutliers(t *testing.T) {
	eachWay(t, largeMeans, largeMeans, largeMeans)
}

func largeMeans[T array.Float](b bench[T]) {
	mean := b.byType(1000, 1e6, 1e14) // the deviations are then a few of the last bits
	for _, length := range rowLengths() {
		_, large := b.normal(mean, 1, length)
		_, outlier := b.normal(0, 1, length)
		outlier[0] = mean
		constant := slices.Repeat([]float64{mean / 3}, length)
		values := slices.Concat(large, outlier, constant)
		x := b.from(values, -1, length)
		b.near(length, nn.LayerNorm(b.s, x, nil, nil, epsilon), layerNorms(values, length, nil, nil), 32, 1)
	}
}

func TestNaNSpoilsOnlyItsOwnRow(t *testing.T) { eachWay(t, rowsWithNaN, rowsWithNaN, rowsWithNaN) }

func rowsWithNaN[T array.Float](b bench[T]) {
	values := []float64{1, 2, 4, 1, nan, 4, 3, 2, 1, 0, inf, 0, 0, 0, 0}
	x := b.from(values, -1, 3)
	b.near("layer norm", nn.LayerNorm(b.s, x, nil, nil, epsilon), layerNorms(values, 3, nil, nil), 8, 1)
	b.near("RMS norm", nn.RMSNorm(b.s, x, nil, epsilon), rmsNorms(values, 3, nil), 8, 0)
}
