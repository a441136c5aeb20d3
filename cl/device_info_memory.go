package cl

import "github.com/clgo-dev/clgo/cl/internal/opencl"

// GlobalMemSize is the size of the device's memory, in bytes.
func (d *Device) GlobalMemSize() int64 {
	return d.info(opencl.CL_DEVICE_GLOBAL_MEM_SIZE).ulong().orZero()
}

// MaxMemAllocSize is the size of the largest buffer, in bytes.
func (d *Device) MaxMemAllocSize() int64 {
	return d.info(opencl.CL_DEVICE_MAX_MEM_ALLOC_SIZE).ulong().orZero()
}

// HostUnifiedMemory reports whether the device works in the host's memory.
func (d *Device) HostUnifiedMemory() bool {
	return d.info(opencl.CL_DEVICE_HOST_UNIFIED_MEMORY).bool().orZero()
}

// ErrorCorrectionSupport reports whether the device's memory corrects errors.
func (d *Device) ErrorCorrectionSupport() bool {
	return d.info(opencl.CL_DEVICE_ERROR_CORRECTION_SUPPORT).bool().orZero()
}

// MemBaseAddrAlign is the alignment of a sub-buffer's origin, in bits.
func (d *Device) MemBaseAddrAlign() int {
	return d.info(opencl.CL_DEVICE_MEM_BASE_ADDR_ALIGN).uint().orZero()
}

// MinDataTypeAlignSize is the alignment that suits every type, in bytes. OpenCL 1.2 deprecated it.
func (d *Device) MinDataTypeAlignSize() int {
	return d.info(opencl.CL_DEVICE_MIN_DATA_TYPE_ALIGN_SIZE).uint().orZero()
}

// GlobalMemCacheType says whether the cache holds reads, writes or nothing.
func (d *Device) GlobalMemCacheType() MemCacheType {
	return number[MemCacheType, uint32](d.info(opencl.CL_DEVICE_GLOBAL_MEM_CACHE_TYPE)).orZero()
}

// GlobalMemCachelineSize is the size of a cache line, in bytes.
func (d *Device) GlobalMemCachelineSize() int {
	return d.info(opencl.CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE).uint().orZero()
}

// GlobalMemCacheSize is the size of the cache, in bytes.
func (d *Device) GlobalMemCacheSize() int {
	return number[int, int64](d.info(opencl.CL_DEVICE_GLOBAL_MEM_CACHE_SIZE)).orZero()
}

// MaxConstantBufferSize is the size of the largest constant argument, in bytes.
func (d *Device) MaxConstantBufferSize() int64 {
	return d.info(opencl.CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE).ulong().orZero()
}

// LocalMemType says whether local memory is hardware of its own.
func (d *Device) LocalMemType() LocalMemType {
	return number[LocalMemType, uint32](d.info(opencl.CL_DEVICE_LOCAL_MEM_TYPE)).orZero()
}

// LocalMemSize is how many bytes of local memory a group may use.
func (d *Device) LocalMemSize() int64 {
	return d.info(opencl.CL_DEVICE_LOCAL_MEM_SIZE).ulong().orZero()
}

// MaxGlobalVariableSize is the size of the largest program-scope variable, in bytes.
func (d *Device) MaxGlobalVariableSize() int {
	return d.info(opencl.CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE).size().orZero()
}

// GlobalVariablePreferredTotalSize is how many bytes of program-scope variables stay fast.
func (d *Device) GlobalVariablePreferredTotalSize() int {
	return d.info(opencl.CL_DEVICE_GLOBAL_VARIABLE_PREFERRED_TOTAL_SIZE).size().orZero()
}

// SVMCapabilities is the kinds of shared virtual memory; zero if there is none.
func (d *Device) SVMCapabilities() SVMCapability {
	return number[SVMCapability, uint64](d.info(opencl.CL_DEVICE_SVM_CAPABILITIES)).orZero()
}

// PreferredPlatformAtomicAlignment is the best alignment of SVM atomics, in bytes; zero means natural.
func (d *Device) PreferredPlatformAtomicAlignment() int {
	return d.info(opencl.CL_DEVICE_PREFERRED_PLATFORM_ATOMIC_ALIGNMENT).uint().orZero()
}

// PreferredGlobalAtomicAlignment is the best alignment of global atomics, in bytes; zero means natural.
func (d *Device) PreferredGlobalAtomicAlignment() int {
	return d.info(opencl.CL_DEVICE_PREFERRED_GLOBAL_ATOMIC_ALIGNMENT).uint().orZero()
}

// PreferredLocalAtomicAlignment is the best alignment of local atomics, in bytes; zero means natural.
func (d *Device) PreferredLocalAtomicAlignment() int {
	return d.info(opencl.CL_DEVICE_PREFERRED_LOCAL_ATOMIC_ALIGNMENT).uint().orZero()
}

// PipeSupport reports whether an OpenCL 3.0 device has pipes.
func (d *Device) PipeSupport() bool { return d.info(opencl.CL_DEVICE_PIPE_SUPPORT).bool().orZero() }

// MaxPipeArgs is how many pipes a kernel may take; zero if the device has none.
func (d *Device) MaxPipeArgs() int { return d.info(opencl.CL_DEVICE_MAX_PIPE_ARGS).uint().orZero() }

// PipeMaxActiveReservations is how many reservations a work-item may hold on one pipe.
func (d *Device) PipeMaxActiveReservations() int {
	return d.info(opencl.CL_DEVICE_PIPE_MAX_ACTIVE_RESERVATIONS).uint().orZero()
}

// PipeMaxPacketSize is the size of the largest packet, in bytes.
func (d *Device) PipeMaxPacketSize() int {
	return d.info(opencl.CL_DEVICE_PIPE_MAX_PACKET_SIZE).uint().orZero()
}

// ImageSupport reports whether the device has images and samplers.
func (d *Device) ImageSupport() bool { return d.info(opencl.CL_DEVICE_IMAGE_SUPPORT).bool().orZero() }

// MaxReadImageArgs is how many read_only images a kernel may take.
func (d *Device) MaxReadImageArgs() int {
	return d.info(opencl.CL_DEVICE_MAX_READ_IMAGE_ARGS).uint().orZero()
}

// MaxWriteImageArgs is how many write_only images a kernel may take.
func (d *Device) MaxWriteImageArgs() int {
	return d.info(opencl.CL_DEVICE_MAX_WRITE_IMAGE_ARGS).uint().orZero()
}

// MaxReadWriteImageArgs is how many read_write images a kernel may take.
func (d *Device) MaxReadWriteImageArgs() int {
	return d.info(opencl.CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS).uint().orZero()
}

// MaxSamplers is how many samplers a kernel may use.
func (d *Device) MaxSamplers() int { return d.info(opencl.CL_DEVICE_MAX_SAMPLERS).uint().orZero() }

// Image2DMaxWidth is the widest 1D or 2D image, in pixels.
func (d *Device) Image2DMaxWidth() int {
	return d.info(opencl.CL_DEVICE_IMAGE2D_MAX_WIDTH).size().orZero()
}

// Image2DMaxHeight is the tallest 2D image, in pixels.
func (d *Device) Image2DMaxHeight() int {
	return d.info(opencl.CL_DEVICE_IMAGE2D_MAX_HEIGHT).size().orZero()
}

// Image3DMaxWidth is the widest 3D image, in pixels.
func (d *Device) Image3DMaxWidth() int {
	return d.info(opencl.CL_DEVICE_IMAGE3D_MAX_WIDTH).size().orZero()
}

// Image3DMaxHeight is the tallest 3D image, in pixels.
func (d *Device) Image3DMaxHeight() int {
	return d.info(opencl.CL_DEVICE_IMAGE3D_MAX_HEIGHT).size().orZero()
}

// Image3DMaxDepth is the deepest 3D image, in pixels.
func (d *Device) Image3DMaxDepth() int {
	return d.info(opencl.CL_DEVICE_IMAGE3D_MAX_DEPTH).size().orZero()
}

// ImageMaxBufferSize is the widest 1D image over a buffer, in pixels.
func (d *Device) ImageMaxBufferSize() int {
	return d.info(opencl.CL_DEVICE_IMAGE_MAX_BUFFER_SIZE).size().orZero()
}

// ImageMaxArraySize is the most images in an image array.
func (d *Device) ImageMaxArraySize() int {
	return d.info(opencl.CL_DEVICE_IMAGE_MAX_ARRAY_SIZE).size().orZero()
}

// ImagePitchAlignment is what the rows of a 2D image over a buffer align to, in pixels.
func (d *Device) ImagePitchAlignment() int {
	return d.info(opencl.CL_DEVICE_IMAGE_PITCH_ALIGNMENT).uint().orZero()
}

// ImageBaseAddressAlignment is what the host memory of a 2D image over a buffer aligns to, in pixels.
func (d *Device) ImageBaseAddressAlignment() int {
	return d.info(opencl.CL_DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT).uint().orZero()
}
