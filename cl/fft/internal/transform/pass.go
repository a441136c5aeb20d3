package transform

import (
	"math"

	"github.com/clgo-dev/clgo/cl/internal/dtype"
	"github.com/clgo-dev/clgo/cl/internal/engine"
)

var (
	groupsSource = engine.NewSource(files, "groups.cl", constants)
	serialSource = engine.NewSource(files, "serial.cl", constants)
)

const (
	// serialLength is the longest pass on a CPU. Its scratch memory then takes 1 MiB for each thread.
	serialLength = 4096
	// vectorBytes is the size of a CPU's widest vector.
	vectorBytes = 64
	// sectorBytes is the least that a GPU's memory moves.
	sectorBytes = 32
)

// longestPass is the most points of a line that one pass takes. If the lines lie across memory, a
// group needs several, so that it uses all that it fetches.
func longestPass(t engine.Target, precision dtype.Type, across bool) int {
	switch {
	case t.Serial:
		return serialLength
	case across:
		return groupBytes(t.NVIDIA != 0) / sectorBytes
	}
	return groupBytes(t.NVIDIA != 0) / (2 * precision.Size())
}

func (j job) isOnePass(t engine.Target) bool {
	padded := paddedLength(j.points)
	if padded > j.points { // its other way takes so many passes that wasted fetches are cheaper
		return padded <= longestPass(t, j.precision(), false)<<engine.Bit(t.Serial)
	}
	return padded <= longestPass(t, j.precision(), j.isAcross(inView) || j.isAcross(outView))
}

// onePass transforms lines that are short enough for that. The input may be the output.
func (j job) onePass(c *engine.Call) {
	j.padded = paddedLength(j.points)
	if j.padded > j.points {
		j.table = j.bluesteinTable(c, j.padded)
	}
	if c.Serial {
		j.serialPass(c)
	} else {
		j.groupsPass(c)
	}
}

func (j job) groupsPass(c *engine.Call) {
	kind := passKind{
		precision: j.precision(), length: j.padded, from: j.from.form, to: j.to.form,
		readsAcross: j.isAcross(inView), writesAcross: j.isAcross(outView),
		isPadded: j.padded > j.points, isPart: j.circle != 0, onNVIDIA: c.NVIDIA != 0,
	}
	lines, built := engine.Planned(c, kind, func() (int, engine.Program) {
		t := bestTiling(kind)
		return t.lines, t.program()
	})
	j.walkLines(c, func(turns int, args []any) { c.Launch(built.Kernel("pass"), engine.CeilDiv(turns, lines), args...) })
}

func (j job) serialPass(c *engine.Call) {
	k := c.Build(engine.Program{Source: serialSource, T: j.precision(), Views: views}).Kernel("pass")
	j.walkLines(c, func(turns int, args []any) {
		roots := rootTable(c, ComplexOf(j.in.Type), j.padded)
		// Two lines of complex vectors for each item. A second item for each core evens out their times.
		itemBytes := 2 * (j.padded + 1) * 2 * vectorBytes
		items := min(engine.CeilDiv(turns, vectorBytes/j.precision().Size()), 2*c.Units, max(c.Available()/itemBytes, 1))
		scratch := c.AllocBytes(items * itemBytes)
		c.Launch(k, items, append(args, roots.Mem, scratch.Mem)...)
		c.Drop(scratch)
	})
}

type rootsKey struct {
	element dtype.Type
	n       int
}

// rootTable has all the roots of n.
func rootTable(c *engine.Call, element dtype.Type, n int) engine.View {
	return c.Table(rootsKey{element, n}, element, n, func(c *engine.Call, table engine.View) {
		if element == dtype.Complex64 {
			engine.Upload(c, table, allRoots[complex64](n))
		} else {
			engine.Upload(c, table, allRoots[complex128](n))
		}
	})
}

// allRoots is exp(-2πi·m/n) for each m. Whole quarter turns are exact.
func allRoots[C complex64 | complex128](n int) []C {
	roots := make([]C, n)
	for m := range roots {
		quarters := (8*m + n) / (2 * n)
		sin, cos := math.Sincos(math.Pi / 2 * float64(4*m-quarters*n) / float64(n))
		roots[m] = C(complex(cos, -sin) * [...]complex128{1, -1i, -1, 1i}[quarters%4])
	}
	return roots
}
