package matmul

import (
	"strings"

	"github.com/clgo-dev/clgo/cl/internal/algo/elementwise"
	"github.com/clgo-dev/clgo/cl/internal/dtype"
	"github.com/clgo-dev/clgo/cl/internal/engine"
)

// wgmma takes halves as they are, if their lines start on chunks. It takes floats only in lines
// along k, and would cut off their last 13 bits. So it gets copies that are rounded.

// rounded is OpenCL C for the nearest TF32 to x. Ties go to even.
func rounded(x string) string {
	const text = "(isnan(X) ? NAN : as_float((as_uint(X) + 0xfff + (as_uint(X) >> 13 & 1)) & 0xffffe000))"
	return strings.ReplaceAll(text, "X", "("+x+")")
}

// highPart is always finite. An infinity or a NaN goes into the low part, which meets only high parts.
// There it has the effect that it has in a plain product.
var highPart = rounded("isfinite(p0) ? clamp(p0, -0x1.ffcp127f, 0x1.ffcp127f) : copysign(1.0f, p0)")

// operandParts is, for each precision, the formulas of the copies that follow each other in a line.
var operandParts = [...][]engine.Formula{
	Full:  nil,
	TF32:  {ofFloats(rounded("p0"))},
	Split: {ofFloats(highPart), ofFloats(rounded("p0 - " + highPart))},
}

func ofFloats(text string) engine.Formula {
	f := engine.Builtin(text, dtype.Float32)
	f.Inputs[0] = dtype.Float32
	return f
}

// passesOver is how many launches copy an operand.
func (f form) passesOver(x *matrices) int {
	if f.precision == Full {
		return engine.Bit(!x.startsOnChunks())
	}
	return len(operandParts[f.precision])
}

func (f form) operandPrograms() (programs []engine.Program) {
	if f.precision == Full {
		return []engine.Program{elementwise.CopyProgram(f.t)}
	}
	for _, part := range operandParts[f.precision] {
		programs = append(programs, elementwise.Program(f.t, f.t, part))
	}
	return programs
}

// prepareForWgmma replaces the operands with copies, if it must.
func (g *gemm) prepareForWgmma(c *engine.Call) {
	if g.precision != Full {
		g.a = g.inParts(c, g.a.View, false)
		g.b = g.inParts(c, g.b.With(g.b.Transpose()), true)
		return
	}
	for _, x := range [...]*matrices{&g.a, &g.b} {
		if !x.startsOnChunks() {
			*x, _ = x.padded(c)
		}
	}
}

// cacheLine is the bytes that the cache fetches together.
const cacheLine = 128

// inParts copies lines along k, each as its parts one after another.
func (g *gemm) inParts(c *engine.Call, lines engine.View, transposed bool) matrices {
	lines, parts := distinctMatrices(c, lines), operandParts[g.precision]
	room := withRoom(c, lines, len(parts), cacheLine)
	pitch := room.Shape[room.Rank()-1]
	for i, part := range parts {
		start := i * pitch / len(parts)
		elementwise.Evaluate(c, c.Slice(room, -1, start, start+g.k), g.t, part, engine.Operand{View: lines})
	}
	return matrices{room, transposed, pitch}
}
