package cl

import "slices"

// A CPU's kernels work directly in memory that is given with MemUseHostPtr. Its vector instructions
// fault on an address that is not a multiple of their width, which starts at this many bytes.
const leastStrictAlignment = 16

// No type of OpenCL C is aligned to more than long16 is.
const greatestAlignment = 128

// hostAlignment is the alignment of the host memory under a memory object, or zero if it cannot
// be too little.
func (c *Context) hostAlignment(flags MemFlag, host uintptr) int {
	if flags&MemUseHostPtr == 0 || host%greatestAlignment == 0 {
		return 0
	}
	if !slices.ContainsFunc(c.devices, func(d *Device) bool { return d.cpu }) {
		return 0
	}
	return int(host & -host)
}

// checkAlignment checks that memory with this hostAlignment can hold a type that needs another.
func checkAlignment(has, needed int, typeName string) error {
	if has == 0 || has >= needed || needed < leastStrictAlignment {
		return nil
	}
	return refuse(ErrInvalidHostPtr, "the memory given with MemUseHostPtr is aligned to %d bytes, and %s needs %d; "+
		"use MemCopyHostPtr, or a slice from NewPinned", has, typeName, needed)
}
