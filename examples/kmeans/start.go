package main

import (
	"math/rand/v2"
	"slices"
)

// maxCandidates bounds the time that the choice of the first centres takes.
const maxCandidates = 1 << 16

// firstCentres chooses k of the colours, or all if there are fewer, by k-means++ with a fixed seed. A
// colour's chance is its weight times its squared distance from the nearest centre so far.
func firstCentres(c *census, k int) []colour {
	var candidates []colour
	var weights []int64
	stride := len(c.colours)/maxCandidates + 1
	for i := 0; i < len(c.colours); i += stride {
		candidates = append(candidates, c.colours[i])
		weights = append(weights, c.weights[i])
	}

	const farthest = 3 * 255 * 255
	gaps := slices.Repeat([]int{farthest}, len(candidates))
	running := make([]int64, len(candidates))
	random := rand.New(rand.NewPCG(1, 2))
	var centres []colour
	for range min(k, len(candidates)) {
		var total int64
		for i, gap := range gaps {
			total += weights[i] * int64(gap)
			running[i] = total
		}
		chosen, _ := slices.BinarySearch(running, 1+random.Int64N(total))
		centres = append(centres, candidates[chosen])
		for i, candidate := range candidates {
			gaps[i] = min(gaps[i], squaredDistance(candidate, candidates[chosen]))
		}
	}
	return centres
}

func squaredDistance(a, b colour) int {
	sum := 0
	for channel := range a {
		gap := int(a[channel]) - int(b[channel])
		sum += gap * gap
	}
	return sum
}
