package main

import (
	"slices"
	"strings"

	"github.com/clgo-dev/clgo/cl/array"
)

// A mathCall is an expression of x, or of x and y, and the same in the peers' words.
type mathCall struct{ params, text, torch, numpy string }

// mathCases is the common math functions in both precisions.
func mathCases() (cases []sweepCase) {
	var calls []mathCall
	for _, name := range strings.Fields("exp exp2 expm1 log log2 log10 log1p sin cos tan asin acos atan sinh tanh asinh atanh") {
		calls = append(calls, mathCall{"x", name + "(x)", "lib." + name + "(a)", ""})
	}
	calls = append(calls,
		mathCall{"x", "erf(x)", "lib.erf(a)", "special.erf(a)"},
		mathCall{"x", "erfc(x)", "lib.erfc(a)", "special.erfc(a)"},
		mathCall{"x", "cbrt(x)", "a ** (1 / 3)", "lib.cbrt(a)"},
		mathCall{"x, y", "pow(x, y)", "a ** b", ""},
		mathCall{"x, y", "fmod(x, y)", "lib.fmod(a, b)", ""},
		mathCall{"x, y", "atan2(x, y)", "lib.atan2(a, b)", ""},
		mathCall{"x, y", "hypot(x, y)", "lib.hypot(a, b)", ""})
	for _, call := range calls {
		cases = append(cases, mathCase[float32]("float32", call), mathCase[float64]("float64", call))
	}
	return cases
}

func mathCase[T float32 | float64](typeName string, call mathCall) sweepCase {
	f := array.Define[T](call.params, call.text)
	apply := func(s scope, in operands) result {
		if len(in) == 1 {
			return f.Map(s, in[0])
		}
		return f.Map(s, in[0], in[1])
	}
	inputs := slices.Repeat([]input{floats(1<<24).as(typeName, 1)}, 1+strings.Count(call.params, ","))
	return operation(call.text+" in "+typeName, call.torch, call.numpy, apply).on(inputs...)
}
