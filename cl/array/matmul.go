package array

import (
	"slices"

	"github.com/clgo-dev/clgo/cl/internal/algo/elementwise"
	"github.com/clgo-dev/clgo/cl/internal/algo/matmul"
	"github.com/clgo-dev/clgo/cl/internal/algo/nearest"
	"github.com/clgo-dev/clgo/cl/internal/dtype"
	"github.com/clgo-dev/clgo/cl/internal/engine"
	"github.com/clgo-dev/clgo/cl/internal/layout"
)

// MatMul is the matrix product of a, which is m×k, and b, which is k×n. A view whose rows or columns
// are contiguous, such as a transposed or sliced one, costs nothing, and any other is copied.
// float16 operands are summed in float32. Options: [TF32], [SplitTF32], [Then].
//
// Axes before the last two make a batch of products, and broadcast. A vector is a row on the left
// and a column on the right, and the result lacks that axis.
func MatMul[T Float](s *Scope, a, b *Array[T], opts ...OpOption) *Array[T] {
	return MatMulTo[T](s, a, b, opts...)
}

// MatMulTo is [MatMul] with a result of another type, to which each sum is rounded only once. So
// MatMulTo[float32] keeps the precision in which float16 operands are summed.
func MatMulTo[U, T Float](s *Scope, a, b *Array[T], opts ...OpOption) *Array[U] {
	c := s.call("matmul")
	defer c.End()
	p := planProduct(c, c.Input(a.view()), c.Input(b.view()), readOptions(c, opts, optsProduct))
	out := c.Alloc(typeOf[U](), p.shape...)
	p.run(c, out)
	return result[U](c, out)
}

// Gemm sets dst to alpha*MatMul(a, b) + beta*dst, or to what [Then] makes of that. As in BLAS, dst is
// not read if beta is zero, nor are a and b if alpha is. dst may be a view, and may overlap any argument.
func Gemm[T Float](s *Scope, alpha float64, a, b *Array[T], beta float64, dst *Array[T], opts ...OpOption) {
	c := s.writingCall("gemm")
	defer c.End()
	out := c.Output(dst.view())
	p := planProduct(c, c.Input(a.view()), c.Input(b.view()), readOptions(c, opts, optsProduct))
	if !c.Require(slices.Equal(p.shape, out.Shape), ErrShape, "the product is %v, and dst %v", p.shape, out.Shape) {
		return
	}
	p.Alpha, p.Beta = alpha, beta
	p.A, p.B = elementwise.Apart(c, p.A, out), elementwise.Apart(c, p.B, out)
	elementwise.KeepApart(c, p.Args, c.Reshape(out, p.full...))
	p.run(c, out)
}

// MatMulTopK is [TopK] along the rows of [MatMulTo], for a matrix or a vector a and a matrix b. With
// queries as a and the transpose of some vectors as b, it finds the k best matches of each query.
//
// It holds at most 256 MiB of the product at once, however large that is. Those blocks may round
// differently, so equal columns of b need not tie.
// Options: those of [MatMul], [Ascending] for the smallest, [Descending].
func MatMulTopK[U float32 | float64, T Float](s *Scope, a, b *Array[T], k int, opts ...OpOption) (*Array[U], *Array[int32]) {
	c := s.call("matmul top-k")
	defer c.End()
	x, y, o := c.Input(a.view()), c.Input(b.view()), readOptions(c, opts, optsProduct|optsDirection)
	c.Require(k >= 0, ErrArgument, "k is %d; pass zero or more", k)
	c.Require(x.Rank() <= 2 && y.Rank() == 2, ErrShape, "got %v and %v; pass a matrix or a vector, and a matrix", x.Shape, y.Shape)
	p := planProduct(c, x, y, o)
	if !c.OK() || !c.Indexable(y.Shape[1]) {
		return failed[U](c), failed[int32](c)
	}
	top, indices := nearest.TopK(c, p.Product, typeOf[U](), k, !o.has(optAscending))
	shape := engine.Resized(p.shape, min(k, y.Shape[1]), len(p.shape)-1)
	return result[U](c, top.As(shape...)), result[int32](c, indices.As(shape...))
}

// A product has its operands as matrices, even if the user gave vectors.
type product struct {
	matmul.Product
	full  []int // the batch, m and n
	shape []int // what the user sees of that
}

func planProduct(c *engine.Call, a, b engine.View, o options) (p product) {
	p.A, p.B, p.Alpha = a, b, 1
	switch {
	case o.has(optsPrecision) && a.Type != dtype.Float32:
		c.Refuse(ErrArgument, "%s applies only to float32", optionNames[o.set&optsPrecision])
	case o.has(optTF32):
		p.Precision = matmul.TF32
	case o.has(optSplitTF32):
		p.Precision = matmul.Split
	}
	if !c.Require(a.Rank() > 0 && b.Rank() > 0, ErrShape, "a single value is no matrix") {
		return p
	}
	if a.Rank() == 1 {
		p.A = c.Reshape(a, 1, a.Len())
	}
	if b.Rank() == 1 {
		p.B = c.Reshape(b, b.Len(), 1)
	}
	aBatch, m, k := splitMatrices(p.A.Shape)
	bBatch, depth, n := splitMatrices(p.B.Shape)
	batch, err := layout.Common(aBatch, bBatch)
	if err != nil || k != depth {
		c.Refuse(ErrShape, "cannot multiply %v by %v", a.Shape, b.Shape)
	}
	p.full, p.shape = slices.Concat(batch, []int{m, n}), slices.Clone(batch)
	if a.Rank() > 1 {
		p.shape = append(p.shape, m)
	}
	if b.Rank() > 1 {
		p.shape = append(p.shape, n)
	}
	if o.then != nil {
		p.bind(c, o.then)
	}
	return p
}

func splitMatrices(shape []int) (batch []int, rows, columns int) {
	last := len(shape) - 1
	return shape[:last-1], shape[last-1], shape[last]
}

// bind checks the function and the arguments of Then, and gives its arrays the product's shape.
func (p *product) bind(c *engine.Call, f *finish) {
	c.Check(f.def.err)
	sum, params := p.A.Type.Arithmetic(), f.def.params
	c.Require(f.def.formula.Type == sum, ErrArgument, "a product of %v is summed in %v, so Then needs a Func[%[2]v]", p.A.Type, sum)
	c.Require(len(params) > 0 && params[0].Type == sum, ErrArgument, "Then passes the product as the first parameter, which must be a %v", sum)
	if !c.Require(len(f.args) == len(params)-1, ErrArgument, "Then got %d arguments for the parameters (%s), of which the product is the first",
		len(f.args), f.def.formula.ParamText) {
		return
	}
	operands := f.def.bind(c, slices.Concat([]any{0}, f.args), nil)
	if !c.OK() {
		return
	}
	p.Then, p.Args = f.def.formula.Bound(operands), operands[1:]
	c.Require(p.Then.Arrays() <= matmul.MaxArrays, ErrArgument, "Then got %d arrays, and the limit is %d", p.Then.Arrays(), matmul.MaxArrays)
	for i := range p.Args {
		v := &p.Args[i].View
		if v.Block == nil {
			continue
		}
		spread, err := v.Broadcast(p.shape)
		if c.Require(err == nil, ErrShape, "parameter %s: %v does not broadcast to the product, which is %v", params[i+1].Name, v.Shape, p.shape) {
			*v = c.Reshape(v.With(spread), p.full...)
		}
	}
}

func (p product) run(c *engine.Call, out engine.View) {
	if c.OK() {
		p.Out = c.Reshape(out, p.full...)
		matmul.Multiply(c, p.Product)
	}
}
