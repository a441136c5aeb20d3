package main

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/clgo-dev/clgo/cl/array"
	"github.com/clgo-dev/clgo/cl/cltest"
	"github.com/clgo-dev/clgo/internal/check"
)

func begin(t *testing.T, opts ...array.Option) (*array.Engine, *array.Scope) {
	engine := check.Own(array.NewEngine(cltest.Open(t).Context(), opts...))(t)
	s := check.Must(engine.Begin(t.Context()))
	t.Cleanup(s.End)
	return engine, s
}

// noise is n points in the cube of colours, and their weights.
func noise(n int) (points, weights []float32) {
	random := rand.New(rand.NewPCG(1, 2))
	for range n {
		points = append(points, 255*random.Float32(), 255*random.Float32(), 255*random.Float32())
		weights = append(weights, float32(1+random.IntN(255)))
	}
	return points, weights
}

// nearest returns the number of a point's nearest centre, and how much farther the next one is.
func nearest(point []float32, centres []float64) (label int32, margin float64) {
	best, second := math.Inf(1), math.Inf(1)
	for i := range len(centres) / 3 {
		sum := 0.0
		for channel, v := range point {
			gap := float64(v) - centres[3*i+channel]
			sum += gap * gap
		}
		second = min(second, max(sum, best))
		if sum < best {
			best, label = sum, int32(i)
		}
	}
	return label, math.Sqrt(second) - math.Sqrt(best)
}

// reference is kmeans in plain Go, in float64. It fails the test if a point comes so near to a tie
// that float32 could decide otherwise.
func reference(t *testing.T, points, weights, start []float32) (labels []int32, centres []float64, steps int) {
	for _, v := range start {
		centres = append(centres, float64(v))
	}
	labels = slices.Repeat([]int32{-1}, len(weights))
	for ; ; steps++ {
		old := slices.Clone(labels)
		sums, mass := make([]float64, len(centres)), make([]float64, len(centres)/3)
		for i, weight := range weights {
			point := points[3*i:][:3]
			label, margin := nearest(point, centres)
			if margin < 0.005 {
				t.Fatalf("point %d is within %g of a tie in step %d; choose other data", i, margin, steps)
			}
			labels[i] = label
			mass[label] += float64(weight)
			for channel, v := range point {
				sums[3*int(label)+channel] += float64(weight) * float64(v)
			}
		}
		for i, sum := range sums {
			if mass[i/3] != 0 {
				centres[i] = sum / mass[i/3]
			}
		}
		if slices.Equal(labels, old) {
			return labels, centres, steps
		}
	}
}

func matchesPlainGo(t *testing.T, s *array.Scope, points, weights, start []float32) {
	wantLabels, wantCentres, wantSteps := reference(t, points, weights, start)
	t.Logf("%d points settle in %d steps", len(weights), wantSteps)
	centres := array.From(s, start, -1, 3)
	labels, steps, err := kmeans(s, array.From(s, points, -1, 3), array.From(s, weights, -1, 1), centres, 1000)
	check.OK(t, err)
	check.Equal(t, steps, wantSteps)
	check.Equal(t, check.Must(labels.Read(s)), wantLabels)
	for i, got := range check.Must(centres.Read(s)) {
		if !(math.Abs(float64(got)-wantCentres[i]) < 0.001) {
			t.Errorf("channel %d of centre %d is %v, want %v", i%3, i/3, got, wantCentres[i])
		}
	}
}

func TestMatchesPlainGo(t *testing.T) {
	_, s := begin(t)

	t.Run("noise, and a centre with no points", func(t *testing.T) {
		points, weights := noise(300)
		matchesPlainGo(t, s, points, weights, slices.Concat(points[:3*6], []float32{999, 999, 999}))
	})

	t.Run("more points than one slice holds", func(t *testing.T) {
		const side, k = 6, 6 * 6 * 6
		points, weights := noise(maxDistances/k + 77)
		for i := range weights { // shrink the cube, and move it to one of k places on a grid
			place := [3]int{i % side, i / side % side, i / (side * side) % side}
			for channel, at := range place {
				points[3*i+channel] = points[3*i+channel]/32 + 40*float32(at)
			}
		}
		matchesPlainGo(t, s, points, weights, points[:3*k])
	})
}

func TestMemoryDoesNotGrowWithTheSteps(t *testing.T) {
	const n, k, limit = 5000, 16, 1 << 20 // one step's distances are nearly a third of the limit
	engine, s := begin(t, array.WithMemoryLimit(limit))
	points, weights := noise(n)
	bytesAfter := func(steps int) (bytes int64) {
		array.Temp(s, func() *ints {
			centres := array.From(s, points[:3*k], -1, 3)
			_, changing, err := kmeans(s, array.From(s, points, -1, 3), array.From(s, weights, -1, 1), centres, steps)
			check.OK(t, err)
			check.Equal(t, changing, steps)
			bytes = engine.Stats().Bytes
			return nil
		})
		return bytes
	}
	check.Equal(t, bytesAfter(25), bytesAfter(1))
}

func TestTheDistancesAreNeverAllStored(t *testing.T) {
	const k, n = 256, 4 * maxDistances / 256
	const allDistances = 4 * n * k // in bytes
	_, s := begin(t, array.WithMemoryLimit(allDistances/2))
	points, weights := noise(n)
	centres := array.From(s, points[:3*k], -1, 3)
	_, _, err := kmeans(s, array.From(s, points, -1, 3), array.From(s, weights, -1, 1), centres, 1)
	check.OK(t, err)
}
