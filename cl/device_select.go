package cl

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/clgo-dev/clgo/cl/internal/icd"
)

// A candidate is a device with its place among the platforms.
type candidate struct {
	device *Device
	index  string // "platform:device"
}

// survey lists every device, best first, and says what is wrong with platforms that have none.
func survey() (found []candidate, problems []string, err error) {
	all, err := platforms()
	if statusError(statusOf(err)) == ErrPlatformNotFound || err == nil && len(all) == 0 {
		if failures := driverFailures(); failures != nil {
			return nil, nil, refuse(ErrPlatformNotFound, "no OpenCL driver can be loaded:\n\t%s", strings.Join(failures, "\n\t"))
		}
		return nil, nil, refuse(ErrPlatformNotFound, "no OpenCL driver is installed; install the GPU's driver, "+
			"or pocl-opencl-icd to run on the CPU (\"clgo doctor\" finds what is missing)")
	}
	for i, p := range all {
		devices, failure := p.devices(DeviceTypeAll)
		if failure != nil {
			problems = append(problems, fmt.Sprintf("platform %d (%s): %v", i, p.Name(), explain(failure)))
		}
		for j, d := range devices {
			found = append(found, candidate{d, fmt.Sprintf("%d:%d", i, j)})
		}
	}
	slices.SortStableFunc(found, func(a, b candidate) int { return cmp.Compare(a.device.rank(), b.device.rank()) })
	return found, problems, err
}

// rank is lower for a better device.
func (d *Device) rank() int {
	switch kind := d.Type(); {
	case !d.Available():
		return 4
	case kind&DeviceTypeGPU != 0 && !d.unified:
		return 0
	case kind&DeviceTypeGPU != 0:
		return 1
	case kind&DeviceTypeCPU != 0:
		return 3
	}
	return 2
}

// Devices returns the devices of all platforms, best first: discrete GPUs, other GPUs,
// accelerators, CPUs. It passes over a platform that fails, and gives an error if it finds none.
func Devices() ([]*Device, error) {
	found, problems, err := survey()
	if err == nil && len(found) == 0 {
		err = refuse(ErrDeviceNotFound, "%s", describe(found, problems))
	}
	var devices []*Device
	for _, c := range found {
		devices = append(devices, c.device)
	}
	return devices, wrap("list devices", err)
}

// FindDevice returns the best device that matches spec, which is one of:
//
//   - "gpu", "cpu" or "accelerator"
//   - a platform's index and a device's index in it, such as "1:0"
//   - a part of the device's name, or else of its platform's, in any case
//   - "", for the value of CLGO_DEVICE, or the best device if that is empty too
//
// If none matches, the error lists the devices that there are.
func FindDevice(spec string) (*Device, error) {
	asked := fmt.Sprintf("%q", spec)
	if spec == "" {
		spec = os.Getenv("CLGO_DEVICE")
		asked = fmt.Sprintf("CLGO_DEVICE=%q", spec)
	}
	found, problems, err := survey()
	if err != nil {
		return nil, wrap("find device", err)
	}
	spec = strings.ToLower(strings.TrimSpace(spec))
	has := func(name string) bool { return strings.Contains(strings.ToLower(name), spec) }
	tests := []func(candidate) bool{
		func(c candidate) bool { return c.index == spec },
		func(c candidate) bool { return has(c.device.Name()) },
		func(c candidate) bool { return has(c.device.platform.Name()) },
	}
	types := map[string]DeviceType{"gpu": DeviceTypeGPU, "cpu": DeviceTypeCPU, "accelerator": DeviceTypeAccelerator}
	if kind, ok := types[spec]; ok {
		tests = []func(candidate) bool{func(c candidate) bool { return c.device.Type()&kind != 0 }}
	}
	for _, test := range tests {
		if i := slices.IndexFunc(found, test); i >= 0 {
			return found[i].device, nil
		}
	}
	text := describe(found, problems)
	if spec != "" {
		text = "nothing matches " + asked + "; " + text
	}
	return nil, wrap("find device", refuse(ErrDeviceNotFound, "%s", text))
}

func describe(found []candidate, problems []string) string {
	lines := []string{"there is no OpenCL device"}
	if len(found) > 0 {
		lines[0] = "the devices are:"
	}
	for _, c := range found {
		lines = append(lines, fmt.Sprintf("%s %s (%v)", c.index, c.device.Name(), c.device.Type()))
	}
	return strings.Join(slices.Concat(lines, problems, driverFailures()), "\n\t")
}

// driverFailures says why drivers that are registered cannot be loaded.
func driverFailures() (failures []string) {
	for _, driver := range icd.Drivers() {
		if driver.Err != nil {
			failures = append(failures, driver.Err.Error())
		}
	}
	return failures
}
