package fft_test

import (
	"math"
	"slices"
	"testing"

	"github.com/clgo-dev/clgo/cl/array"
	"github.com/clgo-dev/clgo/cl/fft"
	"github.com/clgo-dev/clgo/cl/internal/engine"
	"github.com/clgo-dev/clgo/cl/internal/enginetest"
	"github.com/clgo-dev/clgo/internal/check"
)

// linesFor is a few more lines than one group takes.
func linesFor(length int) int {
	if testing.Short() {
		return 100/length + 1
	}
	return 9000/length + 2
}

// everyShortLength is free where one program serves all lengths.
func (b bench[C, F]) everyShortLength() (lengths []int) {
	for n := 1; n < 140 && !b.compilesLengths; n++ {
		lengths = append(lengths, n)
	}
	return lengths
}

func TestComplexLengths(t *testing.T) { eachWay(t, complexLengths, complexLengths) }

// These have one stage or many, each butterfly, a large prime, and one, two or three passes.
func complexLengths[C complex64 | complex128, F float32 | float64](b bench[C, F]) {
	lengths := b.few([]int{6, 64, 1000, 1009, 16384}, []int{1, 2, 31, 1024, 2401, 4096, 4199, 8192, 4099, 10000})
	for _, n := range append(lengths, b.everyShortLength()...) {
		b.checkComplex(b.complexes(linesFor(n), n), -1)
	}
}

func TestRealLengths(t *testing.T) { eachWay(t, realLengths, realLengths) }

func realLengths[C complex64 | complex128, F float32 | float64](b bench[C, F]) {
	lengths := b.few([]int{15, 400}, []int{1, 2, 16, 37, 74, 1024, 8198, 16384, 19683, 32768})
	for _, n := range append(lengths, b.everyShortLength()...) {
		b.checkReal(b.reals(linesFor(n), n), -1)
		b.checkInverseReal(b.complexes(linesFor(n), n/2+1), n, -1)
	}
}

func TestSeveralAxes(t *testing.T) { eachWay(t, severalAxes, severalAxes) }

func severalAxes[C complex64 | complex128, F float32 | float64](b bench[C, F]) {
	x := b.complexes(6, 6, 3, 6)
	for _, axes := range [][]int{{0}, {1, 0}, {-1, 0}, {0, 1, 3}} {
		b.checkComplex(x, axes...)
	}
	for _, n := range b.few([]int{12}, []int{15, 74, 9000}) {
		b.checkReal(b.reals(n, 6, 3), 1, 0)
		b.checkInverseReal(b.complexes(n/2+1, 6, 3), n, 1, 0)
	}
	for _, n := range b.few(nil, []int{41, 256, 511, 4096, 4099}) {
		b.checkComplex(b.complexes(2, n, min(19, 10000/n+1)), 1, 0)
	}
}

func TestTransformsOfViews(t *testing.T) { eachWay(t, transformsOfViews, transformsOfViews) }

func transformsOfViews[C complex64 | complex128, F float32 | float64](b bench[C, F]) {
	for _, n := range b.few([]int{6}, []int{1009, 16384}) {
		x := b.complexes(5, 2*n+1)
		b.checkComplex(x.Slice(1, 1, n+1), 1)
		b.checkComplex(x.Slice(1, 0, 2*n).Step(1, -2).Step(0, -1), 1)
		b.checkComplex(x.Index(0, 2).Slice(0, 0, n).Broadcast(3, n), 1)
		b.checkComplex(x.Slice(1, 0, 1).Broadcast(5, n), 1)
		b.checkComplex(b.complexes(n, 20).T(), 1)
	}
	for _, n := range b.few([]int{400}, []int{15, 32768}) {
		signal := b.reals(3*n + 7)
		b.checkReal(signal.Windows(0, n, n/5), 1)
		b.checkReal(signal.Windows(0, n, n/5+1), 1) // half of which are not aligned
		b.checkReal(signal.Slice(0, 1, 3*n+1).Step(0, -3), 0)
		b.checkInverseReal(b.complexes(3, n+2).Slice(1, 0, n/2*2+2).Step(1, -2), n, 1)
	}
	// More axes than a launch can add to.
	b.checkComplex(b.complexes(2, 2, 2, 2, 2, 2, 6).Permute(5, 4, 3, 2, 1, 0, 6), -1)
}

func TestTransformOfAnEmptyBatch(t *testing.T) {
	s := enginetest.Begin(t)
	check.Equal(t, fft.Forward(s, array.Empty[complex64](s, 0, 6)).Shape(), []int{0, 6})
	check.Equal(t, fft.Real[complex64](s, array.Empty[float32](s, 0, 400)).Shape(), []int{0, 201})
	planBytes := enginetest.Shared().Stats().PlanBytes
	check.Equal(t, fft.Forward(s, array.Empty[complex64](s, 0, 16411)).Shape(), []int{0, 16411})
	check.Equal(t, enginetest.Shared().Stats().PlanBytes, planBytes)
	check.OK(t, s.Wait())
}

func TestNaNStaysInItsLine(t *testing.T) {
	enginetest.Under(t, enginetest.OtherForms(), func(t *testing.T, s *array.Scope) {
		const n, lines, spoiled = 400, 20, 3
		samples := slices.Repeat([]float32{1}, lines*n)
		samples[spoiled*n+7] = float32(math.NaN())
		spectra := check.Must(fft.Real[complex64](s, array.From(s, samples, lines, n)).Index(1, 0).Read(s))
		for line, sum := range spectra {
			if isRight := math.Abs(float64(real(sum))-n) < 1e-3; isRight == (line == spoiled) {
				t.Errorf("the sum of line %d is %v", line, sum)
			}
		}
	})
}

func TestTransformInSeveralLaunches(t *testing.T) {
	defer func(limit int) { engine.ShortWalkLimit = limit }(engine.ShortWalkLimit)
	engine.ShortWalkLimit = 5000
	under(t, enginetest.OtherForms(), func(b single) {
		b.checkComplex(b.complexes(11, 1000), 1)
		b.checkComplex(b.complexes(2, 16384), 1)
	})
}
