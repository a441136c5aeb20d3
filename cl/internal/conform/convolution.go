package conform

import (
	"slices"

	"github.com/clgo-dev/clgo/cl/fft"
	"github.com/clgo-dev/clgo/cl/internal/engine"
)

// convolutionChecks each force their method, which leaves the case's form of kernel as it is.
func convolutionChecks[T float32 | float64]() []entry {
	return []entry{
		{name: "convolve-directly", run: checkDirectConvolution[T], tier: 1, everyType: true},
		{name: "convolve-by-fourier", run: checkFourierConvolution[T], tier: 1},
	}
}

func checkDirectConvolution[T float32 | float64](t *trial) {
	axes := t.between(1, 2)
	shape := t.shape(axes, maxRank-1)
	if slices.Contains(shape[len(shape)-axes:], 0) {
		shape = append(shape, generate(axes, func(int) int { return t.between(1, 5) })...)
	}
	most := max(8*t.budget()/max(product(shape), 100), 3)
	filter := []int{t.length(1, most)}
	if axes == 2 {
		filter = elementsAt([]int{filter[0], t.length(1, most/filter[0])}, t.Perm(2))
	}
	checkConvolution(t, "direct", shape, filter, sameValue[T])
}

// A GPU compiles each length of transform. These sizes give 32 in every mode.
func checkFourierConvolution[T float32 | float64](t *trial) {
	shape := []int{t.between(2, 4), t.between(29, 30)}
	filter := []int{t.between(2, 3)}
	if t.scale() == empty {
		shape[0] = 0
	}
	checkConvolution(t, "fourier", shape, filter, within[T](8, 50))
}

func checkConvolution[T float32 | float64](t *trial, method string, xShape, filterShape []int, agree agreement[T]) {
	engine.ScopeOf(t.s).Force(method)
	x := input(t, "x", xShape, summable[T](t))
	filter := input(t, "filter", filterShape, summable[T](t))

	// A signal is an image of one row.
	batch := xShape[:len(xShape)-len(filterShape)]
	n, k := [2]int{1, 1}, [2]int{1, 1}
	copy(n[2-len(filterShape):], xShape[len(batch):])
	copy(k[2-len(filterShape):], filterShape)

	mode := choose(t, fft.Full, fft.Same, fft.Valid)
	if mode == fft.Valid && (n[0]-k[0])*(n[1]-k[1]) < 0 {
		mode = fft.Same
	}
	t.notef("mode %d", mode)
	kept := [2]int{convolvedSize(mode, n[0], k[0]), convolvedSize(mode, n[1], k[1])}
	var want []T
	for image := range slices.Chunk(x.data, n[0]*n[1]) {
		want = append(want, convolved(image, filter.data, n, k, kept)...)
	}
	shape := slices.Concat(batch, kept[2-len(filterShape):])
	expect(t, "the result", fft.Convolve(t.s, x.array, filter.array, mode), shape, want, agree)
}

func convolvedSize(mode fft.Mode, n, k int) int {
	switch mode {
	case fft.Same:
		return n
	case fft.Valid:
		return max(n-k, k-n) + 1
	}
	return n + k - 1
}

// convolved is the middle of the full convolution of an image of shape n with a filter of shape k.
func convolved[T float32 | float64](image, filter []T, n, k, kept [2]int) []T {
	top, left := (n[0]+k[0]-1-kept[0])/2, (n[1]+k[1]-1-kept[1])/2
	sums := make([]T, kept[0]*kept[1])
	for i, value := range image {
		for j, tap := range filter {
			row, column := i/n[1]+j/k[1]-top, i%n[1]+j%k[1]-left
			if row >= 0 && row < kept[0] && column >= 0 && column < kept[1] {
				sums[row*kept[1]+column] += value * tap
			}
		}
	}
	return sums
}
