// Package cg solves A·x = b by conjugate gradients.
//
// It works in rounds. A round starts from the true residual r = b - A·x, solves A·d = r, and adds d
// to x. One round is usually all. But the residual that the iterations keep drifts from the true one,
// and if that is still too large, another round corrects x.
//
// Within a round every scalar stays on the device. The host queues a batch of iterations, and then reads
// their state. Once the goal is reached, the rest of the batch changes nothing.
//
// All the work vectors are scaled by a power of two that brings b near 1, so that their squares
// neither overflow nor vanish.
package cg

import (
	"fmt"
	"math"

	"github.com/clgo-dev/clgo/cl/internal/dtype"
	"github.com/clgo-dev/clgo/cl/internal/engine"
	"github.com/clgo-dev/clgo/cl/sparse/internal/tiles"
)

// An Outcome is where the solver has stopped. It means nothing if the call has failed.
type Outcome struct {
	X          engine.View
	Residual   float64 // ‖b - A·x‖ / ‖b‖
	Iterations int
	Trouble    string // why the residual is above the tolerance, if it is
}

// The values of a state's status.
const (
	running = iota
	reached
	notPositive
	notFinite
)

// A state is what one iteration leaves for the next. It matches State in the kernels.
type state struct {
	squares, goal float64 // r·r, and the value of it at which to stop
	status        int
	steps         int // how many of the latest batch's iterations have changed d
}

// leastGain is the part of the true residual that a round must remove, for another to be worth trying.
const leastGain = 0.1

// Solve takes a square matrix, and any view of a vector of its size.
func Solve[T float32 | float64](c *engine.Call, a *tiles.Matrix, b engine.View, tolerance float64, mostIterations int) Outcome {
	v := newVectors[T](c, a, b)
	out := Outcome{X: v.x}
	largest := v.largestOfB()
	v.clearX()
	switch {
	case largest == 0:
		return out
	case math.IsInf(largest, 0):
		out.Residual, out.Trouble = math.NaN(), "b has a NaN or an infinity"
		return out
	}
	_, v.exponent = math.Frexp(largest)

	squares := v.restart()
	normOfB := math.Sqrt(squares)
	status, before := running, math.Inf(1)
	for c.OK() {
		out.Residual = math.Sqrt(squares) / normOfB
		if out.Residual <= tolerance {
			break
		}
		switch {
		case status == notFinite || math.IsNaN(squares) || math.IsInf(squares, 0):
			out.Trouble = fmt.Sprintf("the matrix has a NaN or an infinity, or a number overflows %v", a.Type)
		case status == notPositive:
			out.Trouble = "the matrix is not positive definite"
		case out.Iterations == mostIterations:
			out.Trouble = "the limit of iterations is reached"
		case out.Residual > (1-leastGain)*before:
			out.Trouble = fmt.Sprintf("rounding to %v keeps the residual from falling further", a.Type)
		}
		if out.Trouble != "" {
			break
		}
		goal := goalOf(a.Type, out.Residual, tolerance) * normOfB
		var iterations int
		status, iterations = v.round(state{squares: squares, goal: goal * goal}, mostIterations-out.Iterations)
		out.Iterations += iterations
		v.addDToX()
		squares, before = v.restart(), out.Residual
	}
	return out
}

// goalOf is the residual that a round aims for. One that starts just above the tolerance aims lower,
// since it would else stop at once. None aims for a gain that the type cannot hold.
func goalOf(t dtype.Type, residual, tolerance float64) float64 {
	epsilon := 0x1p-52
	if t == dtype.Float32 {
		epsilon = 0x1p-23
	}
	return max(min(tolerance, residual/2), epsilon*residual)
}

// round iterates until the device stops, or up to a limit.
func (v *vectors[T]) round(s state, limit int) (status, iterations int) {
	v.writeState(s)
	for v.c.OK() && s.status == running && iterations < limit {
		batch := min(v.batchAfter(iterations), limit-iterations)
		for step := range batch {
			v.iterate(step)
		}
		s = v.readState(batch)
		iterations += s.steps
	}
	return s.status, iterations
}

// batchAfter is how many iterations to queue before the next wait. Batches grow as a round goes on, so
// that few are spent after its end. They stay short for a large matrix, so that little work is left in
// the queue when a deadline passes. Their length is even, so that each starts with the first state.
func (v *vectors[T]) batchAfter(iterations int) int {
	const fewest, most = 4, 32
	const entriesPerUnit = 1 << 24
	affordable := entriesPerUnit * v.c.Units / (v.a.Entries + v.a.Rows)
	return max(min(2*fewest+iterations/4, affordable, most), fewest) &^ 1
}
