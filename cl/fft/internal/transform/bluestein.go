package transform

import (
	"github.com/clgo-dev/clgo/cl/internal/dtype"
	"github.com/clgo-dev/clgo/cl/internal/engine"
)

// Bluestein's method writes j·k as (j² + k² - (k-j)²) / 2. A transform of any length n is then a
// product with the chirp exp(-πi·j²/n), a convolution with its conjugate, and a product with it again.
// The convolution is done by transforms of a padded length of at least 2n-1.

type bluesteinKey struct {
	element dtype.Type
	n       int
}

// bluesteinTable has the filter, which is the transform of the conjugate chirp, and then the chirp.
func (j job) bluesteinTable(c *engine.Call, padded int) engine.View {
	if j.out.Len() == 0 {
		return engine.View{}
	}
	element, n := ComplexOf(j.in.Type), j.points
	return c.Table(bluesteinKey{element, n}, element, padded+n, func(c *engine.Call, table engine.View) {
		wrapped := c.Alloc(element, padded)
		c.LaunchRuns(c.Build(pointsProgram(c.Target, element.Part())).Kernel("chirp"), padded, padded, n, table.Mem, wrapped.Mem)
		scale := 1 / float64(padded) // of the inverse that follows the filter
		job{points: padded, scale: complex(scale, scale)}.between(wrapped, table.As(padded), 0).run(c)
		c.Drop(wrapped)
	})
}

// bluestein transforms complex lines whose padded length takes several passes.
func (j job) bluestein(c *engine.Call, padded int) {
	table := j.bluesteinTable(c, padded)
	signal, spectrum := j.scratch(c, padded), j.scratch(c, padded)
	transform := job{points: padded, scale: 1 + 1i}
	byChirp := job{points: j.points, table: table, padded: padded, conjugates: j.conjugates, scale: 1 + 1i}
	byFilter := job{points: padded, table: table, scale: 1 - 1i}

	byChirp.between(j.in, signal, j.axis).convert(c, padded)
	transform.between(signal, spectrum, j.axis).inParts(c)
	byFilter.between(spectrum, spectrum, j.axis).convert(c, padded)
	transform.between(spectrum, signal, j.axis).inParts(c)
	byChirp.conjugates, byChirp.scale = true, j.scale
	byChirp.between(signal, j.out, j.axis).convert(c, j.points)
}
