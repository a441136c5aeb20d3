package array

import (
	"math"
	"slices"
)

// Reduce combines the elements along an axis, which the result does not have. An empty axis gives
// the identity. The result repeats exactly on one device, and sums are taken in a tree, so their
// error grows with the logarithm of the length. Options: [Axis], [AllAxes], [KeepAxis].
func Reduce[T Number](s *Scope, op Op, a *Array[T], opts ...OpOption) *Array[T] {
	c := s.call("reduce")
	defer c.end()
	v := c.input(a.view())
	return result[T](c, c.reduce(op, v.dtype, identity(v.dtype), []operand{{view: v}}, opts))
}

// reducedShape is the result's shape for an input of this rank.
func (a axisSplit) reducedShape(o options, rank int) []int {
	switch {
	case !o.has(optKeepAxis):
		return a.shape()
	case o.has(optAllAxes):
		return slices.Repeat([]int{1}, rank)
	}
	return a.shape(1)
}

func (c *call) reduce(op Op, t dtype, f formula, operands []operand, opts []OpOption) view {
	o := c.options(opts, optsAxes|optKeepAxis)
	op = c.resolve(op, t)
	shape := c.broadcast(operands)
	_, err := count(shape)
	c.check(err)
	axis := c.split(shape, o)
	plain := program{file: "reduce.cl", t: t, op: op, formula: identity(t)}
	c.kernels(plain) // whether a second pass is needed depends on the length
	p := plain
	fickle := func(o operand) bool { return o.block != nil && (o.fickle || len(o.shape) != len(shape)) }
	if p.formula = f; slices.ContainsFunc(operands, fickle) {
		c.kernels(p) // with other sizes, the next request may go the other way
		c.mapper(t, t, f)
	}
	if !inStep(operands, product(shape)) {
		mapped := c.alloc(t, shape...)
		c.evaluate(mapped, t, f, operands...)
		p, operands = plain, []operand{{view: mapped}}
	}
	for pass := axis; ; p = plain {
		partial := c.reduceChunks(p, operands, pass, c.chunkFor(op, pass))
		if pass.length = partial.shape[1]; pass.length == 1 || !c.ok() {
			return partial.withShape(axis.reducedShape(o, len(shape))...)
		}
		operands = []operand{{view: partial}}
	}
}

// byGroups reports whether a whole work-group reduces each chunk, which reorders the elements.
func (t target) byGroups(op Op, a axisSplit) bool {
	return !t.serial && op.commutative && a.inner == 1 && a.length > 64
}

// chunkFor is how many elements become one in a pass. It bounds the length of any running sum.
func (t target) chunkFor(op Op, a axisSplit) int {
	switch {
	case t.byGroups(op, a):
		return 1 << 15
	case t.serial && a.inner == 1 && op.commutative:
		return 1 << 14
	}
	return 256
}

// serialColumns is COLUMNS in kernels/reduce.cl.
const serialColumns = 64

// reduceChunks reduces each chunk along the axis, and returns outer × chunks × inner results.
func (c *call) reduceChunks(p program, operands []operand, a axisSplit, chunk int) view {
	kernels, chunks := c.kernels(p), max(ceilDiv(a.length, chunk), 1)
	out := c.alloc(p.t, a.outer, chunks, a.inner)
	name, tasks := "reduce_runs", out.len()
	switch {
	case c.byGroups(p.op, a):
		name = "reduce_groups"
	case a.inner != 1 && c.serial:
		name, tasks = "reduce_columns", a.outer*chunks*ceilDiv(a.inner, serialColumns)
	case a.inner != 1:
		name = "reduce_columns"
	}
	args := packedArgs([]any{tasks, out.mem, a.length, a.inner, chunk, chunks}, operands)
	if name == "reduce_groups" {
		c.launch(kernels[name], tasks, args...)
	} else {
		c.launchItems(kernels[name], tasks, args...)
	}
	return out
}

// ArgMin is the index of the least element along an axis: the first of equals, or of NaNs if there
// are any. An empty axis gives -1. It takes the options of [Reduce].
func ArgMin[T Number](s *Scope, a *Array[T], opts ...OpOption) *Array[int32] {
	c := s.call("arg-min")
	defer c.end()
	return result[int32](c, c.argReduce("LARGEST=0", c.input(a.view()), opts))
}

// ArgMax is [ArgMin] for the greatest element.
func ArgMax[T Number](s *Scope, a *Array[T], opts ...OpOption) *Array[int32] {
	c := s.call("arg-max")
	defer c.end()
	return result[int32](c, c.argReduce("LARGEST=1", c.input(a.view()), opts))
}

// indexable checks that int32 indices can hold a length.
func (c *call) indexable(length int) bool {
	return c.require(length <= math.MaxInt32, ErrIndex, "int32 indices cannot hold the length %d", length)
}

func (c *call) argReduce(direction string, v view, opts []OpOption) view {
	o := c.options(opts, optsAxes|optKeepAxis)
	a := c.split(v.shape, o)
	c.indexable(a.length)
	kernels := c.kernels(program{file: "arg_reduce.cl", t: v.dtype, macros: direction})
	values := c.pack(v)
	var indices any // the first pass has none
	for pass := a; ; {
		chunk := c.chunkFor(OpMax, pass)
		chunks := max(ceilDiv(pass.length, chunk), 1)
		best, where := c.alloc(v.dtype, a.outer, chunks, a.inner), c.alloc(i32, a.outer, chunks, a.inner)
		args := []any{best.len(), best.mem, where.mem, values.mem, values.offset, indices, pass.length, a.inner, chunk, chunks}
		if c.byGroups(OpMax, pass) {
			c.launch(kernels["best_of_groups"], best.len(), args...)
		} else {
			c.launchItems(kernels["best_of_runs"], best.len(), args...)
		}
		if chunks == 1 || !c.ok() {
			return where.withShape(a.reducedShape(o, len(v.shape))...)
		}
		values, indices, pass.length = best, where.mem, chunks
	}
}
