package cl

import (
	"slices"
	"sync"

	"github.com/clgo-dev/clgo/cl/internal/core"
	"github.com/clgo-dev/clgo/cl/internal/diskcache"
	"github.com/clgo-dev/clgo/cl/internal/opencl"
)

// A Context holds the memory, programs and queues of one or more devices of a platform.
type Context struct {
	h         core.Handle
	devices   []*Device
	counters  *core.Counters
	profiling bool
	cache     *diskcache.Cache // nil without WithCache
	account   account
	pinned    pinnedRanges
	maps      pendingMaps
	errorSink *errorSink

	mu      sync.Mutex
	service *CommandQueue // for work that has no queue of the caller's; made on first use
}

// A ContextProperty is one name and value of cl_context_properties. The driver trusts the value.
type ContextProperty struct {
	Name  ContextPropertyName
	Value uintptr
}

// A ContextPropertyName is a CL_CONTEXT_ constant, or an extension's.
type ContextPropertyName int

// The properties of OpenCL itself. clgo supplies ContextPlatform.
const (
	ContextPlatform        ContextPropertyName = opencl.CL_CONTEXT_PLATFORM
	ContextInteropUserSync ContextPropertyName = opencl.CL_CONTEXT_INTEROP_USER_SYNC
)

func (c *Context) handle() *core.Handle { return &orEmpty(c).h }

// CreateContext makes a context for devices of one platform.
//
// Prefer [Open] or [Device.Open], which make a queue too.
func CreateContext(devices []*Device) (*Context, error) {
	c, err := newContext(devices, contextConfig{})
	return c, bare("create context", err)
}

// NewContext is [CreateContext] with options.
func NewContext(devices []*Device, opts ...OpenOption) (*Context, error) {
	c, err := newContext(devices, configure(opts))
	return c, wrap("create context", err)
}

// NewContextFromType makes a context for the platform's devices of one type.
func (p *Platform) NewContextFromType(deviceType DeviceType, opts ...OpenOption) (*Context, error) {
	// PoCL returns a context without devices where it should fail.
	devices, err := p.devices(deviceType)
	if err != nil {
		return nil, wrap("create context", err)
	}
	c, err := createContext(devices, configure(opts), "clCreateContextFromType", deviceType)
	return c, wrap("create context", err)
}

func newContext(devices []*Device, config contextConfig) (*Context, error) {
	if len(devices) == 0 {
		return nil, refuse(ErrInvalidValue, "devices is empty")
	}
	var unique []*Device
	for _, d := range devices {
		if !d.handle().Live() {
			return nil, released(core.Device)
		}
		if d.platform != devices[0].platform {
			return nil, refuse(ErrInvalidDevice, "%s and %s are of different platforms", devices[0].Name(), d.Name())
		}
		if !slices.Contains(unique, d) {
			unique = append(unique, d)
		}
	}
	return createContext(unique, config, "clCreateContext", handles(unique))
}

// createContext calls one of the two entry points, which differ in how they choose devices.
func createContext(devices []*Device, config contextConfig, entry string, choice any) (*Context, error) {
	if config.err != nil {
		return nil, config.err
	}
	for _, p := range config.properties {
		if p.Name.isGL() && !devices[0].hasGLSharing() {
			return nil, lacks("OpenGL sharing")
		}
	}
	processGrowth.collectIfGrown(processMemory)
	sink := newErrorSink(config.onError)
	callback, token := sink.callback()
	id, err := core.Create(entry, devices[0].platform.propertyList(config.properties), choice, callback, token)
	if err != nil {
		sink.close()
		return nil, err
	}
	c := wrapContext(id, devices, config)
	c.errorSink = sink
	for _, d := range devices {
		if err := core.Keep(id, d.handle()); err != nil {
			c.Release()
			return nil, err
		}
	}
	return c, nil
}

// propertyList is properties as the driver reads them, with the platform first.
func (p *Platform) propertyList(properties []ContextProperty) []ContextProperty {
	list := []ContextProperty{{ContextPlatform, p.raw}}
	for _, property := range properties {
		if property.Name != ContextPlatform {
			list = append(list, property)
		}
	}
	return append(list, ContextProperty{})
}

func wrapContext(id core.ID, devices []*Device, config contextConfig) *Context {
	c := &Context{devices: devices, counters: new(core.Counters), profiling: config.profiling}
	c.h.Init(id, core.Context, c.counters)
	c.account.init(devices, config.budget)
	if config.cacheDir != "" {
		c.cache = diskcache.New(config.cacheDir, config.cacheBytes)
	}
	return c
}

// Release gives up the context. What was made in it keeps working, but nothing new can be made.
func (c *Context) Release() {
	if !c.handle().Release() {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.service.Release()
	c.errorSink.close()
}

// Err returns an error that is [ErrDeviceLost] once a call has found the device gone, and one that
// is [ErrReleased] after Release. It is cheap enough for a health check, and does not block.
func (c *Context) Err() error { return wrap("context", core.Check(c.handle())) }

// Devices returns the context's devices.
func (c *Context) Devices() []*Device { return slices.Clone(orEmpty(c).devices) }

func (c *Context) info(param int) query { return ask("clGetContextInfo", c.handle(), param) }

// Properties reads back the properties that the context was made with.
func (c *Context) Properties() ([]ContextProperty, error) {
	return then(list[ContextProperty](c.info(opencl.CL_CONTEXT_PROPERTIES)), func(all []ContextProperty) []ContextProperty {
		return slices.DeleteFunc(all, func(p ContextProperty) bool { return p.Name == 0 })
	}).get()
}

// ReferenceCount is the driver's count of references, for debugging only.
func (c *Context) ReferenceCount() (int, error) {
	return c.info(opencl.CL_CONTEXT_REFERENCE_COUNT).uint().get()
}

// has checks that the context is live, and that each device is one of its own.
func (c *Context) has(devices ...*Device) error {
	if !c.handle().Live() {
		return released(core.Context)
	}
	return among(c.devices, "context", devices)
}

func among(allowed []*Device, owner string, devices []*Device) error {
	for _, d := range devices {
		if d == nil || d.platform == nil {
			return released(core.Device)
		}
		if !slices.Contains(allowed, d) {
			return refuse(ErrInvalidDevice, "the device %s is not one of the %s's", d.Name(), owner)
		}
	}
	return nil
}

// needs checks that the context is live, and that one of its devices has a feature.
func (c *Context) needs(feature string, has func(*Device) bool) error {
	if err := c.has(); err != nil {
		return err
	}
	if !slices.ContainsFunc(c.devices, has) {
		return lacks(feature)
	}
	return nil
}

func (c *Context) serviceQueue() (q *CommandQueue, err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.service == nil || statusOf(core.Check(c.service.handle())) == core.Failed {
		c.service.Release()
		c.service, err = c.newQueue(c.devices[0], 0, 0, nil)
	}
	return c.service, err
}
