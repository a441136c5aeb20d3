package main

import "github.com/clgo-dev/clgo/cl/array"

// mathCases is some math functions in both precisions. On a CPU, their speed is mostly the driver's.
func mathCases() (cases []sweepCase) {
	for _, f := range []struct{ text, torch, numpy string }{
		{"exp(x)", "lib.exp(a)", ""},
		{"log(x)", "lib.log(a)", ""},
		{"log1p(x)", "lib.log1p(a)", ""},
		{"sin(x)", "lib.sin(a)", ""},
		{"tanh(x)", "lib.tanh(a)", ""},
		{"erf(x)", "lib.erf(a)", "special.erf(a)"},
		{"pow(x, x)", "a ** a", ""},
		{"atan(x)", "lib.atan(a)", ""},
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
