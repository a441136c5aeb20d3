package convolve

import (
	"math/rand/v2"
	"testing"

	"github.com/clgo-dev/clgo/cl/internal/dtype"
	"github.com/clgo-dev/clgo/cl/internal/engine"
	"github.com/clgo-dev/clgo/cl/internal/layout"
	"github.com/clgo-dev/clgo/internal/check"
)

// These tests need no device, so they can try sizes that the others have no time for.

var (
	gpu = engine.Target{Units: 132}
	cpu = engine.Target{Units: 8, Serial: true}
)

// sameSized is a job of dense arrays, whose result has x's shape.
func sameSized(element dtype.Type, images, height, width, rows, columns int) *job {
	return &job{
		x:         engine.View{Layout: layout.Dense(images, height, width), Type: element},
		filter:    engine.View{Layout: layout.Dense(rows, columns), Type: element},
		height:    axis{Span{(rows - 1) / 2, height}, height, rows},
		width:     axis{Span{(columns - 1) / 2, width}, width, columns},
		images:    images,
		available: 1 << 40,
	}
}

func TestEveryTilingFitsItsKernel(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	size := func() int { return 1 + random.IntN(1<<random.IntN(14)) }
	for round := range 50_000 {
		element := []dtype.Type{dtype.Float32, dtype.Float64}[round%2]
		j := sameSized(element, size(), size(), size(), size(), size())
		if round%3 == 0 {
			j.x.Layout = layout.Dense(j.images, j.width.size, j.height.size).Transpose()
		}
		fits := func(what string, n, limit int) {
			if n < 1 || n > limit {
				t.Fatalf("%v %v and %v: %s is %d; want 1 to %d", element, j.x.Shape, j.filter.Shape, what, n, limit)
			}
		}

		p := tilingOf(gpu, j)
		lines, s := p.images.tile*p.across.extent(), p.sharing
		fits("the tile's bytes", lines*s.pitch*element.Size(), tileBytes)
		fits("the taps' bytes", p.across.piece*s.tapPitch*element.Size(), tapBytes)
		fits("a line", p.along.extent(), s.pitch)
		fits("the piece", p.along.piece, s.tapPitch)
		fits("the number of lines", lines, 1<<(reciprocalBits/2))
		fits("the number of strips", p.images.tile*p.across.tile*s.summing.team, engine.GroupItems)

		p = tilingOf(cpu, j)
		fits("the serial tile", p.along.extent()*p.across.extent(), serialRooms*cpu.Room())
	}
}

func TestTheMethodFollowsTheSizes(t *testing.T) {
	for _, target := range []engine.Target{gpu, cpu} {
		fourier := func(images, height, width, rows, columns int) bool {
			return fourierSuits(target, sameSized(dtype.Float32, images, height, width, rows, columns))
		}
		check.Equal(t, fourier(1, 8192, 8192, 10, 10), false)
		check.Equal(t, fourier(1, 8192, 8192, 15, 15), false)
		check.Equal(t, fourier(1, 8192, 8192, 63, 63), true)
		check.Equal(t, fourier(1, 1, 1<<24, 1, 128), false)
		check.Equal(t, fourier(1, 1, 1<<24, 1, 2000), true)
		check.Equal(t, fourier(1, 1, 500, 1, 200), false)
	}
}

func TestALackOfMemoryPicksTheDirectMethodUnlessThatTakesTooLong(t *testing.T) {
	for taps, wantsFourier := range map[int]bool{2000: false, 1 << 24: true} {
		j := sameSized(dtype.Float32, 1, 1, 1<<24, 1, taps)
		j.available = 2 * 4 << 24
		check.Equal(t, fourierSuits(gpu, j), wantsFourier)
	}
}

func TestALongSignalIsCutIntoBlocksOfOneLength(t *testing.T) {
	for _, length := range []int{100_000, 1_234_567, 1 << 30} {
		cut := cuttingOf(gpu, sameSized(dtype.Float32, 1, 1, length, 1, 1000))
		check.Equal(t, cut.width.length, 8192)
	}
}
