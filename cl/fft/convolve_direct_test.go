package fft_test

import (
	"math/rand/v2"
	"testing"

	"github.com/clgo-dev/clgo/cl/array"
	"github.com/clgo-dev/clgo/cl/internal/engine"
	"github.com/clgo-dev/clgo/cl/internal/enginetest"
	"github.com/clgo-dev/clgo/internal/check"
)

// convTilings has each way of cutting a result into tiles, and a filter into pieces.
func convTilings() []convSizes {
	all := []convSizes{
		{convOf(1), convOf(1)},
		{convOf(4500), convOf(3)},           // one line in several tiles
		{convOf(40), convOf(800)},           // a line of the filter in pieces
		{convOf(300, 7), convOf(12)},        // many short lines
		{convOf(5, 150), convOf(17)},        // a few longer ones
		{convOf(70, 131), convOf(3, 3)},     // strips down columns
		{convOf(40, 150), convOf(2, 9)},     // strips along rows
		{convOf(2, 3, 9, 10), convOf(5, 4)}, // several images in a tile
		{convOf(20, 30), convOf(70, 1)},
		{convOf(200, 1), convOf(6, 1)},
		{convOf(4, 5), convOf(40, 33)}, // the filter's lines in pieces
	}
	if testing.Short() {
		return all
	}
	return append(all,
		convSizes{convOf(20_000), convOf(2500)},
		convSizes{convOf(3, 9000), convOf(10)},
		convSizes{convOf(259, 517), convOf(5, 5)},
		convSizes{convOf(140, 270), convOf(31, 31)},
		convSizes{convOf(300, 90), convOf(201, 2)},
		convSizes{convOf(40, 600), convOf(3, 300)},
		convSizes{convOf(70, 28, 28), convOf(7, 7)},
		convSizes{convOf(700, 3, 2), convOf(2, 2)},
	)
}

func TestConvolveDirectlyInEveryTiling(t *testing.T) {
	convDirectly(t, func(t *testing.T, s *array.Scope) { convCheckSizes[float32](t, s, 0, convTilings()...) })
}

func TestConvolveDirectlyInFloat64(t *testing.T) {
	enginetest.NeedFloat64(t)
	convBy(t, "direct", convExhaustiveForms(), func(t *testing.T, s *array.Scope) {
		convCheckSizes[float64](t, s, 0, convTilings()...)
	})
}

// A GPU has code for each number of taps up to a chunk.
func TestConvolveDirectlyWithEveryShortFilter(t *testing.T) {
	convDirectly(t, func(t *testing.T, s *array.Scope) {
		for taps := 1; taps <= 18; taps++ {
			convCheckSizes[float32](t, s, 0, convSizes{convOf(50), convOf(taps)}, convSizes{convOf(20, 6), convOf(taps, 2)})
		}
	})
}

func TestConvolveDirectlyAtRandomSizes(t *testing.T) {
	rounds, most := 150, 9
	if testing.Short() {
		rounds, most = 10, 5
	}
	convDirectly(t, func(t *testing.T, s *array.Scope) {
		random := rand.New(rand.NewPCG(1, 2))
		size := func(bits int) int { return 1 + random.IntN(1<<random.IntN(bits)) }
		for range rounds {
			convCheckSizes[float32](t, s, 0,
				convSizes{convOf(size(4), size(most), size(most)), convOf(size(most-3), size(most-3))},
				convSizes{convOf(size(most), size(most+2)), convOf(size(most))})
		}
	})
}

type convView = func(*array.Array[float32]) *array.Array[float32]

// convViews are of any array with two axes or more.
var convViews = []convView{
	func(a *array.Array[float32]) *array.Array[float32] { return a.T() },
	func(a *array.Array[float32]) *array.Array[float32] { return a.Step(-1, -1).Step(0, -1) },
	func(a *array.Array[float32]) *array.Array[float32] { return a.Step(-1, 2).Slice(-2, 1, a.Size(-2)) },
	func(a *array.Array[float32]) *array.Array[float32] { return a.Slice(-1, 1, 2).Broadcast(a.Shape()...) },
	func(a *array.Array[float32]) *array.Array[float32] { return a.Slice(0, 1, 2).Broadcast(a.Shape()...) },
}

// convCheckViews compares with the elements of the views, as Read gives them.
func convCheckViews(t *testing.T, s *array.Scope, x, filter *array.Array[float32], tolerance float64) {
	t.Helper()
	convCheck(t, s, x, filter, check.Must(x.Read(s)), check.Must(filter.Read(s)), tolerance)
}

func convArray(s *array.Scope, shape ...int) *array.Array[float32] {
	return array.From(s, convWhole[float32](shape), shape...)
}

func TestConvolveDirectlyReadsAnyView(t *testing.T) {
	convDirectly(t, func(t *testing.T, s *array.Scope) {
		x, filter := convArray(s, 2, 21, 40), convArray(s, 4, 5)
		for _, view := range convViews {
			convCheckViews(t, s, view(x), view(filter), 0)
			convCheckViews(t, s, view(x), view(filter).Index(0, 1), 0)
		}
		convCheckViews(t, s, convArray(s, 2, 3, 9, 2, 8).Permute(3, 1, 0, 4, 2), filter, 0)
		convCheckViews(t, s, convArray(s, 100).Windows(0, 20, 3), filter, 0)
	})
}

// Arrays of more than 2^29 elements take several launches.
func TestConvolveDirectlyInSeveralLaunches(t *testing.T) {
	defer func(limit int) { engine.ShortWalkLimit = limit }(engine.ShortWalkLimit)
	engine.ShortWalkLimit = 1000
	convDirectly(t, func(t *testing.T, s *array.Scope) {
		convCheckSizes[float32](t, s, 0, convSizes{convOf(9000), convOf(4)}, convSizes{convOf(3, 70, 40), convOf(3, 2)})
	})
}
