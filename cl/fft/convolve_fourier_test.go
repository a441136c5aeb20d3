package fft_test

import (
	"testing"

	"github.com/clgo-dev/clgo/cl/array"
	"github.com/clgo-dev/clgo/cl/internal/enginetest"
)

// A GPU compiles a transform for each length, so these sizes lead to few: mostly 64, and a block's.
var (
	convSignals = convSizes{convOf(3, 57), convOf(8)}
	convImages  = convSizes{convOf(2, 58, 57), convOf(5, 8)}
	convLong    = convSizes{convOf(2, 9000), convOf(100)}
)

func convByFourier(t *testing.T, test func(*testing.T, *array.Scope)) {
	convBy(t, "fourier", convExhaustiveForms(), test)
}

func TestConvolveByFourierInOneBlock(t *testing.T) {
	convByFourier(t, func(t *testing.T, s *array.Scope) {
		convCheckSizes[float32](t, s, 1e-6, convSignals, convSizes{convOf(4), convOf(61)})
		if !testing.Short() {
			convCheckSizes[float32](t, s, 1e-6, convImages, convSizes{convOf(58, 3), convOf(4, 1)})
		}
	})
}

func TestConvolveByFourierInBlocksThatOverlap(t *testing.T) {
	convByFourier(t, func(t *testing.T, s *array.Scope) {
		convCheckSizes[float32](t, s, 1e-6, convLong, convSizes{convOf(3 * 4096), convOf(1)})
		if !testing.Short() {
			convCheckSizes[float32](t, s, 1e-6, convSizes{convOf(2500, 3), convOf(30, 1)}, convSizes{convOf(1100, 1030), convOf(2, 3)})
		}
	})
}

func TestConvolveByFourierReadsAnyView(t *testing.T) {
	convByFourier(t, func(t *testing.T, s *array.Scope) {
		x := convArray(s, 2, 114, 58).T().Step(-1, -2)
		convCheckViews(t, s, x, convArray(s, 8, 6).Index(1, 2), 1e-6)
		if !testing.Short() {
			convCheckViews(t, s, x, convArray(s, 8, 6).T().Slice(0, 1, 6), 1e-6)
		}
		convCheckViews(t, s, convArray(s, 57).Broadcast(3, 57), convArray(s, 8).Step(0, -1), 1e-6)
	})
}

func TestConvolveByFourierInFloat64(t *testing.T) {
	enginetest.NeedFloat64(t)
	if !*enginetest.Exhaustive {
		t.Skip("its programs are compiled only with -exhaustive")
	}
	convByFourier(t, func(t *testing.T, s *array.Scope) { convCheckSizes[float64](t, s, 1e-14, convImages, convLong) })
}
