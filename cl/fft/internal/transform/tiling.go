package transform

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/clgo-dev/clgo/cl/internal/dtype"
	"github.com/clgo-dev/clgo/cl/internal/engine"
)

// A passKind is all that is compiled into a pass for a GPU.
type passKind struct {
	precision                 dtype.Type
	length                    int
	from, to                  form
	readsAcross, writesAcross bool
	isPadded, isPart          bool
	onNVIDIA                  bool
}

// A tiling is how a group shares the work of a pass.
type tiling struct {
	passKind
	lines   int
	radices []int
}

// A stage is a Stage of stages.h.
type stage struct {
	radix, done int
	across      bool
	pad, pitch  int
}

// stages lists those of the transform, and for Bluestein's method those of the second one too.
func (t tiling) stages() (first, later []stage) {
	if !t.isPadded {
		return t.stagesOf(t.radices, t.readsAcross, t.writesAcross), nil
	}
	reversed := slices.Clone(t.radices)
	slices.Reverse(reversed)
	return t.stagesOf(t.radices, t.readsAcross, t.readsAcross), t.stagesOf(reversed, t.readsAcross, t.writesAcross)
}

func (t tiling) stagesOf(radices []int, startsAcross, endsAcross bool) []stage {
	stages, done := make([]stage, len(radices)), 1
	for i, radix := range radices {
		stages[i] = stage{radix: radix, done: done, across: startsAcross}
		done *= radix
	}
	stages[len(stages)-1].across = endsAcross
	for i := range len(stages) - 1 {
		stages[i] = t.spaced(stages[i], stages[i+1])
	}
	if last := &stages[len(stages)-1]; t.to == evenHalf { // whose mirrors lie much as its own points do
		*last = t.spaced(*last, stage{radix: last.radix, across: last.across})
	}
	return stages
}

// butterflies is the most that an item has in a stage.
func (t tiling) butterflies(radix int) int {
	return engine.CeilDiv(t.lines*t.length/radix, engine.GroupItems)
}

// held is the most points that an item has in any stage.
func (t tiling) held() (points int) {
	for _, radix := range t.radices {
		points = max(points, t.butterflies(radix)*radix)
	}
	return points
}

// room is how many real numbers the local memory must hold for some stages.
func (t tiling) room(stages []stage) int {
	numbers := 1
	for _, s := range stages {
		numbers = max(numbers, t.lines*s.pitch)
	}
	return numbers
}

func (t tiling) program() engine.Program {
	var roots []string
	starts := map[int]int{}
	for _, radix := range slices.Compact(slices.Sorted(slices.Values(t.radices))) {
		starts[radix] = len(roots) / 2
		for _, w := range allRoots[complex128](radix) {
			roots = append(roots, t.literal(real(w)), t.literal(imag(w)))
		}
	}
	list := func(name string, stages []stage) string {
		macro, use := name+"(FIRST,NEXT)=", "FIRST"
		for _, s := range stages {
			first, second := factorsOfRadix(s.radix)
			macro += fmt.Sprintf("%s(%d,%d,%d,%d,%d,%d,%d)", use, first, second, s.done, starts[s.radix], engine.Bit(s.across), s.pad, s.pitch)
			use = "NEXT"
		}
		return macro
	}
	first, later := t.stages()
	macros := fmt.Sprintf("LENGTH=%d LINES=%d ITEM_POINTS=%d LOCAL_ROOM=%d FROM=%d TO=%d IS_PART=%d WRITES_ACROSS=%d RADIX_ROOTS=%s %s",
		t.length, t.lines, t.held(), t.room(slices.Concat(first, later)), t.from, t.to, engine.Bit(t.isPart), engine.Bit(t.writesAcross), strings.Join(roots, ","), list("STAGES", first))
	if t.isPadded {
		macros += " " + list("LATER_STAGES", later)
	}
	return engine.Program{Source: groupsSource, T: t.precision, Views: views, Macros: macros, Resident: t.resident()}
}

// literal is a number in OpenCL C.
func (t tiling) literal(x float64) string {
	if t.precision == dtype.Float32 {
		return strconv.FormatFloat(x, 'e', -1, 32) + "f"
	}
	return strconv.FormatFloat(x, 'e', -1, 64)
}
