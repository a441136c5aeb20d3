package expr

import (
	"regexp"
	"strings"
	"testing"

	"github.com/clgo-dev/clgo/cl/internal/dtype"
	"github.com/clgo-dev/clgo/internal/check"
)

// parseAs parses text with the parameters p0 to p8, of which x and y have type t.
func parseAs(t dtype.Type, hasFloat64 bool, text string) (*Expr, error) {
	params := check.Must(ParseParams("x, y, int32 i, uint32 u, int64 l, uint8 b, bool m, float16 h, float32 f", t))
	return Parse(text, params, t, hasFloat64)
}

func TestTypesAreThoseOfOpenCLC(t *testing.T) {
	// The types are those in a function of float32, of int32, and of int32 without float64.
	for types, texts := range map[string][]string{
		"bool bool bool":    {"m", "true", "(bool)f", "i, m"},
		"uchar uchar uchar": {"b", "abs((char)i)", "add_sat(b, 1)", "rotate(b, i)", "select(b, b, i)", "as_uchar(m)"},
		"int int int": {
			"1/2", "2147483647", "0b11", "017", "b + b", "-b", "+m", "m ? b : b", "b << l", "f < 1", "!f", "f && l",
			"isnan(f)", "ilogb(i)", "rotate(f, 1)", "max(b, 256)", "max(b, -1)", "min(u, i)", "UCHAR_MAX", "mul24(b, b)",
		},
		"uint uint uint":       {"1u", "0x80000000", "u + i", "abs(i)", "max(abs(i), 1)", "max(u, i)", "clamp(u, 0, 5)", "UINT_MAX"},
		"long long long":       {"2147483648", "1L", "1ll", "u + l", "(long int)f", "upsample(i, 1)", "-9223372036854775808"},
		"ulong ulong ulong":    {"1lu", "4294967296u", "0x8000000000000000", "1ull", "abs_diff(l, 1)"},
		"float int int":        {"x", "(T)l", "max(x, 0)", "m ? x : 0", "x ?: 1", "select(0, x, f)"},
		"float uint uint":      {"abs(x)"},
		"float float float":    {"h", "1.5f", "0x1p-3f", "f + l", "M_PI_F", "pow(f, 2)", "(sin)(f)", "ldexp(f, f)", "native_sin(1.5)", "nan(1)"},
		"float double float":   {"1.5", "1e3", "sqrt(i)", "pow(2, 3)", "f * .5", "clamp(i, 0, 1.)"},
		"double double float":  {"M_PI", "0x1p3", "DBL_MAX", "HUGE_VAL", "pow(f, M_E)", "max(f, M_E)", "nan(l)"},
		"ushort ushort ushort": {"upsample(b, b)", "convert_ushort_sat_rte(f)"},
	} {
		for _, text := range texts {
			t.Run(text, func(t *testing.T) {
				got := []string{
					check.Must(parseAs(dtype.Float32, true, text)).Type().C(),
					check.Must(parseAs(dtype.Int32, true, text)).Type().C(),
					check.Must(parseAs(dtype.Int32, false, text)).Type().C(),
				}
				check.Equal(t, got, strings.Fields(types))
			})
		}
	}
}

func TestMistakesHaveAPlaceAndAdvice(t *testing.T) {
	for text, want := range map[string]string{
		"":                      "column 1: is empty",
		"x) + (x":               "column 2: its parentheses do not match",
		"x + (x":                "column 5: its parentheses do not match",
		"x; }":                  `column 2: cannot have ";"`,
		"x = 1":                 `column 3: cannot have "="`,
		"x--1":                  `column 2: cannot have "--"`,
		"x /* y":                `column 3: cannot have "/*"`,
		"x\n #error":            `line 2, column 2: cannot have "#"`,
		"x\u00a0+\u00a0é":       `column 5: cannot have "é"`,
		"x + nope":              `the expression "x + nope", column 5: cannot have "nope", which is no parameter`,
		"__builtin_trap()":      `column 1: cannot have "__builtin_trap"`,
		"get_global_id(0)":      `column 1: cannot have "get_global_id"`,
		"(global T*)0 == 0":     `column 2: cannot have "global"`,
		"sqrtf(x)":              "; write sqrt",
		"float32(i)":            "as in (float)x",
		"*(&x + 9)":             "column 1: uses a pointer",
		"(T*)8":                 "column 3: uses a pointer",
		"x ** 2":                "column 4: uses a pointer; if a power is meant, write pow(x, y)",
		"x ^ 2":                 "write pow(x, y)",
		"x % 2":                 `column 3: "%" needs integers, and got a float; for the remainder of floats, write fmod`,
		"i & x":                 `column 3: "&" needs integers`,
		"i << x":                `column 3: "<<" needs integers`,
		"~x":                    `column 1: "~" needs integers`,
		"x +":                   "column 4: needs a value before the end",
		"()":                    `column 2: needs a value before ")"`,
		"2 x":                   `column 3: needs an operator or the end before "x"`,
		"m ? x":                 `column 6: needs an operator or ":" before the end`,
		"2x":                    `column 1: cannot have "2x", which is no number`,
		"08":                    "no number",
		"1f":                    "no number",
		"1_000":                 "no number",
		strings.Repeat("9", 39): "does not fit 128 bits",
		"1 + sin":               `column 5: "sin" is a function`,
		"(int(x))":              `column 2: "int" is a type; to convert a value, write (int)x`,
		"(int float)x":          "column 2: a cast is one type",
		"x(1)":                  `column 1: "x" is a parameter`,
		"pow(x)":                "column 1: pow takes 2 arguments, and got 1",
		"as_int()":              "as_int takes 1 argument, and got 0",
		"as_long(x)":            "as_long needs a value of 64 bits, and got the 32 of float",
		"convert_float_sat(i)":  "write convert_float",
		"popcount(x)":           "there is no popcount(float); cast the arguments",
		"mul24(l, l)":           "one type of int, uint",
		"bitselect(x, y, i)":    "there is no bitselect(float, float, int)",

		strings.Repeat("(", 99):         "column 65: its parentheses nest more than 64",
		strings.Repeat("~", 1024) + "i": `~"..., column 1025: has more than 1024`,
		strings.Repeat("é", maxBytes):   `é"..., column 8193: is longer than 16384 bytes`,
	} {
		check.Fails(t, check.Err(parseAs(dtype.Float32, true, text)), nil, want)
	}
}

func TestDoublesByNameNeedFloat64(t *testing.T) {
	for _, text := range []string{"(double)x", "convert_double_rtz(l)", "as_double(l)"} {
		check.Fails(t, check.Err(parseAs(dtype.Float32, false, text)), ErrNeedsFloat64, "column")
		check.OK(t, check.Err(parseAs(dtype.Float32, true, text)))
	}
	check.Fails(t, check.Err(parseAs(dtype.Float64, false, "1")), ErrNeedsFloat64)
	wide := []Param{{"d", dtype.Float64, true}}
	check.Fails(t, check.Err(Parse("1", wide, dtype.Int32, false)), ErrNeedsFloat64, "parameter d")
}

func TestParametersHideBuiltIns(t *testing.T) {
	params := check.Must(ParseParams("T, max, M_PI, int", dtype.Float32))
	e := check.Must(Parse("(T) - max * M_PI + (int)", params, dtype.Float32, true))
	check.Equal(t, e.Body(dtype.Float32), "return ((p0 - (p1 * p2)) + p3);")
}

func TestBodies(t *testing.T) {
	for _, test := range []struct {
		text   string
		result dtype.Type
		want   string
	}{
		{"2.5e-1*x + 0x1E", dtype.Float32, "return ((0.25f * p0) + 30.0f);"},
		{"i / -2 % (60*60)", dtype.Int32, "return ((p2 / (-2)) % 3600);"},
		{"i / -1", dtype.Int32, "return expr_divide_int(p2, (-1));"},
		{"u >> 33", dtype.Uint32, "return (p3 >> 1u);"},
		{"x < y", dtype.Bool, "return (p0 < p1);"},
		{"i", dtype.Bool, "return (p2 != 0);"},
		{"i", dtype.Float16, "return (float)p2;"},
		{"i", dtype.Complex64, "return (float2)((float)p2, 0.0f);"},
		{"sin(x) ?: y", dtype.Float32, "const float v0 = sin(p0); return ((v0 != 0.0f) ? v0 : p1);"},
	} {
		check.Equal(t, check.Must(parseAs(dtype.Float32, true, test.text)).Body(test.result), test.want)
	}
}

func TestALongSumKeepsEachProductInItsStatement(t *testing.T) {
	endsInAProduct := regexp.MustCompile(`\* p1\)+;`)
	for _, text := range []string{
		strings.Repeat("x*y + ", 200) + "x",
		strings.Repeat("(", 60) + "x" + strings.Repeat("*y + x)", 60),
		strings.Repeat("(-(", 30) + "x" + strings.Repeat("*y) + x)", 30),
	} {
		body := check.Must(parseAs(dtype.Float32, true, text)).Body(dtype.Float32)
		sumsEndInX := strings.ReplaceAll(body, "+ (p0 * p1)", "+ p0")
		if !strings.HasPrefix(body, "const ") || endsInAProduct.MatchString(sumsEndInX) {
			t.Errorf("want several statements, of which none is a product; got %s", body)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{
		"x*y + sin(f)", "m ? (T)b : -1.5e3", "clamp(u, i, 0x10L) / 0 << 70", "convert_uchar_sat_rte(h), as_int(f) ?: !l",
		"(long int)NAN % select(1, 2u, x)", "(max)(abs(i), 1) >= 0x1.8p-1", "x +\n\xff", "((", "upsample(1, nan(b))",
		"(l * 3ULL >> 32) / -(long long)f % 18446744073709551616", "max(1LL, sqrt(u * 2llu)) ?: as_long(~1ll << i)",
		strings.Repeat("~", 1023) + "i", strings.Repeat("- ", 1023) + "f", strings.Repeat("i?:", 341) + "i",
		strings.Repeat("i+", 511) + "i", strings.Repeat("(int)(T)", 170) + "f", strings.Repeat("!", 1023) + "f",
	} {
		f.Add(seed, uint8(4), true)
		f.Add(seed, uint8(0), false)
	}
	types := []dtype.Type{dtype.Int32, dtype.Uint32, dtype.Int64, dtype.Uint64, dtype.Float32, dtype.Float64}
	f.Fuzz(func(t *testing.T, text string, which uint8, hasFloat64 bool) {
		own := types[int(which)%len(types)]
		e, err := parseAs(own, hasFloat64, text)
		if err != nil {
			return
		}
		body := e.Body(own)
		isOneLine := !strings.ContainsAny(body, "\r\n") && strings.HasSuffix(body, ";")
		if !isOneLine || deepestParentheses(body) > 128 || len(body) > 100*(len(text)+1) {
			t.Errorf("the body is not one short and shallow line: %s", body)
		}
		if !hasFloat64 && strings.Contains(body, "double") {
			t.Errorf("the body needs float64: %s", body)
		}
	})
}

func deepestParentheses(text string) int {
	depth, deepest := 0, 0
	for _, c := range text {
		switch c {
		case '(':
			depth++
		case ')':
			depth--
		}
		deepest = max(deepest, depth)
	}
	return deepest
}
