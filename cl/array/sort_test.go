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
		slices.SortStableFunc(order[len(order)-length:], func(i, j int32) int {
			a, b := row[i], row[j]
			if descending || math.IsNaN(float64(a)) || math.IsNaN(float64(b)) {
				return cmp.Compare(b, a) // which puts NaN first
			}
			return cmp.Compare(a, b)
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

// eachSortShape runs a test on matrices around the lengths where the method or the tile changes.
// The direction alternates.
func eachSortShape[T Number](t *testing.T, test func(t *testing.T, s *Scope, data []T, shape []int, direction OpOption, order []int32)) {
	shapes := [][]int{{1, 0}, {0, 5}, {3, 1}, {700, 3}, {5, 64}, {5, 65}, {1, 2048}, {2, 2049}}
	if !testing.Short() {
		shapes = append(shapes, [][]int{{40000, 2}, {9, 1000}, {3, 4096}, {2, 5121}, {1, 8193}, {1, sort.MinChunk}, {1, sort.MinChunk + 1},
			{3, 40960}, {2, 40961}, {1, 200003}}...)
	}
	for i, shape := range shapes {
		data, direction := sortInput[T](layout.Product(shape)), []OpOption{Ascending(), Descending()}[i%2]
		order := stableOrder(data, shape[1], direction == Descending())
		t.Run(fmt.Sprint(shape), func(t *testing.T) {
			eachStrategyIn[T](t, func(t *testing.T, e *Engine) {
				test(t, begin(t, e), data, shape, direction, order)
			})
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
