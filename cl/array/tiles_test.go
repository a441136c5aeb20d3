package array

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/x448/float16"

	"github.com/clgo-dev/clgo/internal/check"
)

// A tiledView is a permutation of an array, with a step along its last axis.
type tiledView struct {
	shape, order []int
	step         int
}

// The sizes lie on both sides of those at which a CPU's kernels copy a tile in another way.
var tiledViews = []tiledView{
	{[]int{700, 3}, []int{0, 1}, 1}, {[]int{70, 15}, []int{0, 1}, 1}, {[]int{70, 17}, []int{0, 1}, 1},
	{[]int{40, 33}, []int{0, 1}, 1}, {[]int{19, 64}, []int{0, 1}, 1}, {[]int{35, 101}, []int{0, 1}, 1},
	{[]int{9, 1030}, []int{0, 1}, 1}, {[]int{3, 2100}, []int{0, 1}, 2}, {[]int{50, 41}, []int{0, 1}, -1},
	{[]int{700, 3}, []int{1, 0}, 1}, {[]int{3, 700}, []int{1, 0}, 1}, {[]int{8, 9}, []int{1, 0}, 1},
	{[]int{75, 43}, []int{1, 0}, 1}, {[]int{33, 70}, []int{1, 0}, 2}, {[]int{300, 3, 3}, []int{0, 2, 1}, 1},
	{[]int{400, 2, 3}, []int{0, 1, 2}, -1}, {[]int{9, 5, 37}, []int{2, 1, 0}, 1}, {[]int{3, 11, 5, 7}, []int{0, 2, 3, 1}, 1},
	{[]int{5, 7, 3, 40}, []int{0, 2, 1, 3}, 1}, {[]int{6001, 3}, []int{0, 1}, 2}, {[]int{131, 140}, []int{1, 0}, 1},
}

// viewOf makes the view of some data, and lists its elements in plain Go.
func viewOf[T Value](s *Scope, v tiledView, element func(i int) T) (view *Array[T], elements []T) {
	last, strides, n := len(v.shape)-1, make([]int, len(v.shape)), 1
	for axis := last; axis >= 0; axis-- {
		strides[axis] = n
		n *= v.shape[axis]
	}
	data := make([]T, n)
	for i := range data {
		data[i] = element(i)
	}
	view = From(s, data, v.shape...).Step(last, v.step).Permute(v.order...)

	strides[last] = v.step
	for i := range view.Len() {
		at := 0
		if v.step < 0 {
			at = v.shape[last] - 1
		}
		for axis := last; axis >= 0; axis-- {
			at += i % view.Size(axis) * strides[v.order[axis]]
			i /= view.Size(axis)
		}
		elements = append(elements, data[at])
	}
	return view, elements
}

func eachTiledView(t *testing.T, test func(t *testing.T, s *Scope, v tiledView)) {
	for i, v := range tiledViews {
		if testing.Short() && i%3 != 0 {
			continue
		}
		t.Run(fmt.Sprint(v), func(t *testing.T) { test(t, begin(t, serialEngine()), v) })
	}
}

func checkTiledCopy[T Value](t *testing.T, element func(i int) T) {
	eachTiledView(t, func(t *testing.T, s *Scope, v tiledView) {
		view, want := viewOf(s, v, element)
		check.Equal(t, read(t, s, Copy(s, view)), want)
		slices.Reverse(want)
		Assign(s, view, From(s, want, view.Shape()...))
		check.Equal(t, read(t, s, Copy(s, view)), want)
	})
}

func TestTilesCopyEveryView(t *testing.T) {
	checkTiledCopy(t, func(i int) int32 { return int32(i) })
	checkTiledCopy(t, func(i int) uint8 { return uint8(i % 251) })
	if *exhaustive {
		checkTiledCopy(t, func(i int) int16 { return int16(i) })
		checkTiledCopy(t, func(i int) int64 { return int64(i) << 20 })
		checkTiledCopy(t, func(i int) complex128 { return complex(float64(i), 1) })
	}
}

func TestTilesBroadcastRowsAndColumns(t *testing.T) {
	eachTiledView(t, func(t *testing.T, s *Scope, v tiledView) {
		view, want := viewOf(s, v, func(i int) float32 { return float32(i) })
		width := view.Size(-1)
		row := Range[float32](s, 0, 1, width)
		column := Range[float32](s, 0, 1, view.Len()/width).Reshape(append(view.Shape()[:len(v.shape)-1], 1)...)
		for i := range want {
			want[i] += float32(3*(i%width) + 5*(i/width))
		}
		same(t, read(t, s, axpy.Map(s, 5, column, axpy.Map(s, 3, row, view))), want)
	})
}

func TestTilesConvertEveryHalf(t *testing.T) {
	s := begin(t, serialEngine())
	var halves []float16.Float16
	var floats, between []float32
	for bits := 0; bits < 1<<16; bits += 1 << 16 / large(1<<16) {
		h := float16.Frombits(uint16(bits))
		halves, floats = append(halves, h), append(floats, h.Float32())
		if middle := (h.Float32() + (h + 1).Float32()) / 2; middle == middle {
			between = append(between, h.Float32(), middle, middle*(1-0x1p-23), middle*(1+0x1p-23))
		}
	}
	same(t, read(t, s, Convert[float32](s, From(s, halves))), floats)
	for i, got := range read(t, s, Convert[float16.Float16](s, From(s, between))) {
		if want := float16.Fromfloat32(between[i]); got != want {
			t.Fatalf("%x becomes %#x; want %#x", between[i], got.Bits(), want.Bits())
		}
	}
}

// reduced combines the elements of a dense array along some of its axes, in their order.
func reduced[T Value](elements []T, shape, axes []int, combine func(a, b T) T) (results []T) {
	for i, x := range elements {
		at, stride := 0, 1
		for axis := len(shape) - 1; axis >= 0; axis-- {
			if !slices.Contains(axes, axis) {
				at += i % shape[axis] * stride
				stride *= shape[axis]
			}
			i /= shape[axis]
		}
		if at == len(results) {
			results = append(results, x)
		} else {
			results[at] = combine(results[at], x)
		}
	}
	return results
}

func TestTilesReduceEveryViewAlongAnyAxes(t *testing.T) {
	lastNotZero := NewOp("b != 0 ? b : a", "0")
	eachTiledView(t, func(t *testing.T, s *Scope, v tiledView) {
		random := rand.New(rand.NewPCG(5, 6))
		x, numbers := viewOf(s, v, func(int) float32 { return float32(random.IntN(201) - 100) })
		rare, truths := viewOf(s, v, func(int) Bool { return Bool(random.IntN(100) / 99) })
		for set := 1; set < 1<<len(v.shape); set++ {
			axes := slices.DeleteFunc(slices.Sorted(slices.Values(v.order)), func(axis int) bool { return set>>axis&1 == 0 })
			along, shape := Axes(axes...), x.Shape()
			same(t, read(t, s, Reduce(s, OpSum, x, along)), reduced(numbers, shape, axes, func(a, b float32) float32 { return a + b }))
			same(t, read(t, s, Reduce(s, OpMax, x, along)), reduced(numbers, shape, axes, func(a, b float32) float32 { return max(a, b) }))
			same(t, read(t, s, Reduce(s, lastNotZero, x, along)), reduced(numbers, shape, axes, func(a, b float32) float32 { return cmp.Or(b, a) }))
			check.Equal(t, read(t, s, Any(s, rare, along)), reduced(truths, shape, axes, func(a, b Bool) Bool { return a | b }))
		}
	})
}

// Each array has a tile on the kernel's stack.
func TestTilesOfTheMostArrays(t *testing.T) {
	s := begin(t, serialEngine())
	x, want := viewOf(s, tiledView{[]int{75, 43}, []int{1, 0}, 1}, func(i int) int64 { return int64(i) })
	names := strings.Split("abcdefghijklmnop", "")
	for i := range want {
		want[i] *= int64(len(names))
	}
	f := Define[int64](strings.Join(names, ","), strings.Join(names, "+"))
	same(t, read(t, s, f.Map(s, slices.Repeat([]any{x}, len(names))...)), want)
}
