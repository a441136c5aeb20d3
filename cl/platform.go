package cl

import (
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/clgo-dev/clgo/cl/internal/core"
	"github.com/clgo-dev/clgo/cl/internal/opencl"
)

// A Platform is one installed OpenCL driver. Its getters return zero values where a query fails.
type Platform struct {
	h   core.Handle
	raw uintptr
}

// Platforms and root devices last as long as the process, so each has one Go value.
var roots = struct {
	sync.Mutex // also keeps drivers from being started by two threads at once
	platforms  map[uintptr]*Platform
	devices    map[uintptr]*Device
}{platforms: map[uintptr]*Platform{}, devices: map[uintptr]*Device{}}

func (p *Platform) handle() *core.Handle { return &orEmpty(p).h }

// GetPlatforms returns the installed platforms, in the loader's order. With none, the error is
// [ErrPlatformNotFound].
//
// Prefer [Devices] or [FindDevice].
func GetPlatforms() ([]*Platform, error) {
	platforms, err := platforms()
	return platforms, bare("list platforms", err)
}

func platforms() ([]*Platform, error) {
	roots.Lock()
	defer roots.Unlock()
	raws, err := enumerate[uintptr]("clGetPlatformIDs")
	var all []*Platform
	for _, raw := range raws {
		p, failure := platformOf(raw)
		if failure != nil {
			err = failure
			continue
		}
		all = append(all, p)
	}
	if len(all) > 0 {
		return all, nil // one broken platform must not hide the others
	}
	return nil, err
}

// platformOf needs roots locked.
func platformOf(raw uintptr) (*Platform, error) {
	if p := roots.platforms[raw]; p != nil {
		return p, nil
	}
	id, err := core.Adopt(core.Platform, raw, nil, false)
	if err != nil {
		return nil, err
	}
	p := &Platform{raw: raw}
	p.h.Init(id, core.Platform, nil)
	roots.platforms[raw] = p
	return p, nil
}

func noLoaderAdvice(reason string) string {
	switch {
	case strings.Contains(reason, "CGO_ENABLED") || strings.Contains(reason, "statically linked"):
		return reason
	case runtime.GOOS == "linux":
		return "cannot open the OpenCL loader (" + reason + "); install ocl-icd-libopencl1 " +
			"(Debian, Ubuntu) or ocl-icd (Fedora, Arch), and a driver"
	}
	return "cannot open the OpenCL loader (" + reason + "); install the device's OpenCL driver"
}

// GetDevices returns a platform's devices of one type. A nil platform means the first one.
// With no such device, the error is [ErrDeviceNotFound].
//
// Prefer [Devices] or [FindDevice].
func GetDevices(platform *Platform, deviceType DeviceType) ([]*Device, error) {
	if platform == nil {
		all, err := GetPlatforms()
		if err != nil {
			return nil, err
		}
		if len(all) == 0 {
			return nil, ErrPlatformNotFound
		}
		platform = all[0]
	}
	devices, err := platform.devices(deviceType)
	return devices, bare("list devices", err)
}

// GetDevices returns the platform's devices of one type, like the function [GetDevices].
//
// Prefer [Devices] or [FindDevice].
func (p *Platform) GetDevices(deviceType DeviceType) ([]*Device, error) {
	return GetDevices(p, deviceType)
}

func (p *Platform) devices(deviceType DeviceType) ([]*Device, error) {
	roots.Lock()
	defer roots.Unlock()
	raws, err := enumerate[uintptr]("clGetDeviceIDs", p.handle(), deviceType)
	if err != nil {
		return nil, err
	}
	devices := make([]*Device, len(raws))
	for i, raw := range raws {
		if devices[i], err = rootDevice(p, raw); err != nil {
			return nil, err
		}
	}
	return devices, nil
}

func (p *Platform) info(param int) query { return ask("clGetPlatformInfo", p.handle(), param) }

// Profile is "FULL_PROFILE" or "EMBEDDED_PROFILE".
func (p *Platform) Profile() string { return p.info(opencl.CL_PLATFORM_PROFILE).string().orZero() }

// Version is the driver's own text, which starts like "OpenCL 3.0".
func (p *Platform) Version() string { return p.info(opencl.CL_PLATFORM_VERSION).string().orZero() }

// NumericVersion is the OpenCL version, which decides what calls the platform has.
func (p *Platform) NumericVersion() Version { return parseVersion(p.Version()) }

// Name is the driver's product name.
func (p *Platform) Name() string { return p.info(opencl.CL_PLATFORM_NAME).string().orZero() }

// Vendor is who makes the driver.
func (p *Platform) Vendor() string { return p.info(opencl.CL_PLATFORM_VENDOR).string().orZero() }

// Extensions lists, separated by spaces, the extensions that all of the platform's devices have.
func (p *Platform) Extensions() string {
	return p.info(opencl.CL_PLATFORM_EXTENSIONS).string().orZero()
}

// HasExtension reports whether name is one of the platform's extensions.
func (p *Platform) HasExtension(name string) bool {
	return slices.Contains(p.info(opencl.CL_PLATFORM_EXTENSIONS).names().orZero(), name)
}

// ExtensionsWithVersion is the set of extensions. Before OpenCL 3.0 their versions are zero.
func (p *Platform) ExtensionsWithVersion() []NameVersion {
	return withVersions(p.info(opencl.CL_PLATFORM_EXTENSIONS_WITH_VERSION), p.info(opencl.CL_PLATFORM_EXTENSIONS))
}

// withVersions reads a list from its OpenCL 3.0 query, or else from the older one.
func withVersions(versioned, plain query) []NameVersion {
	all := versioned.nameVersions()
	if all.err != nil {
		for _, name := range plain.names().orZero() {
			all.value = append(all.value, NameVersion{Name: name})
		}
	}
	return all.value
}

// HostTimerResolution is the tick of [Device.HostTimer], or zero if there is no such timer.
func (p *Platform) HostTimerResolution() time.Duration {
	return one[time.Duration](p.info(opencl.CL_PLATFORM_HOST_TIMER_RESOLUTION)).orZero()
}

// UnloadCompiler tells the driver that it may free its compiler until the next build.
// It waits for the builds in progress.
func (p *Platform) UnloadCompiler() error {
	compiler.Lock()
	defer compiler.Unlock()
	_, err := core.CallSlow("clUnloadPlatformCompiler", p.handle())
	return wrap("unload compiler", err)
}
