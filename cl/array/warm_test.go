package array

import (
	"errors"
	"slices"
	"testing"

	"github.com/clgo-dev/clgo/cl/internal/engine"
	"github.com/clgo-dev/clgo/internal/check"
)

// checkWarming runs a request at each size on a cold engine, and checks that only the first compiles.
func checkWarming[Size any](t *testing.T, shared *Engine, sizes []Size, request func(*Scope, Size)) {
	t.Helper()
	e, warm := coldEngine(t, shared), 0
	check.Equal(t, e.Stats().Programs, 0)
	for i, size := range sizes {
		check.OK(t, e.Warm(t.Context(), func(s *Scope) { request(s, size) }))
		if i == 0 {
			warm = e.Stats().Programs
		}
		if got := e.Stats().Programs; got != warm || got == 0 {
			t.Fatalf("%v compiled %d programs, and there are %d after %v", sizes[0], warm, got, size)
		}
	}
}

func TestAnyShapeWarmsAnyOther(t *testing.T) {
	type v = *Array[float32]
	zeros := func(s *Scope, shape ...int) *Array[int32] { return From(s, []int32{0}).Broadcast(shape...) }
	requests := map[string]func(s *Scope, x v){
		"broadcast dot": func(s *Scope, x v) { Dot(s, x, x.Index(0, 0)) },
		"last row":      func(s *Scope, x v) { Reduce(s, OpSum, x.Rows(x.Size(0)-1, x.Size(0))) },
		"columns":       func(s *Scope, x v) { Reduce(s, OpSum, x, Axis(0)); ArgMax(s, x.T()) },
		"scan":          func(s *Scope, x v) { Scan(s, OpSum, x) },
		"first axis":    func(s *Scope, x v) { Scan(s, OpSum, x, Axis(0)) },
		"sort":          func(s *Scope, x v) { Sort(s, x.T()) },
		"top-k":         func(s *Scope, x v) { TopK(s, x, 3, Axis(0)) },
		"product top-k": func(s *Scope, x v) {
			defer withBlocksOf(64 << 10)()
			MatMulTopK[float32](s, From(s, make([]float32, 2*x.Size(0)), 2, x.Size(0)), x, 3)
		},
		"overlap":  func(s *Scope, x v) { axpy.MapInto(s, x.Rows(1, x.Size(0)), 1, x.Rows(0, x.Size(0)-1), x.Index(0, 0)) },
		"segments": func(s *Scope, x v) { ReduceSegments(s, OpSum, x, From(s, []int32{0, int32(x.Size(0))})) },
		"scatter-reduce": func(s *Scope, x v) {
			ScatterReduce(s, OpSum, Full[float32](s, 0, x.Size(1), 2), zeros(s, x.Size(0)), x.Slice(1, 0, 1))
		},
	}
	shapes := [][]int{{1, 1}, {2, 1}, {2, 3}, {5, 65}, {3, large(70001)}, {large(70001), 3}}
	for name, request := range requests {
		t.Run(name, func(t *testing.T) {
			eachStrategy(t, func(t *testing.T, e *Engine) {
				withMatrix := func(s *Scope, shape []int) { request(s, From(s, make([]float32, shape[0]*shape[1]), shape...)) }
				checkWarming(t, e, shapes, withMatrix)
				checkWarming(t, e, [][]int{shapes[3], shapes[0]}, withMatrix)
			})
		})
	}
}

func TestProductOfAnySizeIsWarmedByASmallOne(t *testing.T) {
	sizes := append(awkwardProducts(), productCase{m: large(256) / 2, n: 129, k: 72})
	eachStrategy(t, func(t *testing.T, e *Engine) {
		for _, opts := range [][]OpOption{nil, {TF32()}, {SplitTF32()}} {
			multiply := func(s *Scope, p productCase) {
				MatMul(s, From(s, make([]float32, p.m*p.k), p.m, p.k), From(s, make([]float32, p.k*p.n), p.k, p.n), opts...)
			}
			checkWarming(t, e, sizes, multiply)
			checkWarming(t, e, []productCase{sizes[len(sizes)-1], sizes[0]}, multiply)
		}
	})
}

// brokenNVIDIA poses as NVIDIA's GPU on any device, and the programs of its own strategies fail.
func brokenNVIDIA(t *testing.T) *Engine {
	groups := engines()[engine.Groups]
	if groups == nil {
		t.Skip("the device has no groups of 256")
	}
	e := coldEngine(t, groups)
	compile := e.inner.Compile
	e.inner.Target.NVIDIA = 90
	e.inner.Compile = func(p engine.Program, target engine.Target) (engine.Kernels, error) {
		if p.Optional {
			return nil, engine.ErrWrongResult
		}
		return compile(p, target)
	}
	return e
}

func TestAStrategyThatFailsIsPassedOverAndShowsInStats(t *testing.T) {
	e := brokenNVIDIA(t)
	s := begin(t, e)
	same(t, read(t, s, Scan(s, OpSum, From(s, []float32{1, 2}))), []float32{1, 3})
	warm := e.Stats()
	check.Equal(t, []any{warm.Launches, warm.Fallbacks, warm.LastFallback}, []any{int64(1), int64(0), ""})

	same(t, read(t, s, Scan(s, OpSum, From(s, slices.Repeat([]float32{1}, 20000)), Exclusive())), check.Count[float32](20000))
	stats := e.Stats()
	check.Equal(t, []int{stats.Programs, int(stats.Launches), int(stats.Fallbacks)}, []int{warm.Programs, 3, 1})
	check.Fails(t, errors.New(stats.LastFallback), nil, "scan: groups stood in for look-back", "a wrong result")
}
