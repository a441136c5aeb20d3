package sparse

import (
	"errors"
	"fmt"
	"slices"

	"github.com/clgo-dev/clgo/cl/array"
	"github.com/clgo-dev/clgo/cl/internal/engine"
	"github.com/clgo-dev/clgo/cl/internal/sibling"
	"github.com/clgo-dev/clgo/cl/sparse/internal/cg"
)

// ErrNotConverged means that a solver stopped with its residual above the tolerance. The message says why.
var ErrNotConverged = errors.New("not converged")

// A Solution is what a solver has reached.
type Solution[T float32 | float64] struct {
	X *array.Array[T]
	// Residual is ‖b − A·X‖ / ‖b‖, or 0 if b is zero. It is computed from X itself, in type T.
	Residual   float64
	Iterations int
}

// ConjugateGradients solves a·x = b from x = 0, until the residual is at most the tolerance. a must be
// symmetric and positive definite, and b a vector.
//
// It waits for the device every few iterations, and returns when the scope's context ends. It takes
// five vectors of memory, however many iterations there are.
//
// The error is [ErrNotConverged] if maxIterations are not enough, if rounding to T keeps the residual above
// the tolerance, if a turns out not to be positive definite, or if a number is not finite. That does not fail
// the scope, and comes with the Solution reached. Any other error is the scope's too.
func ConjugateGradients[T float32 | float64](s *array.Scope, a *Matrix[T], b *array.Array[T], tolerance float64, maxIterations int) (Solution[T], error) {
	const op = "conjugate gradients"
	c := sibling.Begin(s, op)
	defer c.End()
	stored, right := a.input(c), sibling.Input(c, "b", b)
	if c.OK() {
		c.Require(stored.Rows == stored.Columns, array.ErrShape, "the matrix is %v, and must be square", a.Shape())
		c.Require(slices.Equal(right.Shape, []int{stored.Rows}), array.ErrShape, "b is %v, and must be [%d]", right.Shape, stored.Rows)
	}
	c.Require(tolerance >= 0, array.ErrArgument, "the tolerance is %v, and must be 0 or more", tolerance)
	c.Require(maxIterations >= 0, array.ErrArgument, "maxIterations is %d, and must be 0 or more", maxIterations)
	var out cg.Outcome
	if c.OK() {
		out = cg.Solve[T](c, stored, right, tolerance, maxIterations)
	}
	if !c.OK() {
		return Solution[T]{X: sibling.Failed[T](c)}, c.Err()
	}
	solution := Solution[T]{sibling.Result[T](c, out.X), out.Residual, out.Iterations}
	if out.Trouble != "" {
		return solution, engine.Blame(op, fmt.Errorf("%w: %s; the residual is %.3g after %d iterations, and the tolerance %.3g",
			ErrNotConverged, out.Trouble, out.Residual, out.Iterations, tolerance))
	}
	return solution, nil
}
