package nn

import (
	"github.com/clgo-dev/clgo/cl/array"
	"github.com/clgo-dev/clgo/cl/internal/algo/elementwise"
	"github.com/clgo-dev/clgo/cl/internal/algo/matmul"
	"github.com/clgo-dev/clgo/cl/internal/engine"
	"github.com/clgo-dev/clgo/cl/internal/layout"
)

// Linear is x·weightᵀ + bias. weight is outputs × inputs, as PyTorch stores it. The last axis of x has
// the inputs, and that of the result the outputs. bias is a vector of the outputs, or nil for none.
//
// Options: [Residual], and one of [ReLU], [GELU], [GELUTanh] and [SiLU]. The product's own kernel adds
// the bias, applies the activation and adds the residual, in that order.
func Linear[T array.Float](s *array.Scope, x, weight, bias *array.Array[T], opts ...Option) *array.Array[T] {
	c := begin(s, "linear")
	defer c.End()
	in, inputs := rowsOf(c, x)
	w := input(c, "weight", weight)
	if w.Rank() != 2 || w.Shape[1] != inputs {
		c.Refuse(array.ErrShape, "x is %v, so weight must be outputs × %d, and is %v", in.Shape, inputs, w.Shape)
	}
	if !c.OK() {
		return failed[T](c)
	}
	outputs, last := w.Shape[0], in.Rank()-1
	shape := engine.Resized(in.Shape, outputs, last)
	b := optionalVector(c, "bias", bias, outputs)
	o := readOptions(c, opts, optResidual|optActivation)
	residual := o.residualFor(c, in.Type, shape)
	out := c.Alloc(in.Type, shape...)
	if !c.OK() {
		return failed[T](c)
	}

	rows := layout.Product(shape[:last])
	p := matmul.Product{Out: out.As(rows, outputs), Alpha: 1}
	p.A, p.B = elementwise.Reshape(c, in, rows, inputs), w.With(w.Transpose())
	if b.Block != nil {
		p.Args = append(p.Args, engine.Operand{View: c.Broadcast(b, p.Out.Shape)})
	}
	if residual.Block != nil {
		p.Args = append(p.Args, engine.Operand{View: elementwise.Reshape(c, residual, rows, outputs)})
	}
	p.Then = finishing(&p, b.Block != nil, o.activation)
	matmul.Multiply(c, p)
	return result[T](c, out)
}

// finishing is the formula for a product whose arguments are the bias and then the residual, where
// there are those. p0 is the sum.
func finishing(p *matmul.Product, hasBias bool, activation string) (f engine.Formula) {
	if len(p.Args) == 0 && activation == "" {
		return f
	}
	switch {
	case len(p.Args) == 2:
		f.Builtin = activation + "(p0 + p1) + p2"
	case hasBias:
		f.Builtin = activation + "(p0 + p1)"
	case len(p.Args) == 1:
		f.Builtin = activation + "(p0) + p1"
	default:
		f.Builtin = activation + "(p0)"
	}
	f.Params[0] = p.Out.Type.Arithmetic()
	for i := range p.Args {
		f.Params[1+i], f.Inputs[1+i] = f.Params[0], p.Out.Type
	}
	return f
}
