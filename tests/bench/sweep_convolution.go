package main

import (
	"fmt"

	"github.com/clgo-dev/clgo/cl"
	"github.com/clgo-dev/clgo/cl/array"
	"github.com/clgo-dev/clgo/cl/fft"
)

func init() {
	suites["convolution"] = func(d *cl.Device) {
		side := 1024
		if onGPU {
			side = 8192
		}
		sweep(d, convolutionCases(side), false)
	}
}

var modeNames = map[fft.Mode]string{fft.Full: "full", fft.Same: "same", fft.Valid: "valid"}

// convolutionCases have about side² elements each. Filters have odd sizes.
func convolutionCases(side int) (cases []sweepCase) {
	n, image := side*side, of(side, side)
	for _, mode := range []fft.Mode{fft.Full, fft.Same, fft.Valid} {
		cases = append(cases, convolution[float32](mode, image, of(5, 5)))
	}
	for _, shapes := range [][2][]int{
		{image, of(3, 3)}, {image, of(9, 9)}, {image, of(15, 15)}, {image, of(31, 31)}, {image, of(63, 63)},
		{image, of(1, 15)}, {image, of(15, 1)}, {of(side-1, side-191), of(7, 7)}, {of(n/1024, 32, 32), of(3, 3)},
		{of(n), of(3)}, {of(n), of(31)}, {of(n), of(255)}, {of(n), of(4095)}, {of(n/64, 64), of(5)},
	} {
		cases = append(cases, convolution[float32](fft.Same, shapes[0], shapes[1]))
	}
	return append(cases, convolution[float64](fft.Same, image, of(5, 5)))
}

func convolution[T float32 | float64](mode fft.Mode, x, filter []int) sweepCase {
	ours := func(s scope, x, filter, _ *array.Array[T]) *array.Array[T] { return fft.Convolve(s, x, filter, mode) }
	c := network(modeNames[mode]+" convolution", torchConvolution(mode, filter), scipyConvolution(mode, x, filter), ours)
	return c.on(centred[T](x...), centred[T](filter...))
}

// isLongFilter reports whether a peer is faster by its Fourier transforms than by its direct method.
func isLongFilter(filter []int) bool {
	if len(filter) == 2 {
		return filter[0]*filter[1] > 64
	}
	return filter[0] > 64
}

// torchConvolution spares PyTorch the reversal of a short filter, and the cropping after a long one.
// The padded lengths are multiples of a large power of two, as cuFFT likes them.
func torchConvolution(mode fft.Mode, filter []int) string {
	axes := len(filter)
	if isLongFilter(filter) {
		size := "[n + n // 8 for n in a.shape]"
		return fmt.Sprintf("lib.fft.irfftn(lib.fft.rfftn(a, %s) * lib.fft.rfftn(b, %[1]s))", size)
	}
	padding := fmt.Sprintf("%q", modeNames[mode])
	if mode == fft.Full {
		padding = "[k - 1 for k in b.shape]"
	}
	return fmt.Sprintf("lib.nn.functional.conv%dd(a.view(-1, 1, *a.shape[-%[1]d:]), b[None, None], padding=%s)", axes, padding)
}

// scipyConvolution picks the function of SciPy's that suits the shapes. ndimage has only the mode Same.
func scipyConvolution(mode fft.Mode, x, filter []int) string {
	b := "b"
	if len(x) > len(filter) {
		b = "b[None]"
	}
	switch {
	case isLongFilter(filter) && len(filter) == 2:
		return fmt.Sprintf("scipy.signal.fftconvolve(a, b, %q)", modeNames[mode])
	case isLongFilter(filter):
		return fmt.Sprintf("scipy.signal.oaconvolve(a, %s, %q)", b, modeNames[mode])
	case mode == fft.Same && len(x) > 1:
		return fmt.Sprintf("scipy.ndimage.convolve(a, %s, mode='constant')", b)
	}
	return fmt.Sprintf("scipy.signal.convolve(a, %s, %q)", b, modeNames[mode])
}
