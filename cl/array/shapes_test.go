package array

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"sort"
	"testing"

	"github.com/clgo-dev/clgo/internal/check"
)

// onSmallAndLargeDevices plans for one compute unit and for many, since that moves the sizes at which
// work is shared out in another way.
func onSmallAndLargeDevices(t *testing.T, test func(t *testing.T, s *Scope, random *rand.Rand)) {
	if testing.Short() {
		t.Skip("it runs long arrays")
	}
	eachStrategy(t, func(t *testing.T, shared *Engine) {
		for _, units := range []int{1, 132} {
			t.Run(fmt.Sprint(units, " units"), func(t *testing.T) {
				e := coldEngine(t, shared)
				e.inner.Target.Units = units
				test(t, begin(t, e), rand.New(rand.NewPCG(1, 2)))
			})
		}
	})
}

// The shapes are outer × length × inner, on both sides of the sizes of teams, tiles and chunks.
var lineShapes = [][3]int{
	{300, 12, 1}, {300, 13, 1}, {70, 33, 1}, {9, 256, 1}, {9, 257, 1}, {5, 2177, 1}, {3, 4352, 1}, {3, 4353, 1},
	{3, 17409, 1}, {1, 300_001, 1}, {1, 100_003, 3}, {1, 7, 9001}, {2, 700, 65}, {1, 20_000, 20}, {3, 65, 1030},
}

func eachLineShape(t *testing.T, test func(t *testing.T, s *Scope, x *Array[float32], lines func(func([]float32) []float32) []float32)) {
	onSmallAndLargeDevices(t, func(t *testing.T, s *Scope, random *rand.Rand) {
		for _, shape := range lineShapes {
			t.Run(fmt.Sprint(shape), func(t *testing.T) {
				data := randomInts[float32](random, shape[0]*shape[1]*shape[2])
				data[random.IntN(len(data))] = 5 // so that not every line has its largest at its start
				test(t, s, From(s, data, shape[:]...), func(f func([]float32) []float32) []float32 {
					return along(data, shape[0], shape[1], shape[2], f)
				})
			})
		}
	})
}

func TestSumsAndScansAlongEveryKindOfLine(t *testing.T) {
	sums := func(line []float32) []float32 { return running(line, 0, func(a, b float32) float32 { return a + b }) }
	eachLineShape(t, func(t *testing.T, s *Scope, x *Array[float32], lines func(func([]float32) []float32) []float32) {
		total := func(line []float32) []float32 { all := sums(line); return all[len(all)-1:] }
		same(t, read(t, s, Reduce(s, OpSum, x, Axis(1))), lines(total))
		same(t, read(t, s, Scan(s, OpSum, x, Axis(1))), lines(func(line []float32) []float32 { return sums(line)[1:] }))
		same(t, read(t, s, Scan(s, OpSum, x, Axis(1), Exclusive())), lines(func(line []float32) []float32 { return sums(line)[:len(line)] }))
	})
}

func TestArgMaxAlongEveryKindOfLine(t *testing.T) {
	eachLineShape(t, func(t *testing.T, s *Scope, x *Array[float32], lines func(func([]float32) []float32) []float32) {
		want := lines(func(line []float32) []float32 { return []float32{float32(slices.Index(line, slices.Max(line)))} })
		for i, index := range read(t, s, ArgMax(s, x, Axis(1))) {
			check.Equal(t, float32(index), want[i])
		}
	})
}

func TestVarianceSurvivesALargeMeanAndAnOutlier(t *testing.T) {
	onSmallAndLargeDevices(t, func(t *testing.T, s *Scope, random *rand.Rand) {
		for _, n := range []int{5, 200, 3000, 300_001} {
			for _, first := range []float32{1000, 0, 1e7} {
				data, mean, want := make([]float32, n), 0.0, 0.0
				for i := range data {
					data[i] = 1000 + float32(random.NormFloat64())
				}
				data[0] = first
				for _, x := range data {
					mean += float64(x) / float64(n)
				}
				for _, x := range data {
					want += (float64(x) - mean) * (float64(x) - mean) / float64(n)
				}
				if got := read(t, s, Variance(s, From(s, data)))[0]; !(math.Abs(float64(got)-want) < 1e-5*want) {
					t.Errorf("%d values after %g have the variance %g; want %g", n, first, got, want)
				}
			}
		}
	})
}

// Every edge and both its neighbours are among the values, since a guessed bin is most easily wrong there.
func TestHistogramAtItsEdges(t *testing.T) {
	onSmallAndLargeDevices(t, func(t *testing.T, s *Scope, random *rand.Rand) {
		for _, bins := range []int{1, 7, 2048, 2049, 10000, 16385} {
			for name, edge := range map[string]func(i float64) float64{
				"even":        func(i float64) float64 { return 0.1*i - 3 },
				"nearly even": func(i float64) float64 { return i + 0.45*random.Float64() },
				"uneven":      func(i float64) float64 { return i * i },
				"widest":      func(i float64) float64 { return (2*i/float64(bins) - 1) * math.MaxFloat32 },
			} {
				edges, data := make([]float32, bins+1), []float32{float32(math.NaN())}
				for i := range edges {
					edges[i] = float32(edge(float64(i)))
					data = append(data, edges[i], math.Nextafter32(edges[i], float32(math.Inf(-1))), math.Nextafter32(edges[i], float32(math.Inf(1))))
				}
				data = slices.DeleteFunc(data, func(x float32) bool { return x != 0 && math.Abs(float64(x)) < 0x1p-126 }) // a device may flush these
				want := make([]int64, bins)
				for _, x := range data {
					if x >= edges[0] && x <= edges[bins] {
						want[sort.Search(bins, func(i int) bool { return edges[i] > x })-1]++
					}
				}
				t.Run(fmt.Sprint(bins, " ", name), func(t *testing.T) { same(t, read(t, s, Histogram(s, From(s, data), edges)), want) })
			}
		}
	})
}

func TestFilterOfSparseAndDenseMasks(t *testing.T) {
	onSmallAndLargeDevices(t, func(t *testing.T, s *Scope, random *rand.Rand) {
		for _, n := range []int{4095, 4097, 200_003} {
			for _, share := range []float64{0, 0.001, 0.5, 1} {
				mask, want := make([]Bool, n), []float32{}
				for i := range mask {
					if random.Float64() < share {
						mask[i], want = Bool(1+random.IntN(255)), append(want, float32(i))
					}
				}
				same(t, read(t, s, Filter(s, From(s, check.Count[float32](n)), From(s, mask))), want)
			}
		}
	})
}

func TestNonZeroOfMoreAxesThanOneLaunchTakes(t *testing.T) {
	eachStrategy(t, func(t *testing.T, e *Engine) {
		s, mask := begin(t, e), make([]Bool, 3<<9)
		mask[0b10_0000_0001], mask[0b101_0100_0110] = 1, 1
		got := NonZero(s, From(s, mask, 3, 2, 2, 2, 2, 2, 2, 2, 2, 2))
		same(t, read(t, s, got), []int32{1, 0, 0, 0, 0, 0, 0, 0, 0, 1, 2, 1, 0, 1, 0, 0, 0, 1, 1, 0})
	})
}

func TestSegmentsOfEveryLengthAndWidth(t *testing.T) {
	onSmallAndLargeDevices(t, func(t *testing.T, s *Scope, random *rand.Rand) {
		for _, width := range []int{1, 3, 33} {
			for _, longest := range []int{3, 100, 40_000} {
				rows := 300_000 / width
				data, offsets := randomInts[float32](random, rows*width), []int32{2}
				var want []float32
				for start := 2; start < rows-5; {
					end, sums := min(start+random.IntN(longest), rows-5), make([]float32, width)
					for i := start * width; i < end*width; i++ {
						sums[i%width] += data[i]
					}
					offsets, want, start = append(offsets, int32(end)), append(want, sums...), end
				}
				same(t, read(t, s, ReduceSegments(s, OpSum, From(s, data, rows, width), From(s, offsets))), want)
			}
		}
	})
}

// The sort leaves out the high bytes that all the keys of a long vector share.
func TestUniqueOfKeysThatDifferInFewBytes(t *testing.T) {
	if testing.Short() {
		t.Skip("it runs long arrays")
	}
	const n = 1 << 23
	eachStrategyIn[int32](t, func(t *testing.T, e *Engine) {
		s := begin(t, e)
		for _, values := range [][]int32{{7}, {0, 255, 256}, {-70000, -66000}, {-1, 0}, {1 << 30, 1<<30 + 1<<16}} {
			keys := slices.Repeat(values[len(values)-1:], n)
			counts := slices.Repeat([]int64{1}, len(values))
			copy(keys[n-len(values):], values)
			counts[len(values)-1] += int64(n - len(values))
			gotValues, gotCounts := Unique(s, From(s, keys))
			same(t, read(t, s, gotValues), values)
			same(t, read(t, s, gotCounts), counts)
		}
	})
}
