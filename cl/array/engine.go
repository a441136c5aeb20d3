package array

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/clgo-dev/clgo/cl"
	"github.com/clgo-dev/clgo/cl/internal/opencl"
)

// An Engine holds what requests share: queues on a context's first device, and compiled kernels.
type Engine struct {
	context *cl.Context
	device  *cl.Device
	target  target
	limit   int64
	compile func(*Engine, program) (map[string]*kernel, error) // tests replace it

	idle      chan *cl.CommandQueue // nil stands for a queue that has yet to be made
	released  chan struct{}
	bytes     atomic.Int64
	abandoned atomic.Int64

	mu       sync.RWMutex // guards programs, and orders Release with the return of queues
	programs map[program]*compiled
}

// A target is what decides among an algorithm's strategies.
type target struct {
	// serial devices, such as CPUs, get work-groups of one item, which loops over a long run.
	// Others get groups of up to 256 items that share up to 32 KiB of local memory.
	serial bool
	// nvidia is the compute capability, such as 90, of a device that takes inline PTX and keeps
	// every started group running. It is zero for any other.
	nvidia  int
	units   int // compute units
	float64 bool
}

func targetOf(d *cl.Device) target {
	t := target{
		serial:  d.Type()&cl.DeviceTypeGPU == 0 || d.MaxWorkGroupSize() < 256 || d.LocalMemSize() < 32<<10,
		units:   max(d.MaxComputeUnits(), 1),
		float64: d.DoubleFPConfig() != 0,
	}
	if strings.HasPrefix(d.Platform().Name(), "NVIDIA") {
		major, _ := d.GetInfoUint(opencl.CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV)
		minor, _ := d.GetInfoUint(opencl.CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV)
		if major >= 7 { // the first with the synchronising forms of the warp instructions
			t.nvidia = int(10*major + minor)
		}
	}
	return t
}

// items is ITEMS in kernels/common.h.
func (t target) items() int {
	if t.serial {
		return 1
	}
	return 256
}

// An Option configures an [Engine].
type Option func(*engineConfig)

type engineConfig struct {
	queues int
	limit  int64
}

// WithQueues sets how many scopes can be open at once, from 1 to 1024. The default is 4.
func WithQueues(n int) Option { return func(c *engineConfig) { c.queues = n } }

// WithMemoryLimit bounds the bytes of all open scopes' arrays and scratch memory together.
// Shared arrays and the pool's idle memory count only against the context's budget.
func WithMemoryLimit(bytes int64) Option { return func(c *engineConfig) { c.limit = bytes } }

// NewEngine makes an engine on c's first device. It compiles each kernel at its first use: see
// [Engine.Warm].
//
// The first engine on a device compiles and runs one small kernel. If the device gets that wrong,
// the error is [cl.ErrUnsupported].
func NewEngine(c *cl.Context, opts ...Option) (*Engine, error) {
	const op = "new engine"
	config := engineConfig{queues: 4, limit: 1 << 62}
	for _, opt := range opts {
		if opt != nil {
			opt(&config)
		}
	}
	if config.queues < 1 || config.queues > 1024 || config.limit < 1 {
		return nil, wrap(op, refuse(ErrArgument, "%d queues or a limit of %d bytes is out of range", config.queues, config.limit))
	}
	if err := c.Err(); err != nil {
		return nil, wrap(op, err)
	}
	device := c.Devices()[0]
	e := &Engine{
		context: c, device: device, target: targetOf(device), limit: config.limit, compile: (*Engine).compileOnDevice,
		idle: make(chan *cl.CommandQueue, config.queues), released: make(chan struct{}), programs: map[program]*compiled{},
	}
	if err := e.probeDevice(); err != nil {
		return nil, wrap(op, err)
	}
	for range config.queues {
		q, err := c.CreateCommandQueue(device, 0)
		if err != nil {
			e.Release()
			return nil, wrap(op, err)
		}
		e.idle <- q
	}
	return e, nil
}

var errEngineReleased = refuse(cl.ErrReleased, "the engine is nil or was released")

func (e *Engine) live() bool {
	if e == nil || e.released == nil {
		return false
	}
	select {
	case <-e.released:
		return false
	default:
		return true
	}
}

// Release gives up the engine's queues and kernels. Open scopes fail from then on.
func (e *Engine) Release() {
	if e == nil {
		return
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	if !e.live() {
		return
	}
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
		if bytes > e.limit-used {
			return fmt.Errorf("%w: %d more bytes would exceed the engine's limit of %d, with %d in use",
				cl.ErrMemObjectAllocationFailure, bytes, e.limit, used)
		}
		if e.bytes.CompareAndSwap(used, used+bytes) {
			return nil
		}
	}
}

// take waits for a free queue.
func (e *Engine) take(ctx context.Context) (q *cl.CommandQueue, err error) {
	if !e.live() {
		return nil, errEngineReleased
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	select {
	case q = <-e.idle:
	case <-e.released:
		return nil, errEngineReleased
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	if q == nil {
		if q, err = e.context.CreateCommandQueue(e.device, 0); err != nil {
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
	if e.live() {
		e.idle <- q
	} else {
		q.Release()
	}
}

// Warm runs request in a scope and waits for it. An operation compiles all that it needs for any
// length at its first use, so one small request at start-up spares all later ones of its kind.
func (e *Engine) Warm(ctx context.Context, request func(*Scope)) error {
	if request == nil {
		return wrap("warm", refuse(ErrArgument, "request is nil"))
	}
	s, err := e.Begin(ctx)
	if err != nil {
		return err
	}
	defer s.End()
	request(s)
	return s.Wait()
}

// Stats is a snapshot of an engine's counters.
type Stats struct {
	Bytes      int64 // of open scopes' arrays
	IdleQueues int
	Programs   int   // compiled so far
	Abandoned  int64 // scopes that the collector ended, because End was never called
}

// Stats returns the engine's counters.
func (e *Engine) Stats() Stats {
	if e == nil {
		return Stats{}
	}
	e.mu.RLock()
	defer e.mu.RUnlock()
	return Stats{e.bytes.Load(), len(e.idle), len(e.programs), e.abandoned.Load()}
}
