// Package compat holds clgo to the API of github.com/jgillich/go-opencl/cl.
package compat

import (
	"image"
	"testing"
	"unsafe"

	"github.com/clgo-dev/clgo/cl"
)

// This file compiles only while every one of go-opencl's names exists with its type.

func isInt[T ~int]()       {}
func isUint[T ~uint]()     {}
func isString[T ~string]() {}

var (
	_ *int                = &new(cl.ErrUnsupportedArgumentType).Index
	_ *any                = &new(cl.ErrUnsupportedArgumentType).Value
	_ *int                = &new(cl.ImageDescription).ArraySize
	_ **cl.MemObject      = &new(cl.ImageDescription).Buffer
	_ *int                = &new(cl.ImageDescription).Depth
	_ *int                = &new(cl.ImageDescription).Height
	_ *int                = &new(cl.ImageDescription).NumMipLevels
	_ *int                = &new(cl.ImageDescription).NumSamples
	_ *int                = &new(cl.ImageDescription).RowPitch
	_ *int                = &new(cl.ImageDescription).SlicePitch
	_ *cl.MemObjectType   = &new(cl.ImageDescription).Type
	_ *int                = &new(cl.ImageDescription).Width
	_ *cl.ChannelDataType = &new(cl.ImageFormat).ChannelDataType
	_ *cl.ChannelOrder    = &new(cl.ImageFormat).ChannelOrder
	_                     = isString[cl.BuildError]
	_                     = isInt[cl.ChannelDataType]
	_                     = isInt[cl.ChannelOrder]
	_                     = isInt[cl.CommandQueueProperty]
	_                     = isInt[cl.CommmandExecStatus]
	_                     = isUint[cl.DeviceType]
	_                     = isInt[cl.ErrOther]
	_                     = isInt[cl.ExecCapability]
	_                     = isInt[cl.FPConfig]
	_                     = isInt[cl.LocalBuffer]
	_                     = isInt[cl.LocalMemType]
	_                     = isInt[cl.MapFlag]
	_                     = isInt[cl.MemCacheType]
	_                     = isInt[cl.MemFlag]
	_                     = isInt[cl.MemObjectType]
	_                     = isInt[cl.ProfilingInfo]
)

var (
	_ func([]*cl.Device) (*cl.Context, error)                                                                                      = cl.CreateContext
	_ func(*cl.Platform, cl.DeviceType) ([]*cl.Device, error)                                                                      = cl.GetDevices
	_ func() ([]*cl.Platform, error)                                                                                               = cl.GetPlatforms
	_ func([]*cl.Event) error                                                                                                      = cl.WaitForEvents
	_ func(*cl.CommandQueue, []*cl.Event) (*cl.Event, error)                                                                       = (*cl.CommandQueue).EnqueueBarrierWithWaitList
	_ func(*cl.CommandQueue, *cl.MemObject, *cl.MemObject, int, int, int, []*cl.Event) (*cl.Event, error)                          = (*cl.CommandQueue).EnqueueCopyBuffer
	_ func(*cl.CommandQueue, *cl.MemObject, unsafe.Pointer, int, int, int, []*cl.Event) (*cl.Event, error)                         = (*cl.CommandQueue).EnqueueFillBuffer
	_ func(*cl.CommandQueue, *cl.MemObject, bool, cl.MapFlag, int, int, []*cl.Event) (*cl.MappedMemObject, *cl.Event, error)       = (*cl.CommandQueue).EnqueueMapBuffer
	_ func(*cl.CommandQueue, *cl.MemObject, bool, cl.MapFlag, [3]int, [3]int, []*cl.Event) (*cl.MappedMemObject, *cl.Event, error) = (*cl.CommandQueue).EnqueueMapImage
	_ func(*cl.CommandQueue, []*cl.Event) (*cl.Event, error)                                                                       = (*cl.CommandQueue).EnqueueMarkerWithWaitList
	_ func(*cl.CommandQueue, *cl.Kernel, []int, []int, []int, []*cl.Event) (*cl.Event, error)                                      = (*cl.CommandQueue).EnqueueNDRangeKernel
	_ func(*cl.CommandQueue, *cl.MemObject, bool, int, int, unsafe.Pointer, []*cl.Event) (*cl.Event, error)                        = (*cl.CommandQueue).EnqueueReadBuffer
	_ func(*cl.CommandQueue, *cl.MemObject, bool, int, []float32, []*cl.Event) (*cl.Event, error)                                  = (*cl.CommandQueue).EnqueueReadBufferFloat32
	_ func(*cl.CommandQueue, *cl.MemObject, bool, [3]int, [3]int, int, int, []byte, []*cl.Event) (*cl.Event, error)                = (*cl.CommandQueue).EnqueueReadImage
	_ func(*cl.CommandQueue, *cl.Kernel, []*cl.Event) (*cl.Event, error)                                                           = (*cl.CommandQueue).EnqueueTask
	_ func(*cl.CommandQueue, *cl.MemObject, *cl.MappedMemObject, []*cl.Event) (*cl.Event, error)                                   = (*cl.CommandQueue).EnqueueUnmapMemObject
	_ func(*cl.CommandQueue, *cl.MemObject, bool, int, int, unsafe.Pointer, []*cl.Event) (*cl.Event, error)                        = (*cl.CommandQueue).EnqueueWriteBuffer
	_ func(*cl.CommandQueue, *cl.MemObject, bool, int, []float32, []*cl.Event) (*cl.Event, error)                                  = (*cl.CommandQueue).EnqueueWriteBufferFloat32
	_ func(*cl.CommandQueue, *cl.MemObject, bool, [3]int, [3]int, int, int, []byte, []*cl.Event) (*cl.Event, error)                = (*cl.CommandQueue).EnqueueWriteImage
	_ func(*cl.CommandQueue) error                                                                                                 = (*cl.CommandQueue).Finish
	_ func(*cl.CommandQueue) error                                                                                                 = (*cl.CommandQueue).Flush
	_ func(*cl.CommandQueue)                                                                                                       = (*cl.CommandQueue).Release
	_ func(*cl.Context, cl.MemFlag, []byte) (*cl.MemObject, error)                                                                 = (*cl.Context).CreateBuffer
	_ func(*cl.Context, cl.MemFlag, []float32) (*cl.MemObject, error)                                                              = (*cl.Context).CreateBufferFloat32
	_ func(*cl.Context, cl.MemFlag, int, unsafe.Pointer) (*cl.MemObject, error)                                                    = (*cl.Context).CreateBufferUnsafe
	_ func(*cl.Context, *cl.Device, cl.CommandQueueProperty) (*cl.CommandQueue, error)                                             = (*cl.Context).CreateCommandQueue
	_ func(*cl.Context, cl.MemFlag, int) (*cl.MemObject, error)                                                                    = (*cl.Context).CreateEmptyBuffer
	_ func(*cl.Context, cl.MemFlag, int) (*cl.MemObject, error)                                                                    = (*cl.Context).CreateEmptyBufferFloat32
	_ func(*cl.Context, cl.MemFlag, cl.ImageFormat, cl.ImageDescription, []byte) (*cl.MemObject, error)                            = (*cl.Context).CreateImage
	_ func(*cl.Context, cl.MemFlag, image.Image) (*cl.MemObject, error)                                                            = (*cl.Context).CreateImageFromImage
	_ func(*cl.Context, cl.MemFlag, int, int, cl.ChannelOrder, cl.ChannelDataType, []byte) (*cl.MemObject, error)                  = (*cl.Context).CreateImageSimple
	_ func(*cl.Context, []string) (*cl.Program, error)                                                                             = (*cl.Context).CreateProgramWithSource
	_ func(*cl.Context) (*cl.Event, error)                                                                                         = (*cl.Context).CreateUserEvent
	_ func(*cl.Context, cl.MemFlag, cl.MemObjectType) ([]cl.ImageFormat, error)                                                    = (*cl.Context).GetSupportedImageFormats
	_ func(*cl.Context)                                                                                                            = (*cl.Context).Release
	_ func(*cl.Device) int                                                                                                         = (*cl.Device).AddressBits
	_ func(*cl.Device) bool                                                                                                        = (*cl.Device).Available
	_ func(*cl.Device) string                                                                                                      = (*cl.Device).BuiltInKernels
	_ func(*cl.Device) bool                                                                                                        = (*cl.Device).CompilerAvailable
	_ func(*cl.Device) cl.FPConfig                                                                                                 = (*cl.Device).DoubleFPConfig
	_ func(*cl.Device) string                                                                                                      = (*cl.Device).DriverVersion
	_ func(*cl.Device) bool                                                                                                        = (*cl.Device).EndianLittle
	_ func(*cl.Device) bool                                                                                                        = (*cl.Device).ErrorCorrectionSupport
	_ func(*cl.Device) cl.ExecCapability                                                                                           = (*cl.Device).ExecutionCapabilities
	_ func(*cl.Device) string                                                                                                      = (*cl.Device).Extensions
	_ func(*cl.Device, uint32) (bool, error)                                                                                       = (*cl.Device).GetInfoBool
	_ func(*cl.Device, uint32) (int, error)                                                                                        = (*cl.Device).GetInfoSize
	_ func(*cl.Device, uint32) (string, error)                                                                                     = (*cl.Device).GetInfoString
	_ func(*cl.Device, uint32) (uint, error)                                                                                       = (*cl.Device).GetInfoUint
	_ func(*cl.Device, uint32) (int64, error)                                                                                      = (*cl.Device).GetInfoUlong
	_ func(*cl.Device) int                                                                                                         = (*cl.Device).GlobalMemCacheSize
	_ func(*cl.Device) cl.MemCacheType                                                                                             = (*cl.Device).GlobalMemCacheType
	_ func(*cl.Device) int                                                                                                         = (*cl.Device).GlobalMemCachelineSize
	_ func(*cl.Device) int64                                                                                                       = (*cl.Device).GlobalMemSize
	_ func(*cl.Device) cl.FPConfig                                                                                                 = (*cl.Device).HalfFPConfig
	_ func(*cl.Device) bool                                                                                                        = (*cl.Device).HostUnifiedMemory
	_ func(*cl.Device) int                                                                                                         = (*cl.Device).Image2DMaxHeight
	_ func(*cl.Device) int                                                                                                         = (*cl.Device).Image2DMaxWidth
	_ func(*cl.Device) int                                                                                                         = (*cl.Device).Image3DMaxDepth
	_ func(*cl.Device) int                                                                                                         = (*cl.Device).Image3DMaxHeight
	_ func(*cl.Device) int                                                                                                         = (*cl.Device).Image3DMaxWidth
	_ func(*cl.Device) int                                                                                                         = (*cl.Device).ImageMaxArraySize
	_ func(*cl.Device) int                                                                                                         = (*cl.Device).ImageMaxBufferSize
	_ func(*cl.Device) bool                                                                                                        = (*cl.Device).ImageSupport
	_ func(*cl.Device) bool                                                                                                        = (*cl.Device).LinkerAvailable
	_ func(*cl.Device) int64                                                                                                       = (*cl.Device).LocalMemSize
	_ func(*cl.Device) cl.LocalMemType                                                                                             = (*cl.Device).LocalMemType
	_ func(*cl.Device) int                                                                                                         = (*cl.Device).MaxClockFrequency
	_ func(*cl.Device) int                                                                                                         = (*cl.Device).MaxComputeUnits
	_ func(*cl.Device) int                                                                                                         = (*cl.Device).MaxConstantArgs
	_ func(*cl.Device) int64                                                                                                       = (*cl.Device).MaxConstantBufferSize
	_ func(*cl.Device) int64                                                                                                       = (*cl.Device).MaxMemAllocSize
	_ func(*cl.Device) int                                                                                                         = (*cl.Device).MaxParameterSize
	_ func(*cl.Device) int                                                                                                         = (*cl.Device).MaxReadImageArgs
	_ func(*cl.Device) int                                                                                                         = (*cl.Device).MaxSamplers
	_ func(*cl.Device) int                                                                                                         = (*cl.Device).MaxWorkGroupSize
	_ func(*cl.Device) int                                                                                                         = (*cl.Device).MaxWorkItemDimensions
	_ func(*cl.Device) []int                                                                                                       = (*cl.Device).MaxWorkItemSizes
	_ func(*cl.Device) int                                                                                                         = (*cl.Device).MaxWriteImageArgs
	_ func(*cl.Device) int                                                                                                         = (*cl.Device).MemBaseAddrAlign
	_ func(*cl.Device) string                                                                                                      = (*cl.Device).Name
	_ func(*cl.Device) int                                                                                                         = (*cl.Device).NativeVectorWidthChar
	_ func(*cl.Device) int                                                                                                         = (*cl.Device).NativeVectorWidthDouble
	_ func(*cl.Device) int                                                                                                         = (*cl.Device).NativeVectorWidthFloat
	_ func(*cl.Device) int                                                                                                         = (*cl.Device).NativeVectorWidthHalf
	_ func(*cl.Device) int                                                                                                         = (*cl.Device).NativeVectorWidthInt
	_ func(*cl.Device) int                                                                                                         = (*cl.Device).NativeVectorWidthLong
	_ func(*cl.Device) int                                                                                                         = (*cl.Device).NativeVectorWidthShort
	_ func(*cl.Device) string                                                                                                      = (*cl.Device).OpenCLCVersion
	_ func(*cl.Device) *cl.Device                                                                                                  = (*cl.Device).ParentDevice
	_ func(*cl.Device) int                                                                                                         = (*cl.Device).PreferredVectorWidthChar
	_ func(*cl.Device) int                                                                                                         = (*cl.Device).PreferredVectorWidthDouble
	_ func(*cl.Device) int                                                                                                         = (*cl.Device).PreferredVectorWidthFloat
	_ func(*cl.Device) int                                                                                                         = (*cl.Device).PreferredVectorWidthHalf
	_ func(*cl.Device) int                                                                                                         = (*cl.Device).PreferredVectorWidthInt
	_ func(*cl.Device) int                                                                                                         = (*cl.Device).PreferredVectorWidthLong
	_ func(*cl.Device) int                                                                                                         = (*cl.Device).PreferredVectorWidthShort
	_ func(*cl.Device) string                                                                                                      = (*cl.Device).Profile
	_ func(*cl.Device) int                                                                                                         = (*cl.Device).ProfilingTimerResolution
	_ func(*cl.Device) cl.DeviceType                                                                                               = (*cl.Device).Type
	_ func(*cl.Device) string                                                                                                      = (*cl.Device).Vendor
	_ func(*cl.Device) string                                                                                                      = (*cl.Device).Version
	_ func(*cl.Event, cl.ProfilingInfo) (int64, error)                                                                             = (*cl.Event).GetEventProfilingInfo
	_ func(*cl.Event)                                                                                                              = (*cl.Event).Release
	_ func(*cl.Event, int) error                                                                                                   = (*cl.Event).SetUserEventStatus
	_ func(*cl.Kernel, int) (string, error)                                                                                        = (*cl.Kernel).ArgName
	_ func(*cl.Kernel) (int, error)                                                                                                = (*cl.Kernel).NumArgs
	_ func(*cl.Kernel, *cl.Device) (int, error)                                                                                    = (*cl.Kernel).PreferredWorkGroupSizeMultiple
	_ func(*cl.Kernel)                                                                                                             = (*cl.Kernel).Release
	_ func(*cl.Kernel, int, any) error                                                                                             = (*cl.Kernel).SetArg
	_ func(*cl.Kernel, int, *cl.MemObject) error                                                                                   = (*cl.Kernel).SetArgBuffer
	_ func(*cl.Kernel, int, float32) error                                                                                         = (*cl.Kernel).SetArgFloat32
	_ func(*cl.Kernel, int, int32) error                                                                                           = (*cl.Kernel).SetArgInt32
	_ func(*cl.Kernel, int, int64) error                                                                                           = (*cl.Kernel).SetArgInt64
	_ func(*cl.Kernel, int, int8) error                                                                                            = (*cl.Kernel).SetArgInt8
	_ func(*cl.Kernel, int, int) error                                                                                             = (*cl.Kernel).SetArgLocal
	_ func(*cl.Kernel, int, uint32) error                                                                                          = (*cl.Kernel).SetArgUint32
	_ func(*cl.Kernel, int, uint64) error                                                                                          = (*cl.Kernel).SetArgUint64
	_ func(*cl.Kernel, int, uint8) error                                                                                           = (*cl.Kernel).SetArgUint8
	_ func(*cl.Kernel, int, int, unsafe.Pointer) error                                                                             = (*cl.Kernel).SetArgUnsafe
	_ func(*cl.Kernel, ...any) error                                                                                               = (*cl.Kernel).SetArgs
	_ func(*cl.Kernel, *cl.Device) (int, error)                                                                                    = (*cl.Kernel).WorkGroupSize
	_ func(*cl.MappedMemObject) []byte                                                                                             = (*cl.MappedMemObject).ByteSlice
	_ func(*cl.MappedMemObject) unsafe.Pointer                                                                                     = (*cl.MappedMemObject).Ptr
	_ func(*cl.MappedMemObject) int                                                                                                = (*cl.MappedMemObject).RowPitch
	_ func(*cl.MappedMemObject) int                                                                                                = (*cl.MappedMemObject).Size
	_ func(*cl.MappedMemObject) int                                                                                                = (*cl.MappedMemObject).SlicePitch
	_ func(*cl.MemObject)                                                                                                          = (*cl.MemObject).Release
	_ func(*cl.Platform) string                                                                                                    = (*cl.Platform).Extensions
	_ func(*cl.Platform, cl.DeviceType) ([]*cl.Device, error)                                                                      = (*cl.Platform).GetDevices
	_ func(*cl.Platform) string                                                                                                    = (*cl.Platform).Name
	_ func(*cl.Platform) string                                                                                                    = (*cl.Platform).Profile
	_ func(*cl.Platform) string                                                                                                    = (*cl.Platform).Vendor
	_ func(*cl.Platform) string                                                                                                    = (*cl.Platform).Version
	_ func(*cl.Program, []*cl.Device, string) error                                                                                = (*cl.Program).BuildProgram
	_ func(*cl.Program, string) (*cl.Kernel, error)                                                                                = (*cl.Program).CreateKernel
	_ func(*cl.Program)                                                                                                            = (*cl.Program).Release
	_ func(cl.BuildError) string                                                                                                   = (cl.BuildError).Error
	_ func(cl.ChannelDataType) string                                                                                              = (cl.ChannelDataType).String
	_ func(cl.ChannelOrder) string                                                                                                 = (cl.ChannelOrder).String
	_ func(cl.DeviceType) string                                                                                                   = (cl.DeviceType).String
	_ func(cl.ErrOther) string                                                                                                     = (cl.ErrOther).Error
	_ func(cl.ErrUnsupportedArgumentType) string                                                                                   = (cl.ErrUnsupportedArgumentType).Error
	_ func(cl.ExecCapability) string                                                                                               = (cl.ExecCapability).String
	_ func(cl.FPConfig) string                                                                                                     = (cl.FPConfig).String
	_ func(cl.LocalMemType) string                                                                                                 = (cl.LocalMemType).String
	_ func(cl.MemCacheType) string                                                                                                 = (cl.MemCacheType).String
)

func distinct[T comparable](t *testing.T, values ...T) {
	t.Helper()
	seen := map[T]bool{}
	for _, value := range values {
		if seen[value] {
			t.Errorf("two names have the value %v", value)
		}
		seen[value] = true
	}
}

func TestConstantsAndErrorsAreDistinct(t *testing.T) {
	distinct[cl.ChannelDataType](t,
		cl.ChannelDataTypeFloat, cl.ChannelDataTypeHalfFloat, cl.ChannelDataTypeSFixed14Apple,
		cl.ChannelDataTypeSNormInt16, cl.ChannelDataTypeSNormInt8, cl.ChannelDataTypeSignedInt16,
		cl.ChannelDataTypeSignedInt32, cl.ChannelDataTypeSignedInt8, cl.ChannelDataTypeUNormInt101010,
		cl.ChannelDataTypeUNormInt16, cl.ChannelDataTypeUNormInt24, cl.ChannelDataTypeUNormInt8,
		cl.ChannelDataTypeUNormShort555, cl.ChannelDataTypeUNormShort565, cl.ChannelDataTypeUnsignedInt16,
		cl.ChannelDataTypeUnsignedInt32, cl.ChannelDataTypeUnsignedInt8)
	distinct[cl.ChannelOrder](t,
		cl.ChannelOrder1RGBApple, cl.ChannelOrderA, cl.ChannelOrderARGB, cl.ChannelOrderBGR1Apple,
		cl.ChannelOrderBGRA, cl.ChannelOrderDepth, cl.ChannelOrderDepthStencil, cl.ChannelOrderIntensity,
		cl.ChannelOrderLuminance, cl.ChannelOrderR, cl.ChannelOrderRA, cl.ChannelOrderRG, cl.ChannelOrderRGB,
		cl.ChannelOrderRGBA, cl.ChannelOrderRGBx, cl.ChannelOrderRGx, cl.ChannelOrderRx)
	distinct[cl.CommandQueueProperty](t,
		cl.CommandQueueOutOfOrderExecModeEnable, cl.CommandQueueProfilingEnable)
	distinct[cl.CommmandExecStatus](t,
		cl.CommmandExecStatusComplete, cl.CommmandExecStatusQueued, cl.CommmandExecStatusRunning,
		cl.CommmandExecStatusSubmitted)
	distinct[cl.DeviceType](t,
		cl.DeviceTypeAccelerator, cl.DeviceTypeAll, cl.DeviceTypeCPU, cl.DeviceTypeDefault, cl.DeviceTypeGPU)
	distinct[cl.ExecCapability](t,
		cl.ExecCapabilityKernel, cl.ExecCapabilityNativeKernel)
	distinct[cl.FPConfig](t,
		cl.FPConfigCorrectlyRoundedDivideSqrt, cl.FPConfigDenorm, cl.FPConfigFMA, cl.FPConfigInfNaN,
		cl.FPConfigRoundToInf, cl.FPConfigRoundToNearest, cl.FPConfigRoundToZero, cl.FPConfigSoftFloat)
	distinct[cl.LocalMemType](t,
		cl.LocalMemTypeGlobal, cl.LocalMemTypeLocal, cl.LocalMemTypeNone)
	distinct[cl.MapFlag](t,
		cl.MapFlagRead, cl.MapFlagWrite, cl.MapFlagWriteInvalidateRegion)
	distinct[cl.MemFlag](t,
		cl.MemAllocHostPtr, cl.MemCopyHostPtr, cl.MemHostNoAccess, cl.MemHostReadOnly, cl.MemHostWriteOnly,
		cl.MemReadOnly, cl.MemReadWrite, cl.MemUseHostPtr, cl.MemWriteOnly)
	distinct[cl.MemCacheType](t,
		cl.MemCacheTypeNone, cl.MemCacheTypeReadOnlyCache, cl.MemCacheTypeReadWriteCache)
	distinct[cl.MemObjectType](t,
		cl.MemObjectTypeBuffer, cl.MemObjectTypeImage1D, cl.MemObjectTypeImage1DArray, cl.MemObjectTypeImage1DBuffer,
		cl.MemObjectTypeImage2D, cl.MemObjectTypeImage2DArray, cl.MemObjectTypeImage3D)
	distinct[cl.ProfilingInfo](t,
		cl.ProfilingInfoCommandEnd, cl.ProfilingInfoCommandQueued, cl.ProfilingInfoCommandStart,
		cl.ProfilingInfoCommandSubmit)
	distinct[error](t,
		cl.ErrBuildProgramFailure, cl.ErrCompileProgramFailure, cl.ErrCompilerNotAvailable, cl.ErrDeviceNotAvailable,
		cl.ErrDeviceNotFound, cl.ErrDevicePartitionFailed, cl.ErrExecStatusErrorForEventsInWaitList,
		cl.ErrImageFormatMismatch, cl.ErrImageFormatNotSupported, cl.ErrInvalidArgIndex, cl.ErrInvalidArgSize,
		cl.ErrInvalidArgValue, cl.ErrInvalidBinary, cl.ErrInvalidBufferSize, cl.ErrInvalidBuildOptions,
		cl.ErrInvalidCommandQueue, cl.ErrInvalidCompilerOptions, cl.ErrInvalidContext, cl.ErrInvalidDevice,
		cl.ErrInvalidDevicePartitionCount, cl.ErrInvalidDeviceType, cl.ErrInvalidEvent, cl.ErrInvalidEventWaitList,
		cl.ErrInvalidGlObject, cl.ErrInvalidGlobalOffset, cl.ErrInvalidGlobalWorkSize, cl.ErrInvalidHostPtr,
		cl.ErrInvalidImageDescriptor, cl.ErrInvalidImageFormatDescriptor, cl.ErrInvalidImageSize, cl.ErrInvalidKernel,
		cl.ErrInvalidKernelArgs, cl.ErrInvalidKernelDefinition, cl.ErrInvalidKernelName, cl.ErrInvalidLinkerOptions,
		cl.ErrInvalidMemObject, cl.ErrInvalidMipLevel, cl.ErrInvalidOperation, cl.ErrInvalidPlatform,
		cl.ErrInvalidProgram, cl.ErrInvalidProgramExecutable, cl.ErrInvalidProperty, cl.ErrInvalidQueueProperties,
		cl.ErrInvalidSampler, cl.ErrInvalidValue, cl.ErrInvalidWorkDimension, cl.ErrInvalidWorkGroupSize,
		cl.ErrInvalidWorkItemSize, cl.ErrKernelArgInfoNotAvailable, cl.ErrLinkProgramFailure,
		cl.ErrLinkerNotAvailable, cl.ErrMapFailure, cl.ErrMemCopyOverlap, cl.ErrMemObjectAllocationFailure,
		cl.ErrMisalignedSubBufferOffset, cl.ErrOutOfHostMemory, cl.ErrOutOfResources, cl.ErrProfilingInfoNotAvailable,
		cl.ErrUnknown, cl.ErrUnsupported)
}
