package cl

import (
	"errors"
	"fmt"
)

// The statuses of OpenCL, each named after its CL_ constant. Test for them with [errors.Is].
var (
	ErrDeviceNotFound                     = status(-1, "device not found")
	ErrDeviceNotAvailable                 = status(-2, "device not available")
	ErrCompilerNotAvailable               = status(-3, "compiler not available")
	ErrMemObjectAllocationFailure         = status(-4, "memory object allocation failure")
	ErrOutOfResources                     = status(-5, "out of resources")
	ErrOutOfHostMemory                    = status(-6, "out of host memory")
	ErrProfilingInfoNotAvailable          = status(-7, "profiling info not available")
	ErrMemCopyOverlap                     = status(-8, "memory copy overlap")
	ErrImageFormatMismatch                = status(-9, "image format mismatch")
	ErrImageFormatNotSupported            = status(-10, "image format not supported")
	ErrBuildProgramFailure                = status(-11, "build program failure")
	ErrMapFailure                         = status(-12, "map failure")
	ErrMisalignedSubBufferOffset          = status(-13, "misaligned sub buffer offset")
	ErrExecStatusErrorForEventsInWaitList = status(-14, "exec status error for events in wait list")
	ErrCompileProgramFailure              = status(-15, "compile program failure")
	ErrLinkerNotAvailable                 = status(-16, "linker not available")
	ErrLinkProgramFailure                 = status(-17, "link program failure")
	ErrDevicePartitionFailed              = status(-18, "device partition failed")
	ErrKernelArgInfoNotAvailable          = status(-19, "kernel argument info not available")
	ErrInvalidValue                       = status(-30, "invalid value")
	ErrInvalidDeviceType                  = status(-31, "invalid device type")
	ErrInvalidPlatform                    = status(-32, "invalid platform")
	ErrInvalidDevice                      = status(-33, "invalid device")
	ErrInvalidContext                     = status(-34, "invalid context")
	ErrInvalidQueueProperties             = status(-35, "invalid queue properties")
	ErrInvalidCommandQueue                = status(-36, "invalid command queue")
	ErrInvalidHostPtr                     = status(-37, "invalid host ptr")
	ErrInvalidMemObject                   = status(-38, "invalid memory object")
	ErrInvalidImageFormatDescriptor       = status(-39, "invalid image format descriptor")
	ErrInvalidImageSize                   = status(-40, "invalid image size")
	ErrInvalidSampler                     = status(-41, "invalid sampler")
	ErrInvalidBinary                      = status(-42, "invalid binary")
	ErrInvalidBuildOptions                = status(-43, "invalid build options")
	ErrInvalidProgram                     = status(-44, "invalid program")
	ErrInvalidProgramExecutable           = status(-45, "invalid program executable")
	ErrInvalidKernelName                  = status(-46, "invalid kernel name")
	ErrInvalidKernelDefinition            = status(-47, "invalid kernel definition")
	ErrInvalidKernel                      = status(-48, "invalid kernel")
	ErrInvalidArgIndex                    = status(-49, "invalid argument index")
	ErrInvalidArgValue                    = status(-50, "invalid argument value")
	ErrInvalidArgSize                     = status(-51, "invalid argument size")
	ErrInvalidKernelArgs                  = status(-52, "invalid kernel arguments")
	ErrInvalidWorkDimension               = status(-53, "invalid work dimension")
	ErrInvalidWorkGroupSize               = status(-54, "invalid work group size")
	ErrInvalidWorkItemSize                = status(-55, "invalid work item size")
	ErrInvalidGlobalOffset                = status(-56, "invalid global offset")
	ErrInvalidEventWaitList               = status(-57, "invalid event wait list")
	ErrInvalidEvent                       = status(-58, "invalid event")
	ErrInvalidOperation                   = status(-59, "invalid operation")
	ErrInvalidGlObject                    = status(-60, "invalid GL object")
	ErrInvalidBufferSize                  = status(-61, "invalid buffer size")
	ErrInvalidMipLevel                    = status(-62, "invalid mip level")
	ErrInvalidGlobalWorkSize              = status(-63, "invalid global work size")
	ErrInvalidProperty                    = status(-64, "invalid property")
	ErrInvalidImageDescriptor             = status(-65, "invalid image descriptor")
	ErrInvalidCompilerOptions             = status(-66, "invalid compiler options")
	ErrInvalidLinkerOptions               = status(-67, "invalid linker options")
	ErrInvalidDevicePartitionCount        = status(-68, "invalid device partition count")
	ErrInvalidPipeSize                    = status(-69, "invalid pipe size")
	ErrInvalidDeviceQueue                 = status(-70, "invalid device queue")
	ErrInvalidSpecID                      = status(-71, "invalid spec id")
	ErrMaxSizeRestrictionExceeded         = status(-72, "max size restriction exceeded")
	ErrInvalidGlSharegroup                = status(-1000, "invalid GL sharegroup")
	ErrPlatformNotFound                   = status(-1001, "platform not found")
)

var byStatus = map[int32]error{}

func status(code int32, text string) error {
	err := errors.New("cl: " + text)
	byStatus[code] = err
	return err
}

// ErrOther is a status that has no Err value, such as a vendor's own.
type ErrOther int

// Error gives the status as a number.
func (e ErrOther) Error() string { return fmt.Sprintf("cl: status %d", int(e)) }

func statusError(code int32) error {
	if err, ok := byStatus[code]; ok {
		return err
	}
	return ErrOther(code)
}
