package array

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/clgo-dev/clgo/internal/check"
)

// along applies f to each line of a rank-3 array along its middle axis, and lays out the results.
func along[T, R any](data []T, outer, length, inner int, f func([]T) []R) []R {
	var out []R
	for o := range outer {
		var lines [][]R
		for i := range inner {
			line := make([]T, length)
			for j := range line {
				line[j] = data[(o*length+j)*inner+i]
			}
			lines = append(lines, f(line))
		}
		if inner == 1 { // which is much faster under the race detector
			out = append(out, lines[0]...)
			continue
		}
		for j := range len(lines[0]) * inner {
			out = append(out, lines[j%inner][j/inner])
		}
	}
	return out
}

func running[T Number](line []T, total T, combine func(a, b T) T) []T {
	out := []T{total}
	for _, x := range line {
		total = combine(total, x)
		out = append(out, total)
	}
	return out
}

func shapes() [][3]int {
	return [][3]int{
		{1, 0, 1}, {1, 1, 1}, {1, 65, 1}, {3, 2049, 1}, {1, 8192, 1}, {1, large(700001), 1}, {2, large(40003), 1},
		{300, 7, 1}, {1100, 31, 1}, {1, 300, 70}, {2, 5, 3},
	}
}

// reduceAndScan is a test of an operator at every shape.
func reduceAndScan[T Number](op Op, identity T, combine func(a, b T) T) func(*testing.T) {
	return func(t *testing.T) {
		random := rand.New(rand.NewPCG(2, 2))
		for _, shape := range shapes() {
			outer, length, inner := shape[0], shape[1], shape[2]
			data := randomInts[T](random, outer*length*inner)
			expect := func(from, to int) []T {
				return along(data, outer, length, inner, func(line []T) []T { return running(line, identity, combine)[from:to] })
			}
			eachStrategyIn[T](t, func(t *testing.T, e *Engine) {
				s := begin(t, e)
				a := From(s, data, shape[:]...)
				same(t, read(t, s, Reduce(s, op, a, Axis(1))), expect(length, length+1))
				same(t, read(t, s, Scan(s, op, a, Axis(1))), expect(1, length+1))
				same(t, read(t, s, Scan(s, op, a, Axis(-2), Exclusive())), expect(0, length))
			})
		}
	}
}

func TestReduceAndScanAgreeWithGo(t *testing.T) {
	t.Run("float32 sum", reduceAndScan(OpSum, 0, func(a, b float32) float32 { return a + b }))
	t.Run("float32 min", reduceAndScan(OpMin, float32(math.Inf(1)), func(a, b float32) float32 { return min(a, b) }))
	t.Run("uint64 sum", reduceAndScan(OpSum, 0, func(a, b uint64) uint64 { return a + b }))
	t.Run("float64 min", reduceAndScan(OpMin, math.Inf(1), math.Min))
	t.Run("int32 max", reduceAndScan(OpMax, math.MinInt32, func(a, b int32) int32 { return max(a, b) }))
	// The latest element that is not zero: associative, and not commutative.
	t.Run("int64 latest", reduceAndScan(NewOp("b != 0 ? b : a", "0"), 0, func(a, b int64) int64 { return cmp.Or(b, a) }))
}

func TestReductionsOverAxesAndViews(t *testing.T) {
	eachStrategy(t, func(t *testing.T, e *Engine) {
		s := begin(t, e)
		m := From(s, []float32{1, 2, 3, 4, 5, 6}, 2, 3)
		same(t, read(t, s, Reduce(s, OpSum, m.T())), []float32{5, 7, 9})
		same(t, read(t, s, Reduce(s, OpProduct, m.Rows(1, 2), AllAxes())), []float32{120})
		same(t, read(t, s, Scan(s, OpSum, m.T(), AllAxes())), []float32{1, 5, 7, 12, 15, 21})
		same(t, read(t, s, Sub(s, m, Reduce(s, OpSum, m, KeepAxis()))), []float32{-5, -4, -3, -11, -10, -9})
		same(t, read(t, s, Dot(s, m, m)), []float32{14, 77})
		same(t, read(t, s, axpy.Reduce(s, OpSum, 2, m, m, Axis(0))), []float32{15, 21, 27})
		check.Equal(t, len(Reduce(s, OpSum, m, AllAxes()).Shape()), 0)
	})
}

func checkNaNPropagates[T float32 | float64](t *testing.T) {
	eachStrategyIn[T](t, func(t *testing.T, e *Engine) {
		s, data, nan := begin(t, e), make([]T, 5000), T(math.NaN())
		data[4321], data[4999] = nan, nan
		a := From(s, data)
		same(t, read(t, s, Reduce(s, OpMin, a)), []T{nan})
		same(t, read(t, s, Reduce(s, OpMax, a)), []T{nan})
		same(t, read(t, s, ArgMax(s, a)), []int32{4321})
	})
}

func TestMinAndMaxPropagateNaN(t *testing.T) {
	t.Run("float32", checkNaNPropagates[float32])
	t.Run("float64", checkNaNPropagates[float64])
}

func TestArgMinAndArgMaxTakeTheFirstOfEquals(t *testing.T) {
	eachStrategy(t, func(t *testing.T, e *Engine) {
		random := rand.New(rand.NewPCG(3, 3))
		for _, shape := range shapes() {
			s, data := check.Must(e.Begin(t.Context())), make([]int32, shape[0]*shape[1]*shape[2])
			for i := range data {
				data[i] = random.Int32N(int32(shape[1]/3+1)) - 9
			}
			first := func(pick func([]int32) int32) []int32 {
				return along(data, shape[0], shape[1], shape[2], func(line []int32) []int32 {
					if len(line) == 0 {
						return []int32{-1}
					}
					return []int32{int32(slices.Index(line, pick(line)))}
				})
			}
			a := From(s, data, shape[:]...)
			same(t, read(t, s, ArgMin(s, a, Axis(1))), first(slices.Min))
			same(t, read(t, s, ArgMax(s, a, Axis(1))), first(slices.Max))
			s.End()
		}
	})
}

func TestALongFloat32SumIsAccurateAndRepeats(t *testing.T) {
	eachStrategy(t, func(t *testing.T, e *Engine) {
		s := begin(t, e)
		x := Uniform[float32](s, Seed{Key: 5}, large(1<<28))
		got := read(t, s, Reduce(s, OpSum, x))
		same(t, read(t, s, Reduce(s, OpSum, x)), got)
		// Each value is a whole number of 2^-24, so integers give the exact sum.
		axpy.MapInto(s, x, 1<<24, x, 0)
		exact := float64(read(t, s, Define[uint64]("x", "x").Reduce(s, OpSum, x))[0]) / (1 << 24)
		check.Equal(t, math.Abs(float64(got[0])/exact-1) < 1e-6, true)
	})
}

func TestAReductionRefusesABroadcastShapeThatIsTooLarge(t *testing.T) {
	const side = 1 << 32 // its square wraps around to zero
	s := begin(t, anyEngine())
	Dot(s, Full[float32](s, 0, side, 1, 0), Full[float32](s, 0, side, 0))
	check.Fails(t, s.Err(), ErrShape, "too large")
}

// Every addition of a constant rounds the same way, so its errors do not cancel.
func TestSumsAndScansOfAConstantAreAccurate(t *testing.T) {
	within := func(t *testing.T, tolerance float64, value float32, got []float32, count func(i int) int) {
		t.Helper()
		for i, x := range got {
			if want := float64(value) * float64(count(i)); !(math.Abs(float64(x)/want-1) <= tolerance) {
				t.Fatalf("element %d of %d is %v; want %v", i, len(got), x, want)
			}
		}
	}
	eachStrategy(t, func(t *testing.T, e *Engine) {
		s, n := begin(t, e), large(1<<26)
		x := Full[float32](s, 0.3, n)
		within(t, 1e-6, 0.3, read(t, s, Reduce(s, OpSum, x)), func(int) int { return n })
		within(t, 1e-6, 0.3, read(t, s, Reduce(s, OpSum, x.Rows(0, n/3*3).Reshape(-1, 3), Axis(0))), func(int) int { return n / 3 })
		for _, short := range []int{2, 15, 16, 31} { // the shortest lines are not compensated
			rows := x.Rows(0, 20*short).Reshape(20, short)
			within(t, 1e-6, 0.3, read(t, s, Reduce(s, OpSum, rows)), func(int) int { return short })
		}
		if e.inner.Target.NVIDIA == 0 {
			n = large(1 << 20) // only a chain of look-backs grows with the length
		}
		within(t, 4e-6, 0.1, read(t, s, Scan(s, OpSum, Full[float32](s, 0.1, n))), func(i int) int { return i + 1 })
	})
}

func TestCompensatedSumsKeepInfinities(t *testing.T) {
	inf, nan := float32(math.Inf(1)), float32(math.NaN())
	eachStrategy(t, func(t *testing.T, e *Engine) {
		s, n := begin(t, e), large(40000)
		data := slices.Repeat([]float32{1}, 3*n)
		data[7], data[n+7], data[n+99], data[2*n+7], data[2*n+99] = inf, inf, -inf, -math.MaxFloat32, -math.MaxFloat32
		a, want := From(s, data, 3, n), []float32{inf, nan, -inf}
		same(t, read(t, s, Reduce(s, OpSum, a)), want)
		same(t, read(t, s, Reduce(s, OpSum, Copy(s, a.T()), Axis(0))), want)
		same(t, read(t, s, Scan(s, OpSum, a).Index(1, n-1)), want)
		same(t, read(t, s, ReduceSegments(s, OpSum, a.Reshape(-1), Range(s, 0, int32(n), 4))), want)
		sums := Full[float32](s, 0, 3)
		ScatterReduce(s, OpSum, sums, Range[int32](s, 0, 1, 3).NewAxis(1).Broadcast(3, n), a)
		same(t, read(t, s, sums), want)
	})
}

func TestFloatsRepeatExactly(t *testing.T) {
	eachStrategy(t, func(t *testing.T, e *Engine) {
		s, n := begin(t, e), large(300000)
		x := Normal[float32](s, Seed{Key: 9}, n)
		indices := Convert[int32](s, axpy.Map(s, 50, Uniform[float32](s, Seed{}, n), 0))
		run := func() []float32 {
			sums := Full[float32](s, 0, 50)
			ScatterReduce(s, OpSum, sums, indices, x)
			return read(t, s, Concat(s, 0, sums, ReduceSegments(s, OpSum, x, From(s, []int32{0, 5, int32(n)}))))
		}
		first := run()
		for range 3 {
			same(t, run(), first)
		}
	})
}

func TestAnyAndAllTakeEveryBoolButZeroAsTrue(t *testing.T) {
	const rows, width = 70, 90
	truths := make([]Bool, rows*width)
	for i := range truths {
		truths[i] = 1 << (i % 7)
	}
	truths[5*width+8] = 0
	allBut := func(n, zero int) []Bool {
		want := slices.Repeat([]Bool{1}, n)
		want[zero] = 0
		return want
	}
	eachStrategy(t, func(t *testing.T, e *Engine) {
		s := begin(t, e)
		a := From(s, truths, rows, width)
		check.Equal(t, read(t, s, All(s, a, Axis(0))), allBut(width, 8))
		check.Equal(t, read(t, s, All(s, a, Axis(1))), allBut(rows, 5))
		check.Equal(t, read(t, s, Any(s, a, Axis(0))), slices.Repeat([]Bool{1}, width))
		check.Equal(t, read(t, s, Any(s, a, Axis(1))), slices.Repeat([]Bool{1}, rows))
	})
}
