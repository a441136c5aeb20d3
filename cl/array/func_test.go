package array

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/x448/float16"

	"github.com/clgo-dev/clgo/internal/check"
)

var axpy = Define[float32]("a, x, y", "a*x + y")

func TestMapAtEveryLengthAndOffset(t *testing.T) {
	eachStrategy(t, func(t *testing.T, e *Engine) {
		random := rand.New(rand.NewPCG(1, 1))
		for _, n := range []int{0, 1, 3, 4, 5, 1023, 16384, large(50001)} {
			for _, skip := range []int{0, 1, 4} {
				s := begin(t, e)
				x, y := randomInts[float32](random, n+skip), randomInts[float32](random, n)
				got := read(t, s, axpy.Map(s, 3, From(s, x).Rows(skip, n+skip), From(s, y)))
				for i := range y {
					y[i] += 3 * x[skip+i]
				}
				same(t, got, y)
			}
		}
	})
}

func TestBroadcastingAndViews(t *testing.T) {
	eachStrategy(t, func(t *testing.T, e *Engine) {
		s := begin(t, e)
		m := Range[float32](s, 1, 1, 6).Reshape(2, -1)
		check.Equal(t, From(s, make([]float32, 6), -1, 2).Shape(), []int{3, 2})
		row, column := From(s, []float32{10, 20, 30}), From(s, []float32{100, 200}, 2, 1)
		same(t, read(t, s, axpy.Map(s, 1, m, row)), []float32{11, 22, 33, 14, 25, 36})
		same(t, read(t, s, axpy.Map(s, 1, column, row)), []float32{110, 120, 130, 210, 220, 230})
		same(t, read(t, s, axpy.Map(s, 0.5, m.T(), column.T())), []float32{100.5, 202, 101, 202.5, 101.5, 203})
		same(t, read(t, s, Range[float32](s, 0, 1, 8).Reshape(2, 2, 2).T().Rows(1, 2)), []float32{4, 6, 5, 7})
		check.Equal(t, m.T().Shape(), []int{3, 2})

		Assign(s, m.Rows(1, 2), row)
		same(t, read(t, s, m), []float32{1, 2, 3, 10, 20, 30})
		flat := m.Reshape(6)
		axpy.MapInto(s, flat.Rows(1, 6), 1, flat.Rows(0, 5), flat.Rows(1, 6)) // overlaps askew
		same(t, read(t, s, m), []float32{1, 3, 5, 13, 30, 50})
	})
}

func arithmetic[T Number](t *testing.T, s *Scope) {
	x, y := From(s, []T{12, 7, 100}), From(s, []T{4, 7, 5})
	same(t, read(t, s, Sub(s, Mul(s, Add(s, x, y), 2), Div(s, x, y))), []T{29, 27, 190})
}

func TestArithmetic(t *testing.T) {
	s := begin(t, anyEngine())
	arithmetic[uint64](t, s)
	arithmetic[float32](t, s)
	if hasFloat64() {
		arithmetic[float64](t, s)
	}
	same(t, read(t, s, Mul(s, From(s, []float32{3}), float16.Fromfloat32(2))), []float32{6})
	same(t, read(t, s, Div(s, From(s, []int32{math.MinInt32, 5, -7}), From(s, []int32{-1, 0, 2}))), []int32{math.MinInt32, 0, -3})
}

func TestAmbiguousRequestsAreRefused(t *testing.T) {
	for want, request := range map[string]func(*Scope, *Array[int32]){
		"mul: bad argument: x is of int32 and y of float32": func(s *Scope, x *Array[int32]) { Mul(s, x, Full[float32](s, 0.5, 2)) },
		"Axis is given twice":                               func(s *Scope, x *Array[int32]) { Reduce(s, OpSum, x, Axis(0), Axis(1)) },
	} {
		s := begin(t, anyEngine())
		request(s, Full[int32](s, 1, 2, 2))
		check.Fails(t, s.Err(), ErrArgument, want)
	}
}

func TestConversions(t *testing.T) {
	eachStrategyIn[float16.Float16](t, func(t *testing.T, e *Engine) {
		s := begin(t, e)
		x := From(s, []float32{-1.9, 300.7, 1e20, float32(math.NaN()), 2049})
		same(t, read(t, s, Convert[int32](s, x)), []int32{-1, 300, math.MaxInt32, 0, 2049})
		check.Equal(t, read(t, s, Convert[uint8](s, x)), []uint8{0, 255, 255, 0, 255})
		halves := Convert[float16.Float16](s, x)
		same(t, read(t, s, Convert[float32](s, halves)), []float32{-1.900390625, 300.75, float32(math.Inf(1)), float32(math.NaN()), 2048})
		if hasFloat64() {
			same(t, read(t, s, Convert[float64](s, halves)), []float64{-1.900390625, 300.75, math.Inf(1), math.NaN(), 2048})
		}
		mixed := Define[int64]("T, h", "T * h").Map(s, From(s, []uint8{200, 3}), Full(s, float16.Fromfloat32(-2.5), 2))
		same(t, read(t, s, mixed), []int64{-400, -6})
	})
}

// Five elements reach both the code for vectors and that for the rest.
func checkNaNBecomesZero[To Number](t *testing.T) {
	s, want := begin(t, nativeEngine()), []To{0, 0, 7, 0, 0}
	nan := float32(math.NaN())
	x := From(s, []float32{nan, -nan, 7, 0, nan})
	halves := Convert[float16.Float16](s, x)
	wide := any(x)
	if hasFloat64() {
		wide = Convert[float64](s, x)
		same(t, read(t, s, Convert[To](s, Convert[float64](s, x))), want)
	}
	same(t, read(t, s, Convert[To](s, x)), want)
	same(t, read(t, s, Define[To]("x, h, w", "x & h & w | (x | h | w) & ~7").Map(s, x, halves, wide)), want)
}

func TestNaNBecomesZeroAsAnInteger(t *testing.T) {
	t.Run("int32", checkNaNBecomesZero[int32])
	t.Run("uint64", checkNaNBecomesZero[uint64])
	if *exhaustive {
		t.Run("uint32", checkNaNBecomesZero[uint32])
		t.Run("int64", checkNaNBecomesZero[int64])
	}
	if strings.Contains(anyEngine().inner.Device.Name(), "Oclgrind") {
		return // its own functions do not saturate NaN
	}
	const saturated = "(T)convert_long_sat(x) + (T)convert_ulong_sat_rte((x) * 2) + convert_int_sat(convert_long_sat(x))"
	s := begin(t, nativeEngine())
	same(t, read(t, s, Define[float32]("x", saturated).Map(s, From(s, []float32{float32(math.NaN()), 3}))), []float32{0, 12})
	if hasFloat64() {
		same(t, read(t, s, Define[float64]("x", saturated).Map(s, From(s, []float64{math.NaN(), 3}))), []float64{0, 12})
	}
}

func TestExpressionsStayExpressions(t *testing.T) {
	for expr, want := range map[string]string{
		"":                      "is empty",
		"x) + (x":               "parentheses",
		"x; }":                  `cannot have ";"`,
		"x = 1":                 `cannot have "="`,
		"x /* y":                `cannot have "/*"`,
		"x\n#error":             `cannot have "#"`,
		"*(&x + 9)":             "uses a pointer",
		"(global T*)0 == 0":     `cannot have "global"`,
		"x ** 2":                "write pow(x, y)",
		"__builtin_trap()":      `cannot have "__builtin_trap"`,
		"x + nope":              `cannot have "nope", which is no parameter`,
		strings.Repeat("(", 99): "nest more than 64",
	} {
		s := check.Must(anyEngine().Begin(t.Context()))
		check.Fails(t, check.Err(Define[float32]("x", expr).Map(s, 1).Read(s)), ErrArgument, want)
		s.End()
	}
}

// A compiler recurses for each prefix, and the process ends if its stack overflows.
func TestALongChainOfPrefixesIsRefused(t *testing.T) {
	for _, prefix := range []string{"~", "(T)", "x?x:"} {
		s, expr := begin(t, anyEngine()), strings.Repeat(prefix, 1024)+"x"
		check.Fails(t, check.Err(Define[int32]("x", expr).Map(s, 1).Read(s)), ErrArgument, "more than 1024")
	}
	s := begin(t, anyEngine())
	same(t, read(t, s, Define[int32]("x", strings.Repeat("~", 1024-1)+"x").Map(s, 1)), []int32{-2})
}

func TestExpressionsHaveTheBuiltInFunctions(t *testing.T) {
	s := begin(t, anyEngine())
	floats := Define[float32]("x", "fmax(exp2(x), log10(100.)) + isnan(NAN) + copysign(floor(M_PI_F), -x) + (T)convert_uchar_sat(-x)")
	same(t, read(t, s, floats.Map(s, 3)), []float32{8 + 1 - 3})
	whole := Define[int32]("x", "popcount(x) + clz(x) + (add_sat(x, INT_MAX) == INT_MAX) + (int)abs(-x) + 0x10")
	same(t, read(t, s, whole.Map(s, 3)), []int32{2 + 30 + 1 + 3 + 16})
}

// These are not run, because they would crash or never end.
func TestExpressionsReachNeitherMemoryNorTheKernelsOwnFunctions(t *testing.T) {
	for _, expr := range []string{
		"(T) * (T * const) 8", "(T) * (T * SUFFIX_00) 8", "load_int(0, x)", "(store_int(0, x, 1), x)", "formula(0, x)", "combine(x, x)",
	} {
		t.Run(expr, func(t *testing.T) { check.Fails(t, Define[int32]("x", expr).def.err, ErrArgument) })
	}
}

func checkEverydayExpressions[T Number](t *testing.T) {
	eachStrategyIn[T](t, func(t *testing.T, e *Engine) {
		s, minus := begin(t, e), T(0)
		minus -= 3 // or a huge number, if T is unsigned
		x := From(s, []T{minus, 0, 2, 9})
		f := Define[T]("which, m, x", "which == 0 ? max(x, 0) : which == 1 ? clamp(x, 0, 5) : which == 2 ? abs(x) : m ? x : 0")
		got := f.Map(s, From(s, []uint8{0, 1, 2, 3}, 4, 1), From(s, []Bool{1, 1, 0, 1}), x)
		magnitude := minus
		if minus < 0 {
			magnitude = 3
		}
		same(t, read(t, s, got), []T{max(minus, 0), 0, 2, 9, min(max(minus, 0), 5), 0, 2, 5, magnitude, 0, 2, 9, minus, 0, 0, 9})
	})
}

func TestEverydayExpressionsWorkInEveryType(t *testing.T) {
	t.Run("int32", checkEverydayExpressions[int32])
	t.Run("uint32", checkEverydayExpressions[uint32])
	t.Run("int64", checkEverydayExpressions[int64])
	t.Run("uint64", checkEverydayExpressions[uint64])
	t.Run("float32", checkEverydayExpressions[float32])
	t.Run("float64", checkEverydayExpressions[float64])
}

func TestRemaindersThatTrapOnACPU(t *testing.T) {
	s := begin(t, nativeEngine())
	got := Define[int32]("x, y", "x % y").Map(s, From(s, []int32{math.MinInt32, 7, -7}), From(s, []int32{-1, 0, 4}))
	same(t, read(t, s, got), []int32{0, 0, -3})
}

func TestTypedParametersKeepTheirValues(t *testing.T) {
	s := begin(t, nativeEngine())
	keys, v := From(s, []int32{20260101, 20260100}), From(s, []float32{0.75, 0.25})
	same(t, read(t, s, Define[float32]("int32 key, int32 want, v", "key == want ? v : 0").Map(s, keys, 20260101, v)), []float32{0.75, 0})
	same(t, read(t, s, MapTo[int32](s, Define[float32]("int32 key, v", "v > 0.5 ? key : -1"), keys, v)), []int32{20260101, -1})
	check.Equal(t, read(t, s, MapTo[Bool](s, Define[float32]("x", "x > 0.5"), v)), []Bool{1, 0})
	// An untyped parameter is converted first, and a whole T cuts the result.
	same(t, read(t, s, MapTo[float32](s, Define[int32]("x", "(x + 3) * 0.5f + 1/2"), v)), []float32{1, 1})
}
