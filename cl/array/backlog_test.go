package array

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/clgo-dev/clgo/cl"
	"github.com/clgo-dev/clgo/cl/internal/engine"
	"github.com/clgo-dev/clgo/internal/check"
)

// stalledEngine is a cold one whose compiler starts only once resume is called.
func stalledEngine(t *testing.T, opts ...Option) (e *Engine, resume func()) {
	e = coldEngine(t, anyEngine(), opts...)
	compile, gate := e.inner.Compile, make(chan struct{})
	e.inner.Compile = func(p engine.Program, target engine.Target) (engine.Kernels, error) {
		select {
		case <-gate:
			return compile(p, target)
		case <-time.After(time.Minute):
			return nil, errors.New("the request waited for the compiler")
		}
	}
	resume = sync.OnceFunc(func() { close(gate) })
	t.Cleanup(resume)
	return e, resume
}

func TestWarmAsksForEveryProgramBeforeItWaitsForAny(t *testing.T) {
	e, resume := stalledEngine(t)
	check.OK(t, e.Warm(t.Context(), func(s *Scope) {
		x := From(s, []float32{1, 2, 3})
		sums := Scan(s, OpSum, axpy.Map(s, 2, x, Reduce(s, OpSum, x)))
		check.Equal(t, []any{e.Stats().Programs >= 3, e.Stats().Launches}, []any{true, int64(0)})
		resume()
		same(t, read(t, s, sums), []float32{8, 18, 30})
	}))
}

func TestInWarmWhatIsQueuedStillSeesAReleasedArray(t *testing.T) {
	e, resume := stalledEngine(t)
	weights := check.Must(Share(t.Context(), e, []float32{10, 20}))
	buffer := check.Must(cl.NewBuffer[float32](e.inner.Context, 2))
	check.OK(t, e.Warm(t.Context(), func(s *Scope) {
		x := From(s, []float32{1, 2})
		y := axpy.Map(s, 2, x, axpy.Map(s, 1, weights, FromBuffer(s, buffer)))
		weights.Release()
		buffer.Release()
		x.Release()
		From(s, []float32{-1, -1}) // which must not get x's memory yet
		resume()
		same(t, read(t, s, y), []float32{12, 24})
	}))
}

func TestInWarmCommandsOfOnesOwnComeInOrder(t *testing.T) {
	e, resume := stalledEngine(t)
	check.OK(t, e.Warm(t.Context(), func(s *Scope) {
		y := axpy.Map(s, 2, From(s, []float32{1, 2}), 1)
		resume()
		q := s.Queue()
		same(t, check.Must(y.Buffer(s).ReadAll(t.Context(), q)), []float32{3, 5})
		sum := Reduce(s, OpSum, y) // a new program, after the queue was handed out
		same(t, check.Must(sum.Buffer(s).ReadAll(t.Context(), q)), []float32{8})
	}))
}

func TestWarmNamesTheOperationWhoseProgramFailed(t *testing.T) {
	e, broken := coldEngine(t, anyEngine()), errors.New("the compiler broke")
	compile, asked := e.inner.Compile, make(chan struct{})
	e.inner.Compile = func(p engine.Program, target engine.Target) (engine.Kernels, error) {
		if p.Op != (engine.Op{}) {
			<-asked
			return nil, broken
		}
		return compile(p, target)
	}
	err := e.Warm(t.Context(), func(s *Scope) {
		axpy.Map(s, 2, Reduce(s, OpSum, From(s, []float32{1, 2})), 1)
		close(asked)
		check.Fails(t, s.Err(), broken, "array: reduce: ")
	})
	check.Fails(t, err, broken, "array: reduce: ")
}

func TestWarmEndsWithItsContextAndKeepsNoMemory(t *testing.T) {
	e, _ := stalledEngine(t)
	handles := func() int64 { return int64(e.inner.Context.Stats().Handles["memory"]) }
	before := handles()
	ctx, cancel := context.WithCancel(t.Context())
	err := e.Warm(ctx, func(s *Scope) {
		axpy.Map(s, 2, From(s, []float32{1, 2}), 1)
		go cancel()
	})
	check.Fails(t, err, context.Canceled)
	check.Equal(t, []any{e.Stats().Bytes, handles() <= before}, []any{int64(0), true})
}

func TestALongWarmWaitsBeforeItHoardsMemory(t *testing.T) {
	if testing.Short() {
		t.Skip("it runs long arrays")
	}
	e, resume := stalledEngine(t)
	const length, steps = 1 << 22, 40 // 640 MiB in all
	var done atomic.Int64
	go func() {
		for done.Load() < 16 && t.Context().Err() == nil {
			time.Sleep(time.Millisecond)
		}
		time.Sleep(100 * time.Millisecond) // in which an unbounded request would end
		if got := done.Load(); got > 18 {
			t.Errorf("%d arrays of 16 MiB were kept waiting", got)
		}
		resume()
	}()
	check.OK(t, e.Warm(t.Context(), func(s *Scope) {
		x := Full[float32](s, 0, length)
		for range steps {
			next := axpy.Map(s, 1, x, 1)
			x.Release()
			x = next
			done.Add(1)
		}
		same(t, read(t, s, x.Rows(length-1, length)), []float32{steps})
	}))
}
