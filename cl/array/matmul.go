package array

import "slices"

// TF32 lets a float32 matrix product round its operands to 11 significant bits, which is several
// times faster on tensor cores. Other devices keep full precision.
func TF32() OpOption { return OpOption{kind: optTF32} }

// MatMul is the matrix product of a, which is m×k, and b, which is k×n. Either may be a transposed
// view, at no cost. float16 operands are summed in float32. Option: [TF32].
//
// Axes before the last two make a batch of products; an operand without them is used for all.
// A vector is a row on the left and a column on the right, and the result lacks that axis.
func MatMul[T Float](s *Scope, a, b *Array[T], opts ...OpOption) *Array[T] {
	c := s.call("matmul")
	defer c.end()
	g, shape := c.planProduct(c.input(a.view()), c.input(b.view()), opts)
	g.out, g.alpha = c.alloc(typeOf[T](), shape...), 1
	c.multiply(g)
	return result[T](c, g.out)
}

// Gemm sets dst to alpha*MatMul(a, b) + beta*dst. As in BLAS, dst is not read if beta is zero, nor
// are a and b if alpha is. dst may overlap them.
func Gemm[T Float](s *Scope, alpha float64, a, b *Array[T], beta float64, dst *Array[T], opts ...OpOption) {
	c := s.call("gemm")
	defer c.end()
	out, operands := c.output(dst.view()), [2]view{c.input(a.view()), c.input(b.view())}
	for i, v := range operands {
		if v.mem == out.mem {
			operands[i] = c.copy(v.dtype, v)
		}
	}
	g, shape := c.planProduct(operands[0], operands[1], opts)
	if !slices.Equal(shape, out.shape) {
		c.check(refuse(ErrShape, "the product is %v, and dst %v", shape, out.shape))
	}
	if g.out, g.alpha, g.beta = out, alpha, beta; alpha == 0 || g.k == 0 {
		g.k, g.alpha = 0, 0
	}
	c.multiply(g)
}

// A gemm is a batch of products out = alpha*a*b + beta*out, which a strategy carries out.
//
// Each matrix is dense from its view's offset on, which need not be aligned. a is m×k, or stored as
// k×m if it is transposed; b is k×n, or stored as n×k. k may be zero.
type gemm struct {
	out, a, b      view
	batch, m, n, k int
	aStep, bStep   int // elements from one matrix of the batch to the next; zero if there is one
	alpha, beta    float64
	tf32           bool
}

// factors is alpha and beta in the type that the kernels sum in.
func (g *gemm) factors() (alpha, beta any) {
	if g.out.dtype == f64 {
		return g.alpha, g.beta
	}
	return float32(g.alpha), float32(g.beta)
}

// planProduct checks the operands, and returns their product's description and shape.
func (c *call) planProduct(a, b view, opts []OpOption) (g *gemm, shape []int) {
	g = &gemm{a: a, b: b, tf32: c.options(opts, optTF32).has(optTF32)}
	c.require(!g.tf32 || a.dtype == f32, ErrArgument, "TF32 applies only to float32")
	if !c.require(len(a.shape) > 0 && len(b.shape) > 0, ErrShape, "a single value is no matrix") {
		return g, nil
	}
	aBatch, bBatch := a.shape[:max(len(a.shape)-2, 0)], b.shape[:max(len(b.shape)-2, 0)]
	_, m, k := asBatch(a.shape)
	_, depth, n := asBatch(b.shape)
	if len(b.shape) == 1 {
		depth, n = n, 1
	}
	if k != depth || len(aBatch) > 0 && len(bBatch) > 0 && !slices.Equal(aBatch, bBatch) {
		c.check(refuse(ErrShape, "cannot multiply %v by %v", a.shape, b.shape))
	}
	if len(aBatch) > 0 {
		shape, g.aStep = slices.Clone(aBatch), m*k
	}
	if len(bBatch) > 0 {
		shape, g.bStep = slices.Clone(bBatch), k*n
	}
	g.batch, g.m, g.n, g.k = product(shape), m, n, k
	if len(a.shape) > 1 {
		shape = append(shape, m)
	}
	if len(b.shape) > 1 {
		shape = append(shape, n)
	}
	return g, shape
}

func (c *call) multiply(g *gemm) {
	if c.ok() && !c.multiplyOnTensorCores(g) {
		c.multiplyPortably(g)
	}
}
