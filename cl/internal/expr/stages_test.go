package expr_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/clgo-dev/clgo/cl/internal/dtype"
	"github.com/clgo-dev/clgo/cl/internal/expr"
	"github.com/clgo-dev/clgo/internal/check"
)

func TestStagesTakeOutTheWantedCalls(t *testing.T) {
	params := check.Must(expr.ParseParams("a, x", dtype.Float32))
	varies := func(param int) bool { return param == 1 }
	wanted := func(function string, _ dtype.Type) bool { return function != "exp" }
	for text, want := range map[string]string{
		"a*x + sin(x)":    "sin[{float32  p1}]; ((p0 * p1) + s0[lane])",
		"sin(a) * exp(x)": "(sin(p0) * exp(p1))",
		"pow(a, log(x))":  "log[{float32  p1}]; pow[{float32  p0} {float32  s0[lane]}]; s1[lane]",
		"sin(x) ?: a":     "sin[{float32  p1}]; ((s0[lane] != 0.0f) ? s0[lane] : p0)",
		"sin(a*x ?: a)":   "sin[{float32 const float v0 = (p0 * p1); ((v0 != 0.0f) ? v0 : p0)}]; s0[lane]",
	} {
		stages, result := check.Must(expr.Parse(text, params, dtype.Float32, true)).Stages(dtype.Float32, varies, wanted)
		var got []string
		for _, stage := range stages {
			got = append(got, fmt.Sprintf("%s%v", stage.Function, stage.Args))
		}
		check.Equal(t, strings.Join(append(got, result.Statements+result.Text), "; "), want)
	}
}
