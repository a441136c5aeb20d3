package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"time"

	"github.com/clgo-dev/clgo/cl"
)

func init() { suites["cache"] = benchCache }

const cacheVariable = "CLGO_BENCH_CACHE"

// benchCache times a new process from Build to the end of the first launch. The drivers' own
// caches are off, as they are empty in a new container.
func benchCache(d *cl.Device) {
	if dir := os.Getenv(cacheVariable); dir != "" {
		q := must(d.Open(cl.WithCache(dir, 1<<30)))
		x, start := must(cl.NewBuffer[float32](q.Context(), 64)), time.Now()
		k := must(must(q.Context().Build(ctx, `kernel void k(global float *x) {
			size_t i = get_global_id(0);
			x[i] = pow(sin(x[i]), exp(x[i])) + erf(x[i]);
		}`)).CreateKernel("k"))
		check(q.Launch(k, cl.Grid(64).Group(64), x))
		check(q.Wait(ctx))
		must(fmt.Fprintln(os.Stderr, time.Since(start).Seconds()))
		return
	}
	root := must(os.MkdirTemp("", "clgo-cache"))
	defer os.RemoveAll(root)
	start := func(dir string) (seconds float64) {
		var report bytes.Buffer
		child := exec.Command(os.Args[0], "cache")
		child.Env = append(os.Environ(), cacheVariable+"="+dir, "CUDA_CACHE_DISABLE=1", "POCL_CACHE_DIR="+must(os.MkdirTemp(root, "")))
		child.Stderr = &report
		check(child.Run())
		must(fmt.Fscan(&report, &seconds))
		return seconds
	}
	var cold, warm []float64
	for range 3 {
		dir := must(os.MkdirTemp(root, ""))
		cold, warm = append(cold, start(dir)), append(warm, start(dir))
	}
	report("Build and first launch, from the cache", median(warm), "an empty cache", median(cold), asTime)
}
