package array

import (
	"cmp"
	"fmt"
	"math"
	"testing"

	"github.com/x448/float16"

	"github.com/clgo-dev/clgo/cl"
	"github.com/clgo-dev/clgo/internal/check"
)

func tensorEngine(t *testing.T) *Engine {
	e := engines()["nvidia"]
	if e == nil || e.target.nvidia < 80 {
		t.Skip("the device has no tensor cores of NVIDIA's compute capability 8.0 or later")
	}
	return e
}

// onTensorCores reports whether they take the product of two matrices that are transposed as in p.
func onTensorCores(t *testing.T, e *Engine, p tensorProduct, m, n, k int, tf32 bool) bool {
	t.Helper()
	s := begin(t, e)
	defer s.End()
	c := s.call("test")
	defer c.end()
	g := &gemm{
		out: c.alloc(p.t, m, n), a: c.alloc(p.t, m, k), b: c.alloc(p.t, k, n),
		batch: 1, m: m, n: n, k: k, alpha: 1, tf32: tf32,
	}
	g.a.transposed, g.b.transposed = p.transposeA, p.transposeB
	taken := c.multiplyOnTensorCores(g)
	check.OK(t, s.Wait())
	return taken
}

func TestTensorProducts(t *testing.T) {
	e := tensorEngine(t)
	checkTensorProducts[float16.Float16](t, e, 4e-3)
	checkTensorProducts[float32](t, e, 3e-3, TF32())
	checkTensorProducts[float64](t, e, 1e-13)
}

func checkTensorProducts[T Float](t *testing.T, e *Engine, tolerance float64, opts ...OpOption) {
	for i := range 4 {
		kind := tensorProduct{typeOf[T](), i&1 != 0, i&2 != 0}
		t.Run(fmt.Sprintf("%v,transposeA=%t,transposeB=%t", kind.t, kind.transposeA, kind.transposeB), func(t *testing.T) {
			t.Parallel()
			built := e.compiled(kind.program())
			<-built.ready
			check.OK(t, built.err)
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
				p.transposeA, p.transposeB = kind.transposeA, kind.transposeB
				if !onTensorCores(t, e, kind, p.m, p.n, p.k, true) {
					t.Fatalf("tensor cores declined %+v", p)
				}
				checkProduct[T](t, e, p, tolerance, opts...)
			}
		})
	}
}

func TestTensorCoresDeclineWhatDoesNotSuitThem(t *testing.T) {
	e := tensorEngine(t)
	check.Equal(t, onTensorCores(t, e, tensorProduct{t: f32}, 256, 256, 256, false), false)
	for _, size := range [][3]int{{32, 32, 32}, {1, 1024, 1024}, {1024, 1, 1024}, {1024, 1024, 1}, {128, 128, 0}} {
		check.Equal(t, onTensorCores(t, e, tensorProduct{t: f16}, size[0], size[1], size[2], false), false)
	}
}

func TestTensorCoresLeaveASmallDeepProductToBeSharedOut(t *testing.T) {
	for _, p := range []struct {
		t              dtype
		batch, side, k int
		want           bool
	}{
		{f16, 1, 256, 2048, true},
		{f16, 1, 256, 65536, false},
		{f16, 64, 256, 65536, true},
		{f16, 1, 512, 16384, true},
		{f64, 1, 512, 16384, false},
		{f64, 1, 4096, 4096, true},
	} {
		g := &gemm{out: view{dtype: p.t}, batch: p.batch, m: p.side, n: p.side, k: p.k}
		if got := (target{units: 132}).suitsTensorCores(g); got != p.want {
			t.Errorf("%+v: got %t", p, got)
		}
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

func TestTensorProductOfAnySizeWarmsTheEngine(t *testing.T) {
	shared := tensorEngine(t)
	for _, sides := range [][]int{{2, 256, 257}, {256, 2, 257}} {
		e, programs := check.Must(NewEngine(shared.context)), 0
		defer e.Release()
		for _, side := range sides {
			check.OK(t, e.Warm(t.Context(), func(s *Scope) {
				a := Full(s, 1.0, side, side)
				MatMul(s, a, a)
			}))
			programs = cmp.Or(programs, e.Stats().Programs)
			check.Equal(t, e.Stats().Programs, programs)
		}
	}
}

func TestTensorCoresThatFailTheProbeAreNotUsed(t *testing.T) {
	shared, kind := tensorEngine(t), tensorProduct{t: f64}
	for name, macros := range map[string]string{
		"no build":     "",
		"wrong result": tensorProduct{t: f64, transposeA: true}.program().macros,
	} {
		t.Run(name, func(t *testing.T) {
			e := check.Must(NewEngine(shared.context))
			defer e.Release()
			broken := kind.program()
			broken.macros = macros
			built := e.compiled(broken)
			<-built.ready
			check.Fails(t, built.err, cl.ErrBuildProgramFailure)
			e.programs[kind.program()] = built

			check.Equal(t, onTensorCores(t, e, kind, 128, 128, 128, false), false)
			checkProduct[float64](t, e, productCase{batch: 1, m: 128, n: 128, k: 128, alpha: 1}, 1e-13)
		})
	}
}
