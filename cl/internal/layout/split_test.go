package layout

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
)

// stops lists where a loop stands in each of two layouts, at every turn.
func stops(dims []Dim, offsets []int) (all [][2]int) {
	for turn := range Steps(dims) {
		place := [2]int{offsets[0], offsets[1]}
		for _, d := range dims {
			place[0] += turn % d.Size * d.Strides[0]
			place[1] += turn % d.Size * d.Strides[1]
			turn /= d.Size
		}
		all = append(all, place)
	}
	return all
}

func TestSplitVisitsEveryTurnOnceAndWithinTheLimit(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	order := func(a, b [2]int) int { return slices.Compare(a[:], b[:]) }
	for range 300 {
		var dims []Dim
		for range 1 + random.IntN(3) {
			dims = append(dims, Dim{1 + random.IntN(14), []int{random.IntN(41) - 20, random.IntN(3)}})
		}
		offsets, limit := []int{5000, 7}, 1+random.IntN(200)
		var got [][2]int
		Split(dims, offsets, limit, func(part []Dim, start []int) {
			visited := stops(part, start)
			for _, place := range visited {
				if len(visited) > limit || abs(place[0]-start[0]) > limit || abs(place[1]-start[1]) > limit {
					t.Fatalf("the part %v of %v is past the limit of %d", part, dims, limit)
				}
			}
			got = append(got, visited...)
		})
		want := stops(dims, offsets)
		slices.SortFunc(got, order)
		slices.SortFunc(want, order)
		if !slices.Equal(got, want) {
			t.Fatalf("the parts of %v, for a limit of %d, visit other places", dims, limit)
		}
	}
}

func TestSplitLeavesAShortLoopWhole(t *testing.T) {
	var parts []string
	Split([]Dim{{4, []int{1}}, {5, []int{-4}}}, []int{16}, 20, func(dims []Dim, offsets []int) { parts = append(parts, fmt.Sprint(dims, offsets)) })
	if want := []string{"[{4 [1]} {5 [-4]}] [16]"}; !slices.Equal(parts, want) {
		t.Fatalf("got %q; want %q", parts, want)
	}
}
