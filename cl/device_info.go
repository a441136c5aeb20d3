package cl

import (
	"slices"

	"github.com/clgo-dev/clgo/cl/internal/core"
	"github.com/clgo-dev/clgo/cl/internal/opencl"
)

func (d *Device) info(param int) query { return ask("clGetDeviceInfo", d.handle(), param) }

// GetInfoBool reads any property of type cl_bool, given its CL_DEVICE_ number.
//
// Prefer the property's own method, if it has one.
func (d *Device) GetInfoBool(param uint32) (bool, error) { return d.info(int(param)).bool().bare() }

// GetInfoSize reads any property of type size_t.
//
// Prefer the property's own method, if it has one.
func (d *Device) GetInfoSize(param uint32) (int, error) { return d.info(int(param)).size().bare() }

// GetInfoString reads any property that is text.
//
// Prefer the property's own method, if it has one.
func (d *Device) GetInfoString(param uint32) (string, error) {
	return d.info(int(param)).string().bare()
}

// GetInfoUint reads any property of type cl_uint.
//
// Prefer the property's own method, if it has one.
func (d *Device) GetInfoUint(param uint32) (uint, error) {
	return number[uint, uint32](d.info(int(param))).bare()
}

// GetInfoUlong reads any property of type cl_ulong.
//
// Prefer the property's own method, if it has one.
func (d *Device) GetInfoUlong(param uint32) (int64, error) { return d.info(int(param)).ulong().bare() }

// NumericVersion is the OpenCL version that the device supports.
func (d *Device) NumericVersion() Version { return parseVersion(d.Version()) }

// HasExtension reports whether name is one of the device's extensions.
func (d *Device) HasExtension(name string) bool {
	return slices.Contains(d.info(opencl.CL_DEVICE_EXTENSIONS).names().orZero(), name)
}

// ExtensionsWithVersion is the set of extensions. Before OpenCL 3.0 their versions are zero.
func (d *Device) ExtensionsWithVersion() []NameVersion {
	return withVersions(d.info(opencl.CL_DEVICE_EXTENSIONS_WITH_VERSION), d.info(opencl.CL_DEVICE_EXTENSIONS))
}

// BuiltInKernelsWithVersion is the set of built-in kernels. Before OpenCL 3.0 their versions are zero.
func (d *Device) BuiltInKernelsWithVersion() []NameVersion {
	return withVersions(d.info(opencl.CL_DEVICE_BUILT_IN_KERNELS_WITH_VERSION), d.info(opencl.CL_DEVICE_BUILT_IN_KERNELS))
}

// Type says whether the device is a GPU, a CPU or something else.
func (d *Device) Type() DeviceType {
	return number[DeviceType, uint64](d.info(opencl.CL_DEVICE_TYPE)).orZero()
}

// Name is the device's product name.
func (d *Device) Name() string { return d.info(opencl.CL_DEVICE_NAME).string().orZero() }

// Vendor is who makes the device.
func (d *Device) Vendor() string { return d.info(opencl.CL_DEVICE_VENDOR).string().orZero() }

// VendorID is the vendor's PCI or Khronos number.
func (d *Device) VendorID() int { return d.info(opencl.CL_DEVICE_VENDOR_ID).uint().orZero() }

// DriverVersion is the driver's own release number.
func (d *Device) DriverVersion() string { return d.info(opencl.CL_DRIVER_VERSION).string().orZero() }

// Profile is "FULL_PROFILE" or "EMBEDDED_PROFILE".
func (d *Device) Profile() string { return d.info(opencl.CL_DEVICE_PROFILE).string().orZero() }

// Version is the driver's own text, which starts like "OpenCL 3.0".
func (d *Device) Version() string { return d.info(opencl.CL_DEVICE_VERSION).string().orZero() }

// OpenCLCVersion names the newest backward-compatible kernel language, like "OpenCL C 1.2".
func (d *Device) OpenCLCVersion() string {
	return d.info(opencl.CL_DEVICE_OPENCL_C_VERSION).string().orZero()
}

// OpenCLCAllVersions lists the kernel languages that the compiler accepts.
func (d *Device) OpenCLCAllVersions() []NameVersion {
	return d.info(opencl.CL_DEVICE_OPENCL_C_ALL_VERSIONS).nameVersions().orZero()
}

// OpenCLCFeatures lists the optional features of OpenCL C 3.0 that the device has.
func (d *Device) OpenCLCFeatures() []NameVersion {
	return d.info(opencl.CL_DEVICE_OPENCL_C_FEATURES).nameVersions().orZero()
}

// Extensions lists the device's extensions, separated by spaces.
func (d *Device) Extensions() string { return d.info(opencl.CL_DEVICE_EXTENSIONS).string().orZero() }

// BuiltInKernels lists the kernels that need no source, separated by semicolons.
func (d *Device) BuiltInKernels() string {
	return d.info(opencl.CL_DEVICE_BUILT_IN_KERNELS).string().orZero()
}

// ILVersion lists the intermediate languages, like "SPIR-V_1.2", separated by spaces.
func (d *Device) ILVersion() string { return d.info(opencl.CL_DEVICE_IL_VERSION).string().orZero() }

// ILsWithVersion lists the intermediate languages that [Context.CreateProgramWithIL] takes.
func (d *Device) ILsWithVersion() []NameVersion {
	return d.info(opencl.CL_DEVICE_ILS_WITH_VERSION).nameVersions().orZero()
}

// LatestConformanceVersionPassed names the conformance suite that the driver last passed.
func (d *Device) LatestConformanceVersionPassed() string {
	return d.info(opencl.CL_DEVICE_LATEST_CONFORMANCE_VERSION_PASSED).string().orZero()
}

// Available reports whether the device can take work.
func (d *Device) Available() bool { return d.info(opencl.CL_DEVICE_AVAILABLE).bool().orZero() }

// CompilerAvailable reports whether the driver can build programs from source.
func (d *Device) CompilerAvailable() bool {
	return d.info(opencl.CL_DEVICE_COMPILER_AVAILABLE).bool().orZero()
}

// LinkerAvailable reports whether the driver can link compiled programs.
func (d *Device) LinkerAvailable() bool {
	return d.info(opencl.CL_DEVICE_LINKER_AVAILABLE).bool().orZero()
}

// EndianLittle reports whether the device stores the low byte first.
func (d *Device) EndianLittle() bool { return d.info(opencl.CL_DEVICE_ENDIAN_LITTLE).bool().orZero() }

// AddressBits is the width of a device pointer: 32 or 64.
func (d *Device) AddressBits() int { return d.info(opencl.CL_DEVICE_ADDRESS_BITS).uint().orZero() }

// ExecutionCapabilities says which kinds of kernel the device runs.
func (d *Device) ExecutionCapabilities() ExecCapability {
	// Wine crashes if it is asked for the size of this one, as any other query is at first.
	var capabilities uint64
	_, _ = core.Call("clGetDeviceInfo", d.handle(), opencl.CL_DEVICE_EXECUTION_CAPABILITIES, sizeOf[uint64](), &capabilities, nil)
	return ExecCapability(capabilities)
}

// PreferredInteropUserSync reports whether the program should synchronise shared graphics objects itself.
func (d *Device) PreferredInteropUserSync() bool {
	return d.info(opencl.CL_DEVICE_PREFERRED_INTEROP_USER_SYNC).bool().orZero()
}

// PrintfBufferSize is how many bytes one launch may print.
func (d *Device) PrintfBufferSize() int {
	return d.info(opencl.CL_DEVICE_PRINTF_BUFFER_SIZE).size().orZero()
}

// ProfilingTimerResolution is the tick of event times, in nanoseconds.
func (d *Device) ProfilingTimerResolution() int {
	return d.info(opencl.CL_DEVICE_PROFILING_TIMER_RESOLUTION).size().orZero()
}

// QueueProperties is the properties that a host queue may have.
func (d *Device) QueueProperties() CommandQueueProperty {
	return number[CommandQueueProperty, uint64](d.info(opencl.CL_DEVICE_QUEUE_ON_HOST_PROPERTIES)).orZero()
}

// QueueOnDeviceProperties is the properties that a device queue may have; zero if there are none.
func (d *Device) QueueOnDeviceProperties() CommandQueueProperty {
	return number[CommandQueueProperty, uint64](d.info(opencl.CL_DEVICE_QUEUE_ON_DEVICE_PROPERTIES)).orZero()
}

// QueueOnDevicePreferredSize is the best size of a device queue, in bytes.
func (d *Device) QueueOnDevicePreferredSize() int {
	return d.info(opencl.CL_DEVICE_QUEUE_ON_DEVICE_PREFERRED_SIZE).uint().orZero()
}

// QueueOnDeviceMaxSize is the largest size of a device queue, in bytes.
func (d *Device) QueueOnDeviceMaxSize() int {
	return d.info(opencl.CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE).uint().orZero()
}

// MaxOnDeviceQueues is how many device queues a context may have.
func (d *Device) MaxOnDeviceQueues() int {
	return d.info(opencl.CL_DEVICE_MAX_ON_DEVICE_QUEUES).uint().orZero()
}

// MaxOnDeviceEvents is how many events a device queue may have in use.
func (d *Device) MaxOnDeviceEvents() int {
	return d.info(opencl.CL_DEVICE_MAX_ON_DEVICE_EVENTS).uint().orZero()
}

// DeviceEnqueueCapabilities says how kernels may enqueue kernels.
func (d *Device) DeviceEnqueueCapabilities() DeviceEnqueueCapability {
	return number[DeviceEnqueueCapability, uint64](d.info(opencl.CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES)).orZero()
}

// PartitionMaxSubDevices is how many sub-devices the device can be split into.
func (d *Device) PartitionMaxSubDevices() int {
	return d.info(opencl.CL_DEVICE_PARTITION_MAX_SUB_DEVICES).uint().orZero()
}

// PartitionAffinityDomains is the domains that [Device.CreateSubDevicesByAffinity] takes.
func (d *Device) PartitionAffinityDomains() AffinityDomain {
	return number[AffinityDomain, uint64](d.info(opencl.CL_DEVICE_PARTITION_AFFINITY_DOMAIN)).orZero()
}

// ReferenceCount is the driver's count of references, for debugging only.
func (d *Device) ReferenceCount() int {
	return d.info(opencl.CL_DEVICE_REFERENCE_COUNT).uint().orZero()
}
