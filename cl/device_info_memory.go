package cl

// GlobalMemSize is the size of the device's memory, in bytes.
func (d *Device) GlobalMemSize() int64 { return d.info(0x101F).ulong().orZero() }

// MaxMemAllocSize is the size of the largest buffer, in bytes.
func (d *Device) MaxMemAllocSize() int64 { return d.info(0x1010).ulong().orZero() }

// HostUnifiedMemory reports whether the device works in the host's memory.
func (d *Device) HostUnifiedMemory() bool { return d.info(0x1035).bool().orZero() }

// ErrorCorrectionSupport reports whether the device's memory corrects errors.
func (d *Device) ErrorCorrectionSupport() bool { return d.info(0x1024).bool().orZero() }

// MemBaseAddrAlign is the alignment of a sub-buffer's origin, in bits.
func (d *Device) MemBaseAddrAlign() int { return d.info(0x1019).uint().orZero() }

// MinDataTypeAlignSize is the alignment that suits every type, in bytes. OpenCL 1.2 deprecated it.
func (d *Device) MinDataTypeAlignSize() int { return d.info(0x101A).uint().orZero() }

// GlobalMemCacheType says whether the cache holds reads, writes or nothing.
func (d *Device) GlobalMemCacheType() MemCacheType {
	return number[MemCacheType, uint32](d.info(0x101C)).orZero()
}

// GlobalMemCachelineSize is the size of a cache line, in bytes.
func (d *Device) GlobalMemCachelineSize() int { return d.info(0x101D).uint().orZero() }

// GlobalMemCacheSize is the size of the cache, in bytes.
func (d *Device) GlobalMemCacheSize() int { return number[int, int64](d.info(0x101E)).orZero() }

// MaxConstantBufferSize is the size of the largest constant argument, in bytes.
func (d *Device) MaxConstantBufferSize() int64 { return d.info(0x1020).ulong().orZero() }

// LocalMemType says whether local memory is hardware of its own.
func (d *Device) LocalMemType() LocalMemType {
	return number[LocalMemType, uint32](d.info(0x1022)).orZero()
}

// LocalMemSize is how many bytes of local memory a group may use.
func (d *Device) LocalMemSize() int64 { return d.info(0x1023).ulong().orZero() }

// MaxGlobalVariableSize is the size of the largest program-scope variable, in bytes.
func (d *Device) MaxGlobalVariableSize() int { return d.info(0x104D).size().orZero() }

// GlobalVariablePreferredTotalSize is how many bytes of program-scope variables stay fast.
func (d *Device) GlobalVariablePreferredTotalSize() int { return d.info(0x1054).size().orZero() }

// SVMCapabilities is the kinds of shared virtual memory; zero if there is none.
func (d *Device) SVMCapabilities() SVMCapability {
	return number[SVMCapability, uint64](d.info(0x1053)).orZero()
}

// PreferredPlatformAtomicAlignment is the best alignment of SVM atomics, in bytes; zero means natural.
func (d *Device) PreferredPlatformAtomicAlignment() int { return d.info(0x1058).uint().orZero() }

// PreferredGlobalAtomicAlignment is the best alignment of global atomics, in bytes; zero means natural.
func (d *Device) PreferredGlobalAtomicAlignment() int { return d.info(0x1059).uint().orZero() }

// PreferredLocalAtomicAlignment is the best alignment of local atomics, in bytes; zero means natural.
func (d *Device) PreferredLocalAtomicAlignment() int { return d.info(0x105A).uint().orZero() }

// PipeSupport reports whether an OpenCL 3.0 device has pipes.
func (d *Device) PipeSupport() bool { return d.info(0x1071).bool().orZero() }

// MaxPipeArgs is how many pipes a kernel may take; zero if the device has none.
func (d *Device) MaxPipeArgs() int { return d.info(0x1055).uint().orZero() }

// PipeMaxActiveReservations is how many reservations a work-item may hold on one pipe.
func (d *Device) PipeMaxActiveReservations() int { return d.info(0x1056).uint().orZero() }

// PipeMaxPacketSize is the size of the largest packet, in bytes.
func (d *Device) PipeMaxPacketSize() int { return d.info(0x1057).uint().orZero() }

// ImageSupport reports whether the device has images and samplers.
func (d *Device) ImageSupport() bool { return d.info(0x1016).bool().orZero() }

// MaxReadImageArgs is how many read_only images a kernel may take.
func (d *Device) MaxReadImageArgs() int { return d.info(0x100E).uint().orZero() }

// MaxWriteImageArgs is how many write_only images a kernel may take.
func (d *Device) MaxWriteImageArgs() int { return d.info(0x100F).uint().orZero() }

// MaxReadWriteImageArgs is how many read_write images a kernel may take.
func (d *Device) MaxReadWriteImageArgs() int { return d.info(0x104C).uint().orZero() }

// MaxSamplers is how many samplers a kernel may use.
func (d *Device) MaxSamplers() int { return d.info(0x1018).uint().orZero() }

// Image2DMaxWidth is the widest 1D or 2D image, in pixels.
func (d *Device) Image2DMaxWidth() int { return d.info(0x1011).size().orZero() }

// Image2DMaxHeight is the tallest 2D image, in pixels.
func (d *Device) Image2DMaxHeight() int { return d.info(0x1012).size().orZero() }

// Image3DMaxWidth is the widest 3D image, in pixels.
func (d *Device) Image3DMaxWidth() int { return d.info(0x1013).size().orZero() }

// Image3DMaxHeight is the tallest 3D image, in pixels.
func (d *Device) Image3DMaxHeight() int { return d.info(0x1014).size().orZero() }

// Image3DMaxDepth is the deepest 3D image, in pixels.
func (d *Device) Image3DMaxDepth() int { return d.info(0x1015).size().orZero() }

// ImageMaxBufferSize is the widest 1D image over a buffer, in pixels.
func (d *Device) ImageMaxBufferSize() int { return d.info(0x1040).size().orZero() }

// ImageMaxArraySize is the most images in an image array.
func (d *Device) ImageMaxArraySize() int { return d.info(0x1041).size().orZero() }

// ImagePitchAlignment is what the rows of a 2D image over a buffer align to, in pixels.
func (d *Device) ImagePitchAlignment() int { return d.info(0x104A).uint().orZero() }

// ImageBaseAddressAlignment is what the host memory of a 2D image over a buffer aligns to, in pixels.
func (d *Device) ImageBaseAddressAlignment() int { return d.info(0x104B).uint().orZero() }
