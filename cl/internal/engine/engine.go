package engine

import (
	"context"
	"fmt"
	"sync"
	"sync/atomic"

	"github.com/clgo-dev/clgo/cl"
)

// An Engine holds what requests share: queues on a context's first device, and compiled kernels.
type Engine struct {
	Context *cl.Context
	Device  *cl.Device

	// Only tests change these, while the engine is idle.
	Target  Target
	Limit   int64 // the bytes of all open scopes
	Compile func(Program, Target) (Kernels, error)

	largestBuffer int

	idle       chan *cl.CommandQueue // nil stands for a queue that has yet to be made
	released   chan struct{}         // closed when isReleased is set
	isReleased atomic.Bool

	bytes, abandoned, launches, fallbacks atomic.Int64
	lastFallback                          atomic.Pointer[string]

	mu       sync.RWMutex // guards programs, and orders Release with the return of queues
	programs map[programKey]*Built

	recent [256]atomic.Pointer[Built] // programs that are built, by their slots
	ready  readyKinds
	plans  plans
}

// New makes an engine on c's first device, once that has passed the probe.
func New(c *cl.Context, queues int, limit int64) (*Engine, error) {
	if err := c.Err(); err != nil {
		return nil, err
	}
	device := c.Devices()[0]
	e := &Engine{
		Context: c, Device: device, Target: TargetOf(device), Limit: limit, largestBuffer: int(device.MaxMemAllocSize()),
		idle: make(chan *cl.CommandQueue, queues), released: make(chan struct{}), programs: map[programKey]*Built{},
	}
	e.Compile = e.compileOnDevice
	e.plans.byKey = map[any]*plan{}
	if err := e.probeDevice(); err != nil {
		return nil, err
	}
	for range queues {
		q, err := c.CreateCommandQueue(device, 0)
		if err != nil {
			e.Release()
			return nil, err
		}
		e.idle <- q
	}
	return e, nil
}

// Err is nil until the engine is released.
func (e *Engine) Err() error {
	if e == nil || e.isReleased.Load() {
		return errReleased
	}
	return nil
}

// Release gives up the engine's queues and kernels. Open scopes fail from then on.
func (e *Engine) Release() {
	if e == nil {
		return
	}
	defer e.trimPlans(nil)
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.Err() != nil {
		return
	}
	e.isReleased.Store(true)
	close(e.released)
	for _, p := range e.programs {
		go p.release()
	}
	for {
		select {
		case q := <-e.idle:
			q.Release()
		default:
			return
		}
	}
}

// reserve counts bytes against the limit, only if they fit: a refusal must not fail other scopes.
func (e *Engine) reserve(bytes int64) error {
	for {
		used := e.bytes.Load()
		if bytes > e.Limit-used {
			return fmt.Errorf("%w: %d more bytes would exceed the engine's limit of %d, with %d in use",
				cl.ErrMemObjectAllocationFailure, bytes, e.Limit, used)
		}
		if e.bytes.CompareAndSwap(used, used+bytes) {
			return nil
		}
	}
}

// take waits for a free queue.
func (e *Engine) take(ctx context.Context) (q *cl.CommandQueue, err error) {
	if err := e.Err(); err != nil {
		return nil, err
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	select {
	case q = <-e.idle:
	case <-e.released:
		return nil, errReleased
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	if q == nil {
		q, err = e.Context.CreateCommandQueue(e.Device, 0)
		if err != nil {
			e.giveBack(nil)
		}
	}
	return q, err
}

// giveBackWhenDrained lends q again once it is idle, or a new queue if it has failed.
func (e *Engine) giveBackWhenDrained(q *cl.CommandQueue) {
	if q.Wait(context.Background()) != nil {
		q.Release()
		q = nil
	}
	e.giveBack(q)
}

func (e *Engine) giveBack(q *cl.CommandQueue) {
	e.mu.RLock()
	defer e.mu.RUnlock()
	if e.Err() == nil {
		e.idle <- q
	} else {
		q.Release()
	}
}

// Stats is the engine's counters, which package array describes.
type Stats struct {
	Bytes        int64
	IdleQueues   int
	Programs     int
	Abandoned    int64
	Launches     int64
	Fallbacks    int64
	LastFallback string
	Plans        int
	PlanBytes    int64
}

// Stats is a snapshot of the counters.
func (e *Engine) Stats() Stats {
	if e == nil {
		return Stats{}
	}
	plans, planBytes := e.plans.count()
	e.mu.RLock()
	defer e.mu.RUnlock()
	stats := Stats{
		Bytes: e.bytes.Load(), IdleQueues: len(e.idle), Programs: len(e.programs), Abandoned: e.abandoned.Load(),
		Launches: e.launches.Load(), Fallbacks: e.fallbacks.Load(), Plans: plans, PlanBytes: planBytes,
	}
	if reason := e.lastFallback.Load(); reason != nil {
		stats.LastFallback = *reason
	}
	return stats
}
