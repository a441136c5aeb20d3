package sparse_test

import (
	"math"
	"testing"

	"github.com/clgo-dev/clgo/cl"
	"github.com/clgo-dev/clgo/cl/array"
	"github.com/clgo-dev/clgo/cl/cltest"
	"github.com/clgo-dev/clgo/cl/internal/enginetest"
	"github.com/clgo-dev/clgo/cl/sparse"
	"github.com/clgo-dev/clgo/internal/check"
)

// zeros is an array of a shape. No shape gives a single value.
func zeros(s *array.Scope, shape ...int) *array.Array[float32] {
	return array.From(s, []float32{0}).Reshape().Broadcast(shape...)
}

func TestAProductRefusesOtherShapes(t *testing.T) {
	m := triplets[float32]{rows: 2, columns: 3}.upload(t)
	for _, shape := range [][]int{{}, {2}, {2, 3}, {3, 1, 1}} {
		s := enginetest.Begin(t)
		y := m.Mul(s, zeros(s, shape...))
		check.Fails(t, s.Err(), array.ErrShape, "sparse product", "the matrix is [2 3], so x must be [3] or [3 k]")
		check.Fails(t, check.Err(y.Read(s)), array.ErrShape)
		s.End()
	}
	s := enginetest.Begin(t)
	check.Fails(t, check.Err(m.Mul(s, nil).Read(s)), array.ErrScope, "parameter x")
	check.Fails(t, check.Err(m.Mul(nil, nil).Read(nil)), array.ErrScope, "ended")
}

func TestConjugateGradientsRefuseBadArguments(t *testing.T) {
	for _, c := range []struct {
		columns    int
		b          []int
		tolerance  float64
		iterations int
		kind       error
		words      string
	}{
		{3, []int{2}, 0.1, 1, array.ErrShape, "must be square"},
		{2, []int{3}, 0.1, 1, array.ErrShape, "b is [3], and must be [2]"},
		{2, []int{2, 1}, 0.1, 1, array.ErrShape, "b is [2 1]"},
		{2, []int{2}, -1, 1, array.ErrArgument, "tolerance is -1"},
		{2, []int{2}, math.NaN(), 1, array.ErrArgument, "tolerance is NaN"},
		{2, []int{2}, 0.1, -1, array.ErrArgument, "maxIterations is -1"},
	} {
		s := enginetest.Begin(t)
		a := triplets[float32]{rows: 2, columns: c.columns}.upload(t)
		_, err := sparse.ConjugateGradients(s, a, zeros(s, c.b...), c.tolerance, c.iterations)
		check.Fails(t, err, c.kind, "conjugate gradients", c.words)
		check.Equal(t, s.Err(), err)
		s.End()
	}
}

func TestAMatrixThatCannotBeReadIsAnError(t *testing.T) {
	released := chain[float32](2, 4).upload(t)
	released.Release()
	other := check.Own(array.NewEngine(cltest.Open(t).Context()))(t)
	foreign := check.Must(sparse.FromTriplets[float32](t.Context(), other, 2, 2, nil, nil, nil))

	for m, words := range map[*sparse.Matrix[float32]]string{nil: "nil", {}: "nil", released: "released", foreign: "another context"} {
		check.Fails(t, check.Err(m.Transpose(t.Context(), enginetest.Shared())), array.ErrScope, words)
		s := enginetest.Begin(t)
		check.Fails(t, check.Err(m.Mul(s, zeros(s, 2)).Read(s)), array.ErrScope, words)
		s = enginetest.Begin(t)
		check.Fails(t, check.Err(sparse.ConjugateGradients(s, m, zeros(s, 2), 0.1, 1)), array.ErrScope, words)
		m.Release()
	}
	var none *sparse.Matrix[float32]
	check.Equal(t, []any{none.Shape(), none.NonZeros(), none.String()}, []any{[]int(nil), 0, "float32[nil]"})
}

func TestRunningOutOfMemoryFailsTheScope(t *testing.T) {
	const n, vector = 2000, 2000 * 4
	a := withHub(chain[float32](n, 4)).upload(t)
	for limit := int64(vector); limit <= 6*vector; limit += vector {
		e := newEngine(t, array.WithMemoryLimit(limit))
		s := check.Must(e.Begin(t.Context()))
		b := array.From(s, normal[float32](newRandom(), n))
		check.Fails(t, check.Err(sparse.ConjugateGradients(s, a, b, 0.1, 10)), cl.ErrMemObjectAllocationFailure)
		check.Equal(t, e.Stats().Bytes, vector)
		s.End()
	}
}
