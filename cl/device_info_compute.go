package cl

import "github.com/clgo-dev/clgo/cl/internal/opencl"

// MaxComputeUnits is the number of cores or multiprocessors.
func (d *Device) MaxComputeUnits() int {
	return d.info(opencl.CL_DEVICE_MAX_COMPUTE_UNITS).uint().orZero()
}

// MaxClockFrequency is the top clock rate, in MHz.
func (d *Device) MaxClockFrequency() int {
	return d.info(opencl.CL_DEVICE_MAX_CLOCK_FREQUENCY).uint().orZero()
}

// MaxWorkItemDimensions is the highest rank of a grid.
func (d *Device) MaxWorkItemDimensions() int {
	return d.info(opencl.CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS).uint().orZero()
}

// MaxWorkGroupSize is the most work-items in a group. A kernel's own limit may be lower.
func (d *Device) MaxWorkGroupSize() int {
	return d.info(opencl.CL_DEVICE_MAX_WORK_GROUP_SIZE).size().orZero()
}

// MaxWorkItemSizes is the largest group size in each dimension.
func (d *Device) MaxWorkItemSizes() []int {
	return d.info(opencl.CL_DEVICE_MAX_WORK_ITEM_SIZES).sizes().orZero()
}

// PreferredWorkGroupSizeMultiple is the number that group sizes should be a multiple of.
func (d *Device) PreferredWorkGroupSizeMultiple() int {
	return d.info(opencl.CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_MULTIPLE).size().orZero()
}

// MaxNumSubGroups is the most sub-groups in a group; zero if the device has none.
func (d *Device) MaxNumSubGroups() int {
	return d.info(opencl.CL_DEVICE_MAX_NUM_SUB_GROUPS).uint().orZero()
}

// SubGroupIndependentForwardProgress reports whether one sub-group may wait for another.
func (d *Device) SubGroupIndependentForwardProgress() bool {
	return d.info(opencl.CL_DEVICE_SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS).bool().orZero()
}

// NonUniformWorkGroupSupport reports whether a grid may end in a smaller group.
func (d *Device) NonUniformWorkGroupSupport() bool {
	return d.info(opencl.CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT).bool().orZero()
}

// WorkGroupCollectiveFunctionsSupport reports whether kernels have work_group_reduce and its kin.
func (d *Device) WorkGroupCollectiveFunctionsSupport() bool {
	return d.info(opencl.CL_DEVICE_WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT).bool().orZero()
}

// GenericAddressSpaceSupport reports whether a pointer may leave out its address space.
func (d *Device) GenericAddressSpaceSupport() bool {
	return d.info(opencl.CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT).bool().orZero()
}

// MaxParameterSize is how many bytes a kernel's arguments may take together.
func (d *Device) MaxParameterSize() int {
	return d.info(opencl.CL_DEVICE_MAX_PARAMETER_SIZE).size().orZero()
}

// MaxConstantArgs is how many constant pointers a kernel may take.
func (d *Device) MaxConstantArgs() int {
	return d.info(opencl.CL_DEVICE_MAX_CONSTANT_ARGS).uint().orZero()
}

// SingleFPConfig describes float arithmetic.
func (d *Device) SingleFPConfig() FPConfig {
	return number[FPConfig, uint64](d.info(opencl.CL_DEVICE_SINGLE_FP_CONFIG)).orZero()
}

// DoubleFPConfig describes double arithmetic; zero if the device has none.
func (d *Device) DoubleFPConfig() FPConfig {
	return number[FPConfig, uint64](d.info(opencl.CL_DEVICE_DOUBLE_FP_CONFIG)).orZero()
}

// HalfFPConfig describes half arithmetic; zero if the device has none.
func (d *Device) HalfFPConfig() FPConfig {
	return number[FPConfig, uint64](d.info(opencl.CL_DEVICE_HALF_FP_CONFIG)).orZero()
}

// AtomicMemoryCapabilities is the orders and scopes of atomic operations.
func (d *Device) AtomicMemoryCapabilities() AtomicCapability {
	return number[AtomicCapability, uint64](d.info(opencl.CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES)).orZero()
}

// AtomicFenceCapabilities is the orders and scopes of fences.
func (d *Device) AtomicFenceCapabilities() AtomicCapability {
	return number[AtomicCapability, uint64](d.info(opencl.CL_DEVICE_ATOMIC_FENCE_CAPABILITIES)).orZero()
}

// PreferredVectorWidthChar is the best length for vectors of char.
func (d *Device) PreferredVectorWidthChar() int {
	return d.info(opencl.CL_DEVICE_PREFERRED_VECTOR_WIDTH_CHAR).uint().orZero()
}

// NativeVectorWidthChar is how many char values one instruction handles.
func (d *Device) NativeVectorWidthChar() int {
	return d.info(opencl.CL_DEVICE_NATIVE_VECTOR_WIDTH_CHAR).uint().orZero()
}

// PreferredVectorWidthShort is the best length for vectors of short.
func (d *Device) PreferredVectorWidthShort() int {
	return d.info(opencl.CL_DEVICE_PREFERRED_VECTOR_WIDTH_SHORT).uint().orZero()
}

// NativeVectorWidthShort is how many short values one instruction handles.
func (d *Device) NativeVectorWidthShort() int {
	return d.info(opencl.CL_DEVICE_NATIVE_VECTOR_WIDTH_SHORT).uint().orZero()
}

// PreferredVectorWidthInt is the best length for vectors of int.
func (d *Device) PreferredVectorWidthInt() int {
	return d.info(opencl.CL_DEVICE_PREFERRED_VECTOR_WIDTH_INT).uint().orZero()
}

// NativeVectorWidthInt is how many int values one instruction handles.
func (d *Device) NativeVectorWidthInt() int {
	return d.info(opencl.CL_DEVICE_NATIVE_VECTOR_WIDTH_INT).uint().orZero()
}

// PreferredVectorWidthLong is the best length for vectors of long.
func (d *Device) PreferredVectorWidthLong() int {
	return d.info(opencl.CL_DEVICE_PREFERRED_VECTOR_WIDTH_LONG).uint().orZero()
}

// NativeVectorWidthLong is how many long values one instruction handles.
func (d *Device) NativeVectorWidthLong() int {
	return d.info(opencl.CL_DEVICE_NATIVE_VECTOR_WIDTH_LONG).uint().orZero()
}

// PreferredVectorWidthFloat is the best length for vectors of float.
func (d *Device) PreferredVectorWidthFloat() int {
	return d.info(opencl.CL_DEVICE_PREFERRED_VECTOR_WIDTH_FLOAT).uint().orZero()
}

// NativeVectorWidthFloat is how many float values one instruction handles.
func (d *Device) NativeVectorWidthFloat() int {
	return d.info(opencl.CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT).uint().orZero()
}

// PreferredVectorWidthDouble is the best length for vectors of double.
func (d *Device) PreferredVectorWidthDouble() int {
	return d.info(opencl.CL_DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE).uint().orZero()
}

// NativeVectorWidthDouble is how many double values one instruction handles.
func (d *Device) NativeVectorWidthDouble() int {
	return d.info(opencl.CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE).uint().orZero()
}

// PreferredVectorWidthHalf is the best length for vectors of half.
func (d *Device) PreferredVectorWidthHalf() int {
	return d.info(opencl.CL_DEVICE_PREFERRED_VECTOR_WIDTH_HALF).uint().orZero()
}

// NativeVectorWidthHalf is how many half values one instruction handles.
func (d *Device) NativeVectorWidthHalf() int {
	return d.info(opencl.CL_DEVICE_NATIVE_VECTOR_WIDTH_HALF).uint().orZero()
}
