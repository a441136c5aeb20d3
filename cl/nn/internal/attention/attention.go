// Package attention weighs values by how well their keys match queries. attention.h has the method
// that all kernels share.
package attention

import (
	"embed"
	"fmt"
	"math"

	"github.com/clgo-dev/clgo/cl/internal/dtype"
	"github.com/clgo-dev/clgo/cl/internal/engine"
	"github.com/clgo-dev/clgo/cl/internal/layout"
)

//go:embed *.cl *.h
var files embed.FS

// The limits of a job. Lengths leave room in an int for a tile that reaches past the end.
const MaxDepth, MaxLength = 128, 1 << 30

// A Job has views of batch × heads × length × depth, whose shapes fit each other.
type Job struct {
	Q, K, V    engine.View
	KeyLengths engine.View // a vector of int32, or no view
	Causal     bool
	Scale      float64

	out engine.View // batch × length × heads × depth
}

// The axes of Q, K and V.
const batchAxis, headAxis, lengthAxis, depthAxis = 0, 1, 2, 3

// A kind is what decides a job's programs. A GPU holds sums in registers, so it needs a bound on the depth.
type kind struct {
	t     dtype.Type
	depth int // 32, 64 or 128
}

func (j *Job) kind() kind {
	return kind{j.Q.Type, max(engine.PowerOfTwoFrom(max(j.Q.Shape[depthAxis], j.V.Shape[depthAxis])), 32)}
}

// A method is a program whose kernel takes so many queries in a task.
type method struct {
	engine.Program
	rows int
}

func (k kind) method(source *engine.Source, rows int, macros string) method {
	macros = fmt.Sprint("ROWS=", rows, " ", macros)
	return method{engine.Program{Source: source, T: k.t.Arithmetic(), U: k.t, Macros: macros}, rows}
}

// strategy is for a method that suits every size.
func strategy(name string, serves func(engine.Target, kind) bool, methodOf func(kind) method, run func(*engine.Call, *Job, method)) engine.Strategy[kind, *Job] {
	methods := map[kind]method{} // which are slow to write down
	for _, t := range []dtype.Type{dtype.Float16, dtype.Float32, dtype.Float64} {
		for depth := 32; depth <= MaxDepth; depth *= 2 {
			methods[kind{t, depth}] = methodOf(kind{t, depth})
		}
	}
	return engine.Strategy[kind, *Job]{
		Name:     name,
		Serves:   serves,
		Programs: func(_ engine.Target, k kind) []engine.Program { return []engine.Program{methods[k].Program} },
		Run: func(c *engine.Call, j *Job) {
			if j.out.Len() > 0 {
				run(c, j, methods[j.kind()])
			}
		},
	}
}

var algorithm = engine.Algorithm[kind, *Job]{Name: "attention", Strategies: []engine.Strategy[kind, *Job]{
	strategy("wgmma", hasWgmma, kind.byWgmma, onTensorCores),
	strategy("tensor cores", hasTensorCores, kind.byMma, onTensorCores),
	strategy(engine.Groups, engine.OnGroups[kind], kind.inTiles, inGroups),
	strategy(engine.Serial, engine.OnSerial[kind], kind.inVectors, serially),
}}

// Attend returns a new array, which lies in memory as batch × length × heads × depth.
func Attend(c *engine.Call, j *Job) engine.View {
	j.allocate(c)
	algorithm.Run(c, j.kind(), j)
	return c.Permute(j.out, []int{0, 2, 1, 3})
}

func (j *Job) allocate(c *engine.Call) {
	q := j.Q.Shape
	j.out = c.Alloc(j.Q.Type, q[batchAxis], q[lengthAxis], q[headAxis], j.V.Shape[depthAxis])
}

func (j *Job) tasks(m method) int {
	return layout.Product(j.Q.Shape[:lengthAxis]) * engine.CeilDiv(j.Q.Shape[lengthAxis], m.rows)
}

// arguments is those for PARAMETERS.
func (j *Job) arguments(c *engine.Call, m method) []any {
	q, k := j.Q.Shape, j.K.Shape
	var factor any = j.Scale * math.Log2E
	if m.T == dtype.Float32 {
		factor = float32(j.Scale * math.Log2E)
	}
	sizes := engine.Long8(q[headAxis], q[lengthAxis], k[lengthAxis], q[depthAxis], j.V.Shape[depthAxis], q[headAxis]/k[headAxis], engine.Bit(j.Causal))
	args := append(make([]any, 0, 16), j.tasks(m), sizes, factor, j.Q.Mem, layoutOf(&j.Q), j.K.Mem, layoutOf(&j.K),
		j.V.Mem, layoutOf(&j.V), j.out.Mem, j.KeyLengths.Argument(), layoutOf(&j.KeyLengths))
	if j.KeyLengths.Block == nil {
		return append(args, nil, 0)
	}
	return append(args, c.Faults("KeyLengths has %[1]d at %[2]d, and there are %[3]d keys")...)
}

func layoutOf(v *engine.View) (l [8]int64) {
	for axis := range v.Shape {
		l[axis] = int64(v.Stride(axis))
	}
	l[depthAxis+1] = int64(v.Offset)
	return l
}
