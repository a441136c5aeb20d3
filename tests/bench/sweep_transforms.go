package main

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"gonum.org/v1/gonum/dsp/fourier"

	"github.com/clgo-dev/clgo/cl"
	"github.com/clgo-dev/clgo/cl/array"
	"github.com/clgo-dev/clgo/cl/fft"
)

func init() {
	suites["transforms"] = func(d *cl.Device) {
		if onGPU {
			sweep(d, gpuTransformCases(), *portable)
			return
		}
		sweep(d, cpuTransformCases(), false)
		besideGonum(d)
	}
}

// transformCase calls the function of a name in torch.fft or scipy.fft. The second uses one thread.
func transformCase[T array.Value](name, peers string, axes []int, shape []int, ours func(scope, *array.Array[T]) result) sweepCase {
	in := input{Type: fmt.Sprintf("%T", *new(T)), Shape: shape, Bound: 1, Centred: true}
	list := strings.ReplaceAll(fmt.Sprint(axes), " ", ", ")
	code := fmt.Sprintf("fft.%s(a, None, %s)", peers, list)
	return operation(in.Type+" "+name+" along "+list, "lib."+code, "scipy."+code,
		func(s scope, in operands) result { return ours(s, in[0].(*array.Array[T])) }).on(in)
}

func forward[C complex64 | complex128](shape []int, axes ...int) sweepCase {
	return transformCase("transform", "fftn", axes, shape, func(s scope, x *array.Array[C]) result { return fft.Forward(s, x, axes...) })
}

func forwardReal[C complex64 | complex128, F float32 | float64](shape []int, axes ...int) sweepCase {
	return transformCase("real transform", "rfftn", axes, shape, func(s scope, x *array.Array[F]) result { return fft.Real[C](s, x, axes...) })
}

// inverseReal takes the shape of its result.
func inverseReal(shape []int, axes ...int) sweepCase {
	last := axes[len(axes)-1]
	n := shape[last]
	shape[last] = n/2 + 1
	return transformCase("inverse real transform", "irfftn", axes, shape,
		func(s scope, x *array.Array[complex64]) result { return fft.InverseReal[float32](s, x, n, axes...) })
}

// batches cuts about so many elements into lines of each length.
func batches(kind func([]int, ...int) sweepCase, elements int, lengths ...int) (cases []sweepCase) {
	for _, n := range lengths {
		cases = append(cases, kind(of(elements/n, n), 1))
	}
	return cases
}

func gpuTransformCases() []sweepCase {
	single, real32 := forward[complex64], forwardReal[complex64, float32]
	return slices.Concat(
		[]sweepCase{
			single(of(65536, 1024), 1), single(of(16384, 4096), 1), single(of(65536, 1000), 1), real32(of(262144, 400), 1),
			single(of(65536, 1009), 1), single(of(64, 1<<20), 1), single(of(1<<24), 0),
			single(of(4096, 4096), 0, 1), single(of(256, 256, 256), 0, 1, 2),
			single(of(1<<20), 0), single(of(1024), 0), single(of(16, 1080, 1920), 1, 2), single(of(1024, 32768), 0),
			real32(of(4096, 4096), 0, 1), forward[complex128](of(2048, 2048), 0, 1),
		},
		batches(single, 1<<25, 16, 60, 127, 256, 2048, 2187, 6000, 8192, 16384, 65536, 10007, 1_000_000),
		batches(real32, 1<<26, 512, 1001, 4096, 48000),
		batches(inverseReal, 1<<26, 400, 1024),
		batches(forward[complex128], 1<<24, 1000, 1024, 4096, 1<<20),
	)
}

var cpuBatchLengths = []int{1024, 4096, 1000}

const cpuBatch = 1 << 22 // elements

func cpuTransformCases() []sweepCase {
	single, real32 := forward[complex64], forwardReal[complex64, float32]
	return slices.Concat(
		batches(single, cpuBatch, cpuBatchLengths...),
		batches(real32, cpuBatch, 400, 48000),
		batches(single, cpuBatch, 16, 1009, 10007, 1<<20),
		batches(inverseReal, cpuBatch, 400),
		batches(forward[complex128], cpuBatch, 1024),
		[]sweepCase{single(of(2048, 2048), 0, 1), single(of(128, 128, 128), 0, 1, 2), single(of(1024), 0)},
	)
}

// besideGonum times batches in float32 and in float64, which is all that gonum has.
func besideGonum(d *cl.Device) {
	s, end := beginScope(d)
	defer end()
	beside := func(n int, line func(), cases ...sweepCase) {
		theirs := medians(3, func() {
			for range cpuBatch / n {
				line()
			}
		})[0]
		for _, c := range cases {
			seconds, _ := c.measure(s)
			report(c.name, seconds, "gonum", theirs, asTime)
		}
	}
	// gonum gets the same line again and again, which stays in the cache.
	for _, n := range cpuBatchLengths {
		plan, in, out := fourier.NewCmplxFFT(n), make([]complex128, n), make([]complex128, n)
		for i := range in {
			in[i] = complex(rand.Float64(), rand.Float64())
		}
		beside(n, func() { plan.Coefficients(out, in) }, forward[complex64](of(cpuBatch/n, n), 1), forward[complex128](of(cpuBatch/n, n), 1))
	}
	const n = 400
	plan, in, out := fourier.NewFFT(n), make([]float64, n), make([]complex128, n/2+1)
	for i := range in {
		in[i] = rand.Float64()
	}
	beside(n, func() { plan.Coefficients(out, in) },
		forwardReal[complex64, float32](of(cpuBatch/n, n), 1), forwardReal[complex128, float64](of(cpuBatch/n, n), 1))
}
