package cl

import (
	"math"
	"math/bits"

	"github.com/clgo-dev/clgo/cl/internal/core"
)

// A Range is the work-items of a launch: a grid of one to three dimensions, and how it is grouped.
type Range struct {
	size, offset                    [3]int
	group                           [3]int32 // small, because a launch copies the range often
	sizeRank, groupRank, offsetRank uint8    // how many values were given, which a launch checks
	roundUp                         bool
	label                           *string // what a timeline calls the launch, in place of the kernel's name
}

func rankOf(values []int) uint8 { return uint8(min(len(values), math.MaxUint8)) }

// Grid is a range with this many work-items in each dimension. The driver picks the group size.
func Grid(size ...int) (r Range) {
	r.sizeRank = rankOf(size)
	for i := range min(len(size), 3) {
		r.size[i] = size[i]
	}
	return r
}

// Group sets the size of a work-group in each dimension. It must divide the grid, unless the range
// is rounded up.
func (r Range) Group(size ...int) Range {
	r.groupRank = rankOf(size)
	for i := range min(len(size), 3) {
		r.group[i] = int32(min(max(size[i], math.MinInt32), math.MaxInt32))
	}
	return r
}

// Offset sets the first global id in each dimension.
func (r Range) Offset(first ...int) Range {
	r.offsetRank = rankOf(first)
	for i := range min(len(first), 3) {
		r.offset[i] = first[i]
	}
	return r
}

// RoundUp grows the grid to whole groups. The kernel must ignore the extra work-items.
func (r Range) RoundUp() Range {
	r.roundUp = true
	return r
}

// The most groups in one launch. PoCL counts them in 32 bits.
const maxGroups = math.MaxUint32

// fill checks the range and copies it to l. It reports whether the grid has any work-items.
func (r *Range) fill(l *core.Launch) (work bool, err error) {
	rank := r.sizeRank
	switch {
	case rank < 1 || rank > 3:
		return false, refuse(ErrInvalidWorkDimension, "the grid has %d dimensions, and needs 1 to 3", rank)
	case r.groupRank != 0 && r.groupRank != rank:
		return false, refuse(ErrInvalidWorkDimension, "the group has %d dimensions, and the grid %d", r.groupRank, rank)
	case r.offsetRank != 0 && r.offsetRank != rank:
		return false, refuse(ErrInvalidWorkDimension, "the offset has %d dimensions, and the grid %d", r.offsetRank, rank)
	case r.roundUp && r.groupRank == 0:
		return false, refuse(ErrInvalidWorkGroupSize, "RoundUp needs a Group to round to")
	}
	l.Rank = uint32(rank)
	groups := 1
	for i := range rank {
		size, group, offset := r.size[i], int(r.group[i]), r.offset[i]
		switch {
		case size < 0:
			return false, refuse(ErrInvalidGlobalWorkSize, "grid size %d is negative", size)
		case r.groupRank == 0:
			group = 0
		case group < 1:
			return false, refuse(ErrInvalidWorkGroupSize, "group size %d is not positive", group)
		}
		switch {
		case size > math.MaxInt-group:
			return false, refuse(ErrInvalidGlobalWorkSize, "grid size %d overflows", size)
		case offset < 0 || offset > math.MaxInt-group-size:
			return false, refuse(ErrInvalidGlobalOffset, "offset %d is negative, or overflows with the grid", offset)
		}
		count := size
		if group > 1 && group&(group-1) == 0 { // a shift is several times faster
			count = (size + group - 1) >> bits.TrailingZeros(uint(group))
		} else if group > 1 {
			count = (size + group - 1) / group
		}
		if r.roundUp {
			size = count * group
		}
		var fits bool
		if groups, fits = mulAdd(groups, count, 0); !fits || uint64(groups) > maxGroups {
			return false, refuse(ErrInvalidGlobalWorkSize, "the grid could have more than %d groups; set a larger Group", uint64(maxGroups))
		}
		l.Global[i], l.Group[i], l.Offset[i] = uintptr(size), uintptr(group), uintptr(offset)
	}
	return groups != 0, nil
}
