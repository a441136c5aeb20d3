package main

import (
	"cmp"
	"context"
	"flag"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/clgo-dev/clgo/cl"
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
		if runtime.GOOS == "linux" {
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
				c.problem("%s %s: %v\nA CPU driver needs a linker (binutils) and a writable cache folder (POCL_CACHE_DIR).", indexOf(d), d.Name(), err)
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
	dir := cmp.Or(os.Getenv("OCL_ICD_VENDORS"), "/etc/OpenCL/vendors")
	entries, _ := os.ReadDir(dir)
	named := os.Getenv("OCL_ICD_FILENAMES")
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) != ".icd" {
			continue
		}
		path := filepath.Join(dir, entry.Name())
		data, err := os.ReadFile(path)
		library := strings.TrimSuffix(string(data), "\n")
		named += " " + library
		switch {
		case err != nil:
			c.problem("%v", err)
		case !hasLibrary(library):
			c.problem("%s names %q, which is not installed.\nInstall that driver, correct the name, or remove the file.", path, library)
		default:
			c.ok("%s names %s", path, library)
		}
	}
	switch {
	case slices.ContainsFunc(platforms, func(p *cl.Platform) bool { return strings.HasPrefix(p.Name(), "NVIDIA") }):
	case !hasLibrary(nvidia):
		if _, err := os.Stat("/dev/nvidiactl"); err == nil {
			c.problem("there is an NVIDIA GPU, but no %s.\nInstall the driver's OpenCL part; in a container, set NVIDIA_DRIVER_CAPABILITIES=compute,utility.", nvidia)
		}
	case !strings.Contains(named, "libnvidia-opencl"):
		c.problem("%s is installed, but no ICD file names it. Run:\nmkdir -p %s && echo %[1]s > %[3]s", nvidia, dir, filepath.Join(dir, "nvidia.icd"))
	default:
		c.problem("NVIDIA's driver is installed, but offers no platform.\nCheck that nvidia-smi works here; a container needs --gpus.")
	}
}

// hasLibrary looks where the dynamic linker does.
func hasLibrary(name string) bool {
	candidates := []string{name}
	if !strings.Contains(name, "/") {
		listing, _ := exec.Command("/sbin/ldconfig", "-p").Output()
		if strings.Contains(string(listing), "\t"+name+" (") {
			return true
		}
		candidates = nil
		multiarch, _ := filepath.Glob("/usr/lib/*-linux-gnu*")
		for _, dir := range slices.Concat(filepath.SplitList(os.Getenv("LD_LIBRARY_PATH")), multiarch, []string{"/usr/lib", "/usr/lib64"}) {
			candidates = append(candidates, filepath.Join(dir, name))
		}
	}
	return slices.ContainsFunc(candidates, func(path string) bool {
		info, err := os.Stat(path)
		return err == nil && !info.IsDir()
	})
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
	if err := cmp.Or(err, kernelErr, bufferErr, q.Launch(kernel, cl.Grid(3), x)); err != nil {
		return err
	}
	got, err := x.ReadAll(ctx, q)
	if err == nil && !slices.Equal(got, []int32{4, 9, 16}) {
		err = fmt.Errorf("the squares of 2, 3 and 4 came back as %v", got)
	}
	return err
}
