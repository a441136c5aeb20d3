package cl_test

import (
	"slices"
	"testing"

	"github.com/clgo-dev/clgo/cl"
	"github.com/clgo-dev/clgo/cl/cltest"
	"github.com/clgo-dev/clgo/internal/check"
)

func TestThePoolReusesBusyBlocksOnlyOnTheirQueue(t *testing.T) {
	q := cltest.Open(t)
	c := q.Context()
	other := check.Own(c.CreateCommandQueue(q.Device(), 0))(t)
	kept, gate := check.Buffer(t, q, make([]int32, 1000)...), check.Gate(t, q)
	first := check.Must(cl.PooledBuffer[int32](q, 1000))
	check.Fails(t, first.Fill(other, 1), cl.ErrInvalidCommandQueue, "pooled")
	check.OK(t, first.Fill(q, 1))
	check.OK(t, kept.CopyFrom(q, first))
	first.Release()

	check.OK(t, check.Own(cl.PooledBuffer[int32](other, 1000))(t).Fill(other, 2))
	check.Equal(t, c.Stats().PoolHits, 0)
	again := check.Must(cl.PooledBuffer[int32](q, 990))
	check.Equal(t, []int64{c.Stats().PoolHits, int64(again.Len())}, []int64{1, 990})
	check.Fails(t, again.Write(t.Context(), q, 990, []int32{0}), cl.ErrInvalidValue, "out of range")
	check.OK(t, again.Fill(q, 3))
	again.Release()
	check.OK(t, gate.SetUserEventStatus(0))
	check.Holds(t, q, kept, slices.Repeat([]int32{1}, 1000)...)
	check.OK(t, other.Wait(t.Context()))

	check.Must(cl.PooledBuffer[int32](other, 1000)).Release()
	check.Equal(t, []int64{c.Stats().PoolHits, c.Stats().PooledBytes}, []int64{2, 4096})
	c.TrimPool()
	check.Equal(t, []int64{c.Stats().Bytes, c.Stats().PooledBytes}, []int64{4000 + 4096, 0})
}

func TestThePoolStaysBoundedOverManySizes(t *testing.T) {
	q := cltest.Open(t)
	for size := 1 << 20; size < 64<<20; size += size / 10 {
		check.Must(cl.PooledBuffer[byte](q, size)).Release()
	}
	check.Equal(t, q.Context().Stats().Bytes <= 3*64<<20, true)
}

func TestABudgetCollectsTrimsAndThenRefuses(t *testing.T) {
	q := check.Own(cl.Open(cl.WithBudget(10 << 20)))(t)
	c := q.Context()
	check.Must(cl.PooledBuffer[byte](q, 4<<20)).Release()
	check.Must(cl.NewBuffer[byte](c, 4<<20)) // dropped
	held := check.Own(cl.NewBuffer[byte](c, 8<<20))(t)
	check.Fails(t, check.Err(cl.NewBuffer[byte](c, 3<<20)), cl.ErrMemObjectAllocationFailure,
		"3 MiB more would exceed the budget of 10 MiB, with 8 MiB in use")
	held.Release()
	check.Holds(t, q, check.Own(cl.NewBuffer[byte](c, 3<<20))(t), make([]byte, 3<<20)...)
	check.Fails(t, check.Err(cl.Open(cl.WithBudget(0))), cl.ErrInvalidValue, "budget")
}
