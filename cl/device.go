package cl

import (
	"cmp"
	"time"

	"github.com/clgo-dev/clgo/cl/internal/core"
	"github.com/clgo-dev/clgo/cl/internal/opencl"
)

// A Device is a GPU, a CPU or another accelerator. Its getters return zero values where the driver
// does not know the property; the GetInfo methods report the error.
type Device struct {
	h        core.Handle
	raw      uintptr
	platform *Platform
	parent   *Device // set for a sub-device
	limits
}

// limits are the properties that clgo's own checks need, read once.
type limits struct {
	memory, maxAlloc, localMemory int64
	dedicatedLocal, unified, cpu  bool
	alignment                     int // of sub-buffers, in bytes
}

func (d *Device) handle() *core.Handle { return &orEmpty(d).h }

// rootDevice needs roots locked.
func rootDevice(p *Platform, raw uintptr) (*Device, error) {
	if d := roots.devices[raw]; d != nil {
		return d, nil
	}
	d, err := newDevice(p, nil, raw, true)
	if err == nil {
		roots.devices[raw] = d
	}
	return d, err
}

func newDevice(p *Platform, parent *Device, raw uintptr, shared bool) (*Device, error) {
	from, counters := p.handle(), (*core.Counters)(nil)
	if parent != nil {
		from, counters = parent.handle(), &core.Process
	}
	id, err := core.Adopt(core.Device, raw, from, shared)
	if err != nil {
		return nil, err
	}
	d := &Device{raw: raw, platform: p, parent: parent}
	d.h.Init(id, core.Device, counters)

	memory := d.info(opencl.CL_DEVICE_GLOBAL_MEM_SIZE).ulong()
	maxAlloc := d.info(opencl.CL_DEVICE_MAX_MEM_ALLOC_SIZE).ulong()
	local := d.info(opencl.CL_DEVICE_LOCAL_MEM_SIZE).ulong()
	localType := d.info(opencl.CL_DEVICE_LOCAL_MEM_TYPE).uint()
	unified := d.info(opencl.CL_DEVICE_HOST_UNIFIED_MEMORY).bool()
	bits := d.info(opencl.CL_DEVICE_MEM_BASE_ADDR_ALIGN).uint()
	kind := number[DeviceType, uint64](d.info(opencl.CL_DEVICE_TYPE))
	if err := cmp.Or(kind.err, memory.err, maxAlloc.err, local.err, localType.err, unified.err, bits.err); err != nil {
		d.h.Release()
		return nil, err
	}
	d.limits = limits{
		memory: memory.value, maxAlloc: maxAlloc.value, localMemory: local.value,
		dedicatedLocal: LocalMemType(localType.value) == LocalMemTypeLocal,
		unified:        unified.value, alignment: max(bits.value/8, 1),
		cpu: kind.value&DeviceTypeCPU != 0,
	}
	return d, nil
}

// Platform is the driver that the device belongs to.
func (d *Device) Platform() *Platform { return orEmpty(d).platform }

// ParentDevice is the device that a sub-device was split from, or nil.
func (d *Device) ParentDevice() *Device { return orEmpty(d).parent }

// Release gives up a sub-device. It does nothing to any other device.
func (d *Device) Release() {
	if d.ParentDevice() != nil {
		d.h.Release()
	}
}

// HostTimer reads the host's clock, on the same base as [Device.DeviceAndHostTimer].
func (d *Device) HostTimer() (time.Duration, error) {
	var host time.Duration
	err := d.readTimer("clGetHostTimer", d.handle(), &host)
	return host, wrap("read host timer", err)
}

// DeviceAndHostTimer reads the device's profiling clock and the host's clock at one instant.
func (d *Device) DeviceAndHostTimer() (device, host time.Duration, err error) {
	err = d.readTimer("clGetDeviceAndHostTimer", d.handle(), &device, &host)
	return device, host, wrap("read timers", err)
}

func (d *Device) readTimer(entry string, args ...any) error {
	if !d.handle().Live() {
		return released(core.Device)
	}
	if d.platform.HostTimerResolution() == 0 {
		return lacks("timer synchronisation")
	}
	_, err := core.Call(entry, args...)
	return err
}
