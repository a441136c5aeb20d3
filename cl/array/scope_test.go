package array

import (
	"context"
	"errors"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/clgo-dev/clgo/cl"
	"github.com/clgo-dev/clgo/cl/cltest"
	"github.com/clgo-dev/clgo/cl/internal/algo/elementwise"
	"github.com/clgo-dev/clgo/internal/check"
)

func newEngine(t *testing.T, opts ...Option) *Engine {
	return check.Own(NewEngine(cltest.Open(t).Context(), opts...))(t)
}

func TestADeviceWithoutFloat64(t *testing.T) {
	e := newEngine(t)
	e.inner.Target.Float64 = false
	s := begin(t, e)
	check.Fails(t, check.Err(Full(s, 1.0, 1).Read(s)), cl.ErrUnsupported, "has no float64")
}

func TestResultsOutliveTheirScopeAndMixWithKernels(t *testing.T) {
	e := newEngine(t, WithQueues(1))
	s := begin(t, e)
	m := From(s, []float32{1, 2, 3, 4}, 2, 2)
	k := check.Kernel(t, s.Queue(), `kernel void k(global float *x) { x[get_global_id(0)] *= 10; }`)
	check.OK(t, s.Queue().Launch(k, cl.Grid(2), m.Buffer(s)))
	kept := check.Own(m.T().Keep(s))(t)
	s.End()
	s = begin(t, e)
	same(t, read(t, s, kept), []float32{10, 3, 20, 4})
	check.Holds(t, s.Queue(), kept.Rows(1, 2).Buffer(s), 20, 4)
}

func TestEndDoesNotBlockAndTheQueueReturnsWhenDrained(t *testing.T) {
	e := newEngine(t, WithQueues(1))
	for _, status := range []int{0, -1} { // a failed queue is replaced
		s := begin(t, e)
		same(t, read(t, s, From(s, []int32{1})), []int32{1})
		gate := check.Gate(t, s.Queue())
		s.End()
		ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
		check.Fails(t, check.Err(e.Begin(ctx)), context.DeadlineExceeded)
		cancel()
		check.OK(t, gate.SetUserEventStatus(status))
	}
	s := begin(t, e)
	same(t, read(t, s, From(s, []int32{2})), []int32{2})
}

func TestADroppedScopeIsReclaimedAndCounted(t *testing.T) {
	e := newEngine(t, WithQueues(1))
	orphan := From(check.Must(e.Begin(t.Context())), []int32{1})
	check.Eventually(t, "the scope is reclaimed", func() bool { return e.Stats() == Stats{IdleQueues: 1, Abandoned: 1} })
	check.Equal(t, orphan.Len(), 1)
}

func TestALongLoopRunsWithinAMemoryLimit(t *testing.T) {
	s := begin(t, newEngine(t, WithMemoryLimit(10000)))
	x := Full[float32](s, 0, 1000)
	for range 100 {
		next := axpy.Map(s, 1, x, 1)
		x.Release()
		axpy.MapInto(s, next, 1, next, 1)
		x = next
	}
	same(t, read(t, s, x), slices.Repeat([]float32{200}, 1000))
	check.Fails(t, check.Err(Full[float32](s, 0, 2000).Read(s)), cl.ErrMemObjectAllocationFailure, "limit of 10000, with 4000 in use")
}

// Every operation gets every pair of odd arrays, in a sound scope and in a failed one.
func TestOddArraysNeverPanic(t *testing.T) {
	type v = *Array[float32]
	indices := func(s *Scope, a v) *Array[int32] { return Convert[int32](s, a) }
	operations := []func(s *Scope, a, b v){
		func(s *Scope, a, b v) { Add(s, a, b) },
		func(s *Scope, a, b v) { Dot(s, a, b) },
		func(s *Scope, a, b v) { Assign(s, a, b) },
		func(s *Scope, a, b v) { MatMul(s, a, b) },
		func(s *Scope, a, b v) { Gemm(s, 1, a, b, 1, a) },
		func(s *Scope, a, b v) { SortByKey(s, a, b, Axis(0)) },
		func(s *Scope, a, b v) { Filter(s, a, b) },
		func(s *Scope, a, b v) { Gather(s, a, indices(s, b)) },
		func(s *Scope, a, b v) { Scatter(s, a, indices(s, b), b) },
		func(s *Scope, a, b v) { TopK(s, a, b.Len(), Axis(0)) },
		func(s *Scope, a, _ v) { ArgSort(s, a.T()); ArgMax(s, a, Axis(0)); Scan(s, OpSum, a, Axis(0)) },
		func(s *Scope, a, _ v) {
			Histogram(s, a, []float32{0, 1})
			a.Buffer(s)
			a.Rows(0, 0).Reshape(-1).Release()
		},
		func(s *Scope, a, b v) { Concat(s, -1, a, b); Stack(s, 1, a, b) },
		func(s *Scope, a, b v) { Pad(s, a, 1, b.Len(), Reflect, AllAxes()); Pad(s, b, 1, 2, Edge) },
		func(s *Scope, a, b v) { Take(s, a, indices(s, b)); TakeAlong(s, a, indices(s, b), Axis(0)) },
		func(s *Scope, a, b v) { ScatterReduce(s, OpSum, a, indices(s, b), b) },
		func(s *Scope, a, b v) { ReduceSegments(s, OpSum, a, indices(s, b.Reshape(-1))) },
		func(s *Scope, a, b v) { ReduceByKey(s, OpSum, a, b) },
		func(s *Scope, a, b v) { SearchSorted(s, a, b) },
		func(s *Scope, a, b v) { Unique(s, a); NonZero(s, b) },
		func(s *Scope, a, b v) { Variance(s, a, Axes(0, 1)); Quantile(s, b, []float64{0.5}, KeepAxis()) },
		func(s *Scope, a, b v) { Temp(s, func() v { return Where(s, Any(s, a), a, b) }) },
		func(s *Scope, a, _ v) { kept, _ := a.Keep(s); kept.Release() },
	}
	odd := []func(*Scope) v{
		func(*Scope) v { return nil },
		func(*Scope) v { return new(Array[float32]) },
		func(s *Scope) v { return Full[float32](s, 0) },
		func(s *Scope) v { return Full[float32](s, 0, 0) },
		func(s *Scope) v { return Full[float32](s, 0, 0, 2) },
		func(s *Scope) v { return Full[float32](s, 0, 2, 0) },
		func(s *Scope) v { return Full[float32](s, 0, 2, 2).T() },
		func(s *Scope) v { return Full[float32](s, 0, 2, 2).Reshape(3) },
	}
	succeeded := 0
	for _, operation := range operations {
		for i := range 2 * len(odd) * len(odd) {
			err := anyEngine().Warm(t.Context(), func(s *Scope) {
				a, b := odd[i/2%len(odd)](s), odd[i/2/len(odd)](s)
				if i%2 == 1 {
					Copy(s, v(nil))
				}
				operation(s, a, b)
			})
			if err == nil {
				succeeded++
			} else if !errors.Is(err, ErrShape) && !errors.Is(err, ErrScope) && !errors.Is(err, ErrIndex) {
				t.Error(err)
			}
		}
	}
	check.Equal(t, succeeded > 100, true)
}

func TestARefusedArrayTakesNothingFromOtherScopes(t *testing.T) {
	e := newEngine(t, WithMemoryLimit(1<<20))
	greedy, modest := begin(t, e), begin(t, e)
	ctx, stop := context.WithCancel(t.Context())
	var wg sync.WaitGroup
	defer wg.Wait()
	defer stop()
	wg.Add(1)
	go func() {
		defer wg.Done()
		for ctx.Err() == nil {
			_ = e.Warm(ctx, func(s *Scope) { Full[int32](s, 0, 1<<20) })
		}
	}()
	for range large(50000) {
		From(modest, []int32{}).Release()
	}
	check.OK(t, modest.Err())
	check.Fails(t, check.Err(Full[int32](greedy, 0, 1<<20).Read(greedy)), cl.ErrMemObjectAllocationFailure)
}

func TestAnOperationThatWaitsForItsProgramStopsAtEnd(t *testing.T) {
	e := newEngine(t)
	s, mine := begin(t, e), check.Own(cl.BufferOf(e.inner.Context, []int32{1}))(t)
	dst, src := FromBuffer(s, mine), check.Own(Share(t.Context(), e, []int32{2}))(t)
	c := s.writingCall("assign") // Assign, with an End from elsewhere after its checks
	out, from := c.Output(dst.view()), c.Input(src.view())
	s.End()
	elementwise.Assign(c, out, from)
	c.End()
	check.Fails(t, s.Err(), ErrScope, "has ended")
}

func TestAReleasedSharedArrayIsRefusedLikeAnyOther(t *testing.T) {
	shared := check.Must(Share(t.Context(), anyEngine(), []float32{1}))
	shared.Release()
	for _, use := range []func(*Scope){func(s *Scope) { Copy(s, shared) }, func(s *Scope) { shared.Buffer(s) }} {
		check.Fails(t, anyEngine().Warm(t.Context(), use), ErrScope, "the array was released")
	}
}
