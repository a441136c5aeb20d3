package stress

import (
	"context"
	"errors"
	"flag"
	"math/rand/v2"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/clgo-dev/clgo/cl"
	"github.com/clgo-dev/clgo/internal/check"
)

var (
	steps = flag.Int("steps", 1500, "calls for each goroutine of the model test")
	seed  = flag.Uint64("seed", 1, "the seed of the model test and the soak")
)

// A modelled is a buffer and what it must hold.
type modelled struct {
	buffer   *cl.Buffer[int32]
	want     []int32
	released bool
}

// An actor makes random calls on buffers of its own, through a queue and kernel that others use.
type actor struct {
	*rand.Rand
	t       *testing.T
	q       *cl.CommandQueue
	k       *cl.Kernel
	shared  *atomic.Pointer[cl.Buffer[int32]] // holds ones, and anyone may release it
	buffers [4]modelled
}

// expect checks that a call fails exactly when the model says so, and reports whether it succeeded.
func (a *actor) expect(valid bool, err error) bool {
	a.t.Helper()
	if valid != (err == nil) {
		a.t.Errorf("a call that is valid: %v; its error: %v", valid, err)
	}
	return err == nil
}

func (a *actor) renew(m *modelled) {
	if a.IntN(2) == 0 {
		m.buffer.Release() // or else the collector does
	}
	n := []int{0, 1, 64, 100, 70000}[a.IntN(5)]
	*m = modelled{want: make([]int32, n)}
	if a.IntN(2) == 0 {
		m.buffer = check.Must(cl.NewBuffer[int32](a.q.Context(), n))
	} else {
		m.buffer = check.Must(cl.PooledBuffer[int32](a.q, n))
		a.expect(true, m.buffer.Fill(a.q, 0))
	}
}

func (a *actor) step() {
	ctx, c := a.t.Context(), a.q.Context()
	m, other := &a.buffers[a.IntN(len(a.buffers))], &a.buffers[a.IntN(len(a.buffers))]
	offset, value := a.IntN(len(m.want)+3)-1, a.Int32N(1000)
	n := a.IntN(len(m.want) + 2)
	inRange := !m.released && offset >= 0 && offset+n <= len(m.want)
	switch a.IntN(13) {
	case 0:
		a.renew(m)
	case 1:
		if a.IntN(3) == 0 {
			go m.buffer.Release()
			m.buffer.Release()
			m.released = true
		}
	case 2, 3:
		data := slices.Repeat([]int32{value}, n)
		if a.expect(inRange, m.buffer.Write(ctx, a.q, offset, data)) {
			copy(m.want[offset:], data)
		}
	case 4, 5:
		got := make([]int32, n)
		if a.expect(inRange, m.buffer.Read(ctx, a.q, offset, got)) {
			check.Equal(a.t, got, m.want[offset:offset+n])
		}
	case 6, 7:
		n = min(len(m.want), len(other.want), 64)
		if a.expect(!m.released && !other.released, a.q.Launch(a.k, cl.Grid(n).Group(1), m.buffer, other.buffer, value)) {
			for i := range n {
				m.want[i] = other.want[i] + value
			}
		}
	case 8:
		if mapped, err := m.buffer.Map(ctx, a.q, cl.MapFlagRead, offset, n); a.expect(inRange, err) {
			check.Equal(a.t, slices.Equal(mapped.Slice(), m.want[offset:offset+n]), true)
			a.expect(true, mapped.Unmap())
		}
	case 9: // a launch that races with its argument's release either runs or is refused
		if m.released || len(m.want) == 0 {
			break
		}
		if err := a.q.Launch(a.k, cl.Grid(1).Group(1), m.buffer, a.shared.Load(), value); err == nil {
			m.want[0] = 1 + value
		} else {
			check.Fails(a.t, err, cl.ErrReleased)
		}
	case 10:
		a.shared.Swap(check.Must(cl.BufferOf(c, []int32{1}))).Release()
		if a.IntN(20) == 0 {
			runtime.GC()
		}
	case 11:
		short, cancel := context.WithTimeout(ctx, time.Duration(a.IntN(200))*time.Microsecond)
		defer cancel()
		if err := m.buffer.Read(short, a.q, 0, make([]int32, len(m.want))); !errors.Is(err, context.DeadlineExceeded) {
			a.expect(!m.released, err)
		}
	case 12:
		a.gated(value)
	}
}

// gated runs work behind a user event on a queue of its own, and sets or fails the event.
func (a *actor) gated(value int32) {
	c := a.q.Context()
	q, gate := check.Must(c.CreateCommandQueue(a.q.Device(), 0)), check.Must(c.CreateUserEvent())
	defer q.Release()
	x := check.Must(cl.BufferOf(c, []int32{0}))
	check.Must(q.EnqueueLaunch(a.k, cl.Grid(1).Group(1), []*cl.Event{gate}, x, x, value))
	status, set := -a.IntN(2), make(chan error)
	go func() { set <- gate.SetUserEventStatus(status) }()
	err := q.Launch(a.k, cl.Grid(1).Group(1), x, x, value)
	got, readErr := x.ReadAll(a.t.Context(), q)
	if a.expect(true, <-set); a.expect(status == 0, errors.Join(err, readErr)) {
		check.Equal(a.t, got[0], 2*value)
	}
}

func TestRandomCallsAgreeWithAModel(t *testing.T) {
	q := check.Own(cl.Open())(t)
	k := check.Kernel(t, q, add)
	var shared atomic.Pointer[cl.Buffer[int32]]
	shared.Store(check.Must(cl.BufferOf(q.Context(), []int32{1})))
	var wg sync.WaitGroup
	for g := range uint64(6) {
		wg.Add(1)
		go func() {
			defer wg.Done()
			a := &actor{Rand: rand.New(rand.NewPCG(*seed, g)), t: t, q: q, k: k, shared: &shared}
			for i := range a.buffers {
				a.renew(&a.buffers[i])
			}
			for i := 0; i < *steps && !t.Failed(); i++ {
				a.step()
			}
		}()
	}
	wg.Wait()
	shared.Load().Release()
	check.Eventually(t, "all memory is released or idle", func() bool {
		s := q.Context().Stats()
		return s.Handles["memory"]+s.Handles["event"] == 0 && s.Bytes == s.PooledBytes
	})
}
