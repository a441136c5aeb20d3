package expr_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/clgo-dev/clgo/cl"
	"github.com/clgo-dev/clgo/cl/cltest"
	"github.com/clgo-dev/clgo/cl/internal/dtype"
	"github.com/clgo-dev/clgo/cl/internal/expr"
	"github.com/clgo-dev/clgo/internal/check"
)

// bodyOf prints text as a function of x and y, which have type own like the result.
func bodyOf(text string, own dtype.Type) string {
	params := check.Must(expr.ParseParams("x, y", own))
	return check.Must(expr.Parse(text, params, own, false)).Body(own)
}

func TestLongLongIsPrintedOnlyWhereTheUpperBitsMatter(t *testing.T) {
	for text, want := range map[string]bool{
		"x * 0x9E3779B97F4A7C15ULL + 1":          false,
		"(int)(x * 0x9E3779B97F4A7C15ULL >> 32)": false,
		"(x > -1LL ? ~(long long)x : 1LL << 40)": false,
		"x * 1.5f * 1000LL":                      false,
		"x / 10LL + ((uint)x % 7LL == 0)":        false,
		"x == -9223372036854775808":              false,
		"mul_hi(x, 3LL) + convert_int(x * 3LL)":  false,
		"x * 0x9E3779B97F4A7C15UL >> 32":         false,
		"x * 0x9E3779B97F4A7C15ULL >> 32":        true,
		"(int)(x * 0x9E3779B97F4A7C15ULL >> 33)": true,
		"x * 11400714819323198485 % 1000":        true,
		"(long long)x * y > 0":                   true,
	} {
		if body := bodyOf(text, dtype.Int64); strings.Contains(body, "long long") != want {
			t.Errorf("%s is printed as %s; want long long in it: %v", text, body, want)
		}
	}
}

// matchDriver checks that an expression has the value that the driver gives to some OpenCL C.
func matchDriver[T integer](t *testing.T, q *cl.CommandQueue, own dtype.Type, text, raw string) {
	values := []T{0, 1, 3, 70, 1234567891, ^T(0), ^T(0) - 6, T(1) << (8*own.Size() - 1), math.MaxInt32}
	pairs := len(values) * len(values)
	compute := func(k *cl.Kernel) []T {
		out := check.Buffer(t, q, make([]T, pairs)...)
		check.OK(t, q.Launch(k, cl.Grid(pairs), out, check.Buffer(t, q, values...), int32(len(values)), uint8(0)))
		return check.Must(out.ReadAll(t.Context(), q))
	}
	header := preamble(own, q.Device().HasExtension("cl_khr_fp64"))
	program, err := q.Context().Build(t.Context(), header+fmt.Sprintf(kernel, 1, "*out = ("+raw+");"))
	if err != nil {
		t.Skipf("the driver lacks this use of 128-bit integers: %v", err)
	}
	check.Own(program, nil)(t)
	want := compute(check.Own(program.CreateKernel("k"))(t))
	function := "T f(T p0, T p1) { " + bodyOf(text, own) + " }"
	got := compute(check.Kernel(t, q, header+function+fmt.Sprintf(kernel, 1, "*out = f(x, y);")))
	check.Equal(t, got, want)
}

func TestLongLongHasTheDriversValue(t *testing.T) {
	q := cltest.Open(t)
	if strings.Contains(q.Device().Platform().Name(), "rusticl") {
		t.Skip("the driver has no 128-bit integers, and ends the process when it meets one")
	}
	// The second text is the same in OpenCL C, where the first would be undefined there.
	for _, test := range []struct{ name, text, raw string }{
		{name: "shift", text: "(x * 0x9E3779B97F4A7C15ULL) >> 32 ^ (x * 3LL) >> y ^ (1ULL << y) >> 9"},
		{name: "remainder", text: "(x * 6364136223846793005ULL) % 1000"},
		{name: "literals", text: "(x * 0x10000000000000003 >> 62) + (x > -9223372036854775808) + (18446744073709551615 + x >> 64)"},
		{name: "comparisons", text: "(x < 5ULL) + 2*(x > -1LL) + 4*((long long)x * 8 < y) + 8*!(x * 4ULL << 62)"},
		{name: "calls", text: "mul_hi((ulong)x, 0x9E3779B97F4A7C15ULL) + max((long)x, y * 3LL)"},
		{name: "floats", text: "((long long)(x * 1024.f) >> 20) + ((float)(x * 4096LL) > 1e20f)"},
		{"division", "x * 5LL / y + x * 5ULL % y", "y ? x * 5LL / y + x * 5ULL % y : 0"},
		{"saturation", "(long long)(x * INFINITY) >> 100", "(x == 0 ? 0 : (long long)(x > 0 ? ~0ULL >> 1 : ~(~0ULL >> 1))) >> 100"},
	} {
		if test.raw == "" {
			test.raw = test.text
		}
		t.Run(test.name+"/int64", func(t *testing.T) { matchDriver[int64](t, q, dtype.Int64, test.text, test.raw) })
		t.Run(test.name+"/uint64", func(t *testing.T) { matchDriver[uint64](t, q, dtype.Uint64, test.text, test.raw) })
	}
}
