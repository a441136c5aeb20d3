package nn

import (
	"github.com/clgo-dev/clgo/cl/array"
	"github.com/clgo-dev/clgo/cl/internal/algo/elementwise"
	"github.com/clgo-dev/clgo/cl/internal/algo/matmul"
	"github.com/clgo-dev/clgo/cl/internal/dtype"
	"github.com/clgo-dev/clgo/cl/internal/engine"
	"github.com/clgo-dev/clgo/cl/internal/layout"
	"github.com/clgo-dev/clgo/cl/internal/sibling"
)

// Linear is x·weightᵀ + bias. weight is outputs × inputs, as PyTorch stores it. The last axis of x has
// the inputs, and that of the result the outputs. bias is a vector of the outputs, or nil for none.
//
// Options: [Residual], and one of [ReLU], [GELU], [GELUTanh] and [SiLU]. The product's own kernel adds
// the bias, applies the activation and adds the residual, in that order.
func Linear[T array.Float](s *array.Scope, x, weight, bias *array.Array[T], opts ...Option) *array.Array[T] {
	c := sibling.Begin(s, "linear")
	defer c.End()
	in, inputs := rowsOf(c, x)
	w := sibling.Input(c, "weight", weight)
	if w.Rank() != 2 || w.Shape[1] != inputs {
		c.Refuse(array.ErrShape, "x is %v, so weight must be outputs × %d, and is %v", in.Shape, inputs, w.Shape)
	}
	if !c.OK() {
		return sibling.Failed[T](c)
	}
	outputs, last := w.Shape[0], in.Rank()-1
	shape := engine.Resized(in.Shape, outputs, last)
	b := optionalVector(c, "bias", bias, outputs)
	o := readOptions(c, opts, optResidual|optActivation)
	residual := o.residualFor(c, in.Type, shape)
	out := c.Alloc(in.Type, shape...)
	if !c.OK() {
		return sibling.Failed[T](c)
	}

	rows := layout.Product(shape[:last])
	p := matmul.Product{Out: out.As(rows, outputs), Alpha: 1}
	p.A, p.B = elementwise.Reshape(c, in, rows, inputs), w.With(w.Transpose())
	hasBias, hasResidual := b.Block != nil, residual.Block != nil
	if hasBias {
		p.Args = append(p.Args, engine.Operand{View: c.Broadcast(b, p.Out.Shape)})
	}
	if hasResidual {
		p.Args = append(p.Args, engine.Operand{View: elementwise.Reshape(c, residual, rows, outputs)})
	}
	if hasBias || hasResidual || o.has(optActivation) {
		p.Then = formulaOf(finishing(o.activation, hasBias, hasResidual), in.Type, len(p.Args))
	}
	matmul.Multiply(c, p)
	return sibling.Result[T](c, out)
}

// finishing is OpenCL C for a layer's output. p0 is the sum, and the arrays that there are follow.
func finishing(activation string, hasBias, hasResidual bool) string {
	switch {
	case hasBias && hasResidual:
		return activation + "(p0 + p1) + p2"
	case hasBias:
		return activation + "(p0 + p1)"
	case hasResidual:
		return activation + "(p0) + p1"
	}
	return activation + "(p0)"
}

// formulaOf binds a text to a sum, and to some arrays of type t.
func formulaOf(text string, t dtype.Type, arrays int) engine.Formula {
	f := engine.Builtin(text, t.Arithmetic())
	for i := 1; i <= arrays; i++ {
		f.Params[i], f.Inputs[i] = t.Arithmetic(), t
	}
	return f
}
