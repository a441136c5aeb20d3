package cl

import "github.com/clgo-dev/clgo/cl/internal/opencl"

// DeviceType is a set of kinds of device.
type DeviceType uint

// The kinds of device. DeviceTypeDefault is the one that the platform prefers.
const (
	DeviceTypeDefault DeviceType = 1 << iota
	DeviceTypeCPU
	DeviceTypeGPU
	DeviceTypeAccelerator
	DeviceTypeCustom
	DeviceTypeAll DeviceType = opencl.CL_DEVICE_TYPE_ALL
)

// String joins the kinds' names with "|".
func (t DeviceType) String() string {
	if t == DeviceTypeAll {
		return "All"
	}
	return flagNames(t, "Default CPU GPU Accelerator Custom")
}

// FPConfig is a set of properties of a floating-point type.
type FPConfig int

// What a floating-point type may support.
const (
	FPConfigDenorm FPConfig = 1 << iota
	FPConfigInfNaN
	FPConfigRoundToNearest
	FPConfigRoundToZero
	FPConfigRoundToInf
	FPConfigFMA
	FPConfigSoftFloat
	FPConfigCorrectlyRoundedDivideSqrt
)

// String joins the properties' names with "|".
func (c FPConfig) String() string {
	return flagNames(c, "Denorm InfNaN RoundToNearest RoundToZero RoundToInf FMA SoftFloat CorrectlyRoundedDivideSqrt")
}

// ExecCapability is a set of kinds of kernel.
type ExecCapability int

// The kinds of kernel: OpenCL C, and a C function of the host.
const (
	ExecCapabilityKernel ExecCapability = 1 << iota
	ExecCapabilityNativeKernel
)

// String joins the kinds' names with "|".
func (c ExecCapability) String() string { return flagNames(c, "Kernel NativeKernel") }

// LocalMemType says where a device keeps local memory.
type LocalMemType int

// Local memory is absent, hardware of its own, or a part of global memory.
const (
	LocalMemTypeNone LocalMemType = iota
	LocalMemTypeLocal
	LocalMemTypeGlobal
)

// String is the constant's name without its prefix.
func (t LocalMemType) String() string { return enumName(t, 0, "None Local Global") }

// MemCacheType says what the cache of global memory holds.
type MemCacheType int

// The kinds of cache.
const (
	MemCacheTypeNone MemCacheType = iota
	MemCacheTypeReadOnlyCache
	MemCacheTypeReadWriteCache
)

// String is "None", "ReadOnly" or "ReadWrite".
func (t MemCacheType) String() string { return enumName(t, 0, "None ReadOnly ReadWrite") }

// SVMCapability is a set of kinds of shared virtual memory.
type SVMCapability int

// Coarse memory needs mapping before the host uses it, and fine memory does not.
const (
	SVMCoarseGrainBuffer SVMCapability = 1 << iota
	SVMFineGrainBuffer
	SVMFineGrainSystem
	SVMAtomics
)

// String joins the flags' names with "|".
func (c SVMCapability) String() string {
	return flagNames(c, "CoarseGrainBuffer FineGrainBuffer FineGrainSystem Atomics")
}

// AtomicCapability is a set of memory orders and scopes.
type AtomicCapability int

// The memory orders and scopes of OpenCL C.
const (
	AtomicOrderRelaxed AtomicCapability = 1 << iota
	AtomicOrderAcqRel
	AtomicOrderSeqCst
	AtomicScopeWorkItem
	AtomicScopeWorkGroup
	AtomicScopeDevice
	AtomicScopeAllDevices
)

// String joins the flags' names with "|".
func (c AtomicCapability) String() string {
	return flagNames(c, "OrderRelaxed OrderAcqRel OrderSeqCst ScopeWorkItem ScopeWorkGroup ScopeDevice ScopeAllDevices")
}

// DeviceEnqueueCapability is a set of features of queues on the device.
type DeviceEnqueueCapability int

// Kernels can enqueue kernels, and the queue that they use by default can be replaced.
const (
	DeviceQueueSupported DeviceEnqueueCapability = 1 << iota
	DeviceQueueReplaceableDefault
)

// String joins the flags' names with "|".
func (c DeviceEnqueueCapability) String() string { return flagNames(c, "Supported ReplaceableDefault") }

// AffinityDomain is a set of levels of the memory hierarchy, along which a device can be split.
type AffinityDomain int

// The levels. AffinityNextPartitionable is the outermost that can still be split.
const (
	AffinityNUMA AffinityDomain = 1 << iota
	AffinityL4Cache
	AffinityL3Cache
	AffinityL2Cache
	AffinityL1Cache
	AffinityNextPartitionable
)

// String joins the flags' names with "|".
func (d AffinityDomain) String() string {
	return flagNames(d, "NUMA L4Cache L3Cache L2Cache L1Cache NextPartitionable")
}
