// Package statistics is quantiles, made of sorts and formulas.
package statistics

import (
	"math"

	"github.com/clgo-dev/clgo/cl/internal/algo/elementwise"
	"github.com/clgo-dev/clgo/cl/internal/algo/sort"
	"github.com/clgo-dev/clgo/cl/internal/dtype"
	"github.com/clgo-dev/clgo/cl/internal/engine"
)

// between is the point p3 of the way from p0 to p1. p2 is the line's last element, which is NaN if
// any is. Starting from the nearer end keeps the quantiles in order.
const between = "is_nan(p2) ? p2 : p3 == 0 || p0 == p1 ? p0 : p3 < 0.5f ? p0 + (p1 - p0) * p3 : p1 - (p1 - p0) * (1 - p3)"

// Quantiles is a matrix with a row for each of the fractions, and a column for each line along some
// rising axes.
func Quantiles(c *engine.Call, v engine.View, axes []int, fractions []float64) engine.View {
	t := v.Type
	sorted := sort.Rows(c, sort.Pairs{Keys: elementwise.Rows(c, v, axes...)}, false).Keys
	lines, length := sorted.Shape[0], sorted.Shape[1]
	out := c.Alloc(t, len(fractions), lines)
	if length == 0 {
		elementwise.Evaluate(c, out, t, engine.Identity(dtype.None, t), engine.Operand{Scalar: math.NaN()})
		return out
	}
	column := func(i int) engine.Operand { return engine.Operand{View: c.Index(sorted, 1, min(i, length-1))} }
	for i, fraction := range fractions {
		whole, rest := math.Modf(fraction * float64(length-1))
		elementwise.Evaluate(c, c.Index(out, 0, i), t, engine.Builtin(between, t, t, t, t),
			column(int(whole)), column(int(whole)+1), column(length-1), engine.Operand{Scalar: rest})
	}
	return out
}
