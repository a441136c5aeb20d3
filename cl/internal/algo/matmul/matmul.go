// Package matmul multiplies batches of matrices.
package matmul

import (
	"embed"
	"slices"

	"github.com/clgo-dev/clgo/cl/internal/algo/elementwise"
	"github.com/clgo-dev/clgo/cl/internal/dtype"
	"github.com/clgo-dev/clgo/cl/internal/engine"
	"github.com/clgo-dev/clgo/cl/internal/layout"
)

//go:embed *.cl *.h
var files embed.FS

var batchSource = engine.NewSource(files, "batch.cl", nil)

// A Product is Out = Alpha*A*B + Beta*Out. The last two axes of each view are its matrices, and
// the others broadcast to Out's. Neither operand overlaps Out.
type Product struct {
	Out, A, B   engine.View
	Alpha, Beta float64
	TF32        bool
}

type kind struct {
	t                      dtype.Type
	transposeA, transposeB bool
	tf32                   bool
	noDepth                bool // k is zero
	batchHasAxes           bool // more than one, so its matrices may not be evenly spaced
}

// A gemm is a product that the kernels can take as it is.
type gemm struct {
	kind
	out, a, b      matrices
	batch, m, n, k int
	alpha, beta    float64
}

// matrices is a batch of them, whose rows are contiguous, or whose columns are if it is transposed.
type matrices struct {
	engine.View
	transposed bool
	pitch      int // from one contiguous line to the next
}

var algorithm = engine.Algorithm[kind, *gemm]{Name: "matrix product", Strategies: []engine.Strategy[kind, *gemm]{
	{Name: "tensor cores", Serves: hasTensorCores, Suits: suitsTensorCores, Programs: tensorPrograms, Run: onTensorCores},
	{Name: engine.Groups, Serves: engine.OnGroups[kind], Programs: portablePrograms, Run: portably},
	{Name: engine.Serial, Serves: engine.OnSerial[kind], Programs: portablePrograms, Run: portably},
}}

// Multiply carries a product out. As in BLAS, Out is not read if Beta is zero, nor are A and B if
// Alpha is.
func Multiply(c *engine.Call, p Product) {
	g := &gemm{a: readable(c, p.A), b: readable(c, p.B), alpha: p.Alpha, beta: p.Beta}
	g.batch, g.m, g.n = sizesOf(p.Out)
	_, _, g.k = sizesOf(p.A)
	if g.alpha == 0 || g.k == 0 {
		g.k, g.alpha = 0, 0
	}
	out, direct := describe(p.Out)
	direct = direct && !out.transposed
	g.out, _ = describe(elementwise.CopyIf(c, !direct, p.Out))
	g.kind = kind{p.Out.Type, g.a.transposed, g.b.transposed, p.TF32, g.k == 0, p.Out.Rank() > 3}
	algorithm.Run(c, g.kind, g)
	if !direct {
		elementwise.Assign(c, p.Out, g.out.View)
	}
}

func sizesOf(v engine.View) (batch, rows, columns int) {
	last := v.Rank() - 1
	return layout.Product(v.Shape[:last-1]), v.Shape[last-1], v.Shape[last]
}

// describe reports whether the kernels can take v in place. A single row or column counts as not
// transposed, and must be contiguous.
func describe(v engine.View) (x matrices, ok bool) {
	_, rows, columns := sizesOf(v)
	down, across := v.Stride(v.Rank()-2), v.Stride(v.Rank()-1)
	switch {
	case v.Len() == 0:
		return matrices{v, false, columns}, true
	case rows == 1 || columns == 1:
		return matrices{v, false, columns}, (rows == 1 || down == 1) && (columns == 1 || across == 1)
	case across == 1:
		return matrices{v, false, down}, down > 0
	}
	return matrices{v, true, across}, down == 1 && across > 0
}

// readable describes an operand, or a copy of it. Matrices that only repeat are copied once.
func readable(c *engine.Call, v engine.View) matrices {
	if x, ok := describe(v); ok {
		return x
	}
	x, _ := describe(c.Broadcast(elementwise.Copy(c, distinctMatrices(c, v)), v.Shape))
	return x
}

func distinctMatrices(c *engine.Call, v engine.View) engine.View {
	for axis := range v.Rank() - 2 {
		if v.Stride(axis) == 0 && v.Shape[axis] > 1 {
			v = c.Slice(v, axis, 0, 1)
		}
	}
	return v
}

// A batch says where each matrix of out, a and b starts, from its view's offset. If they are evenly
// spaced that takes a step for each, and otherwise a table.
type batch struct {
	outStep, aStep, bStep int
	starts                any // the table of batch.cl, or nil
}

var batchProgram = engine.Program{Source: batchSource, Views: 3}

// batchPrograms is what findBatch needs, which is nothing unless the batch has several axes.
func (k kind) batchPrograms() []engine.Program {
	if k.batchHasAxes {
		return []engine.Program{batchProgram}
	}
	return nil
}

// findBatch takes matrices in place of g's own operands.
func (g *gemm) findBatch(c *engine.Call, a, b matrices) batch {
	shape := g.out.Shape[:g.out.Rank()-2]
	if len(shape) == 0 {
		return batch{}
	}
	var corners []layout.Layout
	for _, x := range []matrices{g.out, a, b} {
		axes := x.Rank() - 2
		corner := layout.Strided(0, x.Shape[:axes], x.Strides()[:axes])
		corners = append(corners, c.Broadcast(x.With(corner), shape).Layout)
	}
	if !c.OK() {
		return batch{}
	}
	dims := engine.AtLeastOne(layout.Merge(layout.Dims(corners...)), len(corners))
	if steps := dims[0].Strides; len(dims) == 1 {
		return batch{outStep: steps[0], aStep: steps[1], bStep: steps[2]}
	}
	table := c.Alloc(dtype.Int64, g.batch, len(corners))
	args := c.AppendWalk([]any{g.batch}, dims, corners...)
	c.LaunchItems(c.Build(batchProgram).Kernel("list_starts"), g.batch, slices.Concat(args, []any{table.Mem})...)
	return batch{starts: table.Mem}
}

// factors is alpha and beta in the type that the kernels sum in.
func (g *gemm) factors() (alpha, beta any) {
	if g.t == dtype.Float64 {
		return g.alpha, g.beta
	}
	return float32(g.alpha), float32(g.beta)
}
