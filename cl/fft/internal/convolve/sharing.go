package convolve

import "github.com/clgo-dev/clgo/cl/internal/engine"

// A sharing is how a group lays out its local memory, and how its items share each step. groups_copy.h
// has the kernel's side of it.
type sharing struct {
	pitch, tapPitch           int // from one line to the next
	loading, summing, storing deal
}

// A deal gives each line of a tile a team of work-items.
type deal struct {
	team     int
	together bool // the members of a team are neighbours; otherwise the items of neighbouring lines are
}

// dealTogether is for copying lines that are contiguous in memory. Starting a line takes an item as long
// as copying several elements does, so short lines get small teams.
func dealTogether(lines, length int) deal {
	const smallest, elementsEach = 8, 8
	byLength := min(engine.PowerOfTwoFrom(length)/elementsEach, banks)
	return deal{team: max(engine.GroupItems/engine.PowerOfTwoFrom(lines), byLength, smallest), together: true}
}

// dealApart is for copying lines that lie side by side in memory.
func dealApart(lines int) deal { return deal{team: max(engine.GroupItems/lines, 1)} }

const reciprocalBits = 20

// reciprocal is the factor for small_quotient.
func reciprocal(d int) int32 { return int32(engine.CeilDiv(1<<reciprocalBits, d)) }

// argument is for a step that has so many lines in each image.
func (d deal) argument(lines int) [8]int32 {
	teams := engine.GroupItems / d.team
	neighbours := teams
	if d.together {
		neighbours = d.team
	}
	return [8]int32{
		int32(d.team), int32(teams), int32(engine.Bit(d.together)),
		int32(neighbours), reciprocal(neighbours), int32(lines), reciprocal(lines),
	}
}

func (p *tiling) appendSharing(args []any) []any {
	s := &p.sharing
	pitches := [4]int32{int32(s.pitch), int32(s.pitch * p.across.extent()), int32(s.tapPitch), reciprocal(s.tapPitch)}
	return append(args, s.loading.argument(p.across.extent()), s.summing.argument(p.across.tile), s.storing.argument(p.across.tile), pitches)
}
