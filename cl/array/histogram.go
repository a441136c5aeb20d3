package array

// The most bins of a histogram.
const maxBins = 1 << 24

// Histogram counts all of a's elements into the bins between rising edges, of which there are 2 to
// 2^24+1. A bin holds its lower edge, and the last one its upper edge too. Elements outside the
// edges, and NaNs, are not counted.
func Histogram[T Number](s *Scope, a *Array[T], edges []T) *Array[int64] {
	c := s.call("histogram")
	defer c.end()
	v, bins := c.input(a.view()), len(edges)-1
	c.require(bins >= 1 && bins <= maxBins, ErrArgument, "there are %d edges, and 2 to %d are needed", len(edges), maxBins+1)
	for i := 0; i < bins && c.ok(); i++ {
		if !(edges[i] < edges[i+1]) {
			c.check(refuse(ErrArgument, "the edges do not rise from %v to %v", edges[i], edges[i+1]))
		}
	}
	if !c.ok() {
		return result[int64](c, v)
	}
	// Each group counts a part into bins of its own. There are enough to fill the device, and to keep
	// a count within 32 bits, but not so many that their bins outweigh the input.
	n := v.len()
	parts := max(min(8*c.units, n/(32*bins), maxSerialItems), n>>31+1)
	v, bounds, counts := c.pack(v), upload(c, edges), c.zeros(u32, parts, bins)
	c.launch(c.kernels(program{file: "histogram.cl", t: v.dtype})["count_into_bins"], parts,
		n, counts.mem, v.mem, v.offset, bounds.mem, bins)
	return result[int64](c, c.reduce(OpSum, i64, identity(u32), []operand{{view: counts}}, []OpOption{Axis(0)}))
}
