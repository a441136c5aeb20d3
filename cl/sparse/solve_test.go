package sparse_test

import (
	"context"
	"fmt"
	"math"
	"slices"
	"testing"
	"time"

	"gonum.org/v1/gonum/floats"

	"github.com/clgo-dev/clgo/cl/array"
	"github.com/clgo-dev/clgo/cl/internal/engine"
	"github.com/clgo-dev/clgo/cl/internal/enginetest"
	"github.com/clgo-dev/clgo/cl/sparse"
	"github.com/clgo-dev/clgo/internal/check"
)

// chain has -1 beside its diagonal. The nearer that is to 2, the more iterations it takes.
func chain[T float](n int, diagonal T) triplets[T] {
	m := triplets[T]{rows: n, columns: n}
	for i := range n {
		m.add(i, i, diagonal)
		if i > 0 {
			m.add(i, i-1, -1)
			m.add(i-1, i, -1)
		}
	}
	return m
}

// withHub joins node 0 of a chain weakly to all others, which gives it one long row.
func withHub[T float](m triplets[T]) triplets[T] {
	weight := 1 / T(m.rows)
	for i := 1; i < m.rows; i++ {
		m.add(0, i, -weight)
		m.add(i, 0, -weight)
	}
	return m
}

func diagonalOf[T float](values ...T) triplets[T] {
	m := triplets[T]{rows: len(values), columns: len(values)}
	for i, value := range values {
		m.add(i, i, value)
	}
	return m
}

// expectResidual checks that a solution reports the residual that its X has, up to the rounding of A·X.
func expectResidual[T float](t *testing.T, s *array.Scope, a triplets[T], b []T, got sparse.Solution[T]) {
	t.Helper()
	x, err := got.X.Read(s)
	check.OK(t, err)
	product, sizes := a.times(x, 1)
	right := make([]float64, len(b))
	for i := range b {
		right[i] = float64(b[i])
	}
	norm := floats.Norm(right, 2)
	want := floats.Distance(right, product, 2) / norm
	if allowed := epsilonOf[T]()*floats.Norm(sizes, 2)/norm + 1e-4*want; !(math.Abs(got.Residual-want) <= allowed) {
		t.Fatalf("it reports the residual %v; X has %v", got.Residual, want)
	}
}

func expectSolved[T float](t *testing.T, s *array.Scope, a triplets[T], b []T, tolerance float64) sparse.Solution[T] {
	t.Helper()
	got, err := sparse.ConjugateGradients(s, a.upload(t), array.From(s, b), tolerance, 10_000)
	check.OK(t, err)
	check.Equal(t, got.Residual <= tolerance, true)
	expectResidual(t, s, a, b, got)
	return got
}

func TestConjugateGradientsSolve(t *testing.T) { eachWay(t, testSolve[float32], testSolve[float64]) }

func testSolve[T float](t *testing.T, s *array.Scope) {
	for _, n := range []int{1, 2, 7, sized(1100, 40_001)} {
		expectSolved(t, s, withHub(chain[T](n, 3.5)), normal[T](newRandom(), n), 50*epsilonOf[T]())
	}
}

// In exact arithmetic it takes one iteration for each distinct eigenvalue. The rest of a batch would
// divide zero by zero.
func TestConjugateGradientsCountTheirIterations(t *testing.T) {
	enginetest.Under(t, enginetest.OtherForms(), func(t *testing.T, s *array.Scope) {
		for distinct := 1; distinct <= sized(3, 10); distinct++ {
			values := make([]float32, distinct)
			for i := range values {
				values[i] = float32(i + 1)
			}
			got := expectSolved(t, s, diagonalOf(values...), slices.Repeat([]float32{1}, distinct), 1e-5)
			check.Equal(t, got.Iterations, distinct)
		}
	})
}

func TestOneIterationFewerDoesNotConverge(t *testing.T) {
	s, n := enginetest.Begin(t), 300
	a, b := chain[float32](n, 2.1), normal[float32](newRandom(), n)
	solved := expectSolved(t, s, a, b, 1e-4)
	again, err := sparse.ConjugateGradients(s, a.upload(t), array.From(s, b), 1e-4, solved.Iterations)
	check.OK(t, err)
	check.Equal(t, check.SameBits(check.Must(again.X.Read(s)), check.Must(solved.X.Read(s))), true)

	for _, limit := range []int{0, 1, solved.Iterations - 1} {
		got, err := sparse.ConjugateGradients(s, a.upload(t), array.From(s, b), 1e-4, limit)
		check.Fails(t, err, sparse.ErrNotConverged, "conjugate gradients", "limit", fmt.Sprint("after ", limit))
		check.Equal(t, got.Iterations, limit)
		expectResidual(t, s, a, b, got)
	}
}

func TestConjugateGradientsTakeAnyScaleAndViewOfB(t *testing.T) {
	enginetest.Under(t, enginetest.OtherForms(), func(t *testing.T, s *array.Scope) {
		const n = 21
		a := chain[float32](n, 4)
		for _, scale := range []float32{1e-30, 1e30, 1e37} {
			b := normal[float32](newRandom(), n)
			for i := range b {
				b[i] *= scale
			}
			expectSolved(t, s, a, b, 1e-5)
		}
		square := array.From(s, normal[float32](newRandom(), n*n), n, n)
		for _, b := range []*array.Array[float32]{square.Index(0, 3), square.Index(1, 3)} {
			got, err := sparse.ConjugateGradients(s, a.upload(t), b, 1e-5, 100)
			check.OK(t, err)
			expectResidual(t, s, a, check.Must(b.Read(s)), got)
		}
		for _, n := range []int{0, 5} {
			got := check.Must(sparse.ConjugateGradients(s, chain[float32](n, 4).upload(t), array.From(s, make([]float32, n)), 0, 10))
			check.Equal(t, check.Must(got.X.Read(s)), make([]float32, n))
			check.Equal(t, got, sparse.Solution[float32]{X: got.X})
		}
	})
}

// The residual that the iterations keep goes on falling after the true one has stopped.
func TestAToleranceBelowRoundingIsReported(t *testing.T) {
	s, n := enginetest.Begin(t), sized(30, 200)
	a, b := chain[float32](n, 2), normal[float32](newRandom(), n)
	for _, tolerance := range []float64{1e-9, 0} {
		got, err := sparse.ConjugateGradients(s, a.upload(t), array.From(s, b), tolerance, math.MaxInt)
		check.Fails(t, err, sparse.ErrNotConverged, "rounding to float32")
		check.Equal(t, got.Residual < 1e-3, true)
		expectResidual(t, s, a, b, got)
	}
}

func TestBreakdownsAreErrorsThatSpareTheScope(t *testing.T) {
	nan, inf := float32(math.NaN()), float32(math.Inf(1))
	enginetest.Under(t, enginetest.OtherForms(), func(t *testing.T, s *array.Scope) {
		for _, c := range []struct {
			diagonal, b []float32
			iterations  int
			words       string
		}{
			{[]float32{-1, -2}, []float32{1, 1}, 0, "not positive definite"},
			{[]float32{0, 0}, []float32{1, 1}, 0, "not positive definite"},
			{[]float32{3, -1}, []float32{1, 1}, 1, "not positive definite"},
			{[]float32{1, nan}, []float32{1, 1}, 0, "the matrix has a NaN"},
			{[]float32{1e-5, 1e-5}, []float32{1e37, 1e37}, 1, "overflows float32"},
			{[]float32{1, 1}, []float32{1, nan}, 0, "b has a NaN"},
			{[]float32{1, 1}, []float32{-inf, 1}, 0, "b has a NaN or an infinity"},
		} {
			got, err := sparse.ConjugateGradients(s, diagonalOf(c.diagonal...).upload(t), array.From(s, c.b), 1e-5, 100)
			check.Fails(t, err, sparse.ErrNotConverged, c.words)
			check.Equal(t, got.Iterations, c.iterations)
			check.Equal(t, len(check.Must(got.X.Read(s))), 2)
		}
	})
}

// newEngine shares the kernels of the tests' engine, so that it compiles nothing again.
func newEngine(t *testing.T, opts ...array.Option) *array.Engine {
	lender := engine.EngineOf(enginetest.Shared())
	e := check.Must(array.NewEngine(lender.Context, opts...))
	engine.EngineOf(e).Compile = lender.Kernels
	return e // releasing it would release those kernels
}

func TestConjugateGradientsRunInFixedMemory(t *testing.T) {
	const n, vector = 2000, 2000 * 4
	e := newEngine(t, array.WithMemoryLimit(6*vector+200))
	s := check.Must(e.Begin(t.Context()))
	defer s.End()
	a, b := withHub(chain[float32](n, 2.1)).upload(t), array.From(s, normal[float32](newRandom(), n))
	for range 2 {
		array.Temp(s, func() *array.Array[float32] {
			got, err := sparse.ConjugateGradients(s, a, b, 0, sized(6, 40))
			check.Fails(t, err, sparse.ErrNotConverged, "limit")
			check.Equal(t, e.Stats().Bytes, 2*vector)
			return got.X
		}).Release()
	}
	check.Equal(t, e.Stats().Bytes, vector)
}

func TestConjugateGradientsStopWithTheirContext(t *testing.T) {
	if testing.Short() {
		t.Skip("a simulator takes too long over the iterations that are queued")
	}
	const n = 200_000 // and about as many iterations
	a := chain[float32](n, 2).upload(t)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	e := newEngine(t)
	s := check.Must(e.Begin(ctx))
	defer s.End()
	atCancel := make(chan int64)
	go func() {
		for e.Stats().Launches < 100 && ctx.Err() == nil {
			time.Sleep(time.Millisecond)
		}
		cancel()
		atCancel <- e.Stats().Launches
	}()
	got, err := sparse.ConjugateGradients(s, a, array.From(s, normal[float32](newRandom(), n)), 0, math.MaxInt)
	check.Fails(t, err, context.Canceled, "conjugate gradients")
	check.Fails(t, check.Err(got.X.Read(s)), context.Canceled)
	const launchesOfABatch = 32 * 4
	launches := <-atCancel
	check.Equal(t, e.Stats().Launches-launches <= launchesOfABatch, true)
}

func TestOneSmallRequestWarmsAllSizes(t *testing.T) {
	e := newEngine(t)
	small := chain[float32](2, 4).upload(t)
	check.OK(t, e.Warm(t.Context(), func(s *array.Scope) {
		x := small.Mul(s, array.From(s, []float32{1, 2}))
		got, err := sparse.ConjugateGradients(s, small, x, 1e-5, 10)
		check.OK(t, err)
		check.Equal(t, got.Iterations, 2)
	}))
	programs := e.Stats().Programs

	s := check.Must(e.Begin(t.Context()))
	defer s.End()
	const n = 1500
	large, x := withHub(chain[float32](n, 4)), array.From(s, normal[float32](newRandom(), 5*n), 5, n)
	expectProduct(t, s, large.upload(t), large, x.T())
	check.OK(t, check.Err(sparse.ConjugateGradients(s, large.upload(t), x.Index(0, 1).Step(0, -1), 1e-2, 100)))
	check.Equal(t, e.Stats().Programs, programs)
}
