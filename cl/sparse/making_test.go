package sparse_test

import (
	"context"
	"math"
	"runtime"
	"slices"
	"testing"

	"github.com/clgo-dev/clgo/cl"
	"github.com/clgo-dev/clgo/cl/array"
	"github.com/clgo-dev/clgo/cl/internal/engine"
	"github.com/clgo-dev/clgo/cl/internal/enginetest"
	"github.com/clgo-dev/clgo/cl/sparse"
	"github.com/clgo-dev/clgo/internal/check"
)

// elementsOf is all of a small matrix, row after row.
func elementsOf(t *testing.T, m *sparse.Matrix[float32]) []float32 {
	s, n := enginetest.Begin(t), m.Shape()[1]
	defer s.End()
	identity := make([]float32, n*n)
	for i := range n {
		identity[i*n+i] = 1
	}
	return check.Must(m.Mul(s, array.From(s, identity, n, n)).Read(s))
}

func TestTripletsMayRepeatAndComeInAnyOrder(t *testing.T) {
	given := func() triplets[float32] {
		return triplets[float32]{3, 2, []int32{2, 0, 2, 0, 2, 0}, []int32{1, 1, 0, 1, 1, 0}, []float32{1, 2, 4, 8, 16, 0}}
	}
	host := given()
	m := host.upload(t)
	check.Equal(t, host, given())
	check.Equal(t, elementsOf(t, m), []float32{0, 10, 0, 0, 4, 17})
	check.Equal(t, m.String(), "float32[3 2] with 4 non-zeros")
}

func TestCSRMayBeUnsorted(t *testing.T) {
	for _, given := range [][]int32{{0, 1, 2, 1}, {2, 0, 1, 1}, {0, 2, 2, 1}} {
		offsets, column, values := []int32{0, 3, 3, 4}, slices.Clone(given), []float32{1, 2, 4, 8}
		m := check.Own(sparse.FromCSR(t.Context(), enginetest.Shared(), 3, 3, offsets, column, values))(t)
		want := []float32{0, 0, 0, 0, 0, 0, 0, 8, 0}
		for i, j := range given[:3] {
			want[j] += values[i]
		}
		check.Equal(t, elementsOf(t, m), want)
		check.Equal(t, []any{offsets, column, values}, []any{[]int32{0, 3, 3, 4}, given, []float32{1, 2, 4, 8}})
	}
}

// In this order the 1 is lost, and the 3 is not. Short and long rows are sorted in different ways.
func TestRepeatsAreSummedInTheirOrder(t *testing.T) {
	for _, columns := range []int{2, 60} {
		host := triplets[float32]{rows: 1, columns: columns}
		for _, value := range []float32{1, 1e30, -1e30, 3} {
			for _, column := range newRandom().Perm(columns) {
				host.add(0, column, value)
			}
		}
		check.Equal(t, elementsOf(t, host.upload(t)), slices.Repeat([]float32{3}, columns))
	}
}

func TestManyRandomTriplets(t *testing.T) {
	s, random := enginetest.Begin(t), newRandom()
	host := triplets[float32]{rows: 500, columns: sized(700, 70_000)}
	distinct := map[[2]int]bool{}
	for range sized(5000, 200_000) {
		row, column := random.IntN(1+random.IntN(host.rows)), random.IntN(1+random.IntN(host.columns))
		host.add(row, column, float32(random.IntN(9)))
		distinct[[2]int{row, column}] = true
	}
	m := host.upload(t)
	check.Equal(t, m.NonZeros(), len(distinct))
	expectProduct(t, s, m, host, array.From(s, normal[float32](random, host.columns)))
}

func TestTranspose(t *testing.T) {
	t.Run("float32", testTranspose[float32])
	t.Run("float64", func(t *testing.T) {
		enginetest.NeedFloat64(t)
		testTranspose[float64](t)
	})
}

func testTranspose[T float](t *testing.T) {
	s, random := enginetest.Begin(t), newRandom()
	hosts := []triplets[T]{{}, {rows: 3}, {columns: 3}, withRows[T](random, 1000, slices.Repeat([]int{1000, 0, 70}, sized(2, 1000)))}
	for _, lengths := range rowPatterns() {
		hosts = append(hosts, withRows[T](newRandom(), patternColumns, lengths))
	}
	for _, host := range hosts {
		m := host.upload(t)
		transposed := check.Own(m.Transpose(t.Context(), enginetest.Shared()))(t)
		m.Release()
		check.Equal(t, transposed.NonZeros(), len(host.values))
		expectProduct(t, s, transposed, host.transposed(), array.From(s, normal[T](newRandom(), host.rows)))
	}
}

func TestColumnsCostNoMemory(t *testing.T) {
	m := triplets[float32]{1, math.MaxInt32, []int32{0, 0}, []int32{math.MaxInt32 - 1, 5}, []float32{1, 2}}.upload(t)
	check.Equal(t, m.Shape(), []int{1, math.MaxInt32})
}

func TestBadEntriesAreNamed(t *testing.T) {
	ctx, e := t.Context(), enginetest.Shared()
	type list = []int32
	ones := []float32{1, 1, 1}
	for _, c := range []struct {
		err, kind error
		words     string
	}{
		{check.Err(sparse.FromTriplets(ctx, e, 2, 3, list{0, 2, 1}, list{0, 0, 0}, ones)), array.ErrIndex, "entry 1 has the row 2, and the matrix has 2 rows"},
		{check.Err(sparse.FromTriplets(ctx, e, 2, 3, list{0, 1, 1}, list{0, 0, -1}, ones)), array.ErrIndex, "entry 2 has the column -1"},
		{check.Err(sparse.FromTriplets(ctx, e, 2, 3, list{0, 1}, list{0, 0, 0}, ones)), array.ErrShape, "2 row indices, 3 column indices and 3 values"},
		{check.Err(sparse.FromTriplets[float32](ctx, e, -1, 3, nil, nil, nil)), array.ErrShape, "[-1 3]"},
		{check.Err(sparse.FromTriplets[float32](ctx, e, math.MaxInt, 3, nil, nil, nil)), array.ErrIndex, "int32"},
		{check.Err(sparse.FromTriplets[float32](ctx, e, 3, 1<<31, nil, nil, nil)), array.ErrIndex, "int32"},
		{check.Err(sparse.FromCSR(ctx, e, 3, 3, list{0, 2, 1, 3}, list{0, 1, 2}, ones)), array.ErrIndex, "offsets[2] is 1, which falls from 2"},
		{check.Err(sparse.FromCSR(ctx, e, 2, 3, list{0, 9, 3}, list{0, 1, 2}, ones)), array.ErrIndex, "offsets[2] is 3, which falls from 9"},
		{check.Err(sparse.FromCSR(ctx, e, 1, 3, list{1, 3}, list{0, 1, 2}, ones)), array.ErrIndex, "offsets[0] is 1"},
		{check.Err(sparse.FromCSR(ctx, e, 1, 3, list{0, 2}, list{0, 1, 2}, ones)), array.ErrIndex, "the number of entries, 3"},
		{check.Err(sparse.FromCSR(ctx, e, 1, 3, list{0, 3}, list{0, 3, 2}, ones)), array.ErrIndex, "entry 1 has the column 3"},
		{check.Err(sparse.FromCSR(ctx, e, 2, 3, list{0, 3}, list{0, 1, 2}, ones)), array.ErrShape, "2 rows need 3"},
		{check.Err(sparse.FromCSR(ctx, e, 1, 3, list{0, 3}, list{0, 1}, ones)), array.ErrShape, "2 column indices and 3 values"},
		{check.Err(sparse.FromCSR(ctx, nil, 1, 3, list{0, 3}, list{0, 1, 2}, ones)), cl.ErrReleased, "engine"},
	} {
		check.Fails(t, c.err, c.kind, "sparse from", c.words)
	}
}

func TestWhatTheDeviceCannotHoldIsRefused(t *testing.T) {
	e := newEngine(t)
	engine.EngineOf(e).Target.Float64 = false
	check.Fails(t, check.Err(sparse.FromTriplets[float64](t.Context(), e, 1, 1, nil, nil, nil)), cl.ErrUnsupported, "float64")

	e = check.Own(array.NewEngine(check.Own(cl.Open(cl.WithBudget(1 << 20)))(t).Context()))(t)
	wide := check.Own(sparse.FromTriplets[float32](t.Context(), e, 1, math.MaxInt32, nil, nil, nil))(t)
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	check.Fails(t, check.Err(sparse.FromTriplets[float32](t.Context(), e, 1<<24, 1, nil, nil, nil)), cl.ErrMemObjectAllocationFailure)
	check.Equal(t, check.Err(wide.Transpose(t.Context(), e)) != nil, true)
	runtime.ReadMemStats(&after)
	check.Equal(t, after.TotalAlloc-before.TotalAlloc < 1<<20, true)
}

// A countdown is a context that ends once it has been asked a number of times.
type countdown struct {
	context.Context
	cancel func()
	left   chan struct{}
}

func (c countdown) Err() error {
	select {
	case c.left <- struct{}{}:
	default:
		c.cancel()
	}
	return c.Context.Err()
}

func TestMakingStopsWheneverTheContextEnds(t *testing.T) {
	s, random := enginetest.Begin(t), newRandom()
	host := withRows[float32](random, 400, slices.Repeat([]int{400, 3, 0}, 4))
	for asked := 0; ; asked++ {
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		m, err := sparse.FromTriplets(countdown{ctx, cancel, make(chan struct{}, asked)}, enginetest.Shared(),
			host.rows, host.columns, host.row, host.column, host.values)
		if err == nil {
			defer m.Release()
			check.Equal(t, asked > 5, true)
			expectProduct(t, s, m, host, array.From(s, normal[float32](random, host.columns)))
			return
		}
		check.Fails(t, err, context.Canceled)
	}
}
