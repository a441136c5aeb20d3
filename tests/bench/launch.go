package main

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"syscall"
	"testing"
	"time"

	"github.com/clgo-dev/clgo/cl"
	"github.com/clgo-dev/clgo/tests/driver"
)

func init() {
	suites["launch"] = benchLaunch
	suites["overhead"] = benchOverhead
	suites["wait"] = benchWait
}

// On PoCL, the time of a round of launches varies by half with how its threads sleep and wake.
const launchRounds = 201

const emptyKernel = `kernel void empty(global float *x, global float *y, float a, int n) {}`

// A launcher does what plain_launch does.
type launcher struct {
	q    *cl.CommandQueue
	k    *cl.Kernel
	x, y *cl.Buffer[float32]
}

func newLauncher(d *cl.Device, opts ...cl.OpenOption) launcher {
	q := must(d.Open(opts...))
	c := q.Context()
	k := must(must(c.Build(ctx, emptyKernel)).CreateKernel("empty"))
	return launcher{q, k, must(cl.NewBuffer[float32](c, 1024)), must(cl.NewBuffer[float32](c, 1024))}
}

func (l launcher) launch(y *cl.Buffer[float32], i int) {
	check(l.q.Launch(l.k, cl.Grid(64).Group(64), l.x, y, float32(i), 256+i))
}

func (l launcher) launchMany(count int) {
	for i := range count {
		l.launch(l.y, i)
	}
	check(l.q.Wait(ctx))
}

func (l launcher) leaseMany(count int) {
	for range count {
		must(cl.PooledBuffer[float32](l.q, 1024)).Release()
	}
}

func (l launcher) compareLaunches(work string, count int) {
	i := 0
	allocations := testing.AllocsPerRun(100, func() { i++; l.launch(l.y, i) })
	t := medians(launchRounds, func() { l.launchMany(count) }, func() { plainLaunch(count, false, false) }, func() { plainLaunchFromGo(count) })
	n := float64(count)
	report(fmt.Sprintf("%s (%g allocations)", work, allocations), t[0]/n, "C", t[1]/n, asTime)
	report(work, t[0]/n, "C, called from Go each time", t[2]/n, asTime)
}

func benchLaunch(d *cl.Device) {
	const count = 2000
	l := newLauncher(d)
	defer l.q.Release()
	l.compareLaunches("Launch", 10*count)

	deadline, cancel := context.WithTimeout(ctx, time.Hour)
	defer cancel()
	launchAndWait := func() {
		for i := range count {
			l.launch(l.y, i)
			check(l.q.Wait(deadline))
		}
	}
	compare("Launch and Wait", count, launchAndWait, "C", func() { plainLaunch(count, true, false) }, asTime)

	pooled := func() {
		for i := range count {
			y := must(cl.PooledBuffer[float32](l.q, 1024))
			l.launch(y, i)
			check(l.q.Wait(deadline))
			y.Release()
		}
	}
	compare("Pooled buffer, Launch and Wait", count, pooled, "Launch and Wait alone", launchAndWait, asTime)
	compare("Pooled buffer, Launch and Wait", count, pooled, "C, with a new buffer", func() { plainLaunch(count, true, true) }, asTime)
	compare("Pool get and put", count, func() { l.leaseMany(count) }, "CreateEmptyBuffer and Release", func() {
		for range count {
			must(l.q.Context().CreateEmptyBuffer(cl.MemReadWrite, 4096)).Release()
		}
	}, asTime)
}

// benchOverhead runs again in a process that has only the driver that does nothing.
func benchOverhead(d *cl.Device) {
	if d.Name() == "null" {
		newLauncher(d).compareLaunches("Launch on a driver that does nothing", 100000)
		return
	}
	dir := must(os.MkdirTemp("", "clgo-null"))
	defer os.RemoveAll(dir)
	check(driver.InstallNull(dir))
	child := exec.Command(os.Args[0], "-json", *jsonPath, "overhead")
	child.Env = append(os.Environ(), "OCL_ICD_VENDORS="+dir+"/", "CLGO_DEVICE=null")
	child.Stderr = os.Stderr
	output := must(child.Output())
	fmt.Printf("%s", output[bytes.Index(output, []byte("| Launch")):])
}

func processorTime() float64 {
	var usage syscall.Rusage
	check(syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	return float64(usage.Utime.Nano()+usage.Stime.Nano()) / 1e9
}

// benchWait measures the processor time of waiting. On a CPU device the kernel itself would count.
func benchWait(d *cl.Device) {
	if d.Type()&cl.DeviceTypeGPU == 0 {
		return
	}
	q := must(d.Open())
	defer q.Release()
	k := must(must(q.Context().Build(ctx, `kernel void busy(global float *x, int n) {
		float v = x[0];
		for (int i = 0; i < n; i++) v = v * 0.999f + 1;
		x[0] = v;
	}`)).CreateKernel("busy"))
	x, steps := must(cl.NewBuffer[float32](q.Context(), 1)), 1<<22
	run := func(wait func()) float64 {
		start := processorTime()
		check(q.Launch(k, cl.Grid(1), x, steps))
		wait()
		return processorTime() - start
	}
	wait := func() { check(q.Wait(ctx)) }
	steps = int(float64(steps) * 0.2 / medians(3, func() { run(wait) })[0])
	var ours, theirs float64
	const rounds = 5
	wall := medians(rounds, func() { ours += run(wait) }, func() { theirs += run(func() { plainFinish(q) }) })
	report(fmt.Sprintf("Processor time to wait for a %.0f ms kernel", wall[0]*1e3), ours/(rounds+1), "clFinish", theirs/(rounds+1), asTime)
}
