package reduce

import (
	"slices"

	"github.com/clgo-dev/clgo/cl/internal/dtype"
	"github.com/clgo-dev/clgo/cl/internal/engine"
	"github.com/clgo-dev/clgo/cl/internal/layout"
)

var (
	argGroupsSource = engine.NewSource(files, "arg_groups.cl", teamConstants)
	argSerialSource = engine.NewSource(files, "arg_serial.cl", nil)
)

const (
	argTask      = 1 << 16 // about the elements of a serial task
	argShortest  = 32      // a CPU takes shorter lines side by side,
	argNarrowest = 16      // and also at least this many lines that are neighbours in memory
)

// Arg is the index of the least or the largest element along some rising axes, counted in row-major
// order over them. It is the first of equals, or of NaNs, and -1 for an empty line.
func Arg(c *engine.Call, largest bool, v engine.View, axes ...int) engine.View {
	c.Indexable(layout.Product(engine.SizesOf(v.Shape, axes)))
	out := c.Alloc(dtype.Int32, engine.SizesOf(v.Shape, engine.OtherAxes(v.Rank(), axes))...)
	if c.Serial {
		argSerially(c, out, largest, v, nil, axes)
		return out
	}
	program := engine.Program{Source: argGroupsSource, T: v.Type, Formula: engine.Identity(v.Type, v.Type), Views: 2}
	work := teamwork{program, 2 * v.Type.Size(), engine.Bit(largest), rowMajor, maxSteps}
	work.run(c, out, []engine.Operand{{View: v}}, v.Shape, axes)
	return out
}

// argSerially runs the passes of arg_serial.cl. indices is nil in the first.
func argSerially(c *engine.Call, out engine.View, largest bool, v engine.View, indices any, axes []int) {
	kernels := c.Build(engine.Program{Source: argSerialSource, T: v.Type, Views: 2})
	if !c.OK() || out.Len() == 0 {
		return
	}
	layouts := []layout.Layout{resultLayout(v.Shape, axes), v.Layout}
	l := linesOf(layouts, axes, rowMajor)
	width := l.neighbours()
	name, band, chunk := "find_along", min(max(argTask/max(l.length, 1), 1), c.Room()), argTask
	if l.across && width >= argNarrowest || l.along[0].Size < min(argShortest, width) {
		name, band = "find_across", min(width, c.Room())
		chunk = max(argTask/band, 256) // so that the chunks' values are under 1% of the input
	} else if l.across {
		band, chunk = width, argTask/argNarrowest // the next line finds the chunk in the cache
	}
	chunks := max(engine.CeilDiv(l.length, chunk), 1)
	tasks := chunks * l.lines / width * engine.CeilDiv(width, band)
	args := c.AppendWalk([]any{tasks, l.length, l.lines, chunk, band, len(l.along)}, slices.Concat(l.along, l.kept), layouts...)
	args = append(args, v.Mem, indices, engine.Bit(largest))
	if chunks == 1 {
		c.LaunchItems(kernels.Kernel(name), tasks, append(args, nil, out.Mem)...)
		return
	}
	best, where := c.Alloc(v.Type, chunks, l.lines), c.Alloc(dtype.Int32, chunks, l.lines)
	c.LaunchItems(kernels.Kernel(name), tasks, append(args, best.Mem, where.Mem)...)
	argSerially(c, out, largest, best, where.Mem, []int{0})
}
