package nn_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/x448/float16"

	"github.com/clgo-dev/clgo/cl/array"
	"github.com/clgo-dev/clgo/cl/internal/enginetest"
	"github.com/clgo-dev/clgo/internal/check"
)

type half = float16.Float16

// A bench is a scope under one strategy, for arrays of T.
type bench[T array.Float] struct {
	*testing.T
	s      *array.Scope
	random *rand.Rand
}

func newBench[T array.Float](t *testing.T, s *array.Scope) bench[T] {
	return bench[T]{t, s, rand.New(rand.NewPCG(1, 2))}
}

// eachWay runs a test in each type, by the device's own strategy and by the others that it can run.
// Without -exhaustive, float64 is left out, and only float32 gets the others.
func eachWay(t *testing.T, halves func(bench[float16.Float16]), floats func(bench[float32]), doubles func(bench[float64])) {
	others := enginetest.OtherForms()
	under(t, "float32", floats, others...)
	if !*enginetest.Exhaustive {
		under(t, "float16", halves)
		return
	}
	if enginetest.Target().Float64 {
		under(t, "float64", doubles, others...)
	}
	if enginetest.Target().IsHopper() {
		others = append(others, "tensor cores")
	}
	under(t, "float16", halves, others...)
}

func under[T array.Float](t *testing.T, name string, test func(bench[T]), forced ...string) {
	t.Run(name, func(t *testing.T) {
		enginetest.Under(t, forced, func(t *testing.T, s *array.Scope) { test(newBench[T](t, s)) })
	})
}

func narrowed[T array.Float](x float64) T {
	if _, isHalf := any(T(0)).(float16.Float16); isHalf {
		return T(float16.Fromfloat32(float32(x)))
	}
	return T(x)
}

func widened[T array.Float](x T) float64 {
	if half, isHalf := any(x).(float16.Float16); isHalf {
		return float64(half.Float32())
	}
	return float64(x)
}

// byType picks the value for float16, float32 or float64.
func (b bench[T]) byType(half, float, double float64) float64 {
	switch any(T(0)).(type) {
	case float16.Float16:
		return half
	case float32:
		return float
	}
	return double
}

// from uploads values, and rounds them in place as the device has them.
func (b bench[T]) from(values []float64, shape ...int) *array.Array[T] {
	data := make([]T, len(values))
	for i := range values {
		data[i] = narrowed[T](values[i])
		values[i] = widened(data[i])
	}
	return array.From(b.s, data, shape...)
}

// normal is random values around a mean.
func (b bench[T]) normal(mean, deviation float64, shape ...int) (*array.Array[T], []float64) {
	n := 1
	for _, size := range shape {
		n *= size
	}
	values := make([]float64, n)
	for i := range values {
		values[i] = mean + deviation*b.random.NormFloat64()
	}
	return b.from(values, shape...), values
}

// near allows each element so many epsilons of its size plus a scale. A half is computed as a float, so
// it is allowed those of a float, and one rounding of its own.
func (b bench[T]) near(what any, result *array.Array[T], want []float64, epsilons, scale float64) {
	b.Helper()
	got, err := result.Read(b.s)
	check.OK(b, err)
	result.Release()
	check.Equal(b, len(got), len(want))
	for i, w := range want {
		allowed := epsilons*b.byType(0x1p-23, 0x1p-23, 0x1p-52)*(math.Abs(w)+scale) + b.byType(0x1p-11*math.Abs(w)+0x1p-24, 0x1p-125, 0x1p-1021)
		g, rounded := widened(got[i]), widened(narrowed[T](w))
		isClose := math.Abs(g-w) <= allowed && !math.IsInf(w, 0)
		if !isClose && g != rounded && !(math.IsNaN(g) && math.IsNaN(w)) {
			b.Fatalf("%v: element %d of %d is %v; want %v", what, i, len(want), g, w)
		}
	}
}

// rowLengths has each way of sharing a row, with and without whole vectors.
func rowLengths() []int {
	if testing.Short() {
		return []int{1, 7, 16, 40, 384, 1001, 8200}
	}
	return []int{1, 2, 7, 8, 16, 33, 40, 128, 384, 1001, 1024, 1032, 4096, 8191, 8192, 8200, 16384, 32767, 32768, 32776, 300_001}
}

// rowsFor is a few more rows than one group takes.
func rowsFor(length int) int {
	if testing.Short() {
		return 1000/length + 1
	}
	return 10_000/length + 3
}

var inf, nan = math.Inf(1), math.NaN()
