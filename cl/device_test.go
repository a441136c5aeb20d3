package cl_test

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/clgo-dev/clgo/cl"
	"github.com/clgo-dev/clgo/cl/cltest"
	"github.com/clgo-dev/clgo/cl/internal/icd"
	"github.com/clgo-dev/clgo/internal/check"
	"github.com/clgo-dev/clgo/tests/driver"
)

func TestFindDevice(t *testing.T) {
	t.Setenv("CLGO_DEVICE", "")
	all := check.Must(cl.Devices())
	best := all[0]
	platform := slices.Index(check.Must(cl.GetPlatforms()), best.Platform())
	for _, spec := range []string{"", strings.ToUpper(best.Name()[1:]), fmt.Sprintf(" %d:0 ", platform), best.Platform().Name()} {
		check.Equal(t, check.Must(cl.FindDevice(spec)) == best, true)
	}
	for _, d := range all {
		if d.Type()&cl.DeviceTypeGPU != 0 {
			check.Equal(t, check.Must(cl.FindDevice("gpu")) == best, true)
		}
	}
	check.Fails(t, check.Err(cl.FindDevice("abacus")), cl.ErrDeviceNotFound, `"abacus"`, best.Name())
	t.Setenv("CLGO_DEVICE", "9:9")
	check.Fails(t, check.Err(cl.Open()), cl.ErrDeviceNotFound, `CLGO_DEVICE="9:9"`)
}

func TestDevicePropertiesAgreeWithAKernelsView(t *testing.T) {
	q := cltest.Open(t)
	d, out := q.Device(), check.Buffer[int32](t, q, 0, 0)
	check.OK(t, q.Launch(check.Kernel(t, q, `kernel void k(global int *out) {
		out[0] = 8 * sizeof(out);
		#ifdef cl_khr_fp64
		out[1] = 1;
		#endif
	}`), cl.Grid(1), out))
	check.Holds(t, q, out, int32(d.AddressBits()), int32(min(d.DoubleFPConfig(), 1)))
	check.Equal(t, d.HasExtension("cl_khr_fp64"), d.DoubleFPConfig() != 0)
	check.Equal(t, d.HasExtension("cl_khr"), false)
	check.Equal(t, len(d.ExtensionsWithVersion()), len(strings.Fields(d.Extensions())))
	check.Equal(t, len(d.MaxWorkItemSizes()), d.MaxWorkItemDimensions())
	check.Equal(t, strings.HasPrefix(d.Version(), "OpenCL "+d.NumericVersion().String()), true)
	check.Equal(t, d.Platform().NumericVersion().AtLeast(1, 2), true)
}

// Each getter is named after its CL_DEVICE_ constant, which clinfo prints.
func TestDeviceGettersAgreeWithClinfo(t *testing.T) {
	driver.NeedsProgram(t, "clinfo")
	driver.SkipUnder(t, driver.QEMU, "a clinfo that sees the same driver")
	d := check.Must(cl.FindDevice(""))
	place := fmt.Sprintf("%d:0", slices.Index(check.Must(cl.GetPlatforms()), d.Platform()))
	theirs := map[string]string{}
	raw := string(check.Must(exec.Command("clinfo", "--raw", "-d", place).Output()))
	for _, m := range regexp.MustCompile(`CL_DEVICE_(\w+) +(\S.*)`).FindAllStringSubmatch(raw, -1) {
		theirs[strings.ReplaceAll(m[1], "_", "")] = strings.NewReplacer("CL_TRUE", "true", "CL_FALSE", "false").Replace(m[2])
	}
	compared := 0
	for i := range reflect.TypeOf(d).NumMethod() {
		name := reflect.TypeOf(d).Method(i).Name
		switch reflect.ValueOf(d).Method(i).Interface().(type) {
		case func() int, func() int64, func() bool, func() string:
			if want, ok := theirs[strings.ToUpper(name)]; ok && name != "VendorID" { // which it prints in hexadecimal
				got := fmt.Sprint(reflect.ValueOf(d).Method(i).Call(nil)[0])
				check.Equal(t, strings.Fields(name+" "+got), strings.Fields(name+" "+want))
				compared++
			}
		}
	}
	check.Equal(t, compared > 60, true)
}

func TestContextFromTypeReadsBackItsProperties(t *testing.T) {
	d := check.Must(cl.FindDevice(""))
	c := check.Must(d.Platform().NewContextFromType(d.Type() &^ cl.DeviceTypeDefault))
	defer c.Release()
	raw, giveBack, err := cl.Lend(d.Platform())
	check.OK(t, err)
	defer giveBack()
	check.Equal(t, check.Must(c.Properties()), []cl.ContextProperty{{Name: cl.ContextPlatform, Value: uintptr(raw)}})
	check.Equal(t, slices.Contains(c.Devices(), d), true)
}

func TestDestructorCallbacks(t *testing.T) {
	driver.SkipUnder(t, driver.Wine, "callbacks")
	q := check.Must(cl.Open())
	m := check.Must(q.Context().CreateEmptyBuffer(cl.MemReadWrite, 16))
	memory, context := make(chan bool), make(chan bool)
	check.OK(t, m.SetDestructorCallback(func() { close(memory) }))
	err := q.Context().SetDestructorCallback(func() { close(context) })
	q.Release()
	select {
	case <-memory:
		t.Fatal("the memory went before its release")
	case <-context:
		t.Fatal("the context went before its buffer")
	case <-time.After(10 * time.Millisecond):
	}
	m.Release()
	<-memory
	check.Supported(t, err)
	<-context
}

func TestTimersEncloseACommand(t *testing.T) {
	q := cltest.Open(t, cl.WithProfiling())
	before, hostBefore, err := q.Device().DeviceAndHostTimer()
	check.Supported(t, err)
	e := check.Own(q.EnqueueLaunch(check.Kernel(t, q, scale), cl.Grid(1), nil, check.Buffer[float32](t, q, 1), 2))(t)
	check.OK(t, e.Wait(t.Context()))
	start := time.Duration(check.Must(e.GetEventProfilingInfo(cl.ProfilingInfoCommandStart)))
	after, _, err := q.Device().DeviceAndHostTimer()
	check.OK(t, err)
	check.Equal(t, before < start && start < after && hostBefore < check.Must(q.Device().HostTimer()), true)
}

func TestSubDevices(t *testing.T) {
	d := check.Must(cl.FindDevice(""))
	parts, err := d.CreateSubDevicesByCounts(1)
	check.Supported(t, err)
	part := parts[0]
	scheme, values := part.PartitionType()
	check.Equal(t, []any{part.MaxComputeUnits(), part.ParentDevice() == d, scheme, values}, []any{1, true, cl.PartitionByCounts, []int{1}})
	q := check.Own(part.Open())(t)
	doubles(t, q, check.Own(q.Context().Build(t.Context(), scale))(t))
	part.Release()
	check.Holds(t, q, check.Buffer[int32](t, q, 1), 1)
	check.Fails(t, check.Err(part.Open()), cl.ErrReleased)
	check.Fails(t, check.Err(d.CreateSubDevicesEqually(0)), cl.ErrInvalidDevicePartitionCount, "compute units")
}

func TestSubDevicesOfEqualSize(t *testing.T) {
	d := check.Must(cl.FindDevice(""))
	parts, err := d.CreateSubDevicesEqually(1)
	check.Supported(t, err)
	check.Equal(t, len(parts), d.MaxComputeUnits())
	for _, part := range parts {
		scheme, values := check.Own(part, nil)(t).PartitionType()
		check.Equal(t, []any{part.MaxComputeUnits(), scheme, values}, []any{1, cl.PartitionEqually, []int{1}})
	}
	q := check.Own(parts[len(parts)-1].Open())(t)
	doubles(t, q, check.Own(q.Context().Build(t.Context(), scale))(t))
}

func TestSeveralDevicesInOneContext(t *testing.T) {
	driver.SkipUnder(t, driver.Wine, "a way to pass variables to the host's driver")
	if !driver.InChild(t, driver.With("POCL_DEVICES=pthread pthread")) { // which makes PoCL list two
		return
	}
	devices := check.Must(check.Must(cl.FindDevice("")).Platform().GetDevices(cl.DeviceTypeAll))
	if len(devices) < 2 {
		t.Skip("the platform has one device")
	}
	c := check.Own(cl.NewContext(devices))(t)
	first, second := check.Own(c.CreateCommandQueue(devices[0], 0))(t), check.Own(c.CreateCommandQueue(devices[1], 0))(t)
	k, x := check.Kernel(t, first, scale), check.Buffer[float32](t, first, 1)
	e := check.Own(first.EnqueueLaunch(k, cl.Grid(1), nil, x, 2))(t)
	check.OK(t, check.Done(second.EnqueueLaunch(k, cl.Grid(1), []*cl.Event{e}, x, 3)))
	check.Holds(t, second, x, 6)
	named := check.Kernel(t, first, `typedef float real; kernel void k(global real *x, real a) { *x *= a; }`)
	check.OK(t, second.Launch(named, cl.Grid(1), x, 0.5))
	check.Holds(t, second, x, 3)

	p := check.Own(c.CreateProgramWithSource([]string{scale}))(t)
	check.OK(t, p.BuildProgram(devices[:1], ""))
	check.Fails(t, second.Launch(doubles(t, first, p), cl.Grid(1), x, 2), cl.ErrInvalidProgramExecutable, "not built for")

	alone := check.Own(devices[0].Open())(t).Context()
	check.Fails(t, check.Err(alone.CreateCommandQueue(devices[1], 0)), cl.ErrInvalidDevice, "not one of")
	check.Fails(t, check.Own(alone.CreateProgramWithSource([]string{scale}))(t).BuildProgram(devices[1:], ""), cl.ErrInvalidDevice)
}

func TestWithoutADriver(t *testing.T) {
	driver.NeedsLinux(t, "OCL_ICD_VENDORS")
	if driver.InChild(t, func() []string { return []string{"OCL_ICD_VENDORS=" + t.TempDir() + "/", "OCL_ICD_FILENAMES="} }) {
		check.Fails(t, check.Err(cl.Open()), cl.ErrPlatformNotFound, "no OpenCL driver is installed")
	}
}

func TestABrokenPlatformHidesNoOther(t *testing.T) {
	driver.NeedsLinux(t, "OCL_ICD_VENDORS")
	driver.NeedsProgram(t, cmp.Or(os.Getenv("CXX"), "c++"))
	if driver.InChild(t, func() []string {
		dir := t.TempDir()
		for _, file := range check.Must(filepath.Glob(filepath.Join(icd.Folder(), "*.icd"))) {
			check.OK(t, os.WriteFile(filepath.Join(dir, filepath.Base(file)), check.Must(os.ReadFile(file)), 0o666))
		}
		check.OK(t, driver.InstallNull(dir))
		return []string{"OCL_ICD_VENDORS=" + dir + "/", "NULL_DRIVER_BROKEN=1"}
	}) {
		check.Fails(t, check.Err(cl.FindDevice("null")), cl.ErrDeviceNotFound, "(null): clGetDeviceIDs: out of resources", cltest.Open(t).Device().Name())
	}
}
