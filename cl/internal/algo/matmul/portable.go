package matmul

import (
	"slices"
	"sync"

	"github.com/clgo-dev/clgo/cl"
	"github.com/clgo-dev/clgo/cl/internal/engine"
)

var partsSource = engine.NewSource(files, "matmul_parts.cl", nil)

// A strided is a batch of matrices, each seen as lines: the rows of a and of the result, and the
// columns of b.
type strided struct {
	engine.View
	lines                           int
	step, lineStride, elementStride int
}

// linesOf describes lines that are contiguous, or else side by side.
func linesOf(x matrices, step, lines, length int, contiguous bool) strided {
	switch {
	case lines == 1:
		return strided{x.View, lines, step, length, 1}
	case contiguous:
		return strided{x.View, lines, step, x.pitch, 1}
	}
	return strided{x.View, lines, step, 1, x.pitch}
}

// layout is what matmul.h calls so.
func (x strided) layout() cl.Vec4[int64] {
	return cl.Vec4[int64]{X: int64(x.Offset), Y: int64(x.step), Z: int64(x.lineStride), W: int64(x.elementStride)}
}

// A result with no more columns than this, and more rows, is made as its transpose, because the
// thin tiles have few rows.
const narrowColumns = 64

// choices is the tilings for a product, and for its transpose.
type choices struct{ straight, turned []tiling }

type choicesKey struct {
	kind
	serial, nvidia bool
}

var knownChoices sync.Map // from choicesKey to choices, which are slow to write down

func (k kind) choices(t engine.Target) choices {
	key := choicesKey{k, t.Serial, t.NVIDIA != 0}
	if known, ok := knownChoices.Load(key); ok {
		return known.(choices)
	}
	aAlong, bAlong := !k.transposeA, k.transposeB
	made := choices{tilings(t, k.t, aAlong, bAlong), tilings(t, k.t, bAlong, aAlong)}
	if !t.Serial {
		made.turned = slices.DeleteFunc(made.turned, func(t tiling) bool { return t.rows > narrowColumns })
	}
	knownChoices.Store(key, made)
	return made
}

// partsProgram adds the parts of a long k.
func (k kind) partsProgram() engine.Program {
	return engine.Program{Source: partsSource, T: k.t.Arithmetic(), U: k.t}
}

func portablePrograms(t engine.Target, k kind) []engine.Program {
	programs, all := append(k.batchPrograms(), k.partsProgram()), k.choices(t)
	for _, shape := range slices.Concat(all.straight, all.turned) {
		programs = append(programs, shape.program(k.t))
	}
	return programs
}

// portably carries out any product on any device. matmul.h has the method.
func portably(c *engine.Call, g *gemm) {
	n := g.out.Len()
	if n == 0 {
		return
	}
	element, batch := g.t, g.findBatch(c, g.a, g.b)
	a, b := linesOf(g.a, batch.aStep, g.m, g.k, !g.a.transposed), linesOf(g.b, batch.bStep, g.n, g.k, g.b.transposed)
	out := linesOf(g.out, batch.outStep, g.m, g.n, true)
	all := g.choices(c.Target)
	shapes := all.straight
	turned := g.n == 1 || g.n < g.m && g.n <= narrowColumns
	if turned {
		shapes, a, b, out = all.turned, b, a, linesOf(g.out, batch.outStep, g.n, g.m, false)
	}
	p := fastestPlan(c.Target, shapes, g.batch, a.lines, b.lines, g.k)
	var partial any
	if p.parts > 1 {
		partial = c.Alloc(element.Arithmetic(), p.parts, n).Mem
	}
	alpha, beta := g.factors()
	args := func(tasks int) []any {
		return []any{tasks, out.Mem, out.layout(), a.Mem, a.layout(), b.Mem, b.layout(),
			a.lines, b.lines, g.k, alpha, beta, p.parts, p.chunk, partial, batch.starts, engine.Bit(turned)}
	}

	multiply, tasks := c.Build(p.program(element)).Kernel("multiply_tiles"), p.tiles*p.parts
	if c.Serial {
		workers := min(tasks, c.Units*p.resident, engine.MaxSerialItems)
		scratch := c.Alloc(element.Arithmetic(), workers, cpuScratch)
		c.Launch(multiply, workers, append(args(tasks), scratch.Mem)...)
	} else {
		c.Launch(multiply, tasks, args(tasks)...)
	}
	if p.parts > 1 {
		c.LaunchItems(c.Build(g.partsProgram()).Kernel("add_parts"), n, args(n)...)
	}
}
