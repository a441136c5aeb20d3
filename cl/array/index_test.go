package array

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/clgo-dev/clgo/cl"
	"github.com/clgo-dev/clgo/internal/check"
)

func TestGatherAndScatter(t *testing.T) {
	eachStrategy(t, func(t *testing.T, e *Engine) {
		s, n := begin(t, e), large(20001)
		order := make([]int32, n)
		var want []int64
		for i, row := range rand.New(rand.NewPCG(4, 4)).Perm(n) {
			order[i], want = int32(row), append(want, int64(3*row), int64(3*row+1), int64(3*row+2))
		}
		table, indices := Range[int64](s, 0, 1, 3*n).Reshape(n, 3), From(s, order)
		gathered, back := Gather(s, table, indices), Full[int64](s, -1, n, 3)
		same(t, read(t, s, gathered), want)
		Scatter(s, back, Convert[int64](s, indices), gathered)
		same(t, read(t, s, back), check.Count[int64](3*n))
	})
}

func TestABadIndexIsAnErrorAndNoStrayWrite(t *testing.T) {
	eachStrategy(t, func(t *testing.T, e *Engine) {
		s := begin(t, e)
		whole := check.Own(cl.BufferOf(e.inner.Context, []int32{1, 2, 3, 4}))(t)
		Scatter(s, FromBuffer(s, whole).Rows(1, 3), From(s, []int32{2, 0}), From(s, []int32{8, 9}))
		check.OK(t, s.Err())
		check.Fails(t, s.Wait(), ErrIndex, "the index 2, and the length is 2")
		check.Holds(t, s.Queue(), whole, 1, 9, 3, 4)
		s = begin(t, e)
		check.Fails(t, check.Err(Gather(s, From(s, []int32{1}), From(s, []int32{-5})).Read(s)), ErrIndex, "-5")
	})
}

func TestFilter(t *testing.T) {
	eachStrategy(t, func(t *testing.T, e *Engine) {
		for _, n := range []int{0, 1, 100, large(100001)} {
			s, mask := begin(t, e), randomInts[float32](rand.New(rand.NewPCG(5, 5)), n)
			want := slices.DeleteFunc(check.Count[int32](n), func(i int32) bool { return mask[i] == 0 })
			same(t, read(t, s, Filter(s, Range[int32](s, 0, 1, n), From(s, mask))), want)
		}
	})
}

func TestHistogram(t *testing.T) {
	eachStrategy(t, func(t *testing.T, e *Engine) {
		for _, bins := range []int{1, 7, 5000} {
			s, random := begin(t, e), rand.New(rand.NewPCG(6, 6))
			data, want := []float32{float32(math.NaN())}, make([]int64, bins)
			for range large(300000) {
				x := float32(random.IntN(2*bins+5))/2 - 1
				if data = append(data, x); x >= 0 && x <= float32(bins) {
					want[min(int(x), bins-1)]++
				}
			}
			same(t, read(t, s, Histogram(s, From(s, data), check.Count[float32](bins+1))), want)
		}
	})
}
