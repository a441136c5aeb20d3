package matmul

import "github.com/clgo-dev/clgo/cl/internal/engine"

// The tile of serial.cl, and the elements of its Scratch.
const (
	cpuRows, cpuColumns, cpuDepth = 192, 256, 128
	cpuPitch                      = cpuDepth + 16
	cpuScratch                    = cpuRows*cpuColumns + cpuColumns*cpuDepth + cpuRows*cpuPitch

	tasksPerCore  = 4
	narrowColumns = 64 // a result with no more, and more rows, is made as its transpose
)

var serialSource = engine.NewSource(files, "serial.cl", engine.Constants{"DEPTH": cpuDepth, "A_PITCH": cpuPitch})

// serialTilings is one program, which reads any layout, both straight and turned.
func (f form) serialTilings() []tiling {
	f.aAlong, f.bAlong = false, false
	straight := f.tiling(serialSource, cpuRows, cpuColumns, 16, "", cost{resident: tasksPerCore, speed: 1})
	return append([]tiling{straight}, turned(straight)...)
}

func serialPrograms(t engine.Target, k kind) []engine.Program {
	return k.programs(menuOf(t, k.form).serial[:1], k.portableProgram)
}

func serially(c *engine.Call, g *gemm) {
	if g.out.Len() == 0 {
		return
	}
	shape := &g.menu.serial[engine.Bit(g.n == 1 || g.n < g.m && g.n <= narrowColumns)]
	m, n := g.sides(shape)
	tiles := g.batch * engine.CeilDiv(m, shape.rows) * engine.CeilDiv(n, shape.columns)
	p := g.cut(c.Target, shape, tiles, max(c.Units*tasksPerCore/tiles, 1))
	workers := min(p.tasks(), c.Units*tasksPerCore, engine.MaxSerialItems)
	g.run(c, g.portableProgram(shape), p, workers, c.Alloc(g.sum(), workers, cpuScratch).Mem)
}
