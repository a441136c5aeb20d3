package expr_test

import (
	"fmt"
	"maps"
	"math"
	"math/bits"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/clgo-dev/clgo/cl"
	"github.com/clgo-dev/clgo/cl/cltest"
	"github.com/clgo-dev/clgo/cl/internal/dtype"
	"github.com/clgo-dev/clgo/cl/internal/expr"
	"github.com/clgo-dev/clgo/internal/check"
)

type integer interface {
	int32 | uint32 | int64 | uint64
}

type number interface{ integer | float32 | float64 }

// examples maps expressions to the same functions in Go. Besides x and y, an expression can use the
// bool m, which is x < y, and the uint8 b, which is 200.
type examples[T number] map[string]func(x, y T) T

const kernel = `
kernel void k(global T* out, global const T* values, int count, uchar b) {
  const int pair = get_global_id(0);
  const T x = values[pair / count], y = values[pair %% count];
  out += pair * %d;
  %s
}`

// preamble is the source that the body of an expression needs before it.
func preamble(own dtype.Type, hasFloat64 bool) string {
	header := string(check.Must(os.ReadFile("../engine/headers/expression.h")))
	source := strings.Replace(header, "#pragma once", "", 1) + "#define T " + own.C() + "\n"
	if hasFloat64 {
		return "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n" + source
	}
	return source
}

// run compiles all examples as one kernel, and computes each for every pair of values.
func run[T number](t *testing.T, own dtype.Type, values []T, all examples[T], same func(got, want T) bool) {
	q := cltest.Open(t)
	hasFloat64 := q.Device().HasExtension("cl_khr_fp64")
	if own == dtype.Float64 && !hasFloat64 {
		t.Skip("the device has no cl_khr_fp64")
	}
	source := preamble(own, hasFloat64)
	params := check.Must(expr.ParseParams("x, y, bool m, uint8 b", own))
	var texts, stores []string
	for _, text := range slices.Sorted(maps.Keys(all)) {
		e, err := expr.Parse(text, params, own, hasFloat64)
		check.OK(t, err)
		i := len(texts)
		source += fmt.Sprintf("T f%d(T p0, T p1, uchar p2, uchar p3) { %s }\n", i, e.Body(own))
		stores = append(stores, fmt.Sprintf("out[%d] = f%d(x, y, x < y, b);", i, i))
		texts = append(texts, text)
	}
	k := check.Kernel(t, q, source+fmt.Sprintf(kernel, len(texts), strings.Join(stores, "\n")))

	pairs := len(values) * len(values)
	out := check.Buffer(t, q, make([]T, pairs*len(texts))...)
	check.OK(t, q.Launch(k, cl.Grid(pairs), out, check.Buffer(t, q, values...), int32(len(values)), uint8(200)))
	results := check.Must(out.ReadAll(t.Context(), q))
	for i, text := range texts {
		for pair := range pairs {
			x, y := values[pair/len(values)], values[pair%len(values)]
			if got, want := results[pair*len(texts)+i], all[text](x, y); !same(got, want) {
				t.Errorf("%.60s of %v and %v is %v; want %v", text, x, y, got, want)
				break
			}
		}
	}
}

func when[T number](condition bool, then, otherwise T) T {
	if condition {
		return then
	}
	return otherwise
}

func always[T number](value T) func(x, y T) T { return func(_, _ T) T { return value } }

func divide[T integer](x, y T) T {
	if y == 0 {
		return 0
	}
	return x / y
}

// saturate converts x to an integer type that has the given extremes.
func saturate[I integer](x float64, least, greatest I) I {
	switch {
	case math.IsNaN(x):
		return 0
	case x <= float64(least):
		return least
	case x >= float64(greatest):
		return greatest
	}
	return I(x)
}

func testIntegers[T integer](t *testing.T, own dtype.Type, least, greatest T) {
	minusOne := ^T(0)
	mask := T(8*own.Size() - 1)
	values := []T{0, 1, 3, 7, 100, minusOne, minusOne - 6, least, greatest}
	all := examples[T]{
		"x + y*x - -y":            func(x, y T) T { return x + y*x + y },
		"x + 1 > x":               func(x, _ T) T { return when[T](x != greatest, 1, 0) },
		"-x < 0":                  func(x, _ T) T { return when[T](-x < 0, 1, 0) },
		"x / y":                   divide[T],
		"x % y":                   func(x, y T) T { return when(y == 0, 0, x-divide(x, y)*y) },
		"x / -1 + x % -1":         func(x, _ T) T { return x/minusOne + x%minusOne },
		"x / 7 + x % 7":           func(x, _ T) T { return x/7 + x%7 },
		"x/0 + x%0 + 1/0 + 1/2":   always[T](0),
		"INT_MIN / -1 == INT_MIN": always[T](1),
		"x << y ^ x >> y":         func(x, y T) T { return x<<(y&mask) ^ x>>(y&mask) },
		"x | y & 6 == 6":          func(x, y T) T { return x | y&1 },
		"!x + 2*(x && y) + 4*(x||y)": func(x, y T) T {
			return when[T](x == 0, 1, 0) + when[T](x != 0 && y != 0, 2, 0) + when[T](x|y != 0, 4, 0)
		},
		"m ? x : 0":                 func(x, y T) T { return when(x < y, x, 0) },
		"x ?: y":                    func(x, y T) T { return when(x != 0, x, y) },
		"select(x, 5, y)":           func(x, y T) T { return when(y != 0, 5, x) },
		"max(x, 0) + min(y, 5)":     func(x, y T) T { return max(x, 0) + min(y, 5) },
		"clamp(x, 0, 5)":            func(x, _ T) T { return min(max(x, 0), 5) },
		"max(abs(x), 1)":            func(x, _ T) T { return when(x == 0, 1, when(x < 0, -x, x)) },
		"max(x, -1)":                func(x, _ T) T { return when(x < 0, minusOne, x) },
		"abs(x) / 2":                func(x, _ T) T { return when(x < 0, -(x / 2), x/2) },
		"min(abs(x), -2) < 0":       always[T](1),
		"clamp(abs(x | 8), -1, 1)":  always[T](1),
		"add_sat(b, 100) + (b + b)": always[T](255 + 400),
		"rotate(b, 1)":              always(T(bits.RotateLeft8(200, 1))),
		"(char)x + (bool)y":         func(x, y T) T { return T(int8(x)) + when[T](y != 0, 1, 0) },
		"popcount((uchar)x)":        func(x, _ T) T { return T(bits.OnesCount8(uint8(x))) },
		"round(sqrt(b - 4))":        always[T](14),
		"x * 1e30f":                 func(x, _ T) T { return saturate(float64(x)*1e30, least, greatest) },
		"x * INFINITY":              func(x, _ T) T { return saturate(float64(x)*math.Inf(1), least, greatest) },
		"(T)1e30 + (T)NAN":          always(greatest),
		"(T)-1e30":                  always(least),
		"(uint)((ulong)x * 0x9E3779B97F4A7C15ULL >> 32)": func(x, _ T) T { return T(uint64(x) * 0x9E3779B97F4A7C15 >> 32) },
		"x * 1001ULL + (y << 3LL) - 1LL":                 func(x, y T) T { return x*1001 + y<<3 - 1 },
		"x % 1000LL + (x < 5LL)":                         func(x, _ T) T { return x%1000 + when[T](x < 5, 1, 0) },
		"0x10 + 010 + 0b10 + 0x1p3":                      always[T](34),
		strings.Repeat("~", 1023) + "x":                  func(x, _ T) T { return ^x },
		strings.Repeat("x+", 511) + "y":                  func(x, y T) T { return 511*x + y },
	}
	run(t, own, values, all, func(got, want T) bool { return got == want })
}

func testFloats[T float32 | float64](t *testing.T, own dtype.Type) {
	values := []T{0, 0.5, 2.5, -3.5, 300.75, 1e10, -1e19, T(math.Inf(1)), T(math.NaN())}
	inGo := func(f func(x, y float64) float64) func(x, y T) T {
		return func(x, y T) T { return T(f(float64(x), float64(y))) }
	}
	all := examples[T]{
		"2*x + y":                      func(x, y T) T { return 2*x + y },
		"x / 4 + 1/2":                  func(x, _ T) T { return x / 4 },
		"0.1 * x":                      func(x, _ T) T { return 0.1 * x },
		"M_PI_F":                       always(T(float32(math.Pi))),
		"M_PI":                         always[T](math.Pi),
		"x ? y : 1":                    func(x, y T) T { return when(x != 0, y, 1) },
		"!x + 2*(x && y)":              func(x, y T) T { return when[T](x == 0, 1, 0) + when[T](x != 0 && y != 0, 2, 0) },
		"select(0, x, y)":              func(x, y T) T { return when(y != 0, x, 0) },
		"select(x, y, m)":              func(x, y T) T { return when(x < y, y, x) },
		"isfinite(x) ? max(x, 0) : 1":  inGo(func(x, _ float64) float64 { return when(x-x == 0, max(x, 0), 1) }),
		"x == x ? clamp(x, 0, 5) : 1":  func(x, _ T) T { return when(math.IsNaN(float64(x)), 1, min(max(x, 0), 5)) },
		"fmax(x, 0)":                   func(x, _ T) T { return when(x > 0, x, 0) },
		"abs(x)":                       inGo(func(x, _ float64) float64 { return math.Abs(x) }),
		"pow(x, 2)":                    func(x, _ T) T { return x * x },
		"ldexp(x, 2.9) + sqrt(b + 56)": func(x, _ T) T { return 4*x + 16 },
		"(int)x":                       inGo(func(x, _ float64) float64 { return float64(saturate[int32](x, math.MinInt32, math.MaxInt32)) }),
		"(uchar)x":                     inGo(func(x, _ float64) float64 { return float64(saturate[int32](x, 0, math.MaxUint8)) }),
		"convert_long_sat(x)":          inGo(func(x, _ float64) float64 { return float64(saturate[int64](x, math.MinInt64, math.MaxInt64)) }),
		"convert_ulong(x)":             inGo(func(x, _ float64) float64 { return float64(saturate[uint64](x, 0, math.MaxUint64)) }),
		"convert_short_rte(x)": inGo(func(x, _ float64) float64 {
			return float64(saturate[int32](math.RoundToEven(x), math.MinInt16, math.MaxInt16))
		}),
		"as_float(0x3f800000), as_int(2.f) >> 23": always[T](128),
		strings.Repeat("- ", 1023) + "x":          func(x, _ T) T { return -x },
		strings.Repeat("m?y:", 255) + "x":         func(x, y T) T { return when(x < y, y, x) },
	}
	// OpenCL lets pow be 16 units in the last place off.
	tolerance := when(own == dtype.Float32, 16*0x1p-23, 16*0x1p-52)
	run(t, own, values, all, func(got, want T) bool {
		g, w := float64(got), float64(want)
		if math.IsNaN(w) || math.IsInf(w, 0) {
			return g == w || math.IsNaN(g) && math.IsNaN(w)
		}
		return math.Abs(g-w) <= tolerance*math.Abs(w)
	})
}

func TestValuesOnTheDevice(t *testing.T) {
	t.Run("int32", func(t *testing.T) { testIntegers[int32](t, dtype.Int32, math.MinInt32, math.MaxInt32) })
	t.Run("uint32", func(t *testing.T) { testIntegers[uint32](t, dtype.Uint32, 0, math.MaxUint32) })
	t.Run("int64", func(t *testing.T) { testIntegers[int64](t, dtype.Int64, math.MinInt64, math.MaxInt64) })
	t.Run("uint64", func(t *testing.T) { testIntegers[uint64](t, dtype.Uint64, 0, math.MaxUint64) })
	t.Run("float32", func(t *testing.T) { testFloats[float32](t, dtype.Float32) })
	t.Run("float64", func(t *testing.T) { testFloats[float64](t, dtype.Float64) })
}
