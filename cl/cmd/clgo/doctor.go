package main

import (
	"cmp"
	"context"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/clgo-dev/clgo/cl"
	"github.com/clgo-dev/clgo/cl/array"
	"github.com/clgo-dev/clgo/cl/internal/icd"
)

// A checkup prints findings, and remembers whether one was a problem.
type checkup struct {
	out    io.Writer
	result error
}

func (c *checkup) ok(format string, args ...any) {
	fmt.Fprintf(c.out, "ok       "+format+"\n", args...)
}

func (c *checkup) problem(format string, args ...any) {
	fmt.Fprintf(c.out, "PROBLEM  %s\n", strings.ReplaceAll(fmt.Sprintf(format, args...), "\n", "\n         "))
	c.result = errReported
}

func doctorCommand(*flag.FlagSet) func(io.Writer) error {
	return func(out io.Writer) error {
		c := &checkup{out: out}
		platforms, _ := cl.GetPlatforms()
		devices, err := cl.Devices()
		if len(platforms) > 0 {
			c.ok("the loader finds %d platform(s)", len(platforms))
		}
		if err != nil {
			c.problem("%v", err)
		}
		if runtime.GOOS == "linux" && icd.CanLoad() {
			c.checkICDs(platforms)
		}
		for _, p := range platforms {
			if _, err := p.GetDevices(cl.DeviceTypeAll); err != nil {
				advice := "Check its kernel driver and that /dev has its nodes, or remove its ICD file."
				if strings.Contains(p.Version(), "PoCL") {
					advice = "Set POCL_CACHE_DIR to a folder that it can write to, and check POCL_DEVICES."
				}
				c.problem("%s has no working device: %v\n%s", p.Name(), err, advice)
			}
		}
		for _, d := range devices {
			if err := tryKernel(d); err != nil {
				c.problem("%s %s: %v", indexOf(d), d.Name(), err)
			} else {
				c.ok("%s %s runs a kernel", indexOf(d), d.Name())
			}
		}
		if _, err := cl.FindDevice(""); err != nil && len(devices) > 0 {
			c.problem("%v", err)
		}
		return c.result
	}
}

// checkICDs checks the files that tell the loader of each driver.
func (c *checkup) checkICDs(platforms []*cl.Platform) {
	const nvidia = "libnvidia-opencl.so.1"
	dir, named := icd.Folder(), ""
	for _, driver := range icd.Drivers() {
		named += " " + driver.Library
		if driver.Err != nil {
			c.problem("%v\nInstall that driver and what it needs, correct the name, or remove it.", driver.Err)
		} else {
			c.ok("%s names %s, which loads", driver.Source, driver.Library)
		}
	}
	if slices.ContainsFunc(platforms, func(p *cl.Platform) bool { return strings.HasPrefix(p.Name(), "NVIDIA") }) {
		return
	}
	switch {
	case icd.NotInstalled(nvidia, icd.Load(nvidia)):
		if _, err := os.Stat("/dev/nvidiactl"); err == nil {
			c.problem("there is an NVIDIA GPU, but no %s.\nInstall the driver's OpenCL part; in a container, set NVIDIA_DRIVER_CAPABILITIES=compute,utility.", nvidia)
		}
	case !strings.Contains(named, "libnvidia-opencl"):
		c.problem("%s is installed, but no ICD file names it. Run:\nmkdir -p %s && echo %[1]s > %[3]s", nvidia, dir, filepath.Join(dir, "nvidia.icd"))
	default:
		c.problem("NVIDIA's driver is installed, but offers no platform.\nCheck that nvidia-smi works here; a container needs --gpus.")
	}
}

func tryKernel(d *cl.Device) error {
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	q, err := d.Open()
	if err != nil {
		return err
	}
	defer q.Release()
	program, err := q.Context().Build(ctx, `kernel void square(global int *x) { x[get_global_id(0)] *= x[get_global_id(0)]; }`)
	kernel, kernelErr := program.CreateKernel("square")
	x, bufferErr := cl.BufferOf(q.Context(), []int32{2, 3, 4})
	launchErr := q.Launch(kernel, cl.Grid(3), x)
	got, readErr := x.ReadAll(ctx, q)
	err = cmp.Or(err, kernelErr, bufferErr, launchErr, readErr)
	if err == nil && !slices.Equal(got, []int32{4, 9, 16}) {
		err = fmt.Errorf("the squares of 2, 3 and 4 came back as %v", got)
	}
	if err != nil {
		return fmt.Errorf("%w\nA CPU driver needs a linker (binutils) and a writable cache folder (POCL_CACHE_DIR)", err)
	}
	engine, err := array.NewEngine(q.Context()) // which tries what some drivers get wrong
	engine.Release()
	return err
}
