package array

import (
	"math"
	"slices"
)

// mover returns the kernels that move elements of type t by indices of type index. They move bits,
// so types of one size share them.
func (c *call) mover(t, index dtype) map[string]*kernel {
	macros := [...]string{1: "E=uchar", 2: "E=ushort", 4: "E=uint", 8: "E=ulong"}
	return c.kernels(program{file: "index.cl", t: index, macros: macros[t.size()]})
}

// byIndex runs a gather or a scatter. table is the array that the indices point into.
func (c *call) byIndex(name string, table, listed, indices view) {
	indices = c.pack(indices)
	c.launchItems(c.mover(table.dtype, indices.dtype)[name], ceilDiv(listed.len(), c.run()), listed.len(),
		table.mem, table.offset, listed.mem, listed.offset, indices.mem, indices.offset,
		table.shape[0], product(table.shape[1:]), c.faultBuffer())
}

// Gather is the rows of a, or a vector's elements, at the indices. Its shape is that of indices,
// followed by that of a row. An index out of range fails the scope at its next Read or Wait.
func Gather[T Element, I int32 | int64](s *Scope, a *Array[T], indices *Array[I]) *Array[T] {
	c := s.call("gather")
	defer c.end()
	table, list := c.input(a.view()), c.input(indices.view())
	if !c.require(len(table.shape) > 0, ErrShape, "a single value has no rows") {
		return result[T](c, table)
	}
	out := c.alloc(table.dtype, slices.Concat(list.shape, table.shape[1:])...)
	c.byIndex("gather", c.pack(table), out, list)
	return result[T](c, out)
}

// Scatter writes the rows of src to dst at the indices: the reverse of [Gather], with its shapes
// and its errors. Where indices repeat, each element comes from any one of their rows.
func Scatter[T Element, I int32 | int64](s *Scope, dst *Array[T], indices *Array[I], src *Array[T]) {
	c := s.call("scatter")
	defer c.end()
	table, list, from := c.output(dst.view()), c.input(indices.view()), c.input(src.view())
	fits := len(table.shape) > 0 && slices.Equal(from.shape, slices.Concat(list.shape, table.shape[1:]))
	if !c.require(fits, ErrShape, "src %v is not one row of dst %v for each of the indices %v", from.shape, table.shape, list.shape) {
		return
	}
	for _, v := range []*view{&from, &list} {
		if v.mem == table.mem {
			*v = c.copy(v.dtype, *v)
		}
	}
	c.byIndex("scatter", table, c.pack(from), list)
}

// Filter is a vector of a's elements, in order, where mask, which has a's shape, is not zero.
// It waits for the device, because the result's length depends on the data.
func Filter[T Element, M Number](s *Scope, a *Array[T], mask *Array[M]) *Array[T] {
	c := s.call("filter")
	defer c.end()
	v, m := c.input(a.view()), c.input(mask.view())
	c.require(slices.Equal(v.shape, m.shape), ErrShape, "the mask is %v, and the array %v", m.shape, v.shape)
	if uint64(v.len()) > math.MaxUint32 {
		return result[T](c, filter[uint64](c, v, m))
	}
	return result[T](c, filter[uint32](c, v, m))
}

// filter counts the kept elements, in type P, to find the place of each.
func filter[P uint32 | uint64](c *call, v, mask view) view {
	n, total := v.len(), make([]P, 1)
	kept := c.alloc(typeOf[P](), mask.shape...)
	c.evaluate(kept, mask.dtype, formula{source: "(param_x != 0)", params: "x", inputs: [maxParams]dtype{mask.dtype}}, operand{view: mask})
	counts := c.scanRows(OpSum, kept.withShape(1, n), false)
	c.drop(kept)
	if last := counts.withShape(1); n > 0 {
		last.offset = n - 1
		download(c, last, total)
	}
	out, v := c.alloc(v.dtype, int(total[0])), c.pack(v)
	c.launchItems(c.mover(v.dtype, counts.dtype)["compact"], ceilDiv(n, c.run()), n, out.mem, v.mem, v.offset, counts.mem)
	return out
}
