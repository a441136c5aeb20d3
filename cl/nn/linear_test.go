package nn_test

import (
	"math"
	"testing"

	"github.com/clgo-dev/clgo/cl/array"
	"github.com/clgo-dev/clgo/cl/internal/conform/plain"
	"github.com/clgo-dev/clgo/cl/internal/enginetest"
	"github.com/clgo-dev/clgo/cl/nn"
)

// inOwnWay is eachWay without the other strategies. Each set of options has programs of its own, a dozen
// on a GPU, and package matmul tests those strategies.
func inOwnWay[H, F, D array.Float](t *testing.T, halves func(bench[H]), floats func(bench[F]), doubles func(bench[D])) {
	under(t, "float32", floats)
	if *enginetest.Exhaustive {
		under(t, "float16", halves)
	}
	if *enginetest.Exhaustive && enginetest.Target().Float64 {
		under(t, "float64", doubles)
	}
}

func TestLinearAddsItsBiasThenActivatesThenAddsItsResidual(t *testing.T) {
	under(t, "float32", layers[float32])
	under(t, "float16", layers[half])
}

func layers[T array.Float](b bench[T]) {
	sizes := [][3]int{{1, 1, 1}, {5, 7, 3}, {3, 0, 4}, {0, 4, 4}, {16, 384, 24}}
	if !testing.Short() {
		sizes = append(sizes, [3]int{16, 1536, 384}, [3]int{333, 130, 257}, [3]int{1100, 64, 768})
	}
	for _, size := range sizes {
		const batch = 2
		rows, inputs, outputs := size[0], size[1], size[2]
		x, values := b.normal(0, 1, batch, rows, inputs)
		weight, weights := b.normal(0, 1/math.Sqrt(float64(inputs)), outputs, inputs)
		bias, biases := b.normal(0, 1, outputs)
		residual, residuals := b.normal(0, 1, rows, outputs)

		want := plain.Each(plain.Linear(values, weights, biases, batch*rows, inputs, outputs), plain.GELU)
		for i := range want {
			want[i] += residuals[i%len(residuals)]
		}
		b.near(size, nn.Linear(b.s, x, weight, bias, nn.Residual(residual), nn.GELU()), want, b.byType(256, 64, 64), 1)
	}
}

func TestLinearOfAVectorWithoutBias(t *testing.T) {
	b := newBench[float32](t, enginetest.Begin(t))
	x, weight := b.from([]float64{1, 2}), b.from([]float64{1, 2, 3, 4, 5, 6}, 3, 2)
	b.near("plain", nn.Linear(b.s, x, weight, nil), []float64{5, 11, 17}, 0, 0)
	b.near("with a residual", nn.Linear(b.s, x, weight, nil, nn.Residual(b.from([]float64{10}))), []float64{15, 21, 27}, 0, 0)
}

func TestReLU(t *testing.T)     { checkActivation(t, nn.ReLU(), plain.ReLU) }
func TestGELU(t *testing.T)     { checkActivation(t, nn.GELU(), plain.GELU) }
func TestGELUTanh(t *testing.T) { checkActivation(t, nn.GELUTanh(), plain.GELUTanh) }
func TestSiLU(t *testing.T)     { checkActivation(t, nn.SiLU(), plain.SiLU) }

func checkActivation(t *testing.T, option nn.Option, reference func(float64) float64) {
	inOwnWay(t, activation[half](option, reference), activation[float32](option, reference), activation[float64](option, reference))
}

// activation gives each value to the function as it is, through an identity matrix. Only the last row
// has values that are not finite, which a product would spread along it.
func activation[T array.Float](option nn.Option, reference func(float64) float64) func(bench[T]) {
	return func(b bench[T]) {
		huge := b.byType(60000, 1e30, 1e30)
		values := []float64{huge, -huge, 100, -100, 1e-4, -1e-4, 0, 17}
		for x := -16.0; x < 16; x += 1.0 / 64 {
			values = append(values, x)
		}
		values = append(values, nan, nan)
		x := b.from(values, -1, 2)
		got := nn.Linear(b.s, x, b.from([]float64{1, 0, 0, 1}, 2, 2), nil, option)
		b.near("the activation", got, plain.Each(values, reference), b.byType(500, 4, 4), 0.25)
	}
}
