package cl

import (
	"slices"

	"github.com/clgo-dev/clgo/cl/internal/core"
	"github.com/clgo-dev/clgo/cl/internal/opencl"
)

func (k *Kernel) info(param int) query { return ask("clGetKernelInfo", k.handle(), param) }

// NumArgs is the number of parameters.
func (k *Kernel) NumArgs() (int, error) { return k.info(opencl.CL_KERNEL_NUM_ARGS).uint().bare() }

// Attributes is the text of the kernel's __attribute__ declarations.
func (k *Kernel) Attributes() (string, error) {
	if k.handle().Live() && k.attributes != nil {
		return *k.attributes, nil
	}
	return k.info(opencl.CL_KERNEL_ATTRIBUTES).string().get()
}

// ReferenceCount is the driver's count of references, for debugging only.
func (k *Kernel) ReferenceCount() (int, error) {
	return k.info(opencl.CL_KERNEL_REFERENCE_COUNT).uint().get()
}

// ArgName is the name of a parameter.
//
// Prefer [Kernel.ArgInfo], which has the type too.
func (k *Kernel) ArgName(index int) (string, error) {
	if err := k.checkIndex(index); err != nil {
		return "", wrap("query", err)
	}
	if name := k.params[index].info.Name; name != "" {
		return name, nil
	}
	return then(ask("clGetKernelArgInfo", k.handle(), index, opencl.CL_KERNEL_ARG_NAME).string(), sourceName).bare()
}

// ArgInfo describes a parameter. Drivers may not know it for a program that was linked, or made
// from a foreign binary.
func (k *Kernel) ArgInfo(index int) (ArgInfo, error) {
	if err := k.checkIndex(index); err != nil {
		return ArgInfo{}, wrap("query", err)
	}
	info, err := k.argInfo(index)
	return info, wrap("query", err)
}

// orFirst returns the device, or for nil the first that the kernel was built for.
func (k *Kernel) orFirst(d *Device) *Device {
	if builds := orEmpty(k).builds; d == nil && len(builds) > 0 {
		return builds[0].device
	}
	return d
}

func (k *Kernel) groupInfo(d *Device, param int) query {
	q := ask("clGetKernelWorkGroupInfo", k.handle(), k.orFirst(d).handle(), param)
	if k.handle().Live() && d != nil {
		q.err = among(k.context.devices, "context", []*Device{d})
	}
	return q
}

// WorkGroupSize is the most work-items that a group of this kernel may have.
func (k *Kernel) WorkGroupSize(device *Device) (int, error) {
	return k.groupInfo(device, opencl.CL_KERNEL_WORK_GROUP_SIZE).size().bare()
}

// PreferredWorkGroupSizeMultiple is the number that group sizes should be a multiple of.
func (k *Kernel) PreferredWorkGroupSizeMultiple(device *Device) (int, error) {
	return k.groupInfo(device, opencl.CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE).size().bare()
}

// CompileWorkGroupSize is the group that reqd_work_group_size demands, or zeros.
func (k *Kernel) CompileWorkGroupSize(device *Device) ([3]int, error) {
	return one[[3]int](k.groupInfo(device, opencl.CL_KERNEL_COMPILE_WORK_GROUP_SIZE)).get()
}

// GlobalWorkSize is the largest grid of a built-in kernel, or of one on a custom device.
func (k *Kernel) GlobalWorkSize(device *Device) ([3]int, error) {
	return one[[3]int](k.groupInfo(device, opencl.CL_KERNEL_GLOBAL_WORK_SIZE)).get()
}

// LocalMemSize is the bytes of local memory that a group uses, with the latest local arguments.
func (k *Kernel) LocalMemSize(device *Device) (int64, error) {
	return k.groupInfo(device, opencl.CL_KERNEL_LOCAL_MEM_SIZE).ulong().get()
}

// PrivateMemSize is the least bytes of private memory that a work-item uses.
func (k *Kernel) PrivateMemSize(device *Device) (int64, error) {
	return k.groupInfo(device, opencl.CL_KERNEL_PRIVATE_MEM_SIZE).ulong().get()
}

// subGroupInfo asks a question whose input and answer are arrays of size_t.
func (k *Kernel) subGroupInfo(d *Device, param int, input []int, answers int) ([]int, error) {
	out := make([]int, max(min(answers, 3), 1))
	err := k.groupInfo(d, param).err
	switch d = k.orFirst(d); {
	case !k.handle().Live():
		err = released(core.Kernel)
	case err != nil:
	case d.MaxNumSubGroups() == 0:
		err = lacks("sub-groups")
	case input != nil && (len(input) < 1 || len(input) > 3) || answers != len(out):
		err = refuse(ErrInvalidWorkDimension, "a group has 1 to 3 dimensions")
	case slices.ContainsFunc(input, func(n int) bool { return n < 1 }):
		err = refuse(ErrInvalidValue, "the sizes %v are not all positive", input)
	default:
		word := sizeOf[int]()
		_, err = core.Call("clGetKernelSubGroupInfo", k.handle(), d.handle(), param, len(input)*word, input, len(out)*word, out, nil)
	}
	return out, wrap("query", err)
}

func firstOf(values []int, err error) (int, error) { return values[0], err }

// MaxSubGroupSize is the size of the largest sub-group in a group of this size.
func (k *Kernel) MaxSubGroupSize(device *Device, group ...int) (int, error) {
	return firstOf(k.subGroupInfo(device, opencl.CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE, append([]int{}, group...), 1))
}

// SubGroupCount is the number of sub-groups in a group of this size.
func (k *Kernel) SubGroupCount(device *Device, group ...int) (int, error) {
	return firstOf(k.subGroupInfo(device, opencl.CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE, append([]int{}, group...), 1))
}

// GroupForSubGroupCount is a group of rank dimensions with count sub-groups, or zeros if none has.
func (k *Kernel) GroupForSubGroupCount(device *Device, count, rank int) ([]int, error) {
	return k.subGroupInfo(device, opencl.CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT, []int{count}, rank)
}

// MaxNumSubGroups is the most sub-groups that a group of this kernel may have.
func (k *Kernel) MaxNumSubGroups(device *Device) (int, error) {
	return firstOf(k.subGroupInfo(device, opencl.CL_KERNEL_MAX_NUM_SUB_GROUPS, nil, 1))
}

// CompileNumSubGroups is the number of sub-groups that the kernel's source demands, or zero.
func (k *Kernel) CompileNumSubGroups(device *Device) (int, error) {
	return firstOf(k.subGroupInfo(device, opencl.CL_KERNEL_COMPILE_NUM_SUB_GROUPS, nil, 1))
}
