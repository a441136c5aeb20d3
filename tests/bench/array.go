package main

import (
	"fmt"
	"math/bits"
	"slices"

	"github.com/clgo-dev/clgo/cl"
	"github.com/clgo-dev/clgo/cl/array"
)

func init() {
	suites["array"] = benchArray
	suites["small"] = benchSmall
}

type releaser interface{ Release() }

func beginScope(d *cl.Device) (s *array.Scope, end func()) {
	q := must(d.Open())
	engine := must(array.NewEngine(q.Context()))
	s = must(engine.Begin(ctx))
	return s, func() {
		s.End()
		engine.Release()
		q.Release()
	}
}

// timeOperation returns the seconds of one call, from batches of about 20 ms that end in a wait.
func timeOperation(s *array.Scope, operation func() releaser) float64 {
	count := 1
	batch := func() {
		for range count {
			operation().Release()
		}
		check(s.Wait())
	}
	count = max(int(0.02/medians(1, batch)[0]), 1)
	return medians(7, batch)[0] / float64(count)
}

var (
	axpy  = array.Define[float32]("a, x, y", "a*x + y")
	fused = array.Define[float32]("x, y", "2*x + sin(y)")
)

func benchArray(d *cl.Device) {
	long, sorted, library, sorter := 1<<28, 1<<26, "PyTorch", "CuPy"
	if d.Type()&cl.DeviceTypeGPU == 0 {
		long, sorted, library, sorter = 1<<24, 1<<24, "PyOpenCL", "PyOpenCL"
	}
	s, end := beginScope(d)
	defer end()
	x, y := array.Uniform[float32](s, array.Seed{Key: 1}, long), array.Uniform[float32](s, array.Seed{Key: 2}, long)
	keys, signed := array.Uniform[uint32](s, array.Seed{Key: 3}, sorted), array.Uniform[int32](s, array.Seed{Key: 4}, sorted)
	var bandwidth float64 // of the copy, which comes first
	for _, b := range []struct {
		work, request, library string
		n, bytesEach           int // the least that must move
		operation              func() releaser
	}{
		{"Copy", "copy", library, long, 8, func() releaser { return array.Copy(s, x) }},
		{"axpy", "axpy", library, long, 12, func() releaser { return axpy.Map(s, 2, x, y) }},
		{"Sum", "sum", library, long, 4, func() releaser { return array.Reduce(s, array.OpSum, x) }},
		{"2*x + sin(y)", "fused", library, long, 12, func() releaser { return fused.Map(s, x, y) }},
		{"Scan", "scan", library, long, 8, func() releaser { return array.Scan(s, array.OpSum, x) }},
		{"Uniform", "uniform", library, long, 4, func() releaser { return array.Uniform[float32](s, array.Seed{}, long) }},
		{"Sort", "sort", sorter, sorted, 8, func() releaser { return array.Sort(s, keys) }},
		{"ArgSort", "argsort", library, sorted, 8, func() releaser { return array.ArgSort(s, signed) }},
		{"Top-100", "topk", library, sorted, 4, func() releaser { return topK(s, x.Rows(0, sorted), 100) }},
	} {
		seconds := timeOperation(s, b.operation)
		rate := float64(b.n*b.bytesEach) / seconds
		if bandwidth == 0 {
			bandwidth = rate
		}
		work := fmt.Sprintf("%s of 2^%d (%.0f GB/s, %.0f%% of the copy's)", b.work, bits.Len(uint(b.n))-1, rate/1e9, 100*rate/bandwidth)
		reportBeside(work, seconds, asTime, b.library, b.request, b.n)
	}

	if library == "PyOpenCL" {
		host := must(keys.Read(s))
		report("Sort of 2^24", timeOperation(s, func() releaser { return array.Sort(s, keys) }),
			"slices.Sort", medians(1, func() { slices.Sort(slices.Clone(host)) })[0], asTime)
	}
	for _, b := range []struct {
		work      string
		n         int
		operation func(*array.Array[float32]) releaser
	}{
		{"Sum", long, func(x *array.Array[float32]) releaser { return array.Reduce(s, array.OpSum, x) }},
		{"Scan", long, func(x *array.Array[float32]) releaser { return array.Scan(s, array.OpSum, x) }},
		{"Sort", sorted, func(x *array.Array[float32]) releaser { return array.Sort(s, x) }},
		{"Top-100", sorted, func(x *array.Array[float32]) releaser { return topK(s, x, 100) }},
	} {
		of := func(n int) float64 { return timeOperation(s, func() releaser { return b.operation(x.Rows(0, n)) }) }
		report(b.work+" of ten times the data", of(b.n), "ten of a tenth", 10*of(b.n/10), asTime)
	}
}

func topK(s *array.Scope, x *array.Array[float32], k int) result {
	values, indices := array.TopK(s, x, k)
	values.Release()
	return indices
}

func benchSmall(d *cl.Device) {
	const count = 2000
	s, end := beginScope(d)
	defer end()
	x, y := array.Uniform[float32](s, array.Seed{Key: 1}, 1024), array.Uniform[float32](s, array.Seed{Key: 2}, 1024)
	l := newLauncher(d)
	defer l.q.Release()
	kernels := must(must(l.q.Context().Build(ctx, `
		kernel void in_place(global float *x, global float *y, float a) { y[get_global_id(0)] += a * x[get_global_id(0)]; }
		kernel void general(long n, global float *out, long at, float a, global float *x, long x_at, global float *y, long y_at) {
			const long i = get_global_id(0);
			if (i < n) out[at + i] = a * x[x_at + i] + y[y_at + i];
		}`)).CreateKernels())
	inPlace, general, grid := kernels["in_place"], kernels["general"], cl.Grid(1024).Group(256)
	t := medians(launchRounds, func() {
		for range count {
			axpy.Map(s, 2, x, y).Release()
		}
		check(s.Wait())
	}, func() {
		for i := range count {
			check(l.q.Launch(inPlace, grid, l.x, l.y, i))
		}
		check(l.q.Wait(ctx))
	}, func() {
		for range count {
			out := must(cl.PooledBuffer[float32](l.q, 1024))
			check(l.q.Launch(general, grid, 1024, out, 0, 2, l.x, 0, l.y, 0))
			out.Release()
		}
		check(l.q.Wait(ctx))
	})
	report("axpy of 1,024", t[0]/count, "a bare Launch", t[1]/count, asTime)
	report("axpy of 1,024", t[0]/count, "a Launch with its arguments, into a pooled buffer", t[2]/count, asTime)
}
