//go:build gpusources

package gpusources

import (
	"context"
	"slices"

	"github.com/x448/float16"

	"github.com/clgo-dev/clgo/cl/array"
	"github.com/clgo-dev/clgo/cl/fft"
	"github.com/clgo-dev/clgo/cl/internal/engine"
	"github.com/clgo-dev/clgo/cl/nn"
	"github.com/clgo-dev/clgo/cl/sparse"
	"github.com/clgo-dev/clgo/internal/check"
)

var absentGPUs = []struct {
	chip     string // as tests/systems/compile-kernel.sh knows it
	target   engine.Target
	requests []func(*array.Scope)
}{
	{"gfx1030", engine.Target{Units: 64, Float64: true}, slices.Concat(portableRequests, float64Requests)},
	{"gfx1030", engine.Target{Units: 4, Serial: true}, serialRequests},
	{"tgllp", engine.Target{Units: 96}, portableRequests},
	{"sm_90", engine.Target{Units: 132, Float64: true, NVIDIA: 90, Release: 580}, slices.Concat(nvidiaRequests, tensorRequests)},
	{"sm_80", engine.Target{Units: 108, Float64: true, NVIDIA: 80}, tensorRequests},
}

// The arrays are empty, because an operation asks for the same programs at every length.
var (
	portableRequests = []func(*array.Scope){
		func(s *array.Scope) { array.Range[int32](s, 0, 1, 0) },
		func(s *array.Scope) {
			array.Define[float32]("x", "sin(x) + pow(x, x) + erf(x)").Map(s, emptyOf[float32](s))
		},
		func(s *array.Scope) { array.Convert[int64](s, emptyOf[float16.Float16](s)) },
		func(s *array.Scope) { array.Reduce(s, array.OpMax, emptyOf[float32](s), array.Axis(1)) },
		func(s *array.Scope) { array.ArgMax(s, emptyOf[float32](s), array.Axis(1)) },
		func(s *array.Scope) { array.Variance(s, emptyOf[float16.Float16](s), array.Axis(1)) },
		func(s *array.Scope) { array.Unique(s, emptyOf[float32](s)) },
		func(s *array.Scope) { array.Scan(s, array.OpSum, emptyOf[int64](s)) },
		func(s *array.Scope) { array.SortByKey(s, emptyOf[int64](s), emptyOf[int64](s)) }, // takes the most local memory
		func(s *array.Scope) { array.TopK(s, emptyOf[float32](s), 1) },
		func(s *array.Scope) { array.Gather(s, emptyOf[float32](s), emptyOf[int64](s)) },
		func(s *array.Scope) { array.Normal[float32](s, array.Seed{}, 0) },
		func(s *array.Scope) { array.Uniform[int64](s, array.Seed{}, 0) },
		func(s *array.Scope) { array.Histogram(s, emptyOf[float32](s), []float32{0, 1}) },
		func(s *array.Scope) { array.Div(s, emptyOf[complex64](s), 2) },
		func(s *array.Scope) { array.Filter(s, emptyOf[int8](s), emptyOf[array.Bool](s)) },
		func(s *array.Scope) { array.SearchSorted(s, array.From(s, []float32{}), emptyOf[float32](s)) },
		emptyScatter,
		func(s *array.Scope) {
			array.MatMul(s, emptyOf[float32](s).Broadcast(2, 2, 0, 2), emptyOf[float32](s).T())
		},
		emptyRows[float32],
		emptyRows[float16.Float16],
		emptyAttention[float32](32),
		emptyAttention[float16.Float16](128),
		emptyTransform[complex64, float32](400),
		emptyTransform[complex64, float32](1 << 17), // two passes, and a conversion
		emptyConvolution[float32],
		emptySparse[float32],
	}
	float64Requests = []func(*array.Scope){
		func(s *array.Scope) { array.Convert[float16.Float16](s, array.Normal[float64](s, array.Seed{}, 0)) },
		func(s *array.Scope) { array.TopK(s, emptyOf[float64](s), 1) },
		func(s *array.Scope) { array.Variance(s, emptyOf[float64](s), array.Axis(1)) },
		emptyProduct[float64](),
		emptyRows[float64],
		emptyAttention[float64](128),
		emptyTransform[complex128, float64](2 * 1009),
		emptyConvolution[float64],
		emptySparse[float64],
	}
	// A GPU with small work-groups or little local memory gets the kernels for CPUs.
	serialRequests = []func(*array.Scope){
		func(s *array.Scope) { array.Reduce(s, array.OpSum, emptyOf[float32](s)) },
		func(s *array.Scope) { array.ArgMax(s, emptyOf[float32](s), array.Axis(1)) },
		func(s *array.Scope) { array.Scan(s, array.OpSum, emptyOf[float32](s)) },
		emptyScatter,
		emptyProduct[float32](),
		emptyRows[float32],
		emptyAttention[float32](32),
		emptyTransform[complex64, float32](400),
		emptyConvolution[float32],
		emptySparse[float32],
	}
	nvidiaRequests = []func(*array.Scope){
		func(s *array.Scope) { array.Reduce(s, array.OpSum, emptyOf[float32](s), array.Axis(1)) },
		func(s *array.Scope) { array.Scan(s, array.OpSum, emptyOf[int64](s)) },
		func(s *array.Scope) { array.Scan(s, array.OpSum, emptyOf[float32](s)) },
		func(s *array.Scope) { array.Sort(s, emptyOf[float32](s)) },
		func(s *array.Scope) { array.SortByKey(s, emptyOf[int64](s), emptyOf[int64](s)) },
		emptyProduct[float32](),
		emptyProduct[float32](array.SplitTF32()),
		emptyProduct[float16.Float16](array.Then(array.Define[float32]("sum, a", "erf(a * sum)"), 2)),
		emptyRows[float32],
		emptyRows[float16.Float16],
		emptyTransform[complex64, float32](16384), // takes the most local memory
		emptySparse[float32],
	}
	tensorRequests = []func(*array.Scope){
		emptyProduct[float16.Float16](),
		emptyProduct[float32](array.TF32()),
		emptyProduct[float64](),
		emptyAttention[float16.Float16](32),
		emptyAttention[float16.Float16](64),
		emptyAttention[float16.Float16](128),
	}
)

// emptyOf is a matrix without rows.
func emptyOf[T array.Value](s *array.Scope) *array.Array[T] { return array.From(s, []T{}, 0, 2) }

func emptyScatter(s *array.Scope) {
	array.ScatterReduce(s, array.OpSum, emptyOf[float32](s), array.From(s, []int32{}), emptyOf[float32](s))
}

func emptyProduct[T array.Float](opts ...array.OpOption) func(*array.Scope) {
	return func(s *array.Scope) { array.MatMul(s, emptyOf[T](s), emptyOf[T](s).T(), opts...) }
}

func emptyRows[T array.Float](s *array.Scope) {
	nn.Softmax(s, emptyOf[T](s))
	nn.LayerNorm(s, emptyOf[T](s), nil, nil, 0)
}

func emptyTransform[C complex64 | complex128, F float32 | float64](length int) func(*array.Scope) {
	return func(s *array.Scope) { fft.Real[C](s, array.From(s, []F{}, 0, length)) }
}

func emptyConvolution[T float32 | float64](s *array.Scope) {
	fft.Convolve(s, emptyOf[T](s), array.From(s, []T{1}), fft.Full)
}

func emptySparse[T float32 | float64](s *array.Scope) {
	e := check.Must(array.NewEngine(s.Queue().Context()))
	defer e.Release()
	a := check.Must(sparse.FromTriplets[T](context.Background(), e, 0, 0, nil, nil, nil))
	defer a.Release()
	sparse.ConjugateGradients(s, a, a.Mul(s, array.From(s, []T{})), 0, 0)
}

func emptyAttention[T array.Float](depth int) func(*array.Scope) {
	return func(s *array.Scope) {
		x := array.From(s, []T{}, 0, 1, 1, depth)
		nn.Attention(s, x, x, x)
	}
}
