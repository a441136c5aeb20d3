package array

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/clgo-dev/clgo/cl/internal/algo/topk"
	"github.com/clgo-dev/clgo/internal/check"
)

// rankOnHost is the first k indices of a stable sort of a row.
func rankOnHost[T Number](row []T, k int, descending bool) (order []int32) {
	compare := func(i, j int32) int {
		// cmp.Compare puts NaN below every number, so the operands swap to put it last.
		a, b := row[i], row[j]
		if descending || a != a || b != b {
			a, b = b, a
		}
		return cmp.Or(cmp.Compare(a, b), cmp.Compare(i, j))
	}
	for i := range int32(len(row)) {
		if len(order) >= k && k > 0 && compare(i, order[k-1]) > 0 {
			continue
		}
		// Sorting now and then is much faster than sorting all, under the race detector.
		if order = append(order, i); len(order)/2 > k || len(order) == k {
			slices.SortFunc(order, compare)
			order = order[:k]
		}
	}
	slices.SortFunc(order, compare)
	return order[:min(k, len(order))]
}

// checkTopK compares both directions with the host, for each k.
func checkTopK[T Number](t *testing.T, e *Engine, data []T, rows int, ks ...int) {
	t.Helper()
	length := len(data) / rows
	t.Run(fmt.Sprintf("%T %dx%d", data, rows, length), func(t *testing.T) {
		s := begin(t, e)
		a := From(s, data, rows, length)
		for _, direction := range []OpOption{Descending(), Ascending()} {
			var orders [][]int32
			for row := range rows {
				orders = append(orders, rankOnHost(data[row*length:][:length], slices.Max(ks), direction == Descending()))
			}
			for _, k := range ks {
				t.Logf("k = %d, %s", k, optionNames[direction.kind])
				top, indices := TopK(s, a, k, direction)
				gotTop, gotIndices := read(t, s, top), read(t, s, indices)
				k = min(k, length)
				check.Equal(t, slices.Equal(top.Shape(), []int{rows, k}), true)
				var wantTop []T
				var wantIndices []int32
				for row, order := range orders {
					for _, i := range order[:k] {
						wantTop, wantIndices = append(wantTop, data[row*length+int(i)]), append(wantIndices, i)
					}
				}
				same(t, gotIndices, wantIndices)
				same(t, gotTop, wantTop)
				check.Equal(t, check.SameBits(gotTop, wantTop), true)
			}
		}
	})
}

func topKInput[T Number](n int, element func(i int) T) []T {
	data := make([]T, n)
	for i := range data {
		data[i] = element(i)
	}
	return data
}

func TestTopKAroundThresholds(t *testing.T) {
	eachStrategy(t, func(t *testing.T, e *Engine) {
		random := rand.New(rand.NewPCG(1, 2))
		normal := func(int) float32 { return float32(random.NormFloat64()) }
		for _, length := range []int{0, 1, 8, 9, 128, 129, 513} {
			checkTopK(t, e, topKInput(2*length, normal), 2, 0, 1, 18, 1024)
		}
		if testing.Short() {
			checkTopK(t, e, topKInput(2*8193, normal), 2, 10)
			checkTopK(t, e, topKInput(4353, normal), 1, 257)
			checkTopK(t, e, topKInput(16385, normal), 1, 257)
			return
		}
		for _, length := range []int{2048, 2049, 2560, 2561, 4352, 4353, 8192, 8193, 16384, 16385, 131072, 131073} {
			checkTopK(t, e, topKInput(2*length, normal), 2, 1, 17, 64, 65, 128, 129, 1024)
		}
		checkTopK(t, e, topKInput(1<<21+77, normal), 1, 1, 10, 100, 256, 257, 1024)
		checkTopK(t, e, topKInput(40001*5, normal), 40001, 3)
		checkTopK(t, e, topKInput(1001*100, normal), 1001, 8, 35)
	})
}

func TestTopKOfOrderedInput(t *testing.T) {
	n, ks := large(200003), []int{1, 100, 1024, 5000}
	if testing.Short() {
		ks = []int{20}
	}
	for name, element := range hardInputs {
		t.Run(name, func(t *testing.T) {
			eachStrategy(t, func(t *testing.T, e *Engine) {
				checkTopK(t, e, topKInput(n, element), 1, ks...)
				if !testing.Short() {
					checkTopK(t, e, topKInput(3*9000, element), 3, ks...)
					checkTopK(t, e, topKInput(9*1000, element), 9, ks...)
				}
			})
		})
	}
}

// topKOfExtremes is a test that scatters a few special values among many duplicates.
func topKOfExtremes[T Number](special ...T) func(*testing.T) {
	return func(t *testing.T) {
		random := rand.New(rand.NewPCG(3, 4))
		data := randomInts[T](random, large(30001))
		for i := range 4 * len(special) {
			data[random.IntN(len(data))] = special[i%len(special)]
		}
		ks := []int{30, 300}
		if testing.Short() {
			ks = ks[:1]
		}
		eachStrategyIn[T](t, func(t *testing.T, e *Engine) { checkTopK(t, e, data, 1, ks...) })
	}
}

func TestTopKOfEachType(t *testing.T) {
	t.Run("int32", topKOfExtremes[int32](math.MinInt32, math.MaxInt32))
	t.Run("uint32", topKOfExtremes[uint32](1<<31, math.MaxUint32))
	t.Run("int64", topKOfExtremes[int64](math.MinInt64, math.MaxInt64, 1<<32))
	t.Run("uint64", topKOfExtremes[uint64](1<<63, math.MaxUint64, 1<<32))
	t.Run("float32", topKOfExtremes(float32(math.NaN()), float32(math.Inf(1)), float32(math.Inf(-1)), math.MaxFloat32))
	t.Run("float64", topKOfExtremes(math.NaN(), -math.NaN(), math.Inf(1), math.Inf(-1), -math.MaxFloat64))
}

// The best key of all leaves no better one to wait for.
func TestTopKOfManyOfTheBestValue(t *testing.T) {
	data := topKInput(large(20001), func(i int) uint32 { return uint32(i%3 - 1) })
	eachStrategyIn[uint32](t, func(t *testing.T, e *Engine) { checkTopK(t, e, data, 1, 5) })
}

func TestTopKKeepsTheSignOfZero(t *testing.T) {
	eachStrategy(t, func(t *testing.T, e *Engine) {
		s, data := begin(t, e), make([]float32, 9001)
		data[0] = float32(math.Copysign(0, -1))
		top, indices := TopK(s, From(s, data), 2)
		same(t, read(t, s, indices), []int32{0, 1})
		check.Equal(t, math.Signbit(float64(read(t, s, top)[0])), true)
	})
}

func TestTopKOfALargeK(t *testing.T) {
	eachStrategy(t, func(t *testing.T, e *Engine) {
		random := rand.New(rand.NewPCG(5, 6))
		for _, length := range []int{0, 5} {
			checkTopK(t, e, randomInts[float32](random, 2*length), 2, topk.MaxSelected+1, math.MaxInt)
		}
		if testing.Short() {
			checkTopK(t, e, randomInts[float32](random, 4500), 1, topk.MaxSelected+1)
			return
		}
		checkTopK(t, e, randomInts[float32](random, 2*20000), 2, topk.MaxSelected+1, 4097, 4353, math.MaxInt)
	})
}

func TestTopKAlongAnyAxis(t *testing.T) {
	eachStrategy(t, func(t *testing.T, e *Engine) {
		s := begin(t, e)
		a := From(s, []float32{1, 9, 4, 7, 2, 4, 3, 8, 6}, 3, 3)
		for _, test := range []struct {
			a       *Array[float32]
			opts    []OpOption
			shape   []int
			top     []float32
			indices []int32
		}{
			{a, []OpOption{Axis(0)}, []int{2, 3}, []float32{7, 9, 6, 3, 8, 4}, []int32{1, 0, 2, 2, 2, 0}},
			{a, []OpOption{AllAxes()}, []int{2}, []float32{9, 8}, []int32{1, 7}},
			{a.T(), nil, []int{3, 2}, []float32{7, 3, 9, 8, 6, 4}, []int32{1, 2, 0, 2, 2, 0}},
			{a.Rows(1, 2), nil, []int{1, 2}, []float32{7, 4}, []int32{0, 2}},
			{a.Rows(0, 0), nil, []int{0, 2}, nil, nil},
		} {
			top, indices := TopK(s, test.a, 2, test.opts...)
			same(t, read(t, s, top), test.top)
			same(t, read(t, s, indices), test.indices)
			check.Equal(t, slices.Equal(indices.Shape(), test.shape), true)
		}
	})
}

func TestTopKRefusesBadArguments(t *testing.T) {
	for name, test := range map[string]struct {
		shape []int
		k     int
		opts  []OpOption
		want  error
	}{
		"negative k":      {[]int{0}, -1, nil, ErrArgument},
		"both directions": {[]int{0}, 1, []OpOption{Ascending(), Descending()}, ErrArgument},
		"foreign option":  {[]int{0}, 1, []OpOption{Exclusive()}, ErrArgument},
		"missing axis":    {[]int{0}, 1, []OpOption{Axis(1)}, ErrShape},
		"long rows":       {[]int{0, 1 << 31}, 1, nil, ErrIndex},
	} {
		t.Run(name, func(t *testing.T) {
			s := begin(t, anyEngine())
			_, indices := TopK(s, From(s, []float32{}, test.shape...), test.k, test.opts...)
			if _, err := indices.Read(s); !errors.Is(err, test.want) {
				t.Errorf("got %v; want %v", err, test.want)
			}
		})
	}
}
