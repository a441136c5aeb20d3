package clgonum_test

import (
	"context"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas32"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/blas/testblas"
	"gonum.org/v1/gonum/mat"

	"github.com/clgo-dev/clgo/cl"
	"github.com/clgo-dev/clgo/cl/array"
	"github.com/clgo-dev/clgo/cl/clgonum"
	"github.com/clgo-dev/clgo/cl/cltest"
	"github.com/clgo-dev/clgo/internal/check"
)

func newEngine(t *testing.T) *array.Engine {
	return check.Own(array.NewEngine(cltest.Open(t).Context()))(t)
}

func needsFloat64(t *testing.T) {
	if check.Must(cl.FindDevice("")).DoubleFPConfig() == 0 {
		t.Skip("the device has no float64")
	}
}

func random(rows, columns int) *mat.Dense {
	m, source := mat.NewDense(rows, columns, nil), rand.New(rand.NewPCG(uint64(rows), uint64(columns)))
	m.Apply(func(int, int, float64) float64 { return source.Float64() - 0.5 }, m)
	return m
}

func TestConversionsRespectStrides(t *testing.T) {
	needsFloat64(t)
	s := check.Must(newEngine(t).Begin(t.Context()))
	defer s.End()
	whole := random(5, 4)
	part, column := whole.Slice(1, 4, 1, 3).(*mat.Dense), whole.ColView(2).(*mat.VecDense)
	check.Equal(t, mat.Equal(check.Must(clgonum.ToDense(s, clgonum.FromDense(s, part).T())), part.T()), true)
	check.Equal(t, mat.Equal(check.Must(clgonum.ToVecDense(s, clgonum.FromVecDense(s, column))), column), true)
	check.Equal(t, check.Must(clgonum.ToDense(s, clgonum.FromDense(s, nil))).IsEmpty(), true)
	check.Fails(t, check.Err(clgonum.ToDense(s, clgonum.FromVecDense(s, column))), array.ErrShape, "[5] does not have 2 axes")
}

func TestGonumsOwnGemmTests(t *testing.T) {
	needsFloat64(t)
	engine := newEngine(t)
	impl := clgonum.NewBLAS(engine, clgonum.WithThreshold(0), clgonum.WithFailureHook(func(err error) { t.Error(err) }))
	testblas.TestDgemm(t, impl)
	check.Equal(t, engine.Stats().Programs > 0, true)
}

func TestSgemmRunsOnAnyDevice(t *testing.T) {
	impl := clgonum.NewBLAS(newEngine(t), clgonum.WithThreshold(0), clgonum.WithFailureHook(func(err error) { t.Error(err) }))
	c := []float32{1, 1, 99, 1, 1}
	var _ blas.Float32 = impl
	impl.Sgemm(blas.Trans, blas.NoTrans, 2, 2, 1, 2, []float32{1, 2}, 2, []float32{10, 20}, 2, 3, c, 3)
	check.Equal(t, c, []float32{23, 43, 99, 43, 83})
}

func TestOnlyLargeProductsGoToTheDeviceAndAFailureFallsBack(t *testing.T) {
	needsFloat64(t)
	a, b := random(200, 150), random(300, 200).Slice(10, 290, 20, 170)
	var want, got mat.Dense
	want.Mul(a, b.T())

	engine := newEngine(t)
	var failure error
	impl := clgonum.NewBLAS(engine, clgonum.WithFailureHook(func(err error) { failure = err }))
	defer blas64.Use(blas64.Implementation())
	defer blas32.Use(blas32.Implementation())
	blas64.Use(impl)
	blas32.Use(impl)
	new(mat.Dense).Mul(random(20, 20), random(20, 20))
	check.Equal(t, engine.Stats().Programs, 0)
	got.Mul(a, b.T())
	check.OK(t, failure)
	check.Equal(t, engine.Stats().Programs > 0 && mat.EqualApprox(&got, &want, 1e-12), true)

	engine.Release()
	got.Zero()
	got.Mul(a, b.T())
	check.Fails(t, failure, cl.ErrReleased)
	check.Equal(t, mat.EqualApprox(&got, &want, 1e-12), true)
}

func TestACallerWhoHoldsTheLastScopeGetsTheCPUsProduct(t *testing.T) {
	engine := check.Own(array.NewEngine(cltest.Open(t).Context(), array.WithQueues(1)))(t)
	s := check.Must(engine.Begin(t.Context()))
	defer s.End()
	var failure error
	impl := clgonum.NewBLAS(engine, clgonum.WithThreshold(0), clgonum.WithFailureHook(func(err error) { failure = err }))
	c := []float64{0}
	impl.Dgemm(blas.NoTrans, blas.NoTrans, 1, 1, 2, 1, []float64{1, 2}, 2, []float64{3, 4}, 1, 0, c, 1)
	check.Equal(t, c, []float64{11})
	check.Fails(t, failure, context.DeadlineExceeded, "no free queue for 1s")
}
