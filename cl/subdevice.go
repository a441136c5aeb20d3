package cl

import (
	"slices"

	"github.com/clgo-dev/clgo/cl/internal/core"
	"github.com/clgo-dev/clgo/cl/internal/opencl"
)

// A PartitionScheme is a way to split a device.
type PartitionScheme int

// The schemes, one for each CreateSubDevices method.
const (
	PartitionEqually PartitionScheme = opencl.CL_DEVICE_PARTITION_EQUALLY + iota
	PartitionByCounts
	PartitionByAffinityDomain
)

// String is the constant's name without its prefix.
func (s PartitionScheme) String() string {
	return enumName(s, PartitionEqually, "Equally ByCounts ByAffinityDomain")
}

// PartitionSchemes lists the ways in which the device can be split.
func (d *Device) PartitionSchemes() []PartitionScheme {
	schemes := then(list[uintptr](d.info(opencl.CL_DEVICE_PARTITION_PROPERTIES)), convertAll[PartitionScheme]).orZero()
	return slices.DeleteFunc(schemes, func(s PartitionScheme) bool { return s == 0 })
}

// PartitionType is the scheme that made a sub-device, and its values. It is zero for other devices.
func (d *Device) PartitionType() (PartitionScheme, []int) {
	words := d.info(opencl.CL_DEVICE_PARTITION_TYPE).sizes().orZero()
	if end := slices.Index(words, 0); end >= 0 {
		words = words[:end]
	}
	if len(words) == 0 {
		return 0, nil
	}
	return PartitionScheme(words[0]), words[1:]
}

// CreateSubDevicesEqually splits the device into as many parts of this many compute units as fit.
func (d *Device) CreateSubDevicesEqually(units int) ([]*Device, error) {
	return d.partition(PartitionEqually, units)
}

// CreateSubDevicesByCounts splits the device into one part for each count of compute units.
func (d *Device) CreateSubDevicesByCounts(units ...int) ([]*Device, error) {
	return d.partition(PartitionByCounts, units...)
}

// CreateSubDevicesByAffinity splits the device into parts that each share a cache or NUMA node.
func (d *Device) CreateSubDevicesByAffinity(domain AffinityDomain) ([]*Device, error) {
	return d.partition(PartitionByAffinityDomain, int(domain))
}

func (d *Device) checkPartition(scheme PartitionScheme, values []int) error {
	switch {
	case !d.handle().Live():
		return released(core.Device)
	case !slices.Contains(d.PartitionSchemes(), scheme):
		return lacks("being split in this way")
	case scheme == PartitionByAffinityDomain:
		return nil
	case len(values) == 0:
		return refuse(ErrInvalidValue, "units is empty")
	}
	left := d.MaxComputeUnits()
	for _, units := range values {
		if units < 1 || units > left {
			return refuse(ErrInvalidDevicePartitionCount, "units %v do not fit the device's %d compute units",
				values, d.MaxComputeUnits())
		}
		left -= units
	}
	return nil
}

func (d *Device) partition(scheme PartitionScheme, values ...int) ([]*Device, error) {
	const op = "create sub-devices"
	if err := d.checkPartition(scheme, values); err != nil {
		return nil, wrap(op, err)
	}
	properties := slices.Concat([]int{int(scheme)}, values, []int{0, 0})
	raws, err := enumerate[uintptr]("clCreateSubDevices", d.handle(), properties)
	if err != nil {
		return nil, wrap(op, err)
	}
	parts, err := adoptAll(raws, func(raw uintptr) (*Device, error) { return newDevice(d.platform, d, raw, false) })
	return parts, wrap(op, err)
}

// adoptAll takes over every handle that a call made, and keeps all of them or none.
func adoptAll[T interface{ Release() }](raws []uintptr, adopt func(uintptr) (T, error)) ([]T, error) {
	var all []T
	var failure error
	for _, raw := range raws {
		if object, err := adopt(raw); err != nil {
			failure = err
		} else {
			all = append(all, object)
		}
	}
	if failure == nil {
		return all, nil
	}
	for _, object := range all {
		object.Release()
	}
	return nil, failure
}
