package array

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/clgo-dev/clgo/cl/internal/engine"
	"github.com/clgo-dev/clgo/internal/check"
)

func TestDividingByMultiplyingIsExact(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for i := range 20000 {
		d := 1 + i/2
		if i%2 == 1 {
			d = 1 + random.IntN(1<<(1+i%30))
		}
		factor, shift := engine.DivisorOf(d)
		last := math.MaxInt32 / d * d
		for _, n := range []int{0, d - 1, d, random.IntN(math.MaxInt32), last - 1, last, math.MaxInt32} {
			high := uint32(uint64(n) * uint64(uint32(factor)) >> 32)
			if got := int((high + uint32(n)) >> shift); got != n/d {
				t.Fatalf("%d / %d gives %d", n, d, got)
			}
		}
	}
}

// permutedPositions is where each element of a permuted view lies in the dense array.
func permutedPositions(shape, axes []int) []float32 {
	strides, n := make([]int, len(shape)), 1
	for axis := len(shape) - 1; axis >= 0; axis-- {
		strides[axis] = n
		n *= shape[axis]
	}
	positions := make([]float32, n)
	for i := range positions {
		for rest, axis := i, len(axes)-1; axis >= 0; axis-- {
			positions[i] += float32(rest % shape[axes[axis]] * strides[axes[axis]])
			rest /= shape[axes[axis]]
		}
	}
	return positions
}

// These reach each way in which a GPU orders its work: whole and ragged tiles, few rows, and none.
func TestPermutationsOfEveryKind(t *testing.T) {
	eachStrategy(t, func(t *testing.T, e *Engine) {
		s := begin(t, e)
		for _, c := range [][2][]int{
			{{64, 128}, {1, 0}}, {{131, 67}, {1, 0}}, {{1001, 3}, {1, 0}}, {{3, 1001}, {1, 0}}, {{65, 2}, {1, 0}},
			{{2, 9, 11, 20}, {0, 3, 1, 2}}, {{3, 70, 5}, {2, 1, 0}}, {{37, 29, 3}, {1, 0, 2}},
			{{4, 3, 7, 5, 3, 2}, {5, 4, 3, 2, 1, 0}}, {{2, 5, 3, 33}, {0, 2, 1, 3}},
		} {
			shape, axes := c[0], c[1]
			t.Run(fmt.Sprint(shape, axes), func(t *testing.T) {
				want := permutedPositions(shape, axes)
				view := From(s, check.Count[float32](len(want)), shape...).Permute(axes...)
				same(t, read(t, s, Copy(s, view)), want)

				// Into a view too, which reverses the reading and the writing.
				Assign(s, view, From(s, check.Count[float32](len(want)), view.Shape()...))
				same(t, read(t, s, view), check.Count[float32](len(want)))
			})
		}
	})
}

// Only arrays of gigabytes are cut into parts otherwise.
func TestWalksThatAreCutIntoParts(t *testing.T) {
	e := engines()[engine.Groups]
	if e == nil {
		t.Skip("the device has no groups of 256")
	}
	defer func(limit int) { engine.ShortWalkLimit = limit }(engine.ShortWalkLimit)
	engine.ShortWalkLimit = 1500
	const rows, columns = 70, 67
	s := begin(t, e)
	x := From(s, check.Count[float32](rows*columns), rows, columns)
	sums, backwards := make([]float32, rows), make([]int32, rows)
	for row := range rows {
		sums[row] = float32(row*columns*columns + columns*(columns-1)/2)
		backwards[row] = int32(rows - 1 - row)
	}
	for name, operation := range map[string]func(t *testing.T){
		"map": func(t *testing.T) { same(t, read(t, s, x.T()), permutedPositions([]int{rows, columns}, []int{1, 0})) },
		"sum": func(t *testing.T) { same(t, read(t, s, Reduce(s, OpSum, x)), sums) },
		"gather": func(t *testing.T) {
			same(t, read(t, s, Gather(s, x.Step(0, -1), From(s, backwards))), check.Count[float32](rows*columns))
		},
		"histogram": func(t *testing.T) {
			same(t, read(t, s, Histogram(s, x, []float32{0, 1000, 9000})), []int64{1000, rows*columns - 1000})
		},
	} {
		t.Run(name, func(t *testing.T) {
			before := e.Stats().Launches
			operation(t)
			check.Equal(t, e.Stats().Launches-before >= 3, true)
		})
	}
}
