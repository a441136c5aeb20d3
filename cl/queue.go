package cl

import (
	"context"
	"sync"

	"github.com/clgo-dev/clgo/cl/internal/core"
	"github.com/clgo-dev/clgo/cl/internal/opencl"
)

// A CommandQueue feeds commands to one device.
//
// Once one of its commands is seen to fail, the queue refuses new ones and every wait on it
// reports the failure. Make a new queue to go on.
type CommandQueue struct {
	h           core.Handle
	context     *Context
	device      *Device
	properties  CommandQueueProperty
	ownsContext bool

	// Goroutines wait their turn here, and not on the core's locks, where each would hold a thread.
	launching    sync.Mutex
	transferring chan struct{}
}

// CommandQueueProperty is a set of properties of a queue.
type CommandQueueProperty int

// The properties of a queue. The last two are for [Context.CreateDeviceQueue].
const (
	CommandQueueOutOfOrderExecModeEnable CommandQueueProperty = 1 << iota
	CommandQueueProfilingEnable
	CommandQueueOnDevice
	CommandQueueOnDeviceDefault
)

func (q *CommandQueue) handle() *core.Handle { return &orEmpty(q).h }

// CreateCommandQueue makes a queue for one of the context's devices.
//
// Prefer [Open] for the first queue.
func (c *Context) CreateCommandQueue(device *Device, properties CommandQueueProperty) (*CommandQueue, error) {
	const op = "create queue"
	if properties&^(CommandQueueOutOfOrderExecModeEnable|CommandQueueProfilingEnable) != 0 {
		return nil, wrap(op, refuse(ErrInvalidValue, "properties %#x are not those of a host queue", int(properties)))
	}
	q, err := c.newQueue(device, properties, 0, orEmpty(c).counters)
	return q, bare(op, err)
}

// CreateDeviceQueue makes a queue that kernels enqueue to, given to them as a queue_t. A size of
// zero leaves its bytes to the driver.
func (c *Context) CreateDeviceQueue(device *Device, properties CommandQueueProperty, size int) (*CommandQueue, error) {
	const op = "create device queue"
	if err := c.has(device); err != nil {
		return nil, wrap(op, err)
	}
	if device.MaxOnDeviceQueues() == 0 {
		return nil, wrap(op, lacks("device queues"))
	}
	if limit := device.QueueOnDeviceMaxSize(); size < 0 || size > limit {
		return nil, wrap(op, refuse(ErrInvalidValue, "size %d is not between 0 and %d", size, limit))
	}
	q, err := c.newQueue(device, properties|CommandQueueOnDevice|CommandQueueOutOfOrderExecModeEnable, size, c.counters)
	return q, wrap(op, err)
}

func (c *Context) newQueue(d *Device, properties CommandQueueProperty, size int, counters *core.Counters) (*CommandQueue, error) {
	if err := c.has(d); err != nil {
		return nil, err
	}
	if c.profiling {
		properties |= CommandQueueProfilingEnable
	}
	words := []uint64{opencl.CL_QUEUE_PROPERTIES, uint64(properties)}
	if size != 0 {
		words = append(words, opencl.CL_QUEUE_SIZE, uint64(size))
	}
	id, err := core.Create("clCreateCommandQueueWithProperties", c.handle(), d.handle(), append(words, 0))
	if is(err, ErrUnsupported) {
		id, err = core.Create("clCreateCommandQueue", c.handle(), d.handle(), properties)
	}
	if err != nil {
		return nil, err
	}
	return c.wrapQueue(id, d, properties, counters), nil
}

func (c *Context) wrapQueue(id core.ID, d *Device, properties CommandQueueProperty, counters *core.Counters) *CommandQueue {
	q := &CommandQueue{context: c, device: d, properties: properties, transferring: make(chan struct{}, 1)}
	q.h.Init(id, core.Queue, counters)
	return q
}

// SetDefaultDeviceQueue makes q the queue that get_default_queue returns on its device.
func (c *Context) SetDefaultDeviceQueue(q *CommandQueue) error {
	const op = "set default device queue"
	if !q.handle().Live() {
		return wrap(op, released(core.Queue))
	}
	if q.device.MaxOnDeviceQueues() == 0 {
		return wrap(op, lacks("device queues"))
	}
	_, err := core.Call("clSetDefaultDeviceCommandQueue", c.handle(), q.device.handle(), q.handle())
	return wrap(op, err)
}

// Release gives up the queue, and the context too if the queue came from Open. Queued commands
// still run.
func (q *CommandQueue) Release() {
	if q.handle().Release() && q.ownsContext {
		q.context.Release()
	}
}

// Context is the context that the queue was made in.
func (q *CommandQueue) Context() *Context { return orEmpty(q).context }

// Device is the device that runs the queue's commands.
func (q *CommandQueue) Device() *Device { return orEmpty(q).device }

// Properties is what the queue was made with.
func (q *CommandQueue) Properties() CommandQueueProperty { return orEmpty(q).properties }

func (q *CommandQueue) info(param int) query { return ask("clGetCommandQueueInfo", q.handle(), param) }

// PropertyList reads back the names and values that made the queue. It needs OpenCL 3.0.
func (q *CommandQueue) PropertyList() ([]Property, error) {
	return q.info(opencl.CL_QUEUE_PROPERTIES_ARRAY).properties().get()
}

// Size is the capacity of a device queue, in bytes.
func (q *CommandQueue) Size() (int, error) {
	if q.handle().Live() && q.properties&CommandQueueOnDevice == 0 {
		return 0, wrap("query", refuse(ErrInvalidCommandQueue, "only a device queue has a size"))
	}
	return q.info(opencl.CL_QUEUE_SIZE).uint().get()
}

// IsDeviceDefault reports whether q is its device's default device queue.
func (q *CommandQueue) IsDeviceDefault() (bool, error) {
	raw, err := core.Raw(q.handle(), false)
	if err != nil || q.properties&CommandQueueOnDevice == 0 {
		return false, wrap("query", err)
	}
	return then(one[uintptr](q.info(opencl.CL_QUEUE_DEVICE_DEFAULT)), func(current uintptr) bool { return current == raw }).get()
}

// ReferenceCount is the driver's count of references, for debugging only.
func (q *CommandQueue) ReferenceCount() (int, error) {
	return q.info(opencl.CL_QUEUE_REFERENCE_COUNT).uint().get()
}

// Flush sends the queued commands to the device, without waiting for them.
//
// Prefer [CommandQueue.Wait] if a wait follows: every wait flushes.
func (q *CommandQueue) Flush() error {
	_, err := core.Call("clFlush", q.handle())
	return bare("flush", err)
}

// Finish is [CommandQueue.Wait] without a deadline.
//
// Prefer [CommandQueue.Wait].
func (q *CommandQueue) Finish() error {
	return bare("finish", core.Await(context.Background(), q.handle()))
}

// Wait waits for the commands enqueued so far. If ctx ends first, they still run and the queue
// stays usable. A waiting goroutine holds no thread.
func (q *CommandQueue) Wait(ctx context.Context) error {
	return wrap("wait", core.Await(orBackground(ctx), q.handle()))
}

func orBackground(ctx context.Context) context.Context {
	if ctx == nil {
		return context.Background()
	}
	return ctx
}

// inOrder checks that the short verbs, which return no event, can use the queue.
func (q *CommandQueue) inOrder() error {
	if !q.handle().Live() {
		return released(core.Queue)
	}
	if q.properties&CommandQueueOutOfOrderExecModeEnable != 0 {
		return refuse(ErrInvalidCommandQueue, "the queue is out of order; use the Enqueue methods and their events")
	}
	return nil
}
