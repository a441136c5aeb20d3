package cl

import (
	"cmp"
	"context"
	"math"
	"runtime"
	"sync"
	"time"

	"github.com/clgo-dev/clgo/cl/internal/core"
	"github.com/clgo-dev/clgo/cl/internal/opencl"
)

// An Event follows one command, or stands for something that the program sets by hand.
type Event struct {
	h       core.Handle
	context *Context
	queue   *CommandQueue

	once sync.Once
	done chan struct{}
}

// CommandExecStatus is how far a command has got. A negative one is a failure.
type CommandExecStatus int

// The stages of a command, last first.
const (
	CommandExecStatusComplete CommandExecStatus = iota
	CommandExecStatusRunning
	CommandExecStatusSubmitted
	CommandExecStatusQueued
)

// String is the stage's name, or "Failed".
func (s CommandExecStatus) String() string {
	if s < 0 {
		return "Failed"
	}
	return enumName(s, 0, "Complete Running Submitted Queued")
}

// CommmandExecStatus is go-opencl's spelling of [CommandExecStatus].
type CommmandExecStatus = CommandExecStatus

// go-opencl's spellings of the stages.
const (
	CommmandExecStatusComplete  = CommandExecStatusComplete
	CommmandExecStatusRunning   = CommandExecStatusRunning
	CommmandExecStatusSubmitted = CommandExecStatusSubmitted
	CommmandExecStatusQueued    = CommandExecStatusQueued
)

// ProfilingInfo is a moment in a command's life.
type ProfilingInfo int

// The moments, in order. The last includes the kernels that the command enqueued.
const (
	ProfilingInfoCommandQueued ProfilingInfo = opencl.CL_PROFILING_COMMAND_QUEUED + iota
	ProfilingInfoCommandSubmit
	ProfilingInfoCommandStart
	ProfilingInfoCommandEnd
	ProfilingInfoCommandComplete
)

func (e *Event) handle() *core.Handle { return &orEmpty(e).h }

func (c *Context) newEvent(id core.ID) *Event {
	e := &Event{context: c}
	e.h.Init(id, core.Event, c.counters)
	return e
}

func (q *CommandQueue) newEvent(id core.ID) *Event {
	e := q.context.newEvent(id)
	e.queue = q
	return e
}

// CreateUserEvent makes an event that ends when [Event.SetUserEventStatus] says so. One that is
// released or dropped unset fails, along with the commands that wait for it.
func (c *Context) CreateUserEvent() (*Event, error) {
	id, err := core.Create("clCreateUserEvent", c.handle())
	if err != nil {
		return nil, bare("create user event", err)
	}
	return c.newEvent(id), nil
}

// SetUserEventStatus ends a user event: well for zero, and as a failure for a negative status.
// It can be called once. The commands behind a failed one fail too, but may still have run.
func (e *Event) SetUserEventStatus(status int) error {
	const op = "set user event"
	if status > 0 || status < math.MinInt32 {
		return wrap(op, refuse(ErrInvalidValue, "status %d is neither zero nor a negative int32", status))
	}
	return bare(op, core.SetStatus(e.handle(), int32(status)))
}

// Release gives up the event. Its command still runs.
func (e *Event) Release() { e.handle().Release() }

// Wait waits for the command to end, and returns its failure. If ctx ends first, it still runs.
func (e *Event) Wait(ctx context.Context) error {
	return wrap("wait", core.Await(orBackground(ctx), e.handle()))
}

// WaitForEvents waits for all of the events, and returns the first failure among them.
//
// Prefer [Event.Wait], which takes a deadline.
func WaitForEvents(events []*Event) error {
	var first error
	for _, e := range events {
		first = cmp.Or(first, core.Await(context.Background(), e.handle()))
	}
	return bare("wait for events", first)
}

// Done returns a channel that is closed when the command has ended, well or not; Wait then says
// which. For a released event it is closed already.
func (e *Event) Done() <-chan struct{} {
	e = orEmpty(e)
	e.once.Do(func() {
		done := make(chan struct{})
		e.done = done
		if e.watch(func(error) { close(done) }) != nil {
			close(done)
		}
	})
	return e.done
}

// share returns a second Event for the command, which is clgo's own to release.
func (e *Event) share() (*Event, error) {
	id, err := core.Share(e.handle())
	if err != nil {
		return nil, err
	}
	own := new(Event)
	own.h.Init(id, core.Event, nil)
	return own, nil
}

// watch flushes, and has ended called on the watcher's goroutine.
func (e *Event) watch(ended func(error)) error {
	pending, _ := core.Begin(context.Background(), e.handle())
	pending.ReleaseEvent()
	_, err := core.Watch(e.handle().ID(), ended)
	runtime.KeepAlive(e)
	return err
}

// Context is the context that the event was made in.
func (e *Event) Context() *Context { return orEmpty(e).context }

// Queue is the command's queue, or nil for a user event or an adopted one.
func (e *Event) Queue() *CommandQueue { return orEmpty(e).queue }

func (e *Event) info(param int) query { return ask("clGetEventInfo", e.handle(), param) }

// Status is how far the command has got. Only a wait makes its results visible to the host.
//
// A command behind a failed user event has failed, though some drivers still run it. Only a wait
// for the event shows that the driver has finished with its memory.
func (e *Event) Status() (CommandExecStatus, error) {
	status, err := core.Status(e.handle())
	return CommandExecStatus(status), wrap("query", err)
}

// CommandType is what the event follows.
func (e *Event) CommandType() (CommandType, error) {
	return number[CommandType, uint32](e.info(opencl.CL_EVENT_COMMAND_TYPE)).get()
}

// ReferenceCount is the driver's count of references, for debugging only.
func (e *Event) ReferenceCount() (int, error) {
	return e.info(opencl.CL_EVENT_REFERENCE_COUNT).uint().get()
}

func (e *Event) time(moment ProfilingInfo) answer[int64] {
	return ask("clGetEventProfilingInfo", e.handle(), moment).ulong()
}

// GetEventProfilingInfo reads the device's clock at a moment of an ended command, in nanoseconds.
//
// Prefer [Event.Duration] for how long a command took.
func (e *Event) GetEventProfilingInfo(paramName ProfilingInfo) (int64, error) {
	return e.time(paramName).bare()
}

// Duration is how long the device worked on the command. The command must have ended, on a queue
// with profiling.
func (e *Event) Duration() (time.Duration, error) {
	start, end := e.time(ProfilingInfoCommandStart), e.time(ProfilingInfoCommandEnd)
	err := cmp.Or(start.err, end.err)
	// NVIDIA's driver gives times for a command that has not run.
	if status, _ := e.Status(); status != CommandExecStatusComplete || is(err, ErrProfilingInfoNotAvailable) {
		err = refuse(ErrProfilingInfoNotAvailable, "the command has no times; open the device WithProfiling, and wait for the event first")
	}
	if err != nil {
		return 0, wrap("duration", err)
	}
	return time.Duration(end.value - start.value), nil
}
