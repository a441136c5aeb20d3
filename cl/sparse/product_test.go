package sparse_test

import (
	"math"
	"slices"
	"sync"
	"testing"

	"github.com/clgo-dev/clgo/cl/array"
	"github.com/clgo-dev/clgo/cl/internal/enginetest"
	"github.com/clgo-dev/clgo/cl/sparse"
	"github.com/clgo-dev/clgo/internal/check"
)

// A row of over 128 entries may be split between tiles.
const tile, patternColumns = 2048, 5000

func rowPatterns() map[string][]int {
	random, repeat := newRandom(), slices.Repeat[[]int]
	powerLaw := make([]int, sized(300, 5000))
	for i := range powerLaw {
		powerLaw[i] = min(int(1/(1-random.Float64()))-1, patternColumns)
	}
	return map[string][]int{
		"one entry":           {1},
		"only empty rows":     repeat([]int{0}, tile+1),
		"rows of one":         repeat([]int{1}, tile+1),
		"even rows":           repeat([]int{16}, 130),
		"rows around 32":      repeat([]int{31, 32, 33, 34, 37}, 14),
		"padded tiles":        repeat([]int{100}, 23),
		"around a whole tile": {tile, tile - 1, 1, tile + 1, 0, tile - 1, 2 * tile, 0},
		"around the padding":  {tile - 128, 129, tile - 258, 130, tile - 130, 129},
		"a long row in empty": slices.Concat(repeat([]int{0}, tile+50), []int{patternColumns}, repeat([]int{0}, 1100)),
		"power law":           powerLaw,
	}
}

func TestProductsOfEveryPatternOfRows(t *testing.T) {
	eachWay(t, testPatterns[float32], testPatterns[float64])
}

func testPatterns[T float](t *testing.T, s *array.Scope) {
	const columns = patternColumns
	random := newRandom()
	for name, lengths := range rowPatterns() {
		t.Run(name, func(t *testing.T) {
			host := withRows[T](random, columns, lengths)
			m := host.upload(t)
			expectProduct(t, s, m, host, array.From(s, normal[T](random, columns)))
			for _, width := range []int{3, 8} {
				expectProduct(t, s, m, host, array.From(s, normal[T](random, columns*width), columns, width))
			}
		})
	}
}

func TestProductsOfEveryWidth(t *testing.T) { eachWay(t, testWidths[float32], testWidths[float64]) }

func testWidths[T float](t *testing.T, s *array.Scope) {
	const columns = 700
	random := newRandom()
	host := withRows[T](random, columns, []int{0, 3, 700, 1, 1, 0, 0, 600, 17, 64, 65, 5, 700, 0})
	m := host.upload(t)
	widths := []int{1, 2, 4, 5, 7, 12, 16, 33, 64, 127, 132, 257, 1000}
	for _, width := range widths[:sized(9, len(widths))] {
		expectProduct(t, s, m, host, array.From(s, normal[T](random, columns*width), columns, width))
	}
}

func TestProductsOfViews(t *testing.T) {
	enginetest.Under(t, enginetest.OtherForms(), func(t *testing.T, s *array.Scope) {
		const n = 24
		random := newRandom()
		host := withRows[float32](random, n, []int{5, 0, n, 2})
		m := host.upload(t)
		square := array.From(s, normal[float32](random, n*n), n, n)
		flat := square.Reshape(-1)
		for _, x := range []*array.Array[float32]{
			square.Index(0, 1), square.Index(1, 1), square.Index(0, 2).Step(0, -1), flat.Slice(0, 3, 4).Broadcast(n),
			square.T(), square.Slice(1, 2, 10), flat.Slice(0, 1, 1+4*n).Reshape(n, 4), flat.Slice(0, 4, 4+4*n).Reshape(n, 4),
			check.Own(square.Keep(s))(t),
		} {
			expectProduct(t, s, m, host, x)
		}
	})
}

func TestProductsOfEmptyShapes(t *testing.T) {
	enginetest.Under(t, enginetest.OtherForms(), func(t *testing.T, s *array.Scope) {
		for _, shape := range [][2]int{{0, 0}, {0, 3}, {3, 0}, {3, 2}} {
			host := triplets[float32]{rows: shape[0], columns: shape[1]}
			m := host.upload(t)
			expectProduct(t, s, m, host, array.From(s, make([]float32, host.columns)))
			for _, width := range []int{0, 1, 4} {
				expectProduct(t, s, m, host, array.From(s, make([]float32, host.columns*width), host.columns, width))
			}
		}
	})
}

// The longest row here has so many carries that those are split too. One float32 that added up
// its terms in order would be off by over a hundredth.
func TestHugeRowsStayAccurate(t *testing.T) {
	enginetest.Under(t, enginetest.OtherForms(), func(t *testing.T, s *array.Scope) {
		n := sized(5000, tile*tile)
		lengths := []int{2, n / 7, 0, n, 5}
		offsets, column := []int32{0}, []int32{}
		for _, length := range lengths {
			column = append(column, check.Count[int32](length)...)
			offsets = append(offsets, int32(len(column)))
		}
		tenths := slices.Repeat([]float32{0.1}, len(column))
		m := check.Own(sparse.FromCSR(t.Context(), enginetest.Shared(), len(lengths), n, offsets, column, tenths))(t)
		for _, width := range []int{1, 2} {
			ones := array.From(s, slices.Repeat([]float32{1}, n*width), n, width)
			for i, got := range check.Must(m.Mul(s, ones).Read(s)) {
				want := float64(lengths[i/width]) / 10
				if !(math.Abs(float64(got)-want) <= 1e-5*want) {
					t.Errorf("width %d: element %d is %v; want %v", width, i, got, want)
				}
			}
		}
	})
}

func TestNaNReachesOnlyTheRowsThatReferToIt(t *testing.T) {
	enginetest.Under(t, enginetest.OtherForms(), func(t *testing.T, s *array.Scope) {
		const columns = patternColumns
		host := withRows[float32](newRandom(), columns, slices.Repeat([]int{3, 0, 100, 1500, 0, 1, 100, 100}, sized(2, 20)))
		m := host.upload(t)
		for _, width := range []int{1, 4} {
			x := make([]float32, columns*width)
			x[0], x[len(x)-1] = float32(math.NaN()), float32(math.Inf(1))
			want, _ := host.times(x, width)
			for i, got := range check.Must(m.Mul(s, array.From(s, x, columns, width)).Read(s)) {
				if float64(got) != want[i] && !(math.IsNaN(float64(got)) && math.IsNaN(want[i])) {
					t.Fatalf("width %d: element %d is %v; want %v", width, i, got, want[i])
				}
			}
		}
	})
}

func TestScopesShareAMatrixAndGetTheSameBits(t *testing.T) {
	const columns = patternColumns
	random := newRandom()
	m := withRows[float32](random, columns, rowPatterns()["power law"]).upload(t)
	for _, width := range []int{1, 6} {
		x := normal[float32](random, columns*width)
		results := make([][]float32, 4)
		var running sync.WaitGroup
		for i := range results {
			s := enginetest.Begin(t)
			running.Add(1)
			go func() {
				defer running.Done()
				results[i] = check.Must(m.Mul(s, array.From(s, x, columns, width)).Read(s))
			}()
		}
		running.Wait()
		for _, result := range results[1:] {
			check.Equal(t, check.SameBits(result, results[0]), true)
		}
	}
}

func TestAProductDoesNotWaitAndOutlastsARelease(t *testing.T) {
	s := enginetest.Begin(t)
	m := triplets[float32]{2, 2, []int32{0, 1}, []int32{1, 0}, []float32{2, 3}}.upload(t)
	x := array.From(s, []float32{1, 10})
	check.Equal(t, check.Must(m.Mul(s, x).Read(s)), []float32{20, 3})

	gate := check.Gate(t, s.Queue())
	y := m.Mul(s, x)
	m.Release()
	check.OK(t, gate.SetUserEventStatus(0))
	check.Equal(t, check.Must(y.Read(s)), []float32{20, 3})
}
