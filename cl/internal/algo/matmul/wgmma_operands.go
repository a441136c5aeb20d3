package matmul

import (
	"strings"

	"github.com/clgo-dev/clgo/cl/internal/algo/elementwise"
	"github.com/clgo-dev/clgo/cl/internal/dtype"
	"github.com/clgo-dev/clgo/cl/internal/engine"
)

// wgmma takes halves as they are, if their lines start on chunks. From local memory it takes floats only
// in lines along k, and would cut off their last 13 bits. So those are rounded on the way by the bulk copy
// engine, or else are rounded copies.

// rounded is OpenCL C for the nearest TF32 to x. Ties go to even.
func rounded(x string) string {
	const text = "(isnan(X) ? NAN : as_float((as_uint(X) + 0xfff + (as_uint(X) >> 13 & 1)) & 0xffffe000))"
	return strings.ReplaceAll(text, "X", "("+x+")")
}

// highPart is always finite. An infinity or a NaN goes into the low part, which meets only high parts.
// There it has the effect that it has in a plain product.
var highPart = rounded("isfinite(p0) ? clamp(p0, -0x1.ffcp127f, 0x1.ffcp127f) : copysign(1.0f, p0)")

func ofFloats(text string) engine.Formula {
	f := engine.Builtin(text, dtype.Float32)
	f.Inputs[0] = dtype.Float32
	return f
}

var (
	onePart  = []engine.Formula{ofFloats(rounded("p0"))}
	twoParts = []engine.Formula{ofFloats(highPart), ofFloats(rounded("p0 - " + highPart))}
)

// roundings is the formulas of the copies that follow each other in a line of each operand. One that has
// none is taken as it is. For TF32, the kernel rounds one operand in registers.
func (g *gemm) roundings(mapped bool) (ofA, ofB []engine.Formula) {
	switch {
	case g.precision == Split:
		return twoParts, twoParts
	case g.precision == Full, mapped && (g.aAlong || g.bAlong):
		return nil, nil
	case g.turnsForWgmma():
		return onePart, nil
	}
	return nil, onePart
}

func (f form) operandPrograms() []engine.Program {
	programs := []engine.Program{elementwise.CopyProgram(f.t)}
	parts := [...][]engine.Formula{TF32: onePart, Split: twoParts}[f.precision]
	for _, part := range parts {
		programs = append(programs, elementwise.Program(f.t, f.t, part))
	}
	return programs
}

// copies is how many prepareForWgmma makes of an operand.
func (x *matrices) copies(parts []engine.Formula) int {
	return max(len(parts), engine.Bit(!x.startsOnChunks()))
}

// prepareForWgmma replaces the operands with copies, if it must. It returns the kernel's argument maps.
func (g *gemm) prepareForWgmma(c *engine.Call, groups int, mapped bool) (maps any) {
	ofA, ofB := g.roundings(mapped)
	g.a, g.b = g.a.prepared(c, ofA, false), g.b.prepared(c, ofB, true)
	if !mapped {
		return nil
	}
	return c.AllocBytes(groups * 2 * mapBytes).Mem
}

// prepared needs to know whether x is b, whose lines along k are its columns.
func (x matrices) prepared(c *engine.Call, parts []engine.Formula, isB bool) matrices {
	if len(parts) == 0 {
		if !x.startsOnChunks() {
			x, _ = x.padded(c)
		}
		return x
	}
	x.transposed = isB
	lines := distinctMatrices(c, x.lines())
	room := withRoom(c, lines, len(parts))
	pitch := room.Shape[room.Rank()-1]
	for i, part := range parts {
		start := i * pitch / len(parts)
		elementwise.Evaluate(c, c.Slice(room, -1, start, start+x.lineLength()), x.Type, part, engine.Operand{View: lines})
	}
	return x.movedTo(c, room)
}
