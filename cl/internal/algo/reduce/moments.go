package reduce

import (
	"github.com/clgo-dev/clgo/cl/internal/dtype"
	"github.com/clgo-dev/clgo/cl/internal/engine"
	"github.com/clgo-dev/clgo/cl/internal/layout"
)

var varianceSource = engine.NewSource(files, "variance_groups.cl", teamConstants)

// Mean is the mean of floats along some rising axes, as type out.
func Mean(c *engine.Call, out dtype.Type, v engine.View, axes []int) engine.View {
	t := v.Type.Arithmetic()
	r := Reduction{Op: engine.Sum, Type: t, Formula: engine.Identity(v.Type, t), Out: out, Divisor: lineLength(v, axes, 0)}
	return r.Run(c, []engine.Operand{{View: v}}, axes...)
}

// Variance sums the squared distances from the mean, and divides by their number less correction.
// A GPU reads the elements once, and a CPU finds the mean first.
func Variance(c *engine.Call, v engine.View, axes []int, correction int) engine.View {
	t, divisor := v.Type.Arithmetic(), lineLength(v, axes, correction)
	if c.Serial {
		means := Mean(c, t, v, axes).As(engine.Resized(v.Shape, 1, axes...)...)
		r := Reduction{Op: engine.Sum, Type: t, Formula: engine.Builtin("(p0 - p1) * (p0 - p1)", t, t), Out: v.Type, Divisor: divisor}
		return r.Run(c, []engine.Operand{{View: v}, {View: means}}, axes...)
	}
	out := c.Alloc(v.Type, engine.SizesOf(v.Shape, engine.OtherAxes(v.Rank(), axes))...)
	program := engine.Program{Source: varianceSource, T: t, U: v.Type, Formula: engine.Identity(v.Type, t), Views: 2}
	teamwork{program, 3 * t.Size(), divisor, anyOrder, treeSteps}.run(c, out, []engine.Operand{{View: v}}, v.Shape, axes)
	return out
}

// lineLength is a divisor: the elements of a line, less some.
func lineLength(v engine.View, axes []int, less int) float64 {
	return float64(max(layout.Product(engine.SizesOf(v.Shape, axes))-less, 0))
}
