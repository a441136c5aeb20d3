package nn_test

import (
	"slices"
	"testing"

	"github.com/clgo-dev/clgo/cl/array"
	"github.com/clgo-dev/clgo/cl/internal/conform/plain"
	"github.com/clgo-dev/clgo/cl/internal/enginetest"
	"github.com/clgo-dev/clgo/cl/nn"
)

// bothSoftmaxes allows for the rounding of a score's distance from the largest, which may be 100.
func bothSoftmaxes[T array.Float](b bench[T], what any, x *array.Array[T], scores []float64, scale float64) {
	b.Helper()
	var opts []nn.Option
	if scale != 1 {
		opts = append(opts, nn.Scale(scale))
	}
	want := plain.ByRows(scores, x.Size(-1), func(row []float64) []float64 { return plain.Softmax(row, scale) })
	b.near(what, nn.Softmax(b.s, x, opts...), want, 128, 0)
	want = plain.ByRows(scores, x.Size(-1), func(row []float64) []float64 { return plain.LogSoftmax(row, scale) })
	b.near(what, nn.LogSoftmax(b.s, x, opts...), want, 16, 1)
}

func TestSoftmaxOfEveryLength(t *testing.T) { eachWay(t, softmaxes, softmaxes, softmaxes) }

func softmaxes[T array.Float](b bench[T]) {
	for i, length := range rowLengths() {
		x, scores := b.normal(0, 3, rowsFor(length), length)
		bothSoftmaxes(b, length, x, scores, []float64{1, 0.3}[i%2])
	}
}

func TestSoftmaxOfExtremeScores(t *testing.T) {
	eachWay(t, extremeScores, extremeScores, extremeScores)
}

func extremeScores[T array.Float](b bench[T]) {
	huge := b.byType(60000, 1e38, 1e300)
	ends := [][]float64{
		{1000, 1001, 999}, {-1000, -1001, -999}, {huge, -huge, huge}, {-huge, -huge, -huge}, {0, -90, -200},
		{-inf, 2, 3}, {-inf, -inf, -inf}, {1, inf, 2}, {1, nan, 2},
	}
	for _, length := range []int{3, 256, 9000} {
		var scores []float64
		for _, end := range ends {
			scores = slices.Concat(scores, slices.Repeat([]float64{-inf}, length-len(end)), end)
		}
		bothSoftmaxes(b, length, b.from(scores, -1, length), scores, 1)
	}
}

func TestSoftmaxAlongAnotherAxis(t *testing.T) {
	b := newBench[float32](t, enginetest.Begin(t))
	x := b.from([]float64{1, 2, 3, 1, 0, 5}, 2, 3)
	want := plain.ByRows([]float64{1, 1, 2, 0, 3, 5}, 2, func(row []float64) []float64 { return plain.Softmax(row, 1) })
	b.near("the columns", nn.Softmax(b.s, x.T()), want, 8, 0)
}
