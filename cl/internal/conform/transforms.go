package conform

import (
	"math"
	"math/cmplx"
	"slices"

	"github.com/clgo-dev/clgo/cl/array"
	"github.com/clgo-dev/clgo/cl/fft"
)

// transformChecks are of package fft. A GPU compiles for each length and layout, so each check keeps to
// a short length and a long one, and only the first takes all views.
func transformChecks[C complex64 | complex128, F float32 | float64]() []entry {
	return []entry{
		{name: "fourier", run: checkFourier[C](8, 9216, true), tier: 1, everyType: true},
		{name: "fourier-of-primes", run: checkFourier[C](37, 37, false), tier: 1},
		{name: "fourier-of-long-primes", run: checkFourier[C](251, 4099, false), tier: 2},
		{name: "real-fourier", run: checkRealFourier[C, F](24, 18432), tier: 1, everyType: true},
		{name: "odd-real-fourier", run: checkRealFourier[C, F](15, 15), tier: 2},
		{name: "frequencies", run: checkFrequencies[F], tier: 1},
		{name: "shift", run: checkShift[C], tier: 1},
	}
}

// fourierOf is the transform of x, or n times its inverse. It halves the work where it can, and else
// follows the definition.
func fourierOf(x []complex128, inverse bool) []complex128 {
	n, sign := len(x), -1.0
	if inverse {
		sign = 1
	}
	roots := generate(n, func(m int) complex128 { return cmplx.Rect(1, sign*2*math.Pi*float64(m)/float64(n)) })
	if n%2 == 0 {
		evens := fourierOf(generate(n/2, func(j int) complex128 { return x[2*j] }), inverse)
		odds := fourierOf(generate(n/2, func(j int) complex128 { return x[2*j+1] }), inverse)
		return generate(n, func(k int) complex128 { return evens[k%(n/2)] + roots[k]*odds[k%(n/2)] })
	}
	return generate(n, func(k int) complex128 {
		var sum, lost complex128 // by Kahan's method
		for j := range x {
			term := x[j]*roots[j*k%n] - lost
			lost = (sum + term - sum) - term
			sum += term
		}
		return sum
	})
}

// transformShape has lines of one of two lengths along its last axis.
func (t *trial) transformShape(short, longer int) []int {
	switch t.scale() {
	case empty:
		return []int{0, short}
	case deep:
		return []int{2, 1, t.between(1, 3), 2, 1, 2, short}
	case medium:
		return []int{t.length(1, t.budget()/short+1), short}
	case long:
		return []int{1 + t.budget()/(8*longer), longer}
	}
	return []int{t.between(1, 5), short}
}

// signal is a view of values from -1 to 1.
func signal[T array.Value](t *trial, shape []int) operand[T] {
	return input(t, "x", shape, func() T { return narrow[T](fromComplex(complex(2*t.Float64()-1, 2*t.Float64()-1))) })
}

func complexesOf[T array.Value](values []T) []complex128 {
	return generate(len(values), func(i int) complex128 { return widen(values[i]).value })
}

// fromComplexes divides by n, and keeps the real parts for a real type.
func fromComplexes[T array.Value](values []complex128, n int) []T {
	return generate(len(values), func(i int) T { return narrow[T](fromComplex(values[i] / complex(float64(n), 0))) })
}

// asSpectrum allows for roundings of the size that the sums of n values from -1 to 1 usually have.
func asSpectrum[T array.Value](n, divisor int) agreement[T] {
	return within[T](48, math.Sqrt(float64(n))/float64(divisor))
}

func checkFourier[C complex64 | complex128](short, longer int, inAnyView bool) func(*trial) {
	return func(t *trial) {
		shape := t.transformShape(short, longer)
		n, axis := shape[len(shape)-1], len(shape)-1
		inAnyView := inAnyView && n == short
		if inAnyView {
			axis = t.IntN(len(shape))
			shape[axis], shape[len(shape)-1] = n, shape[axis]
		}
		x := signal[C](t, shape)
		if !inAnyView {
			x.array = array.Copy(t.s, x.array)
		}
		transform, divisor, inverse := fft.Forward[C], 1, t.oneIn(2)
		if inverse {
			transform, divisor = fft.Inverse[C], n
		}
		t.notef("along axis %d; inverse: %t", axis, inverse)
		want := make([]complex128, len(x.data))
		for _, line := range dense(shape...).lines(axis) {
			for k, value := range fourierOf(complexesOf(elementsAt(x.data, line)), inverse) {
				want[line[k]] = value
			}
		}
		got := transform(t.s, x.array, t.spell(axis, len(shape)))
		expect(t, "the result", got, shape, fromComplexes[C](want, divisor), asSpectrum[C](n, divisor))
	}
}

func checkRealFourier[C complex64 | complex128, F float32 | float64](short, longer int) func(*trial) {
	return func(t *trial) {
		shape := t.transformShape(short, longer)
		n, last := shape[len(shape)-1], len(shape)-1
		x := signal[F](t, shape)
		var want []complex128
		for line := range slices.Chunk(complexesOf(x.data), n) {
			want = append(want, fourierOf(line, false)[:n/2+1]...)
		}
		spectrum := fft.Real[C](t.s, array.Copy(t.s, x.array))
		expect(t, "the spectrum", spectrum, withSize(shape, last, n/2+1), fromComplexes[C](want, 1), asSpectrum[C](n, 1))
		expect(t, "its inverse", fft.InverseReal[F](t.s, spectrum, n), shape, x.data, asSpectrum[F](1, 1))
	}
}

func checkFrequencies[F float32 | float64](t *trial) {
	n, spacing := t.length(1, t.budget()), choose(t, 1, 0.1, 1.0/44100)
	t.notef("%d samples, %v apart", n, spacing)
	frequency := func(k int) F { return F(float64(k) / (float64(n) * spacing)) }
	all := generate(n, func(k int) F { return frequency((k+n/2)%n - n/2) })
	expect(t, "all", fft.Frequencies[F](t.s, n, spacing), []int{n}, all, within[F](2, 0))
	expect(t, "the real ones", fft.RealFrequencies[F](t.s, n, spacing), []int{n/2 + 1}, generate(n/2+1, frequency), within[F](2, 0))
}

func checkShift[T array.Value](t *trial) {
	shape := t.shape(1, maxRank)
	x := input(t, "x", shape, anyBits[T](t))
	axes := t.Perm(len(shape))[:t.between(1, len(shape))]
	t.notef("along %v", axes)
	shifted := dense(shape...)
	for _, axis := range axes {
		n := shape[axis]
		shifted = shifted.pick(axis, generate(n, func(i int) int { return (i + n - n/2) % n }))
	}
	got := fft.Shift(t.s, x.array, axes...)
	expect(t, "the result", got, shape, elementsAt(x.data, shifted.at), sameBits[T])
	expect(t, "its inverse", fft.InverseShift(t.s, got, axes...), shape, x.data, sameBits[T])
}
