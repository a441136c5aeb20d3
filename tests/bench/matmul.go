package main

import (
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/x448/float16"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/mat"

	"github.com/clgo-dev/clgo/cl"
	"github.com/clgo-dev/clgo/cl/array"
	"github.com/clgo-dev/clgo/cl/clgonum"
)

func init() {
	suites["matmul"] = benchMatMul
	suites["gonum"] = benchGonum
}

func asFlops(m, n, k int) unit {
	return func(seconds float64) string {
		rate := 2 * float64(m) * float64(n) * float64(k) / seconds
		if rate < 1e12 {
			return fmt.Sprintf("%.3g GFLOP/s", rate/1e9)
		}
		return fmt.Sprintf("%.3g TFLOP/s", rate/1e12)
	}
}

func randomMatrix[T array.Float](s *array.Scope, rows, columns int) *array.Array[T] {
	uniform := array.Uniform[float32](s, array.Seed{Key: rand.Uint64()}, rows, columns)
	defer uniform.Release()
	centred := array.Sub(s, uniform, 0.5)
	defer centred.Release()
	return array.Convert[T](s, centred)
}

// A GPU that has been busy with products lowers its clock, to stay within its power limit. So both
// sides start from a rest: peers.py has the same one.
const rest = time.Second

func timeProduct[T array.Float](s *array.Scope, m, n, k int, opts ...array.OpOption) float64 {
	a, b := randomMatrix[T](s, m, k), randomMatrix[T](s, k, n)
	product := func() releaser { return array.MatMul(s, a, b, opts...) }
	product().Release()
	check(s.Wait())
	time.Sleep(rest)
	return timeOperation(s, product)
}

func benchMatMul(d *cl.Device) {
	s, end := beginScope(d)
	defer end()
	if d.Type()&cl.DeviceTypeGPU == 0 {
		const n = 1024
		seconds := timeProduct[float32](s, n, n, n)
		reportBeside("MatMul 1024³ float32", seconds, asFlops(n, n, n), "OpenBLAS", "matmul", n)
		besideCLBlast(s, "MatMul 1024³ float32", seconds, n)
		return
	}
	const n = 4096
	flops, single := asFlops(n, n, n), timeProduct[float32](s, n, n, n)
	reportBeside("MatMul 4096³ float32", single, flops, "cuBLAS", "matmul", n)
	besideCLBlast(s, "MatMul 4096³ float32", single, n)
	reportBeside("MatMul 4096³ TF32", timeProduct[float32](s, n, n, n, array.TF32()), flops, "cuBLAS", "matmul-tf32", n)
	reportBeside("MatMul 4096³ float16", timeProduct[float16.Float16](s, n, n, n), flops, "cuBLAS", "matmul-float16", n)
	reportBeside("MatMul 4096³ float64", timeProduct[float64](s, n, n, n), flops, "cuBLAS", "matmul-float64", n)
	// Scaled to the work of 4096³, so that the two rates compare.
	awkward := timeProduct[float32](s, 4001, 3999, 4003) * n * n * n / (4001 * 3999 * 4003)
	report("MatMul 4001×3999×4003 float32", awkward, "clgo at 4096³", single, flops)

	const rows, dim = 1 << 20, 768
	vectors := randomMatrix[float32](s, rows, dim)
	for _, count := range []int{1, 64} {
		queries := randomMatrix[float32](s, count, dim)
		reportBeside(fmt.Sprintf("Top-10 of 2^20 × 768, batch of %d", count), timeOperation(s, func() releaser {
			scores := array.MatMul(s, queries, vectors.T())
			defer scores.Release()
			return topK(s, scores, 10)
		}), asTime, "PyTorch", "search", rows, dim, count)
	}
}

// benchGonum times mat.Dense.Mul, transfers included, with every product sent to the device.
func benchGonum(d *cl.Device) {
	q := must(d.Open())
	defer q.Release()
	engine := must(array.NewEngine(q.Context()))
	defer engine.Release()
	plain, onDevice := blas64.Implementation(), clgonum.NewBLAS(engine, clgonum.WithThreshold(0), clgonum.WithFailureHook(check))
	defer blas64.Use(plain)
	for _, n := range []int{32, 64, 96, 128, 256, 1024} {
		a, product := mat.NewDense(n, n, nil), mat.NewDense(n, n, nil)
		a.Apply(func(int, int, float64) float64 { return rand.Float64() }, a)
		t := medians(9, func() { blas64.Use(onDevice); product.Mul(a, a) }, func() { blas64.Use(plain); product.Mul(a, a) })
		report(fmt.Sprintf("mat.Dense.Mul %d³", n), t[0], "gonum", t[1], asTime)
	}
}
