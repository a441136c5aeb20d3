package array

import (
	"errors"
	"fmt"
	"math"
	"slices"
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

func hopperEngine(t *testing.T) *Engine {
	e := engines()["nvidia"]
	if e == nil || !e.inner.Target.IsHopper() {
		t.Skip("the device is none of NVIDIA's Hopper GPUs")
	}
	return e
}

// forcing is a cold engine on which a strategy takes every product that it can, and nothing stands in for it.
func forcing(t *testing.T, shared *Engine, strategy string) *Engine {
	e := coldEngine(t, shared)
	e.inner.Target, _ = e.inner.Target.Forcing(strategy)
	t.Cleanup(func() { check.Equal(t, e.Stats().LastFallback, "") })
	return e
}

// eachTensorStrategy runs a test on mma.sync, and on wgmma.
func eachTensorStrategy(t *testing.T, test func(t *testing.T, e *Engine)) {
	t.Run("mma.sync", func(t *testing.T) { test(t, forcing(t, tensorEngine(t), "tensor cores")) })
	t.Run("wgmma", func(t *testing.T) { test(t, forcing(t, hopperEngine(t), "wgmma")) })
}

func TestTensorProductsOfFloat16(t *testing.T) {
	eachTensorStrategy(t, func(t *testing.T, e *Engine) { checkTensorProducts[float16.Float16](t, e, 4e-3) })
}

func TestTensorProductsOfTF32(t *testing.T) {
	eachTensorStrategy(t, func(t *testing.T, e *Engine) { checkTensorProducts[float32](t, e, 3e-3, TF32()) })
}

func TestTensorProductsOfSplitTF32(t *testing.T) {
	checkTensorProducts[float32](t, forcing(t, hopperEngine(t), "wgmma"), 1e-5, SplitTF32())
}

func TestTensorProductsOfFloat64(t *testing.T) {
	checkTensorProducts[float64](t, forcing(t, tensorEngine(t), "tensor cores"), 1e-13)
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
	eachTensorStrategy(t, func(t *testing.T, e *Engine) {
		s := begin(t, e)
		up, down := Full[float32](s, 1+0.75*ulp, side, side), Full[float32](s, 1+0.25*ulp, side, side)
		check.Equal(t, read(t, s, MatMul(s, up, down, TF32()))[0], side*(1+ulp))
		check.Equal(t, read(t, s, MatMul(s, down, up, TF32()))[0], side*(1+ulp))
	})
}

func TestTensorCoresIgnoreWhatSurroundsAnOperand(t *testing.T) {
	eachTensorStrategy(t, func(t *testing.T, e *Engine) {
		checkSurroundings[float16.Float16](t, e)
		checkSurroundings[float32](t, e, TF32())
		checkSurroundings[float64](t, e)
	})
}

func checkSurroundings[T Float](t *testing.T, e *Engine, opts ...OpOption) {
	s := begin(t, e)
	for _, side := range []int{70, 71, 72} {
		a := Full(s, fromFloat64[T](math.NaN()), 3*side, 96).Rows(side, 2*side).Slice(1, 8, 8+side)
		Assign(s, a, Full(s, fromFloat64[T](1), side, side))
		want := slices.Repeat([]float64{float64(side)}, side*side)
		same(t, toFloat64(read(t, s, MatMul(s, a, a, opts...))), want)
		same(t, toFloat64(read(t, s, MatMul(s, a.T(), a.T(), opts...))), want)
	}
}

func TestTF32WorksWhereACopyWouldNotFit(t *testing.T) {
	const side = 2048
	e := coldEngine(t, hopperEngine(t), WithMemoryLimit(3*4*side*side+1<<20))
	checkProduct[float32](t, e, productCase{batch: 1, m: side, n: side, k: side, alpha: 1}, 3e-3, TF32())
}

// spoiling is a cold engine whose programs for tensor cores are changed before they compile.
func spoiling(t *testing.T, shared *Engine, spoil func(*engine.Program)) *Engine {
	e := coldEngine(t, shared)
	compile := e.inner.Compile
	e.inner.Compile = func(p engine.Program, target engine.Target) (engine.Kernels, error) {
		if p.Prober != nil {
			spoil(&p)
		}
		return compile(p, target)
	}
	return e
}

// The wrong kernel leaves tiles out, and stays within its buffers.
var spoilers = map[string]func(*engine.Program){
	"error":          func(p *engine.Program) { p.Macros = "" },
	"a wrong result": func(p *engine.Program) { p.Macros += " get_group_id(axis)=0 get_num_groups(axis)=2" },
}

func TestTensorCoresThatFailTheProbeAreNotUsed(t *testing.T) {
	for cause, spoil := range spoilers {
		t.Run(cause, func(t *testing.T) {
			e := spoiling(t, tensorEngine(t), spoil)
			checkProduct[float64](t, e, productCase{batch: 1, m: 1024, n: 1024, k: 256, alpha: 1}, 1e-13)
			check.Equal(t, e.Stats().Fallbacks, 1)
			check.Fails(t, errors.New(e.Stats().LastFallback), nil, "groups stood in for tensor cores", cause)
		})
	}
}

func TestWgmmaFallsBackToMMASync(t *testing.T) {
	for cause, spoil := range spoilers {
		t.Run(cause, func(t *testing.T) {
			e := spoiling(t, hopperEngine(t), func(p *engine.Program) {
				if p.Hopper {
					spoil(p)
				}
			})
			checkProduct[float16.Float16](t, e, productCase{batch: 1, m: 1024, n: 1024, k: 256, alpha: 1}, 4e-3)
			check.Equal(t, e.Stats().Fallbacks, 1)
			check.Fails(t, errors.New(e.Stats().LastFallback), nil, "tensor cores stood in for wgmma", cause)
		})
	}
}
