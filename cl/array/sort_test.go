package array

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"unsafe"

	"github.com/clgo-dev/clgo/cl/internal/algo/sort"
	"github.com/clgo-dev/clgo/cl/internal/dtype"
	"github.com/clgo-dev/clgo/cl/internal/engine"
	"github.com/clgo-dev/clgo/cl/internal/layout"
	"github.com/clgo-dev/clgo/internal/check"
)

// sortInput mixes any bits at all with duplicates and with the edges of every type.
func sortInput[T Number](n int) []T {
	random := rand.New(rand.NewPCG(7, uint64(n)))
	var zero T
	sign, ones := uint64(1)<<(8*unsafe.Sizeof(zero)-1), ^uint64(0)
	edges := []uint64{0, 1, sign, sign - 1, sign + 1, ones, 0x7f800000, 0xff800000, 0x7f800001, 0x7ff << 52, 0xfff << 52}
	data := make([]T, n)
	for i := range data {
		word := random.Uint64()
		switch random.IntN(4) {
		case 0:
			word = edges[random.IntN(len(edges))]
		case 1:
			word &= 0x0301_0000_0100_0103
		}
		if at := unsafe.Pointer(&data[i]); unsafe.Sizeof(zero) == 4 {
			*(*uint32)(at) = uint32(word)
		} else {
			*(*uint64)(at) = word
		}
	}
	return data
}

// stableOrder is the columns of each row in sorted order.
func stableOrder[T Number](data []T, length int, descending bool) []int32 {
	order := make([]int32, 0, len(data))
	for row := range slices.Chunk(data, max(length, 1)) {
		for i := range row {
			order = append(order, int32(i))
		}
		slices.SortFunc(order[len(order)-length:], func(i, j int32) int {
			a, b := row[i], row[j]
			if descending || math.IsNaN(float64(a)) || math.IsNaN(float64(b)) {
				a, b = b, a // since Compare puts NaN first
			}
			if sign := cmp.Compare(a, b); sign != 0 {
				return sign
			}
			return int(i - j)
		})
	}
	return order
}

// inOrder checks that got is each row of data in the given order, bit for bit.
func inOrder[T Number](t *testing.T, got, data []T, order []int32, length int) {
	t.Helper()
	check.Equal(t, len(got), len(data))
	bits := func(v *T) string { return unsafe.String((*byte)(unsafe.Pointer(v)), unsafe.Sizeof(*v)) }
	for i, column := range order {
		if want := &data[i/length*length+int(column)]; bits(&got[i]) != bits(want) {
			t.Fatalf("element %d of %d is %v; want %v", i, len(got), got[i], *want)
		}
	}
}

// eachSortMethod is eachStrategyIn. Where groups would merge all but the longest rows, it also runs
// the test with their radix sort, unless -short makes that too slow for more than one long case.
func eachSortMethod[T Number](t *testing.T, length int, test func(t *testing.T, s *Scope)) {
	eachStrategyIn[T](t, func(t *testing.T, e *Engine) {
		test(t, begin(t, e))
		own := e.inner.Target
		if own.Serial || testing.Short() && (typeOf[T]() != dtype.Float32 || length < 1000) {
			return
		}
		radix := "chunks"
		if own.NVIDIA != 0 {
			radix = "look-back"
		}
		defer func() { e.inner.Target = own }() // a new engine would compile everything again
		e.inner.Target, _ = own.Forcing(radix)
		t.Run(radix, func(t *testing.T) { test(t, begin(t, e)) })
	})
}

// eachSortShape runs a test on matrices around the lengths where the method or the tile changes.
// The direction alternates.
func eachSortShape[T Number](t *testing.T, test func(t *testing.T, s *Scope, data []T, shape []int, direction OpOption, order []int32)) {
	tile := sort.Tile(engine.Target{}, typeOf[T]())
	shapes := [][]int{{1, 0}, {0, 5}, {3, 1}, {3, 8}, {9, 9}, {2, 65}, {1, tile + 1}}
	if !testing.Short() {
		shapes = append(shapes, [][]int{{700, 3}, {300, 16}, {257, 17}, {129, 18}, {90, 35}, {33, 128}, {3, 129}, {17, 257}, {8, 512}, {8, 513}, {9, 1000}, {3, tile / 2}, {3, tile/2 + 1},
			{3, 4096}, {2, 4097}, {2, tile}, {2, 5121}, {1, 8193}, {2, 2 * tile}, {2, 2*tile + 1}, {1, sort.MinChunk}, {1, sort.MinChunk + 1},
			{3, 40960}, {2, 40961}, {1, 200003}}...)
	}
	for i, shape := range shapes {
		data, direction := sortInput[T](layout.Product(shape)), []OpOption{Ascending(), Descending()}[i%2]
		order := stableOrder(data, shape[1], direction == Descending())
		t.Run(fmt.Sprint(shape), func(t *testing.T) {
			eachSortMethod[T](t, shape[1], func(t *testing.T, s *Scope) { test(t, s, data, shape, direction, order) })
		})
	}
}

func testSort[T Number](t *testing.T) {
	eachSortShape(t, func(t *testing.T, s *Scope, data []T, shape []int, direction OpOption, order []int32) {
		inOrder(t, read(t, s, Sort(s, From(s, data, shape...), direction)), data, order, shape[1])
	})
}

func testArgSort[T Number](t *testing.T) {
	eachSortShape(t, func(t *testing.T, s *Scope, data []T, shape []int, direction OpOption, order []int32) {
		same(t, read(t, s, ArgSort(s, From(s, data, shape...), direction)), order)
	})
}

func testSortByKey[K, V Number](t *testing.T) {
	eachSortShape(t, func(t *testing.T, s *Scope, data []K, shape []int, direction OpOption, order []int32) {
		payload := sortInput[V](len(data) + 1)[1:]
		keys, values := SortByKey(s, From(s, data, shape...), From(s, payload, shape...), direction)
		inOrder(t, read(t, s, keys), data, order, shape[1])
		inOrder(t, read(t, s, values), payload, order, shape[1])
	})
}

func TestSortOrdersEachRowAndKeepsBits(t *testing.T) {
	t.Run("uint32", testSort[uint32])
	t.Run("float32", testSort[float32])
	t.Run("float64", testSort[float64])
}

func TestArgSortIsStable(t *testing.T) {
	t.Run("int32", testArgSort[int32])
	t.Run("float32", testArgSort[float32])
	t.Run("uint64", testArgSort[uint64])
}

func TestSortByKeyMovesValuesWithKeys(t *testing.T) {
	t.Run("int32 and float32", testSortByKey[int32, float32])
	t.Run("int64 and float64", testSortByKey[int64, float64])
}

// hardInputs are orders and ties that random data never has.
var hardInputs = map[string]func(i int) float32{
	"sorted":   func(i int) float32 { return float32(i) },
	"equal":    func(int) float32 { return 3 },
	"plateaus": func(i int) float32 { return float32(i / 1000) },
	"sawtooth": func(i int) float32 { return float32(i % 257) },
	"zeros":    func(i int) float32 { return math.Float32frombits(uint32(i%3) << 31) },
	"mostly NaN": func(i int) float32 {
		if i%4001 == 4000 {
			return float32(math.Inf(i%2 - 1))
		}
		return math.Float32frombits(0x7fc00000 + uint32(i%5)<<31 + uint32(i))
	},
}

func TestSortOfOrderedInput(t *testing.T) {
	if testing.Short() {
		t.Skip("it reaches no other kernels than random input does")
	}
	for name, element := range hardInputs {
		for _, shape := range [][]int{{50, 100}, {1, 20001}} {
			data := topKInput(layout.Product(shape), element)
			for _, direction := range []OpOption{Ascending(), Descending()} {
				order := stableOrder(data, shape[1], direction == Descending())
				t.Run(fmt.Sprint(name, shape), func(t *testing.T) {
					eachSortMethod[float32](t, shape[1], func(t *testing.T, s *Scope) {
						a := From(s, data, shape...)
						same(t, read(t, s, ArgSort(s, a, direction)), order)
						inOrder(t, read(t, s, Sort(s, a, direction)), data, order, shape[1])
					})
				})
			}
		}
	}
}

// testSearchSorted uses tables and counts of values around the sizes of the tree.
func testSearchSorted[T Number](t *testing.T) {
	precedes := func(a, b T) bool { return a < b || math.IsNaN(float64(b)) && !math.IsNaN(float64(a)) }
	sizes := [][2]int{{0, 5}, {1, 5}, {2, 1}, {1000, 3}, {1025, 1500}}
	if !testing.Short() {
		sizes = append(sizes, [][2]int{{1024, 5000}, {2048, 300001}, {2049, 300001}, {70001, 300001}}...)
	}
	for _, size := range sizes {
		unsorted, values := sortInput[T](size[0]), sortInput[T](size[1])
		var table []T
		for _, i := range stableOrder(unsorted, len(unsorted), false) {
			table = append(table, unsorted[i])
		}
		copy(values[1:], unsorted)
		firstWhere := func(holds func(element, value T) bool) []int32 {
			return topKInput(len(values), func(i int) int32 {
				place, _ := slices.BinarySearchFunc(table, values[i], func(element, value T) int { return engine.Bit(holds(element, value)) - 1 })
				return int32(place)
			})
		}
		left := firstWhere(func(element, value T) bool { return !precedes(element, value) })
		right := firstWhere(func(element, value T) bool { return precedes(value, element) })
		eachStrategyIn[T](t, func(t *testing.T, e *Engine) {
			s := begin(t, e)
			a, b := From(s, table), From(s, values)
			same(t, read(t, s, SearchSorted(s, a, b)), left)
			same(t, read(t, s, SearchSorted(s, a, b, Right())), right)
		})
	}
}

func TestSearchSortedFindsBothEndsOfTies(t *testing.T) {
	t.Run("float32", testSearchSorted[float32])
	t.Run("uint64", testSearchSorted[uint64])
}

func TestSortOfAViewLeavesTheInputAlone(t *testing.T) {
	const skipped = 4
	n := large(sort.MinChunk + 100)
	data := sortInput[int32](skipped + n)
	order := stableOrder(data[skipped:], n, false)
	eachStrategy(t, func(t *testing.T, e *Engine) {
		s := begin(t, e)
		a := From(s, data)
		keys, values := SortByKey(s, a.Rows(skipped, skipped+n), a.Rows(0, n))
		inOrder(t, read(t, s, keys), data[skipped:], order, n)
		inOrder(t, read(t, s, values), data[:n], order, n)
		same(t, read(t, s, a), data)
	})
}

func TestSortAlongAnyAxis(t *testing.T) {
	s := begin(t, anyEngine())
	a := From(s, []uint32{5, 1, 4, 2, 6, 3}, 2, 3)
	for _, test := range []struct {
		got   *Array[uint32]
		shape []int
		want  []uint32
	}{
		{Sort(s, a), []int{2, 3}, []uint32{1, 4, 5, 2, 3, 6}},
		{Sort(s, a, Axis(0)), []int{2, 3}, []uint32{2, 1, 3, 5, 6, 4}},
		{Sort(s, a.T()), []int{3, 2}, []uint32{2, 5, 1, 6, 3, 4}},
		{Sort(s, a, AllAxes(), Descending()), []int{6}, []uint32{6, 5, 4, 3, 2, 1}},
	} {
		same(t, read(t, s, test.got), test.want)
		check.Equal(t, fmt.Sprint(test.got.Shape()), fmt.Sprint(test.shape))
	}
}

func TestSortRefusesBadArguments(t *testing.T) {
	for name, test := range map[string]struct {
		call func(s *Scope, a *Array[int32])
		kind error
	}{
		"both directions": {func(s *Scope, a *Array[int32]) { Sort(s, a, Ascending(), Descending()) }, ErrArgument},
		"foreign option":  {func(s *Scope, a *Array[int32]) { ArgSort(s, a, KeepAxis()) }, ErrArgument},
		"no such axis":    {func(s *Scope, a *Array[int32]) { Sort(s, a, Axis(1)) }, ErrShape},
		"nil array":       {func(s *Scope, _ *Array[int32]) { ArgSort[int32](s, nil) }, ErrScope},
		"fewer values":    {func(s *Scope, a *Array[int32]) { SortByKey(s, a, a.Rows(0, 2)) }, ErrShape},
		"long axis":       {func(s *Scope, _ *Array[int32]) { ArgSort(s, From[int32](s, nil, 0, 1<<31)) }, ErrIndex},
	} {
		t.Run(name, func(t *testing.T) {
			s := begin(t, anyEngine())
			test.call(s, From(s, []int32{3, 1, 2}))
			check.Fails(t, s.Err(), test.kind)
		})
	}
}
