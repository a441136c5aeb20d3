package fft

import (
	"math"

	"github.com/clgo-dev/clgo/cl/array"
	"github.com/clgo-dev/clgo/cl/internal/engine"
	"github.com/clgo-dev/clgo/cl/internal/sibling"
)

// Frequencies is the frequency of each element of a [Forward] transform of n samples that lie spacing
// apart: 0, 1, … and then the negative ones up to -1, all over n·spacing. With a spacing in seconds,
// they are in hertz. It is NumPy's fftfreq.
func Frequencies[F float32 | float64](s *array.Scope, n int, spacing float64) *array.Array[F] {
	return frequencies[F](s, "frequencies", n, spacing, n, func(k int) int { return (k+n/2)%n - n/2 })
}

// RealFrequencies is [Frequencies] for the n/2+1 elements of a [Real] transform. It is NumPy's rfftfreq.
func RealFrequencies[F float32 | float64](s *array.Scope, n int, spacing float64) *array.Array[F] {
	return frequencies[F](s, "real frequencies", n, spacing, n/2+1, func(k int) int { return k })
}

// frequencies computes on the host, which has float64 whatever the device has. So each is rounded once.
func frequencies[F float32 | float64](s *array.Scope, op string, n int, spacing float64, count int, cycles func(k int) int) *array.Array[F] {
	c := sibling.Begin(s, op)
	defer c.End()
	requireLength(c, n)
	step, bound := 1/(float64(n)*spacing), math.Abs(float64(F(1/spacing)))
	c.Require(bound > 0 && bound < math.Inf(1), array.ErrArgument, "the spacing %v gives no finite frequencies", spacing)
	t := sibling.TypeOf[F]()
	c.Supports(t)
	out := c.Alloc(t, count)
	const pieceLength = 1 << 16
	for first := 0; first < count && c.OK(); first += pieceLength {
		piece := make([]F, min(pieceLength, count-first))
		for i := range piece {
			piece[i] = F(float64(cycles(first+i)) * step)
		}
		engine.Upload(c, c.Slice(out, 0, first, first+len(piece)), piece)
	}
	return sibling.Result[F](c, out)
}
