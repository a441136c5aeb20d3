package cg

import (
	"embed"

	"github.com/clgo-dev/clgo/cl/internal/algo/elementwise"
	"github.com/clgo-dev/clgo/cl/internal/engine"
	"github.com/clgo-dev/clgo/cl/sparse/internal/tiles"
)

//go:embed conjugate_gradients.cl
var files embed.FS

var source = engine.NewSource(files, "conjugate_gradients.cl", engine.Constants{
	"RUNNING": running, "REACHED": reached, "NOT_POSITIVE": notPositive, "NOT_FINITE": notFinite,
})

const (
	mostGroups  = 1024 // each of which leaves a part of a sum, and adds up all the parts
	stateLength = 4
)

// vectors is the solver's memory on the device, and the launches that work on it.
type vectors[T float32 | float64] struct {
	c       *engine.Call
	a       *tiles.Matrix
	program *engine.Built

	n, quads, groups int
	exponent         int // the work vectors are 2^-exponent times their true size

	b, x                engine.View
	d, r, p, q          engine.View // the correction to x, the residual, the direction, and A times that
	curvatures, squares engine.View // the parts of p·q and of r·r
	states              engine.View
}

func newVectors[T float32 | float64](c *engine.Call, a *tiles.Matrix, b engine.View) *vectors[T] {
	v := &vectors[T]{c: c, a: a, n: a.Rows, quads: engine.CeilDiv(a.Rows, engine.Quad)}
	v.groups = min(engine.CeilDiv(v.n, c.Items()*c.Run()), mostGroups)
	program := engine.Program{Source: source, T: a.Type}
	c.Prepare(program)
	c.Prepare(tiles.Program(c.Target, a.Type))
	v.b = elementwise.CopyIf(c, !b.IsDense(), b)
	v.program = c.Build(program)

	v.x = c.Alloc(a.Type, v.n)
	for _, work := range []*engine.View{&v.d, &v.r, &v.p, &v.q} {
		*work = c.Alloc(a.Type, v.padded())
	}
	v.curvatures, v.squares = c.Alloc(a.Type, v.groups), c.Alloc(a.Type, v.groups)
	v.states = c.Alloc(a.Type, 2*stateLength)
	return v
}

func (v *vectors[T]) padded() int { return v.quads * engine.Quad }

func (v *vectors[T]) launch(kernel string, args ...any) {
	v.c.Launch(v.program.Kernel(kernel), v.groups, args...)
}

// read waits for all of a small vector.
func (v *vectors[T]) read(view engine.View) []T {
	numbers := make([]T, view.Len())
	engine.Download(v.c, view, numbers)
	return numbers
}

// largestOfB is the largest magnitude, or infinity if there is a NaN.
func (v *vectors[T]) largestOfB() (largest float64) {
	v.launch("find_largest", v.n, v.b.Mem, v.b.Offset, v.squares.Mem)
	for _, part := range v.read(v.squares) {
		largest = max(largest, float64(part))
	}
	return largest
}

func (v *vectors[T]) clearX()  { v.settle(true) }
func (v *vectors[T]) addDToX() { v.settle(false) }

func (v *vectors[T]) settle(clears bool) {
	v.launch("settle", v.padded(), v.n, v.exponent, engine.Bit(clears), v.x.Mem, v.d.Mem)
}

// restart sets the vectors for a round, after x has changed. It returns r·r of the true residual.
func (v *vectors[T]) restart() (squares float64) {
	v.a.MultiplyInto(v.c, v.q, v.d)
	v.launch("restart", v.padded(), v.n, v.exponent, v.b.Mem, v.b.Offset, v.q.Mem, v.r.Mem, v.p.Mem, v.d.Mem)
	v.launch("dot_parts", v.quads, v.r.Mem, v.r.Mem, v.squares.Mem)
	for _, part := range v.read(v.squares) {
		squares += float64(part)
	}
	return squares
}

// iterate queues one iteration, which is a step of a batch.
func (v *vectors[T]) iterate(step int) {
	v.a.MultiplyInto(v.c, v.q, v.p)
	v.launch("dot_parts", v.quads, v.p.Mem, v.q.Mem, v.curvatures.Mem)
	v.launch("lower_residual", v.quads, step, v.states.Mem, v.curvatures.Mem, v.q.Mem, v.r.Mem, v.squares.Mem)
	v.launch("advance", v.quads, step, v.states.Mem, v.curvatures.Mem, v.squares.Mem, v.r.Mem, v.p.Mem, v.d.Mem)
}

func (v *vectors[T]) writeState(s state) {
	engine.Upload(v.c, v.states, []T{T(s.squares), T(s.goal), T(s.status), T(s.steps)})
}

// readState waits for the state that a batch of some length leaves.
func (v *vectors[T]) readState(batch int) state {
	numbers := v.read(v.states)[batch%2*stateLength:]
	return state{float64(numbers[0]), float64(numbers[1]), int(numbers[2]), int(numbers[3])}
}
