package fft

import (
	"math"

	"github.com/clgo-dev/clgo/cl/array"
	"github.com/clgo-dev/clgo/cl/fft/internal/transform"
	"github.com/clgo-dev/clgo/cl/internal/algo/elementwise"
	"github.com/clgo-dev/clgo/cl/internal/algo/sequence"
	"github.com/clgo-dev/clgo/cl/internal/dtype"
	"github.com/clgo-dev/clgo/cl/internal/engine"
	"github.com/clgo-dev/clgo/cl/internal/sibling"
)

// Frequencies is the frequency of each element of a [Forward] transform of n samples that lie spacing
// apart: 0, 1, … and then the negative ones up to -1, all over n·spacing. With a spacing in seconds,
// they are in hertz. It is NumPy's fftfreq.
func Frequencies[F float32 | float64](s *array.Scope, n int, spacing float64) *array.Array[F] {
	c := sibling.Begin(s, "frequencies")
	defer c.End()
	rising, falling := multiples[F](c, n, spacing), multiples[F](c, n, -spacing)
	if !c.OK() {
		return sibling.Failed[F](c)
	}
	out, firstNegative := c.Alloc(rising.Type, n), (n+1)/2
	elementwise.Assign(c, c.Slice(out, 0, 0, firstNegative), c.Slice(rising, 0, 0, firstNegative))
	elementwise.Assign(c, c.Slice(out, 0, firstNegative, n), c.Step(c.Slice(falling, 0, 1, n/2+1), 0, -1))
	return sibling.Result[F](c, out)
}

// RealFrequencies is [Frequencies] for the n/2+1 elements of a [Real] transform. It is NumPy's rfftfreq.
func RealFrequencies[F float32 | float64](s *array.Scope, n int, spacing float64) *array.Array[F] {
	c := sibling.Begin(s, "real frequencies")
	defer c.End()
	return sibling.Result[F](c, multiples[F](c, n, spacing))
}

// multiples is 0, 1, … n/2, each over n·spacing.
func multiples[F float32 | float64](c *engine.Call, n int, spacing float64) engine.View {
	step := F(1 / (float64(n) * spacing))
	c.Require(isLength(n), array.ErrShape, "n is the length %d, and a transform takes from 1 to %d", n, transform.MaxLength)
	c.Require(step != 0 && math.Abs(float64(step)) < math.Inf(1), array.ErrArgument, "the spacing %v gives no finite frequencies", spacing)
	t := dtype.Float32
	if _, isDouble := any(step).(float64); isDouble {
		t = dtype.Float64
	}
	out := c.Alloc(t, n/2+1)
	sequence.Fill(c, out, F(0), step)
	return out
}
