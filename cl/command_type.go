package cl

import "github.com/clgo-dev/clgo/cl/internal/opencl"

// CommandType is what an event follows. An extension's command has its own CL_COMMAND_ number.
type CommandType int

// The commands of OpenCL itself.
const (
	CommandTypeNDRangeKernel CommandType = opencl.CL_COMMAND_NDRANGE_KERNEL + iota
	CommandTypeTask
	CommandTypeNativeKernel
	CommandTypeReadBuffer
	CommandTypeWriteBuffer
	CommandTypeCopyBuffer
	CommandTypeReadImage
	CommandTypeWriteImage
	CommandTypeCopyImage
	CommandTypeCopyImageToBuffer
	CommandTypeCopyBufferToImage
	CommandTypeMapBuffer
	CommandTypeMapImage
	CommandTypeUnmapMemObject
	CommandTypeMarker
	CommandTypeAcquireGLObjects
	CommandTypeReleaseGLObjects
	CommandTypeReadBufferRect
	CommandTypeWriteBufferRect
	CommandTypeCopyBufferRect
	CommandTypeUser
	CommandTypeBarrier
	CommandTypeMigrateMemObjects
	CommandTypeFillBuffer
	CommandTypeFillImage
	CommandTypeSVMFree
	CommandTypeSVMMemcpy
	CommandTypeSVMMemFill
	CommandTypeSVMMap
	CommandTypeSVMUnmap
	CommandTypeSVMMigrateMem
)

// String names the command, like "NDRangeKernel" or "User".
func (t CommandType) String() string {
	return enumName(t, CommandTypeNDRangeKernel, `NDRangeKernel Task NativeKernel ReadBuffer WriteBuffer CopyBuffer ReadImage
		WriteImage CopyImage CopyImageToBuffer CopyBufferToImage MapBuffer MapImage UnmapMemObject Marker
		AcquireGLObjects ReleaseGLObjects ReadBufferRect WriteBufferRect CopyBufferRect User Barrier
		MigrateMemObjects FillBuffer FillImage SVMFree SVMMemcpy SVMMemFill SVMMap SVMUnmap SVMMigrateMem`)
}
