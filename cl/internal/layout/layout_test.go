package layout

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// each calls f with the indices of every element of a shape, in row-major order.
func each(shape []int, f func(at []int)) {
	at := make([]int, len(shape))
	for n := range Product(shape) {
		for axis := len(shape) - 1; axis >= 0; axis-- {
			at[axis], n = n%shape[axis], n/shape[axis]
		}
		f(slices.Clone(at))
	}
}

func place(l Layout, at []int) int {
	p := l.Offset
	for axis, i := range at {
		p += i * l.Stride(axis)
	}
	return p
}

func places(l Layout) (all []int) {
	each(l.Shape, func(at []int) { all = append(all, place(l, at)) })
	return all
}

// randomView returns a view of l, its shape, and the element of l that each of its own must be.
func randomView(random *rand.Rand, l Layout) (view Layout, shape []int, source func(at []int) []int, err error) {
	kind := random.IntN(8)
	if l.Rank() == 0 {
		kind = 0
	}
	axis := random.IntN(max(l.Rank(), 1))
	named := axis - random.IntN(2)*l.Rank()
	switch {
	case kind == 0:
		view, err = l.NewAxis(axis)
		return view, slices.Insert(slices.Clone(l.Shape), axis, 1), func(at []int) []int { return without(at, axis) }, err
	case kind == 1:
		start := random.IntN(l.Shape[axis]/2 + 1)
		end := l.Shape[axis] - random.IntN(l.Shape[axis]/2+1)
		view, err = l.Slice(named, start, end)
		return view, with(l.Shape, axis, end-start), func(at []int) []int { return with(at, axis, at[axis]+start) }, err
	case kind == 2:
		step := []int{-3, -2, -1, 2, 3, math.MinInt, math.MaxInt}[random.IntN(7)]
		var kept []int
		for i := range l.Shape[axis] {
			if i%step == 0 && step > 0 {
				kept = append(kept, i)
			} else if i%step == 0 {
				kept = append(kept, l.Shape[axis]-1-i)
			}
		}
		view, err = l.Step(named, step)
		return view, with(l.Shape, axis, len(kept)), func(at []int) []int { return with(at, axis, kept[at[axis]]) }, err
	case kind == 3 && l.Shape[axis] > 0:
		i := random.IntN(l.Shape[axis])
		view, err = l.Index(named, i)
		return view, without(l.Shape, axis), func(at []int) []int { return slices.Insert(at, axis, i) }, err
	case kind == 4 && l.Shape[axis] > 0:
		size, step := 1+random.IntN(l.Shape[axis]), 1+random.IntN(3)
		view, err = l.Windows(named, size, step)
		return view, append(with(l.Shape, axis, (l.Shape[axis]-size)/step+1), size), func(at []int) []int {
			return with(at[:l.Rank()], axis, at[axis]*step+at[l.Rank()])
		}, err
	case kind == 5 && l.Shape[axis] == 1:
		shape = append([]int{2}, with(l.Shape, axis, 3)...)
		view, err = l.Broadcast(shape)
		return view, shape, func(at []int) []int { return with(at[1:], axis, 0) }, err
	case kind == 6 && l.Rank() > 1:
		offset, last := random.IntN(7)-3, l.Rank()-2
		var rows []int
		for row := range l.Shape[last] {
			if row+offset >= 0 && row+offset < l.Shape[last+1] {
				rows = append(rows, row)
			}
		}
		view, err = l.Diagonal(offset)
		return view, with(l.Shape[:last+1], last, len(rows)), func(at []int) []int {
			return append(at[:last:last], rows[at[last]], rows[at[last]]+offset)
		}, err
	}
	order := random.Perm(l.Rank())
	for _, old := range order {
		shape = append(shape, l.Shape[old])
	}
	view, err = l.Permute(order)
	return view, shape, func(at []int) []int {
		old := make([]int, len(at))
		for i, axis := range order {
			old[axis] = at[i]
		}
		return old
	}, err
}

// randomChain checks each step of a chain of views, and returns the last.
func randomChain(t *testing.T, random *rand.Rand) Layout {
	t.Helper()
	l := Dense([][]int{{120}, {10, 12}, {4, 5, 6}, {2, 3, 4, 5}}[random.IntN(4)]...)
	for range random.IntN(6) {
		view, shape, source, err := randomView(random, l)
		if err != nil || !slices.Equal(view.Shape, shape) {
			t.Fatalf("a view of %v is %v, %v; want the shape %v", l, view, err, shape)
		}
		each(shape, func(at []int) {
			if got, want := place(view, at), place(l, source(slices.Clone(at))); got != want {
				t.Fatalf("in the view %v of %v, %v is at %d; want %d", view, l, at, got, want)
			}
		})
		l = view
	}
	return l
}

func TestViewsPickTheRightElementsAndKnowWhenTheyAreDense(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 1000 {
		l := randomChain(t, random)
		dense := true
		for i, p := range places(l) {
			dense = dense && p == l.Offset+i
		}
		if l.IsDense() != dense {
			t.Fatalf("%v: IsDense is %t", l, !dense)
		}
		back, err := l.Unbroadcast().Broadcast(l.Shape)
		if err != nil || !Same(back, l) || !Same(l.Transpose().Transpose(), l) {
			t.Fatalf("%v came back as %v, %v", l, back, err)
		}
	}
}

func TestMergedAxesWalkTheSameElements(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	for range 700 {
		l := randomChain(t, random)
		var shape, strides []int
		for _, d := range slices.Backward(Merge(Dims(l, Dense(l.Shape...)))) {
			shape, strides = append(shape, d.Size), append(strides, d.Strides[0])
		}
		if !slices.Equal(places(Strided(l.Offset, shape, strides)), places(l)) || l.IsDense() && l.Len() > 0 && len(shape) > 1 {
			t.Fatalf("%v was merged into %v with the strides %v", l, shape, strides)
		}
	}
}

func TestReshapeSucceedsExactlyWhenStridesExist(t *testing.T) {
	random, refused := rand.New(rand.NewPCG(3, 3)), 0
	for range 1000 {
		l := randomChain(t, random)
		want := places(l)
		if len(want) == 0 {
			continue
		}
		var shape []int
		for left := len(want); left > 1; {
			if size := 1 + random.IntN(left); left%size == 0 {
				shape, left = append(shape, size), left/size
			}
		}
		strides := Dense(shape...).Strides()
		for axis, next := range strides {
			strides[axis] = want[next%len(want)] - want[0]
		}
		possible := slices.Equal(places(Strided(want[0], shape, strides)), want)
		got, err := l.Reshape(shape)
		if possible != (err == nil) || possible && !slices.Equal(places(got), want) {
			t.Fatalf("%v as %v is %v, %v", l, shape, got, err)
		}
		if err != nil {
			refused++
		}
	}
	if refused < 50 {
		t.Errorf("only %d were refused", refused)
	}
}

func TestLayoutsThatShareAByteMayOverlap(t *testing.T) {
	random := rand.New(rand.NewPCG(4, 4))
	for range 1500 {
		a, b := randomChain(t, random), randomChain(t, random)
		inA := places(a)
		shared := slices.ContainsFunc(places(b), func(p int) bool { return slices.Contains(inA, p) })
		if shared && !(MayOverlap(a, 8, b, 8) && MayOverlap(a.Part(random.IntN(2), 2), 4, b, 8)) {
			t.Fatalf("%v and %v share an element", a, b)
		}
	}
}

func TestLayoutsThatTakeTurnsDoNotOverlap(t *testing.T) {
	matrix := func(offset, rows, columns, step int) Layout {
		return Strided(offset, []int{rows, columns}, []int{12, step})
	}
	for name, pair := range map[string][2]Layout{
		"rows":               {matrix(0, 5, 12, 1), matrix(60, 5, 12, 1)},
		"columns":            {matrix(0, 10, 5, 1), matrix(5, 10, 7, 1)},
		"even and odd":       {matrix(0, 10, 6, 2), matrix(11, 10, 6, -2)},
		"real and imaginary": {Dense(10, 6).Part(0, 2), Dense(10, 6).Part(1, 2)},
	} {
		if MayOverlap(pair[0], 4, pair[1], 4) || MayOverlap(pair[1], 4, pair[0], 4) {
			t.Errorf("%s may overlap", name)
		}
	}
}

func TestBadViewsNameTheirValues(t *testing.T) {
	l := Dense(2, 3)
	second := func(_ any, err error) error { return err }
	for want, err := range map[string]error{
		"bad shape: [2 3] has no axis -3":                       second(l.Slice(-3, 0, 1)),
		"bad index: 2 to 1 is out of range for axis 1 of [2 3]": second(l.Slice(1, 2, 1)),
		"bad index: -1 to 1 is out of range":                    second(l.Slice(1, -1, 1)),
		"bad index: 3 is out of range for axis 1 of [2 3]":      second(l.Index(-1, 3)),
		"bad argument: the step along axis 0 of [2 3] is 0":     second(l.Step(0, 0)),
		"bad shape: [1 -1] does not name each axis of [2 3]":    second(l.Permute([]int{1, -1})),
		"bad shape: [1 0 2] does not name":                      second(l.Permute([]int{1, 0, 2})),
		"bad shape: [2 3] does not broadcast to [3]":            second(l.Broadcast([]int{3})),
		"bad shape: [-1 2 3] is negative":                       second(l.Broadcast([]int{-1, 2, 3})),
		"bad shape: a window of 4 does not fit":                 second(l.Windows(1, 4, 1)),
		"bad argument: the size 2 and the step 0":               second(l.Windows(1, 2, 0)),
		"bad shape: [2 3] has no place for a new axis 3":        second(l.NewAxis(3)),
		"bad shape: [6] has no diagonal":                        second(Dense(6).Diagonal(0)),
		"bad shape: a view of [3 2] with the strides [1 3]":     second(l.Transpose().Reshape([]int{6})),
		"bad shape: [2 3] and [2] do not broadcast":             second(Common(l.Shape, []int{2})),
	} {
		if !strings.HasPrefix(fmt.Sprint(err), want) || errors.Unwrap(err) == nil {
			t.Errorf("got %v; want %s", err, want)
		}
	}
}

// without is a copy of values that lacks one of them.
func without(values []int, i int) []int { return slices.Concat(values[:i], values[i+1:]) }
