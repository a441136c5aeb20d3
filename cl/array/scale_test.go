package array

import (
	"flag"
	"math"
	"os"
	"path/filepath"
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
	check.Equal(t, []any{before > 0, compiled(), e.Stats().Programs}, []any{check.IsPoCL(e.device), before, programs})
}

func TestScratchMemory(t *testing.T) {
	if testing.Short() {
		t.Skip("the bounds are for large arrays")
	}
	const n = 1 << 22
	eachStrategy(t, func(t *testing.T, e *Engine) {
		defer func(limit int64) { e.limit = limit }(e.limit) // a new engine would compile everything again
		for name, c := range map[string]struct {
			percent int64 // of the input: the result and the scratch
			run     func(*Scope, *Array[float32])
		}{
			"reduce":      {5, func(s *Scope, x *Array[float32]) { Reduce(s, OpSum, x) }},
			"top-k":       {5, func(s *Scope, x *Array[float32]) { TopK(s, x, 100) }},
			"scan":        {105, func(s *Scope, x *Array[float32]) { Scan(s, OpSum, x) }},
			"sort by key": {516, func(s *Scope, x *Array[float32]) { SortByKey(s, x, Copy(s, x)) }}, // twice all, and the values
			"sort":        {208, func(s *Scope, x *Array[float32]) { Sort(s, x) }},
		} {
			e.limit = 4 * n * (100 + c.percent) / 100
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

func TestAShortScanWarmsTheOnePassScan(t *testing.T) {
	e := newEngine(t)
	e.target.serial, e.target.nvidia = false, 90
	// A kernel that does nothing stands in for the one with PTX, so that any device can run the rest.
	idle := check.Kernel(t, begin(t, e).Queue(), `kernel void k(long tasks, global float *out, global float *in, long offset,
		global ulong *states, long length, uint tiles, int exclusive) {}`)
	standIn := &compiled{ready: make(chan struct{}), kernels: map[string]*kernel{"scan_tiles": {idle, 1}}}
	close(standIn.ready)
	e.programs[program{file: "scan_one_pass.cl", t: f32, op: OpSum}] = standIn
	programsAfter := func(n int) int {
		check.OK(t, e.Warm(t.Context(), func(s *Scope) { Scan(s, OpSum, From(s, make([]float32, n))) }))
		return e.Stats().Programs
	}
	warm := programsAfter(1)
	check.Equal(t, programsAfter(shortRow+1), warm)
}

func TestAnyNumberOfRowsWarmsAnyOther(t *testing.T) {
	matrix := func(s *Scope, rows int) *Array[float32] { return From(s, make([]float32, 2*rows), rows, 2) }
	for name, request := range map[string]func(s *Scope, rows int){
		"broadcast dot": func(s *Scope, rows int) { Dot(s, matrix(s, rows), From(s, []float32{1, 2})) },
		"first axis":    func(s *Scope, rows int) { Scan(s, OpSum, matrix(s, rows), Axis(0)) },
		"last row":      func(s *Scope, rows int) { Reduce(s, OpSum, matrix(s, rows).Rows(rows-1, rows)) },
	} {
		t.Run(name, func(t *testing.T) {
			e := newEngine(t)
			programsAfter := func(rows int) int {
				check.OK(t, e.Warm(t.Context(), func(s *Scope) { request(s, rows) }))
				return e.Stats().Programs
			}
			warm := programsAfter(1)
			check.Equal(t, programsAfter(2), warm)
			e = newEngine(t)
			warm = programsAfter(2)
			check.Equal(t, programsAfter(1), warm)
		})
	}
}
