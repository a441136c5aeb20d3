package fft_test

import (
	"math"
	"math/cmplx"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/dsp/fourier"

	"github.com/clgo-dev/clgo/cl/array"
	"github.com/clgo-dev/clgo/cl/fft"
	"github.com/clgo-dev/clgo/cl/internal/engine"
	"github.com/clgo-dev/clgo/cl/internal/enginetest"
	"github.com/clgo-dev/clgo/cl/internal/layout"
	"github.com/clgo-dev/clgo/internal/check"
)

// A bench is a scope under one strategy, for arrays of one precision.
type bench[C complex64 | complex128, F float32 | float64] struct {
	*testing.T
	s      *array.Scope
	random *rand.Rand
	// compilesLengths says that each new length costs a compilation.
	compilesLengths bool
}

type (
	single = bench[complex64, float32]
	double = bench[complex128, float64]
)

// eachWay runs a test in both precisions, with each form of kernel. Without -exhaustive, float64 gets
// only the device's own.
func eachWay(t *testing.T, singles func(single), doubles func(double)) {
	t.Run("float32", func(t *testing.T) { under(t, enginetest.OtherForms(), singles) })
	t.Run("float64", func(t *testing.T) {
		enginetest.NeedFloat64(t)
		if *enginetest.Exhaustive {
			under(t, enginetest.OtherForms(), doubles)
		} else {
			under(t, nil, doubles)
		}
	})
}

func under[C complex64 | complex128, F float32 | float64](t *testing.T, forced []string, test func(bench[C, F])) {
	enginetest.Under(t, forced, func(t *testing.T, s *array.Scope) {
		var c engine.Call
		c.Begin(engine.ScopeOf(s), "test", s)
		c.End()
		test(bench[C, F]{t, s, rand.New(rand.NewPCG(1, 2)), !c.Serial})
	})
}

// few picks the short list where every length is compiled, unless the run is exhaustive.
func (b bench[C, F]) few(short, long []int) []int {
	if testing.Short() || b.compilesLengths && !*enginetest.Exhaustive {
		return short
	}
	return append(short, long...)
}

// tolerance is the promised error, relative to the size of the whole result.
func (b bench[C, F]) tolerance() float64 {
	if _, isSingle := any(F(0)).(float32); isSingle {
		return 1e-6
	}
	return 1e-14
}

func (b bench[C, F]) complexes(shape ...int) *array.Array[C] {
	data := make([]C, layout.Product(shape))
	for i := range data {
		data[i] = C(complex(b.random.Float64()-0.5, b.random.Float64()-0.5))
	}
	return array.From(b.s, data, shape...)
}

func (b bench[C, F]) reals(shape ...int) *array.Array[F] {
	data := make([]F, layout.Product(shape))
	for i := range data {
		data[i] = F(b.random.Float64() - 0.5)
	}
	return array.From(b.s, data, shape...)
}

// A grid is an array on the host.
type grid struct {
	shape []int
	data  []complex128
}

func gridOf[T complex64 | complex128 | float32 | float64](t testing.TB, s *array.Scope, a *array.Array[T]) grid {
	t.Helper()
	values, err := a.Read(s)
	check.OK(t, err)
	g := grid{a.Shape(), make([]complex128, len(values))}
	for i := range values {
		switch value := any(&values[i]).(type) {
		case *float32:
			g.data[i] = complex(float64(*value), 0)
		case *float64:
			g.data[i] = complex(*value, 0)
		case *complex64:
			g.data[i] = complex128(*value)
		case *complex128:
			g.data[i] = *value
		}
	}
	return g
}

// along replaces each line along an axis with one of a new length.
func (g grid) along(axis, length int, f func(line []complex128) []complex128) grid {
	axis = (axis + len(g.shape)) % len(g.shape)
	n, inner := g.shape[axis], layout.Product(g.shape[axis+1:])
	out := grid{engine.Resized(g.shape, length, axis), make([]complex128, len(g.data)/n*length)}
	line := make([]complex128, n)
	for number := range len(g.data) / n {
		outer, column := number/inner, number%inner
		for j := range line {
			line[j] = g.data[(outer*n+j)*inner+column]
		}
		for k, value := range f(line)[:length] {
			out.data[(outer*length+k)*inner+column] = value
		}
	}
	return out
}

func (g grid) size(axis int) int { return g.shape[(axis+len(g.shape))%len(g.shape)] }

// forward is gonum's transform.
func (g grid) forward(axes ...int) grid {
	for _, axis := range axes {
		plan := fourier.NewCmplxFFT(g.size(axis))
		g = g.along(axis, plan.Len(), func(line []complex128) []complex128 { return plan.Coefficients(line, line) })
	}
	return g
}

func (g grid) inverse(axes ...int) grid {
	for _, axis := range axes {
		plan := fourier.NewCmplxFFT(g.size(axis))
		g = g.along(axis, plan.Len(), func(line []complex128) []complex128 {
			for j := range plan.Sequence(line, line) {
				line[j] /= complex(float64(len(line)), 0)
			}
			return line
		})
	}
	return g
}

// halved keeps what a real transform keeps along an axis.
func (g grid) halved(axis int) grid {
	return g.along(axis, g.size(axis)/2+1, func(line []complex128) []complex128 { return line })
}

// inverseReal completes each half spectrum with its conjugates, and keeps the real parts of its inverse.
func (g grid) inverseReal(n, axis int) grid {
	g = g.along(axis, n, func(half []complex128) []complex128 {
		whole := append(half[:len(half):len(half)], make([]complex128, n-len(half))...)
		for k := len(half); k < n; k++ {
			whole[k] = cmplx.Conj(half[n-k])
		}
		return whole
	}).inverse(axis)
	for i, z := range g.data {
		g.data[i] = complex(real(z), 0)
	}
	return g
}

// errorOf is the length of the difference, over that of want.
func errorOf(got, want []complex128) float64 {
	var off, all float64
	for i, w := range want {
		d := got[i] - w
		off += real(d)*real(d) + imag(d)*imag(d)
		all += real(w)*real(w) + imag(w)*imag(w)
	}
	return math.Sqrt(off / max(all, math.SmallestNonzeroFloat64))
}

func (b bench[C, F]) agrees(what string, got, want grid) {
	b.Helper()
	check.Equal(b, got.shape, want.shape)
	if off := errorOf(got.data, want.data); !(off <= b.tolerance()) {
		b.Errorf("%s, giving %v: the relative error is %.2g", what, want.shape, off)
	}
}

func (b bench[C, F]) checkComplex(x *array.Array[C], axes ...int) {
	b.Helper()
	values := gridOf(b, b.s, x)
	array.Temp(b.s, func() *array.Array[C] {
		b.agrees("Forward", gridOf(b, b.s, fft.Forward(b.s, x, axes...)), values.forward(axes...))
		b.agrees("Inverse", gridOf(b, b.s, fft.Inverse(b.s, x, axes...)), values.inverse(axes...))
		return nil
	})
}

func (b bench[C, F]) checkReal(x *array.Array[F], axes ...int) {
	b.Helper()
	spectrum := fft.Real[C](b.s, x, axes...)
	defer spectrum.Release()
	b.agrees("Real", gridOf(b, b.s, spectrum), gridOf(b, b.s, x).forward(axes...).halved(axes[len(axes)-1]))
}

// checkInverseReal takes any spectrum, even one that no real signal has.
func (b bench[C, F]) checkInverseReal(x *array.Array[C], n int, axes ...int) {
	b.Helper()
	last := len(axes) - 1
	signal := fft.InverseReal[F](b.s, x, n, axes...)
	defer signal.Release()
	b.agrees("InverseReal", gridOf(b, b.s, signal), gridOf(b, b.s, x).inverse(axes[:last]...).inverseReal(n, axes[last]))
}
