// Package matmul multiplies batches of matrices. matmul.h has the method that all kernels share.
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

// A Product is Out = Then(Alpha*A*B + Beta*Out, Args...). The last two axes of each view are its
// matrices, and the others broadcast to Out's. Neither operand overlaps Out.
type Product struct {
	Out, A, B   engine.View
	Alpha, Beta float64
	Precision   Precision

	// Then is bound, with a scalar in the sum's place, or is zero for none. The arrays among Args, up to
	// MaxArrays, have Out's shape. One that overlaps Out has its layout too.
	Then engine.Formula
	Args []engine.Operand

	// Maxima may be set if Out is one new matrix and Alpha is 1. A strategy for which that is cheap then
	// stores a matrix there, with the largest of each block of a row. NaN counts as the least.
	Maxima *engine.View
}

// A block of Maxima has 1 << MaximaShift elements.
const MaximaShift = 6

// MaxArrays is how many a product's formula can take, since batch.cl walks them with three other views.
const MaxArrays = engine.MaxWideViews - 3

// Precision is what a product of float32 may do to its operands.
type Precision uint8

const (
	Full  Precision = iota // nothing
	TF32                   // round them to 11 significant bits
	Split                  // split each into two such parts
)

// A form is what decides a product's tilings.
type form struct {
	t              dtype.Type // of the operands
	precision      Precision
	aAlong, bAlong bool // whether the rows of a, and the columns of b, are contiguous
	plain          bool // there is no formula
}

type kind struct {
	form
	stored       dtype.Type     // the result's type
	then         engine.Formula // bound; its first parameter is the sum
	noDepth      bool           // k is zero
	batchHasAxes bool           // more than one, so its matrices may not be evenly spaced
}

// A gemm is a product that the kernels can take as it is.
type gemm struct {
	kind
	a, b           matrices
	out            engine.View
	args           []engine.Operand
	batch, m, n, k int
	alpha, beta    float64
	maxima         *engine.View
	menu           *menu
	room           int // the bytes that copies of the operands may take
}

// The strategies that only some devices have.
const (
	ordinaryCores = "ordinary cores"
	warpgroups    = "wgmma"
	tensorCores   = "tensor cores"
)

// On Hopper, the first two take all products of halves, so the others compile only if those fail.
var algorithm = engine.Algorithm[kind, *gemm]{Name: "matrix product", Strategies: []engine.Strategy[kind, *gemm]{
	{Name: ordinaryCores, Serves: halvesOnHopper, Suits: tooSmallForWgmma, Programs: ordinaryPrograms, Run: onOrdinaryCores},
	{Name: warpgroups, Serves: halvesOnHopper, Programs: wgmmaPrograms, Run: byWgmma},
	{Name: warpgroups, Serves: floatsOnHopper, Suits: suitsWgmma, Programs: wgmmaPrograms, Run: byWgmma},
	{Name: tensorCores, Serves: hasTensorCores, Suits: suitsTensorCores, Programs: tensorPrograms, Run: onTensorCores},
	{Name: engine.Groups, Serves: engine.OnGroups[kind], Programs: portablePrograms, Run: portably},
	{Name: engine.Serial, Serves: engine.OnSerial[kind], Programs: serialPrograms, Run: serially},
}}

// Multiply carries a product out. As in BLAS, Out is not read if Beta is zero, nor are A and B if
// Alpha is.
func Multiply(c *engine.Call, p Product) {
	dst := p.Out
	described, direct := describe(dst)
	direct = direct && !described.transposed
	p.Out = elementwise.CopyIf(c, !direct, dst)
	g := newGemm(c, &p)
	algorithm.Run(c, g.kind, g)
	if !direct {
		elementwise.Assign(c, dst, p.Out)
	}
}

// newGemm takes a product whose result has contiguous rows.
func newGemm(c *engine.Call, p *Product) *gemm {
	g := &gemm{a: readable(c, p.A), b: readable(c, p.B), out: p.Out, args: p.Args, alpha: p.Alpha, beta: p.Beta, maxima: p.Maxima}
	g.batch, g.m, g.n = sizesOf(p.Out)
	_, _, g.k = sizesOf(p.A)
	if g.alpha == 0 || g.k == 0 {
		g.k, g.alpha = 0, 0
	}

	g.form = form{p.A.Type, p.Precision, !g.a.transposed, g.b.transposed, p.Then.Params[0] == dtype.None}
	g.stored, g.then = p.Out.Type, p.Then
	g.noDepth, g.batchHasAxes = g.k == 0, p.Out.Rank() > 3
	if g.plain {
		g.then = engine.Builtin("p0", g.sum())
	}
	g.menu, g.room = menuOf(c.Target, g.form), c.Available()
	if c.OK() && g.batch > 1 {
		g.stackRows()
	}
	return g
}

// sum is the type that the kernels sum in.
func (f form) sum() dtype.Type { return f.t.Arithmetic() }

func sizesOf(v engine.View) (batch, rows, columns int) {
	last := v.Rank() - 1
	return layout.Product(v.Shape[:last-1]), v.Shape[last-1], v.Shape[last]
}

// stackRows makes one product of a batch that shares b, if the rows of every other view are evenly spaced.
func (g *gemm) stackRows() {
	shared, _, _ := sizesOf(g.b.With(g.b.Unbroadcast()))
	ok := shared == 1 && !g.a.transposed
	stacked := func(v engine.View, columns int) engine.View {
		if ok {
			l, err := v.Reshape([]int{g.batch * g.m, columns})
			v, ok = v.With(l), err == nil
		}
		return v
	}
	rows, out, args := stacked(g.a.View, g.k), stacked(g.out, g.n), slices.Clone(g.args)
	for i := range args {
		if args[i].Block != nil {
			args[i].View = stacked(args[i].View, g.n)
		}
	}
	if !ok {
		return
	}
	if a, inPlace := describe(rows); inPlace && !a.transposed {
		g.a, g.out, g.args = a, out, args
		g.batch, g.m = 1, g.batch*g.m
	}
}
