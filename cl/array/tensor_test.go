package array

import (
	"errors"
	"fmt"
	"math"
	"testing"

	"github.com/x448/float16"

	"github.com/clgo-dev/clgo/cl/internal/engine"
	"github.com/clgo-dev/clgo/internal/check"
)

func tensorEngine(t *testing.T) *Engine {
	e := engines()["nvidia"]
	if e == nil || e.inner.Target.NVIDIA < 80 {
		t.Skip("the device has no tensor cores of NVIDIA's compute capability 8.0 or later")
	}
	return e
}

// forcing is a cold engine on which tensor cores take every product that they can.
func forcing(t *testing.T, shared *Engine) *Engine {
	e := coldEngine(t, shared)
	e.inner.Target, _ = e.inner.Target.Forcing("tensor cores")
	return e
}

func TestTensorProducts(t *testing.T) {
	e := forcing(t, tensorEngine(t))
	t.Cleanup(func() { check.Equal(t, e.Stats().LastFallback, "") })
	checkTensorProducts[float16.Float16](t, e, 4e-3)
	checkTensorProducts[float32](t, e, 3e-3, TF32())
	checkTensorProducts[float64](t, e, 1e-13)
}

func checkTensorProducts[T Float](t *testing.T, e *Engine, tolerance float64, opts ...OpOption) {
	for i := range 4 {
		transposeA, transposeB := i&1 != 0, i&2 != 0
		t.Run(fmt.Sprintf("%v,transposeA=%t,transposeB=%t", typeOf[T](), transposeA, transposeB), func(t *testing.T) {
			t.Parallel()
			for _, p := range []productCase{
				{batch: 1, m: 256, n: 128, k: 192, alpha: 1},
				{batch: 1, m: 131, n: 257, k: 77, alpha: -0.5, beta: 2},
				{batch: 1, m: 136, n: 72, k: 40, skip: 1, alpha: 1, beta: 1},
				{batch: 1, m: 1160, n: 264, k: 16, skip: 8, alpha: 3},
				{batch: 1, m: 16, n: 17, k: 2051, alpha: 1},
				{batch: 3, m: 72, n: 136, k: 104, alpha: 1, beta: -1},
				{batch: 3, m: 65, n: 130, k: 33, skip: 3, alpha: 1},
				{batch: 2, m: 129, n: 63, k: 97, oneB: true, alpha: 2, beta: 0.25},
			} {
				p.transposeA, p.transposeB = transposeA, transposeB
				checkProduct[T](t, e, p, tolerance, opts...)
			}
		})
	}
}

func TestTensorTF32RoundsToNearest(t *testing.T) {
	const side, ulp = 64, 1.0 / 1024
	s := begin(t, tensorEngine(t))
	a, b := Full[float32](s, 1+0.75*ulp, side, side), Full[float32](s, 1+0.25*ulp, side, side)
	check.Equal(t, read(t, s, MatMul(s, a, b, TF32()))[0], side*(1+ulp))
}

func TestTensorCoresIgnoreWhatSurroundsAnOperand(t *testing.T) {
	s := begin(t, tensorEngine(t))
	for _, side := range []int{70, 71} {
		a := Full(s, math.NaN(), 3*side, side).Rows(side, 2*side)
		Assign(s, a, Full(s, 1.0, side, side))
		want := read(t, s, Full(s, float64(side), side, side))
		same(t, read(t, s, MatMul(s, a, a)), want)
		same(t, read(t, s, MatMul(s, a.T(), a.T())), want)
	}
}

func TestTensorCoresThatFailTheProbeAreNotUsed(t *testing.T) {
	shared := tensorEngine(t)
	for cause, macros := range map[string]string{
		"error":          "",
		"a wrong result": "TRANSPOSE_A=true TRANSPOSE_B=false",
	} {
		t.Run(cause, func(t *testing.T) {
			e := coldEngine(t, shared)
			compile := e.inner.Compile
			e.inner.Compile = func(p engine.Program, target engine.Target) (engine.Kernels, error) {
				if p.Prober != nil {
					p.Macros = macros
				}
				return compile(p, target)
			}
			checkProduct[float64](t, e, productCase{batch: 1, m: 128, n: 128, k: 128, alpha: 1}, 1e-13)
			check.Equal(t, e.Stats().Fallbacks, 1)
			check.Fails(t, errors.New(e.Stats().LastFallback), nil, "groups stood in for tensor cores", cause)
		})
	}
}
