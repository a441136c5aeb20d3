package array

import (
	"testing"

	"github.com/clgo-dev/clgo/cl"
	"github.com/clgo-dev/clgo/internal/check"
)

func TestASmallArrayTakesTheMemoryOfAReleasedOne(t *testing.T) {
	s := begin(t, anyEngine())
	old := From(s, []float32{1, 2})
	sum := axpy.Map(s, 1, old, 1)
	old.Release()
	next := From(s, []float32{7, 8})
	check.Equal(t, next.v.Mem == old.v.Mem, true)
	old.Release() // again, which must not reach the new owner
	same(t, read(t, s, sum), []float32{2, 3})
	same(t, read(t, s, next), []float32{7, 8})
	check.Fails(t, check.Err(old.Read(s)), ErrScope, "released")
}

func TestTheBufferOfAReleasedArrayIsDead(t *testing.T) {
	s := begin(t, anyEngine())
	x := From(s, []float32{1, 2})
	buffer := x.Buffer(s)
	x.Release()
	next := From(s, []float32{7, 8})
	check.Fails(t, buffer.Fill(s.Queue(), 0), cl.ErrReleased)
	same(t, read(t, s, next), []float32{7, 8})
}

func TestMemoryThatACallMayBeUsingIsNotReused(t *testing.T) {
	s := begin(t, anyEngine())
	x := From(s, []float32{1, 2})
	c := s.call("another goroutine's")
	defer c.End()
	x.Release()
	check.Equal(t, From(s, []float32{7, 8}).v.Mem == x.v.Mem, false)
}

func TestSpareMemoryIsBoundedAndGoesWithTheScope(t *testing.T) {
	c := check.Own(cl.Open())(t).Context()
	e := check.Own(NewEngine(c))(t)
	inUse := func() int64 { return c.Stats().Bytes - c.Stats().PooledBytes }
	before, s := inUse(), begin(t, e)
	for i := range 100 {
		Empty[uint8](s, 200_000+i).Release()
	}
	if kept := inUse() - before; kept < 200_000 || kept > 9<<17 { // 1 MiB, and the pool's rounding
		t.Errorf("the scope keeps %d bytes", kept)
	}
	s.End()
	check.Equal(t, inUse(), before)
}
