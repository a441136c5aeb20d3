package cl

import "slices"

func (d *Device) info(param int) query { return ask("clGetDeviceInfo", d.handle(), param) }

// GetInfoBool reads any property of type cl_bool, given its CL_DEVICE_ number.
func (d *Device) GetInfoBool(param uint32) (bool, error) { return d.info(int(param)).bool().bare() }

// GetInfoSize reads any property of type size_t.
func (d *Device) GetInfoSize(param uint32) (int, error) { return d.info(int(param)).size().bare() }

// GetInfoString reads any property that is text.
func (d *Device) GetInfoString(param uint32) (string, error) {
	return d.info(int(param)).string().bare()
}

// GetInfoUint reads any property of type cl_uint.
func (d *Device) GetInfoUint(param uint32) (uint, error) {
	return number[uint, uint32](d.info(int(param))).bare()
}

// GetInfoUlong reads any property of type cl_ulong.
func (d *Device) GetInfoUlong(param uint32) (int64, error) { return d.info(int(param)).ulong().bare() }

// NumericVersion is the OpenCL version that the device supports.
func (d *Device) NumericVersion() Version { return parseVersion(d.Version()) }

// HasExtension reports whether name is one of the device's extensions.
func (d *Device) HasExtension(name string) bool {
	return slices.Contains(d.info(0x1030).names().orZero(), name)
}

// ExtensionsWithVersion is the set of extensions. Before OpenCL 3.0 their versions are zero.
func (d *Device) ExtensionsWithVersion() []NameVersion {
	return withVersions(d.info(0x1060), d.info(0x1030))
}

// BuiltInKernelsWithVersion is the set of built-in kernels. Before OpenCL 3.0 their versions are zero.
func (d *Device) BuiltInKernelsWithVersion() []NameVersion {
	return withVersions(d.info(0x1062), d.info(0x103F))
}

// Type says whether the device is a GPU, a CPU or something else.
func (d *Device) Type() DeviceType { return number[DeviceType, uint64](d.info(0x1000)).orZero() }

// Name is the device's product name.
func (d *Device) Name() string { return d.info(0x102B).string().orZero() }

// Vendor is who makes the device.
func (d *Device) Vendor() string { return d.info(0x102C).string().orZero() }

// VendorID is the vendor's PCI or Khronos number.
func (d *Device) VendorID() int { return d.info(0x1001).uint().orZero() }

// DriverVersion is the driver's own release number.
func (d *Device) DriverVersion() string { return d.info(0x102D).string().orZero() }

// Profile is "FULL_PROFILE" or "EMBEDDED_PROFILE".
func (d *Device) Profile() string { return d.info(0x102E).string().orZero() }

// Version is the driver's own text, which starts like "OpenCL 3.0".
func (d *Device) Version() string { return d.info(0x102F).string().orZero() }

// OpenCLCVersion names the newest backward-compatible kernel language, like "OpenCL C 1.2".
func (d *Device) OpenCLCVersion() string { return d.info(0x103D).string().orZero() }

// OpenCLCAllVersions lists the kernel languages that the compiler accepts.
func (d *Device) OpenCLCAllVersions() []NameVersion { return d.info(0x1066).nameVersions().orZero() }

// OpenCLCFeatures lists the optional features of OpenCL C 3.0 that the device has.
func (d *Device) OpenCLCFeatures() []NameVersion { return d.info(0x106F).nameVersions().orZero() }

// Extensions lists the device's extensions, separated by spaces.
func (d *Device) Extensions() string { return d.info(0x1030).string().orZero() }

// BuiltInKernels lists the kernels that need no source, separated by semicolons.
func (d *Device) BuiltInKernels() string { return d.info(0x103F).string().orZero() }

// ILVersion lists the intermediate languages, like "SPIR-V_1.2", separated by spaces.
func (d *Device) ILVersion() string { return d.info(0x105B).string().orZero() }

// ILsWithVersion lists the intermediate languages that [Context.CreateProgramWithIL] takes.
func (d *Device) ILsWithVersion() []NameVersion { return d.info(0x1061).nameVersions().orZero() }

// LatestConformanceVersionPassed names the conformance suite that the driver last passed.
func (d *Device) LatestConformanceVersionPassed() string { return d.info(0x1072).string().orZero() }

// Available reports whether the device can take work.
func (d *Device) Available() bool { return d.info(0x1027).bool().orZero() }

// CompilerAvailable reports whether the driver can build programs from source.
func (d *Device) CompilerAvailable() bool { return d.info(0x1028).bool().orZero() }

// LinkerAvailable reports whether the driver can link compiled programs.
func (d *Device) LinkerAvailable() bool { return d.info(0x103E).bool().orZero() }

// EndianLittle reports whether the device stores the low byte first.
func (d *Device) EndianLittle() bool { return d.info(0x1026).bool().orZero() }

// AddressBits is the width of a device pointer: 32 or 64.
func (d *Device) AddressBits() int { return d.info(0x100D).uint().orZero() }

// ExecutionCapabilities says which kinds of kernel the device runs.
func (d *Device) ExecutionCapabilities() ExecCapability {
	return number[ExecCapability, uint64](d.info(0x1029)).orZero()
}

// PreferredInteropUserSync reports whether the program should synchronise shared graphics objects itself.
func (d *Device) PreferredInteropUserSync() bool { return d.info(0x1048).bool().orZero() }

// PrintfBufferSize is how many bytes one launch may print.
func (d *Device) PrintfBufferSize() int { return d.info(0x1049).size().orZero() }

// ProfilingTimerResolution is the tick of event times, in nanoseconds.
func (d *Device) ProfilingTimerResolution() int { return d.info(0x1025).size().orZero() }

// QueueProperties is the properties that a host queue may have.
func (d *Device) QueueProperties() CommandQueueProperty {
	return number[CommandQueueProperty, uint64](d.info(0x102A)).orZero()
}

// QueueOnDeviceProperties is the properties that a device queue may have; zero if there are none.
func (d *Device) QueueOnDeviceProperties() CommandQueueProperty {
	return number[CommandQueueProperty, uint64](d.info(0x104E)).orZero()
}

// QueueOnDevicePreferredSize is the best size of a device queue, in bytes.
func (d *Device) QueueOnDevicePreferredSize() int { return d.info(0x104F).uint().orZero() }

// QueueOnDeviceMaxSize is the largest size of a device queue, in bytes.
func (d *Device) QueueOnDeviceMaxSize() int { return d.info(0x1050).uint().orZero() }

// MaxOnDeviceQueues is how many device queues a context may have.
func (d *Device) MaxOnDeviceQueues() int { return d.info(0x1051).uint().orZero() }

// MaxOnDeviceEvents is how many events a device queue may have in use.
func (d *Device) MaxOnDeviceEvents() int { return d.info(0x1052).uint().orZero() }

// DeviceEnqueueCapabilities says how kernels may enqueue kernels.
func (d *Device) DeviceEnqueueCapabilities() DeviceEnqueueCapability {
	return number[DeviceEnqueueCapability, uint64](d.info(0x1070)).orZero()
}

// PartitionMaxSubDevices is how many sub-devices the device can be split into.
func (d *Device) PartitionMaxSubDevices() int { return d.info(0x1043).uint().orZero() }

// PartitionAffinityDomains is the domains that [Device.CreateSubDevicesByAffinity] takes.
func (d *Device) PartitionAffinityDomains() AffinityDomain {
	return number[AffinityDomain, uint64](d.info(0x1045)).orZero()
}

// ReferenceCount is the driver's count of references, for debugging only.
func (d *Device) ReferenceCount() int { return d.info(0x1047).uint().orZero() }
