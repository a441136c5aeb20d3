package array

import (
	"math"
	"slices"
	"testing"

	"github.com/x448/float16"

	"github.com/clgo-dev/clgo/internal/check"
)

var layer = Define[float32]("sum, bias, residual", "max(sum + bias, 0) + residual")

func TestThenFinishesAProductInItsKernel(t *testing.T) {
	eachStrategy(t, func(t *testing.T, e *Engine) {
		s := begin(t, e)
		x := From(s, []float32{1, 2, 3, 4}, 2, 2)
		weights, bias := From(s, []float32{1, 10, -1, 1}, 2, 2), From(s, []float32{100, -2})
		before := e.Stats().Launches
		y := MatMul(s, x, weights.T(), Then(layer, bias, x))
		check.Equal(t, e.Stats().Launches-before, 1)
		same(t, read(t, s, y), []float32{122, 2, 146, 4})

		// The residual is the transpose of dst, which is overwritten.
		Gemm(s, -1, x, weights.T(), 1, y, Then(layer, bias, y.T()))
		same(t, read(t, s, y), []float32{323, 146, 205, 5})
	})
}

func TestMatMulToKeepsWhatFloat16WouldLose(t *testing.T) {
	eachStrategyIn[float16.Float16](t, func(t *testing.T, e *Engine) {
		s := begin(t, e)
		const side, value = 264, 1025
		a := Full(s, float16.Fromfloat32(1), side, 63)
		b := Full(s, float16.Fromfloat32(value), side, 63)
		same(t, read(t, s, MatMulTo[float32](s, a, b.T())), slices.Repeat([]float32{63 * value}, side*side))
	})
}

// A CPU computes such a function on vectors, and a GPU on whole strips of a large result.
func TestThenComputesWhatMapWould(t *testing.T) {
	gelu := Define[float32]("x, bias", "0.5f * (x + bias) * (1 + erf((x + bias) * M_SQRT1_2_F))")
	eachStrategy(t, func(t *testing.T, e *Engine) {
		if e != nativeEngine() && !*exhaustive {
			t.Skip("it needs -exhaustive")
		}
		s := begin(t, e)
		m, n := large(70000)/250, 272
		a := Convert[float16.Float16](s, Normal[float32](s, Seed{Key: 1}, m, 16))
		b := Convert[float16.Float16](s, Normal[float32](s, Seed{Key: 2}, n, 16))
		bias := Normal[float32](s, Seed{Key: 3}, n)
		sums, biases := read(t, s, MatMulTo[float32](s, a, b.T())), read(t, s, bias)
		for i, got := range toFloat64(read(t, s, MatMul(s, a, b.T(), Then(gelu, bias)))) {
			x := float64(sums[i] + biases[i%n])
			if want := x / 2 * (1 + math.Erf(x/math.Sqrt2)); !(math.Abs(got-want) <= 1e-5+math.Abs(want)/2000) {
				t.Fatalf("element %d is %v; want %v", i, got, want)
			}
		}
	})
}

func TestProductsRefuseBadOptions(t *testing.T) {
	type v = *Array[float32]
	many := Define[float32]("sum, a, b, c, d, e, f, g", "sum + a + b + c + d + e + f + g")
	for _, c := range []struct {
		kind    error
		message string
		options func(s *Scope, x v) []OpOption
	}{
		{ErrArgument, "needs a Func[float32]", func(*Scope, v) []OpOption { return []OpOption{Then(Define[float64]("x", "x"))} }},
		{ErrArgument, "first parameter, which must be a float32", func(*Scope, v) []OpOption { return []OpOption{Then(Define[float32]("int32 x", "x"))} }},
		{ErrArgument, "got 1 arguments for the parameters (sum, bias, residual)", func(_ *Scope, x v) []OpOption { return []OpOption{Then(layer, x)} }},
		{ErrArgument, "parameter bias: got the string", func(_ *Scope, x v) []OpOption { return []OpOption{Then(layer, "1", x)} }},
		{ErrArgument, "the Func is nil", func(*Scope, v) []OpOption { return []OpOption{Then[float32](nil)} }},
		{ErrArgument, "column 3", func(*Scope, v) []OpOption { return []OpOption{Then(Define[float32]("x", "x ; 1"))} }},
		{ErrArgument, "7 arrays, and the limit is 6", func(_ *Scope, x v) []OpOption { return []OpOption{Then(many, x, x, x, x, x, x, x)} }},
		{ErrArgument, "Then is given twice", func(*Scope, v) []OpOption { return []OpOption{Then(layer, 1, 2), Then(layer, 1, 2)} }},
		{ErrArgument, "contradict", func(*Scope, v) []OpOption { return []OpOption{TF32(), SplitTF32()} }},
		{ErrScope, "parameter residual", func(*Scope, v) []OpOption { return []OpOption{Then(layer, 1, v(nil))} }},
		{ErrShape, "parameter bias: [3 2 2] does not broadcast to the product, which is [2 2]", func(_ *Scope, x v) []OpOption {
			return []OpOption{Then(layer, x.Broadcast(3, 2, 2), 1)}
		}},
	} {
		s := begin(t, anyEngine())
		x := From(s, []float32{1, 2, 3, 4}, 2, 2)
		check.Fails(t, check.Err(MatMul(s, x, x, c.options(s, x)...).Read(s)), c.kind, c.message)
		s.End()
	}
	s := begin(t, anyEngine())
	halves := From(s, []float16.Float16{0})
	check.Fails(t, check.Err(MatMul(s, halves, halves, SplitTF32()).Read(s)), ErrArgument, "SplitTF32 applies only to float32")
}
