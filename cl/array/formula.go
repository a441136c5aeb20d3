package array

import (
	"fmt"
	"slices"
	"strings"

	"github.com/clgo-dev/clgo/cl"
)

const maxParams = 16

// A formula is an expression with the types of its arguments, as kernels/formula.h takes it.
type formula struct {
	text   string // the user's, for errors
	source string
	params string           // the names, separated by spaces
	inputs [maxParams]dtype // each array's element type, or noType for a scalar
}

// identity is the formula that passes on one array, or one scalar for noType.
func identity(t dtype) formula {
	return formula{source: paramPrefix + "x", params: "x", inputs: [maxParams]dtype{t}}
}

func (f formula) reads(t dtype) bool { return slices.Contains(f.inputs[:], t) }

func (f formula) define(define func(name, value string)) {
	if f.source == "" {
		return
	}
	var inputs []string
	for i, name := range strings.Fields(f.params) {
		if t := f.inputs[i]; t != noType {
			inputs = append(inputs, fmt.Sprintf("AS##_ARRAY(%s, %s)", paramPrefix+name, dtypes[t].name))
		} else {
			inputs = append(inputs, fmt.Sprintf("AS##_SCALAR(%s)", paramPrefix+name))
		}
	}
	define("FORMULA", f.source)
	define("INPUTS(AS)", strings.Join(inputs, " "))
}

// An operand is an array, or a scalar if it has no block.
type operand struct {
	view
	scalar any
}

// broadcast returns the shape of an elementwise result: that of the operands, where an axis of size
// 1, or a missing leading one, repeats.
func (c *call) broadcast(operands []operand) (shape []int) {
	for i := range operands {
		o := &operands[i]
		if o.block == nil || slices.Equal(shape, o.shape) {
			continue
		}
		if shape == nil {
			shape = o.shape
			continue
		}
		long, short := shape, o.shape
		if len(long) < len(short) {
			long, short = short, long
		}
		long = slices.Clone(long)
		for i, size := range short {
			if at := &long[len(long)-len(short)+i]; *at == 1 {
				*at = size
			} else if size != 1 && size != *at {
				c.check(refuse(ErrShape, "%v and %v do not broadcast", shape, o.shape))
			}
		}
		shape = long
	}
	return shape
}

// inStep reports whether element i of every array goes with element i of the result.
func inStep(operands []operand, n int) bool {
	return !slices.ContainsFunc(operands, func(o operand) bool { return o.block != nil && (!o.packed() || o.len() != n) })
}

// packedArgs appends the arguments for INPUTS(AS_PARAMETER).
func packedArgs(args []any, operands []operand) []any {
	for i := range operands {
		if o := &operands[i]; o.block == nil {
			args = append(args, o.scalar)
		} else {
			args = append(args, o.mem, o.offset)
		}
	}
	return args
}

// asBatch sees a shape as a batch of matrices.
func asBatch(shape []int) (batch, rows, columns int) {
	shape = append([]int{1, 1}, shape...)
	last := len(shape) - 1
	return product(shape[:last-1]), shape[last-1], shape[last]
}

// stridedArgs appends the arguments for INPUTS(AS_STRIDED), for a result of this shape.
func (c *call) stridedArgs(args []any, operands []operand, shape []int) []any {
	resultBatch, _, _ := asBatch(shape)
	for _, o := range operands {
		if o.block == nil {
			args = append(args, o.scalar)
			continue
		}
		batch, rows, columns := asBatch(o.shape)
		c.require(batch == 1 || batch == resultBatch, ErrShape, "%v and %v differ before their last two axes", o.shape, shape)
		steps := [3]int{rows * columns, columns, 1}
		if o.transposed {
			steps[1], steps[2] = 1, rows
		}
		for i, size := range [3]int{batch, rows, columns} {
			if size == 1 {
				steps[i] = 0
			}
		}
		args = append(args, o.mem, cl.Vec4[int64]{X: int64(steps[0]), Y: int64(steps[1]), Z: int64(steps[2]), W: int64(o.offset)})
	}
	return args
}

// run is how many consecutive elements a work-item of an elementwise kernel takes. RUN in
// kernels/common.h is the same.
func (t target) run() int {
	if t.serial {
		return 1 << 14
	}
	return 4
}

// mapper returns the kernels that compute a formula in type t, and store it as type out.
func (c *call) mapper(t, out dtype, f formula) map[string]*kernel {
	return c.kernels(program{file: "map.cl", t: t, u: out, formula: f})
}

// evaluate computes a formula in type t, and stores it in out, which no operand overlaps askew.
func (c *call) evaluate(out view, t dtype, f formula, operands ...operand) {
	kernels, n := c.mapper(t, out.dtype, f), out.len()
	var room [12]any
	if args := append(room[:0], n, out.mem, out.offset); out.packed() && inStep(operands, n) {
		c.launchItems(kernels["map_packed"], ceilDiv(n, c.run()), packedArgs(args, operands)...)
	} else {
		_, rows, columns := asBatch(out.shape)
		args = c.stridedArgs(append(args, rows, columns), operands, out.shape)
		c.launchItems(kernels["map_strided"], ceilDiv(n, c.run()), args...)
	}
}

// assign converts and broadcasts src into dst.
func (c *call) assign(dst, src view) {
	c.evaluate(dst, src.dtype.arithmetic(), identity(src.dtype), operand{view: src})
}

// fill sets every element to a value of v's arithmetic type, or to an int.
func (c *call) fill(v view, value any) {
	c.evaluate(v, v.dtype.arithmetic(), identity(noType), operand{scalar: value})
}

// copy returns a packed copy of v with elements of type t.
func (c *call) copy(t dtype, v view) view {
	out := c.alloc(t, v.shape...)
	c.assign(out, v)
	return out
}

// pack returns v if it is packed, and else a copy that is.
func (c *call) pack(v view) view {
	if !v.packed() {
		return c.copy(v.dtype, v)
	}
	if v.fickle {
		c.mapper(v.dtype.arithmetic(), v.dtype, identity(v.dtype)) // for the next request
		v.fickle = false
	}
	return v
}
