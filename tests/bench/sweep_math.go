package main

import "github.com/clgo-dev/clgo/cl/array"

// mathCases is some math functions in both precisions. On a CPU, their speed is mostly the driver's.
func mathCases() (cases []sweepCase) {
	for _, f := range []struct{ text, torch, numpy string }{
		{"exp(x)", "lib.exp(a)", ""},
		{"exp2(x)", "lib.exp2(a)", ""},
		{"expm1(x)", "lib.expm1(a)", ""},
		{"log(x)", "lib.log(a)", ""},
		{"log2(x)", "lib.log2(a)", ""},
		{"log10(x)", "lib.log10(a)", ""},
		{"log1p(x)", "lib.log1p(a)", ""},
		{"pow(x, x)", "a ** a", ""},
		{"cbrt(x)", "a ** (1 / 3)", "lib.cbrt(a)"},
		{"hypot(x, 2)", "lib.hypot(a, a.new_tensor(2))", "lib.hypot(a, 2)"},
		{"sin(x)", "lib.sin(a)", ""},
		{"cos(x)", "lib.cos(a)", ""},
		{"tan(x)", "lib.tan(a)", ""},
		{"asin(x)", "lib.asin(a)", ""},
		{"acos(x)", "lib.acos(a)", ""},
		{"atan(x)", "lib.atan(a)", ""},
		{"atan2(x, 2)", "lib.atan2(a, a.new_tensor(2))", "lib.atan2(a, 2)"},
		{"sinh(x)", "lib.sinh(a)", ""},
		{"tanh(x)", "lib.tanh(a)", ""},
		{"asinh(x)", "lib.asinh(a)", ""},
		{"atanh(x)", "lib.atanh(a)", ""},
		{"erf(x)", "lib.erf(a)", "special.erf(a)"},
		{"erfc(x)", "lib.erfc(a)", "special.erfc(a)"},
	} {
		cases = append(cases,
			mathCase[float32]("float32", f.text, f.torch, f.numpy),
			mathCase[float64]("float64", f.text, f.torch, f.numpy))
	}
	return cases
}

func mathCase[T float32 | float64](typeName, text, torch, numpy string) sweepCase {
	f := array.Define[T]("x", text)
	apply := func(s scope, in operands) result { return f.Map(s, in[0]) }
	return operation(text+" in "+typeName, torch, numpy, apply).on(floats(1<<24).as(typeName, 1))
}
