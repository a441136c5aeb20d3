package transform

import (
	"math"

	"github.com/clgo-dev/clgo/cl/internal/engine"
)

// Local memory serves bankBytes at a time, one number from each bank. Items that want the same bank
// take turns.
const bankBytes = 128

// spaced gives a stage the padding with which its results change hands in the fewest turns. It tries
// all that fit.
func (t tiling) spaced(s, next stage) (best stage) {
	banks, blocks := bankBytes/t.precision.Size(), t.length/(s.done*s.radix)
	mostPitch := groupBytes(t.onNVIDIA) * 3 / 4 / t.precision.Size() / t.lines
	fewest := math.MaxInt
	for s.pad = 0; s.pad < banks && (s.pad == 0 || blocks > 1); s.pad++ {
		least := t.length + blocks*s.pad
		for s.pitch = least; s.pitch < least+banks && s.pitch <= mostPitch; s.pitch++ {
			turns := t.turns(s, next, banks)
			if turns < fewest || turns == fewest && s.pitch < best.pitch {
				best, fewest = s, turns
			}
		}
	}
	return best
}

// turns counts those of the first write and the first read of each item, as in stages.h.
func (t tiling) turns(s, next stage, banks int) int {
	block := s.done * s.radix
	written := func(point int) int { return point/s.done*(block+s.pad) + point%s.done }
	read := func(point int) int { return point + point/block*s.pad }
	return t.turnsOf(s, s.pitch, banks, written) + t.turnsOf(next, s.pitch, banks, read)
}

func (t tiling) turnsOf(s stage, pitch, banks int, place func(point int) int) (turns int) {
	span := t.length / s.radix
	items := min(t.lines*span, engine.GroupItems/2) // which show the pattern
	for first := 0; first < items; first += banks {
		var wanted [bankBytes / 4]int
		most := 0
		for item := first; item < min(first+banks, items); item++ {
			line, point := item/span, item%span
			if s.across {
				line, point = item%t.lines, item/t.lines
			}
			bank := (line*pitch + place(point)) % banks
			wanted[bank]++
			most = max(most, wanted[bank])
		}
		turns += most
	}
	return turns
}
