package array

import (
	"flag"
	"math"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/clgo-dev/clgo/internal/check"
	"github.com/clgo-dev/clgo/tests/driver"
)

var huge = flag.Bool("huge", false, "test arrays of more than 2^31 elements, which needs 40 GiB on the device")

func everyOperation(s *Scope, n int) {
	x := axpy.Map(s, 2, Uniform[float32](s, Seed{}, n), 1)
	Reduce(s, OpSum, x)
	Scan(s, OpSum, x)
	ArgMax(s, x)
	Gather(s, x, ArgSort(s, x))
	Sort(s, x)
	TopK(s, x, 10)
	ScatterReduce(s, OpSum, x, ArgSort(s, x), x.Step(0, -1))
}

// PoCL writes a shared library to its cache for each kernel that it finishes compiling.
func TestNothingCompilesAfterWarm(t *testing.T) {
	if testing.Short() {
		t.Skip("it runs long arrays")
	}
	if !driver.InChild(t, func() []string { return []string{"POCL_CACHE_DIR=" + t.TempDir()} }) {
		return
	}
	compiled := func() int { return len(check.Must(filepath.Glob(os.Getenv("POCL_CACHE_DIR") + "/*/*/*/*/*.so"))) }
	e := newEngine(t)
	check.OK(t, e.Warm(t.Context(), func(s *Scope) { everyOperation(s, 1) }))
	before, programs := compiled(), e.Stats().Programs
	for i := range 100 {
		check.OK(t, e.Warm(t.Context(), func(s *Scope) { everyOperation(s, i+int(math.Pow(1.16, float64(i)))) }))
	}
	check.Equal(t, []any{before > 0, compiled(), e.Stats().Programs}, []any{check.IsPoCL(e.inner.Device), before, programs})
}

func TestScratchMemory(t *testing.T) {
	if testing.Short() {
		t.Skip("the bounds are for large arrays")
	}
	const n = 1 << 22
	eachStrategy(t, func(t *testing.T, e *Engine) {
		defer func(limit int64) { e.inner.Limit = limit }(e.inner.Limit) // a new engine would compile everything again
		for name, c := range map[string]struct {
			percent int64 // of the input: the result and the scratch
			run     func(*Scope, *Array[float32])
		}{
			"reduce": {5, func(s *Scope, x *Array[float32]) { Reduce(s, OpSum, x) }},
			"top-k":  {5, func(s *Scope, x *Array[float32]) { TopK(s, x, 100) }},
			"scan":   {105, func(s *Scope, x *Array[float32]) { Scan(s, OpSum, x) }},
			"scan of short columns": {105, func(s *Scope, x *Array[float32]) {
				Scan(s, OpSum, x.Rows(0, n/65*65).Reshape(65, -1), Axis(0))
			}},
			"sort by key": {516, func(s *Scope, x *Array[float32]) { SortByKey(s, x, Copy(s, x)) }}, // twice all, and the values
			"segments":    {15, func(s *Scope, x *Array[float32]) { ReduceSegments(s, OpSum, x, From(s, []int32{0, 9, n})) }},
			"scatter-reduce": {516, func(s *Scope, x *Array[float32]) { // of the indices
				ScatterReduce(s, OpSum, Full[float32](s, 0, 999), Full[int32](s, 7, 1).Broadcast(n), x)
			}},
			"sort": {208, func(s *Scope, x *Array[float32]) { Sort(s, x) }},
		} {
			e.inner.Limit = 4 * n * (100 + c.percent) / 100
			if err := e.Warm(t.Context(), func(s *Scope) { c.run(s, Uniform[float32](s, Seed{}, n)) }); err != nil {
				t.Error(name, err)
			}
		}
	})
}

func TestLengthsPastInt32(t *testing.T) {
	if !*huge {
		t.Skip("it needs -huge")
	}
	const n = 1<<31 + 12345
	s := begin(t, newEngine(t))
	tail := func(a *Array[uint32]) []uint32 {
		defer a.Release()
		return read(t, s, a.Rows(a.Len()-2, a.Len()))
	}
	down := Range[uint32](s, n-1, math.MaxUint32, n)
	same(t, read(t, s, Define[uint64]("x", "x").Reduce(s, OpSum, down)), []uint64{n * (n - 1) / 2})
	same(t, tail(Add(s, down, 5)), []uint32{6, 5})
	same(t, tail(Scan(s, OpMin, down)), []uint32{1, 0})
	same(t, tail(Sort(s, down)), []uint32{n - 2, n - 1})
	same(t, tail(Filter(s, down, down)), []uint32{2, 1})
	same(t, read(t, s, Gather(s, down, From(s, []int64{n - 3}))), []uint32{2})
	same(t, read(t, s, Histogram(s, down, []uint32{0, 5, n})), []int64{5, n - 5})
	same(t, tail(Uniform[uint32](s, Seed{}, n))[1:], []uint32{philox([4]uint32{n / 4}, [2]uint32{})[0]})
	check.Fails(t, check.Err(ArgSort(s, down).Read(s)), ErrIndex, "int32 indices cannot hold")
}

// With more than eight arrays, a kernel's strides have 32 bits.
func TestManyViewsWithRowsFarApart(t *testing.T) {
	if !*huge {
		t.Skip("it needs -huge")
	}
	s := begin(t, newEngine(t))
	x := Empty[uint8](s, 2, 1<<31+5).Slice(1, 1, 4)
	Assign(s, x, From(s, []uint8{1, 2, 3, 4, 5, 6}, 2, 3))
	nine := Define[int32]("a, b, c, d, e, f, g, h, i", "a + b + c + d + e + f + g + h + i")
	args := slices.Repeat([]any{x}, 9)
	same(t, read(t, s, nine.Map(s, args...)), []int32{9, 18, 27, 36, 45, 54})
	same(t, read(t, s, nine.Reduce(s, OpSum, append(args, Axis(0))...)), []int32{45, 63, 81})
}

func TestBroadcastsAndViewsAreReadInPlace(t *testing.T) {
	const n, depth = 96, 64
	distance := Define[float32]("x, y", "(x - y) * (x - y)")
	eachStrategy(t, func(t *testing.T, shared *Engine) {
		// The limit has room for the input and one result, and not for a copy of either.
		s := begin(t, coldEngine(t, shared, WithMemoryLimit(4*(n*depth+n*n)*11/10)))
		x := Full[float32](s, 1, depth, n).T().Step(1, -1)
		for want, operation := range map[float32]func() *Array[float32]{
			0:     func() *Array[float32] { return distance.Reduce(s, OpSum, x.NewAxis(1), x) },
			depth: func() *Array[float32] { return Dot(s, x.NewAxis(1), x) },
			n:     func() *Array[float32] { return Reduce(s, OpSum, x.Slice(1, 0, 1).Broadcast(n, n, n), Axis(1)) },
			2:     func() *Array[float32] { return Add(s, x.Slice(1, 1, 2), x.Index(1, 3)) },
		} {
			got := operation()
			same(t, read(t, s, got), slices.Repeat([]float32{want}, n*n))
			got.Release()
		}
		same(t, read(t, s, ArgMax(s, x.Broadcast(3, n, depth), Axes(0, 2))), make([]int32, n))
	})
}
