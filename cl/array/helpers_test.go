package array

import (
	"flag"
	"math"
	"math/rand/v2"
	"sync"
	"testing"

	"github.com/clgo-dev/clgo/cl"
	"github.com/clgo-dev/clgo/cl/internal/dtype"
	"github.com/clgo-dev/clgo/cl/internal/engine"
	"github.com/clgo-dev/clgo/internal/check"
)

var (
	exhaustive  = flag.Bool("exhaustive", false, "test every type with every strategy and layout, which compiles for much longer")
	ownStrategy = flag.Bool("own-strategy", false, "leave out the strategies that the device does not get outside the tests")
	cache       = flag.String("cache", "", "a folder through which processes share the programs that they compile")
)

// engines holds one engine for each strategy that the device can run. Tests share them, because
// compiling takes most of their time.
var engines = sync.OnceValue(func() map[string]*Engine {
	var opts []cl.OpenOption
	if *cache != "" {
		opts = append(opts, cl.WithCache(*cache, 1<<30))
	}
	c := check.Must(cl.Open(opts...)).Context()
	all := map[string]*Engine{}
	for _, name := range []string{engine.Serial, engine.Groups} {
		e := check.Must(NewEngine(c, WithQueues(64)))
		if forced, possible := e.inner.Target.Forcing(name); possible {
			e.inner.Target, all[name] = forced, e
		}
	}
	if engine.TargetOf(c.Devices()[0]).NVIDIA != 0 {
		all["nvidia"] = check.Must(NewEngine(c, WithQueues(64)))
	}
	return all
})

// eachStrategy runs a test once for each strategy, and checks that it leaves no scope open.
func eachStrategy(t *testing.T, test func(t *testing.T, e *Engine)) {
	t.Helper()
	for name, e := range engines() {
		t.Run(name, func(t *testing.T) {
			if *ownStrategy && e != nativeEngine() {
				t.Skip("-own-strategy leaves it out")
			}
			t.Cleanup(func() { check.Equal(t, e.Stats().Bytes, 0) })
			test(t, e)
		})
	}
}

// eachStrategyIn is eachStrategy for a test that repeats in several types. Compiling takes nearly
// all the time, so without -exhaustive only float32 gets the strategies that are not the device's own.
func eachStrategyIn[T Value](t *testing.T, test func(t *testing.T, e *Engine)) {
	t.Helper()
	if typeOf[T]() == dtype.Float64 && !hasFloat64() {
		t.Skip("the device has no float64")
	}
	eachStrategy(t, func(t *testing.T, e *Engine) {
		if typeOf[T]() != dtype.Float32 && e != nativeEngine() && !*exhaustive {
			t.Skip("it needs -exhaustive")
		}
		test(t, e)
	})
}

// serialEngine has the strategy of CPUs, which every device can run.
func serialEngine() *Engine { return engines()["serial"] }

// anyEngine is for tests that do not depend on the strategy.
func anyEngine() *Engine {
	if *ownStrategy {
		return nativeEngine()
	}
	return serialEngine()
}

// nativeEngine has the strategy that the device gets outside the tests.
func nativeEngine() *Engine {
	switch own := engine.TargetOf(serialEngine().inner.Device); {
	case own.Serial:
		return serialEngine()
	case own.NVIDIA != 0:
		return engines()["nvidia"]
	}
	return engines()["groups"]
}

// hasFloat64 tells tests that also check other types whether to check that one.
func hasFloat64() bool { return anyEngine().inner.Target.Float64 }

// coldEngine is like a shared one, but has compiled nothing yet. It borrows the shared one's
// programs, which takes no time once that has them.
func coldEngine(t *testing.T, shared *Engine, opts ...Option) *Engine {
	e := check.Own(NewEngine(shared.inner.Context, opts...))(t)
	e.inner.Target = shared.inner.Target
	e.inner.Compile = func(p engine.Program, _ engine.Target) (engine.Kernels, error) {
		kernels, err := shared.inner.Kernels(p, shared.inner.Target)
		clones := engine.Kernels{}
		for name, k := range kernels {
			clones[name] = &engine.Kernel{Kernel: check.Must(k.Clone()), Name: name, Group: k.Group}
		}
		return clones, err
	}
	return e
}

func begin(t *testing.T, e *Engine) *Scope {
	s := check.Must(e.Begin(t.Context()))
	t.Cleanup(s.End)
	return s
}

func read[T Value](t *testing.T, s *Scope, a *Array[T]) []T {
	t.Helper()
	data, err := a.Read(s)
	check.OK(t, err)
	return data
}

// same compares element by element, with NaN equal to itself.
func same[T Number](t *testing.T, got, want []T) {
	t.Helper()
	if len(got) != len(want) {
		t.Fatalf("got %d elements; want %d", len(got), len(want))
	}
	if check.SameBits(got, want) {
		return
	}
	for i := range want {
		if got[i] != want[i] && !(math.IsNaN(float64(got[i])) && math.IsNaN(float64(want[i]))) {
			t.Fatalf("element %d of %d is %v; want %v", i, len(want), got[i], want[i])
		}
	}
}

// randomInts returns small whole numbers, which every type adds exactly in any order.
func randomInts[T Number](random *rand.Rand, n int) []T {
	values := make([]T, n)
	for i := range values {
		values[i] = T(random.IntN(9)) - 4
	}
	return values
}

// large scales a length down for -short, which is how the tests run on Oclgrind.
func large(n int) int {
	if testing.Short() {
		return min(n, 9001)
	}
	return n
}
