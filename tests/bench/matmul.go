package main

import (
	"fmt"
	"math/rand/v2"

	"github.com/x448/float16"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/mat"

	"github.com/clgo-dev/clgo/cl"
	"github.com/clgo-dev/clgo/cl/array"
	"github.com/clgo-dev/clgo/cl/clgonum"
)

func init() {
	suites["matmul"] = func(d *cl.Device) {
		sweep(d, productCases(d), false)
		benchCLBlast(d)
		benchSearch(d)
	}
	suites["search"] = benchSearch
	suites["gonum"] = benchGonum
}

func randomMatrix[T array.Float](s *array.Scope, rows, columns int) *array.Array[T] {
	uniform := array.Uniform[float32](s, array.Seed{Key: rand.Uint64()}, rows, columns)
	defer uniform.Release()
	centred := array.Sub(s, uniform, 0.5)
	defer centred.Release()
	return array.Convert[T](s, centred)
}

// benchCLBlast times a square product of float32.
func benchCLBlast(d *cl.Device) {
	s, end := beginScope(d)
	defer end()
	n := 1024
	if onGPU {
		n = 4096
	}
	c := products[float32]("float32", nil, cube(n))[0]
	seconds, _ := c.measure(s)
	besideCLBlast(s, c.name, seconds, n)
}

// benchSearch finds the ten best of many vectors for each query, as examples/search does.
func benchSearch(d *cl.Device) {
	if !onGPU {
		return
	}
	s, end := beginScope(d)
	defer end()
	timeSearch[float16.Float16](s, "float16", 1, 64, 1024)
	timeSearch[float32](s, "float32", 1, 64)
}

func timeSearch[T array.Float](s *array.Scope, elementType string, counts ...int) {
	const rows, dim = 1 << 20, 768
	vectors := randomMatrix[T](s, rows, dim)
	defer vectors.Release()
	for _, count := range counts {
		queries := randomMatrix[T](s, count, dim)
		seconds := timeOperation(s, func() releaser {
			scores, best := array.MatMulTopK[float32](s, queries, vectors.T(), 10)
			scores.Release()
			return best
		})
		work := fmt.Sprintf("Top-10 of 2^20 × 768 in %s, batch of %d", elementType, count)
		reportBeside(work, seconds, asTime, "PyTorch", "search-"+elementType, rows, dim, count)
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
