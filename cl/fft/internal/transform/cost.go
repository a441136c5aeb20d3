package transform

import (
	"math"
	"slices"

	"github.com/clgo-dev/clgo/cl/internal/engine"
)

// largestRadix is the most points of one butterfly.
const largestRadix = 32

// groupBytes is the size of the points that a group can hold in its registers. Local memory holds
// half of them at a time, and some padding.
func groupBytes(onNVIDIA bool) int { return 32 << 10 << engine.Bit(onNVIDIA) }

// bestTiling tries all ways to share a pass, and returns the one of least cost.
func bestTiling(kind passKind) (best tiling) {
	mostLines := groupBytes(kind.onNVIDIA) / kind.pointBytes() / kind.length
	least := math.Inf(1)
	for _, radices := range kind.radixChoices() {
		for lines := 1; lines <= mostLines; lines = kind.moreLines(lines) {
			t := tiling{kind, lines, radices}
			cost := t.cost()
			if cost < least {
				best, least = t, cost
			}
		}
	}
	return best
}

func (k passKind) pointBytes() int { return 2 * k.precision.Size() }

// moreLines is the next number to try. Lines that lie across memory come in aligned runs.
func (k passKind) moreLines(lines int) int {
	if k.readsAcross || k.writesAcross {
		return 2 * lines
	}
	return lines + 1
}

// radixChoices lists the ways to make the length from radices, in falling and in rising order.
func (k passKind) radixChoices() (choices [][]int) {
	if k.length == 1 {
		return [][]int{{1}}
	}
	for _, falling := range products(k.length, largestRadix) {
		rising := slices.Clone(falling)
		slices.Reverse(rising)
		choices = append(choices, k.withCopies(falling), k.withCopies(rising))
	}
	return choices
}

// withCopies adds a stage of radix 1, which only moves points, where the first or the last stage
// would take a line in pieces that are smaller than a sector.
func (k passKind) withCopies(radices []int) []int {
	isScattered := func(radix int) bool { return k.length/radix*k.pointBytes() < sectorBytes }
	if k.isPadded {
		return radices
	}
	if !k.writesAcross && isScattered(radices[len(radices)-1]) {
		radices = append(slices.Clone(radices), 1)
	}
	if !k.readsAcross && isScattered(radices[0]) {
		radices = append([]int{1}, radices...)
	}
	return radices
}

// products lists the ways to make n from falling radices, of which none is over a limit.
func products(n, limit int) (ways [][]int) {
	if n == 1 {
		return [][]int{nil}
	}
	for radix := min(n, limit); radix > 1; radix-- {
		if first, _ := factorsOfRadix(radix); n%radix != 0 || first == 0 {
			continue
		}
		for _, rest := range products(n/radix, radix) {
			ways = append(ways, append([]int{radix}, rest...))
		}
	}
	return ways
}

// butterflyCost is the instructions for each point of a butterfly of butterflies.h. It is infinite
// if there is none of that size.
func butterflyCost(n int) float64 {
	switch {
	case n == 1:
		return 0
	case n == 2 || n == 4:
		return float64(n)
	case n == 8:
		return 7
	case n%2 == 1:
		return float64(n + 2)
	}
	return math.Inf(1)
}

// radixCost is butterflyCost for a radix of two factors.
func radixCost(first, second int) float64 {
	return butterflyCost(first) + butterflyCost(second) + 4*float64((first-1)*(second-1))/float64(first*second)
}

// factorsOfRadix is the two butterflies that make a radix at the least cost, or zeros if no two do.
func factorsOfRadix(radix int) (first, second int) {
	least := math.Inf(1)
	for factor := 1; factor*factor <= radix; factor++ {
		if cost := radixCost(radix/factor, factor); radix%factor == 0 && cost < least {
			first, second, least = radix/factor, factor, cost
		}
	}
	return first, second
}

// cost estimates the time of a point, in instructions.
func (t tiling) cost() (cost float64) {
	const rootCost, productCost, exchangeCost, placeCost = 24, 4, 10, 16
	for i, radix := range t.radices {
		each := radixCost(factorsOfRadix(radix)) + exchangeCost + placeCost/float64(radix)
		if i > 0 {
			computed := min(radix-1, 3) + (radix-1)/4
			each += float64(computed*rootCost+(2*(radix-1)-computed)*productCost) / float64(radix)
			each += float64(max(radix-20, 0)) / 2 // so many roots crowd the registers
		}
		busy := float64(t.lines*t.length) / float64(t.butterflies(radix)*radix*engine.GroupItems)
		cost += each / busy
	}
	last := t.radices[len(t.radices)-1]
	if t.isPadded {
		last = t.radices[0]
	}
	return cost + t.endCost(t.readsAcross, t.radices[0])*3/2 + t.endCost(t.writesAcross, last) + t.sizeCost()
}

// endCost is for reading or writing. Each butterfly finds its line, and memory slows down as the runs
// that neighbouring items take get shorter than 128 bytes. Along a line, the caches make up for most of that.
func (t tiling) endCost(across bool, radix int) float64 {
	const lineCost = 20
	run, weight := t.length/radix, 5.0
	switch {
	case across:
		run, weight = t.lines, 14
	case radix == 1:
		weight = 0
	}
	return lineCost/float64(radix) + weight*(128/float64(min(run*t.pointBytes(), 128))-1)
}

// sizeCost is for groups that fetch too little at once to keep the memory busy, and for those
// whose registers leave room for few others.
func (t tiling) sizeCost() float64 {
	const enough = 24 << 10
	cost := 40 * (enough/float64(min(t.lines*t.length*t.pointBytes(), enough)) - 1)
	if t.resident() < 3 {
		cost += 32 + 2*float64(max(t.heldBytes()-320, 0))
	}
	if t.butterflies(t.radices[0]) > 16 { // the addresses of so many lines do not fit beside the points
		cost += 100
	}
	return cost
}

// heldBytes is the registers of an item's points. Their mirrors take about a quarter more.
func (t tiling) heldBytes() int {
	return t.held() * t.pointBytes() * (4 + engine.Bit(t.to == evenHalf)) / 4
}

// resident is how many groups should share one of NVIDIA's compute units.
func (t tiling) resident() int {
	switch bytes := t.heldBytes(); {
	case bytes <= 160:
		return 3
	case bytes <= 320:
		return 2
	}
	return 1
}
