package array

import (
	"slices"

	"github.com/clgo-dev/clgo/cl/internal/algo/elementwise"
	"github.com/clgo-dev/clgo/cl/internal/algo/matmul"
	"github.com/clgo-dev/clgo/cl/internal/dtype"
	"github.com/clgo-dev/clgo/cl/internal/engine"
	"github.com/clgo-dev/clgo/cl/internal/layout"
)

// MatMul is the matrix product of a, which is m×k, and b, which is k×n. A view whose rows or columns
// are contiguous, such as a transposed or sliced one, costs nothing, and any other is copied.
// float16 operands are summed in float32. Option: [TF32].
//
// Axes before the last two make a batch of products, and broadcast. A vector is a row on the left
// and a column on the right, and the result lacks that axis.
func MatMul[T Float](s *Scope, a, b *Array[T], opts ...OpOption) *Array[T] {
	c := s.call("matmul")
	defer c.End()
	p := planProduct(c, c.Input(a.view()), c.Input(b.view()), opts)
	out := c.Alloc(typeOf[T](), p.shape...)
	p.run(c, 1, 0, out)
	return result[T](c, out)
}

// Gemm sets dst to alpha*MatMul(a, b) + beta*dst. As in BLAS, dst is not read if beta is zero, nor
// are a and b if alpha is. dst may be a view, and may overlap them.
func Gemm[T Float](s *Scope, alpha float64, a, b *Array[T], beta float64, dst *Array[T], opts ...OpOption) {
	c := s.writingCall("gemm")
	defer c.End()
	out := c.Output(dst.view())
	p := planProduct(c, c.Input(a.view()), c.Input(b.view()), opts)
	c.Require(slices.Equal(p.shape, out.Shape), ErrShape, "the product is %v, and dst %v", p.shape, out.Shape)
	p.A, p.B = elementwise.Apart(c, p.A, out), elementwise.Apart(c, p.B, out)
	p.run(c, alpha, beta, out)
}

// A product has its operands as matrices, even if the user gave vectors.
type product struct {
	matmul.Product
	full  []int // the batch, m and n
	shape []int // what the user sees of that
}

func planProduct(c *engine.Call, a, b engine.View, opts []OpOption) (p product) {
	p.A, p.B, p.TF32 = a, b, readOptions(c, opts, optTF32).has(optTF32)
	c.Require(!p.TF32 || a.Type == dtype.Float32, ErrArgument, "TF32 applies only to float32")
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
	return p
}

func splitMatrices(shape []int) (batch []int, rows, columns int) {
	last := len(shape) - 1
	return shape[:last-1], shape[last-1], shape[last]
}

func (p product) run(c *engine.Call, alpha, beta float64, out engine.View) {
	if c.OK() {
		p.Alpha, p.Beta, p.Out = alpha, beta, c.Reshape(out, p.full...)
		matmul.Multiply(c, p.Product)
	}
}
