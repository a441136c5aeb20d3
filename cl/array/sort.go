package array

import (
	"fmt"
	"math/bits"
	"slices"
)

// Sort returns a copy of a that is ordered along an axis, each row by itself. It is stable: equal
// elements, such as the two zeros, keep their order. NaN comes last in both directions, and every
// element keeps its bits. Options: [Axis], [AllAxes], [Ascending], [Descending].
func Sort[T Number](s *Scope, a *Array[T], opts ...OpOption) *Array[T] {
	c := s.call("sort")
	defer c.end()
	v := c.input(a.view())
	axis, descending := c.sortOptions(v, opts)
	sorted := c.sortRows(pairs{keys: c.rows(v, axis)}, descending)
	return result[T](c, c.unrows(sorted.keys, axis))
}

// ArgSort returns, for each element of the result of [Sort], its index along the axis of a. Equal
// elements have rising indices in both directions. An axis too long for int32 is [ErrIndex].
func ArgSort[T Number](s *Scope, a *Array[T], opts ...OpOption) *Array[int32] {
	c := s.call("arg-sort")
	defer c.end()
	v := c.input(a.view())
	axis, descending := c.sortOptions(v, opts)
	c.indexable(axis.length)
	sorted, indices := c.argSortRows(c.rows(v, axis), descending)
	c.drop(sorted)
	return result[int32](c, c.unrows(indices, axis))
}

// SortByKey is [Sort] for keys, and moves each value with its key. The two arrays have one shape.
func SortByKey[K, V Number](s *Scope, keys *Array[K], values *Array[V], opts ...OpOption) (*Array[K], *Array[V]) {
	c := s.call("sort by key")
	defer c.end()
	k, v := c.input(keys.view()), c.input(values.view())
	axis, descending := c.sortOptions(k, opts)
	if !c.require(slices.Equal(k.shape, v.shape), ErrShape, "the keys are %v but the values are %v", k.shape, v.shape) {
		return failed[K](c.err), failed[V](c.err)
	}
	sorted := c.sortRows(pairs{c.rows(k, axis), c.rows(v, axis)}, descending)
	k, v = c.unrows(sorted.keys, axis), c.unrows(sorted.values, axis)
	return result[K](c, k), result[V](c, v)
}

func (c *call) sortOptions(v view, opts []OpOption) (axis axisSplit, descending bool) {
	o := c.options(opts, optsAxes|optsDirection)
	return c.split(v.shape, o), o.has(optDescending)
}

// argSortRows sorts each row of a packed matrix, and tells which column each element came from.
func (c *call) argSortRows(rows view, descending bool) (sorted, indices view) {
	c.indexable(rows.shape[1])
	out := c.sortRows(pairs{rows, view{dtype: i32}}, descending)
	return out.keys, out.values
}

// pairs is a matrix of keys and what moves with them: nothing if values has no type, and the
// keys' columns if it has a type but no memory.
type pairs struct{ keys, values view }

func (c *call) allocLike(p pairs) pairs {
	out := pairs{keys: c.alloc(p.keys.dtype, p.keys.shape...)}
	if p.values.dtype != noType {
		out.values = c.alloc(p.values.dtype, p.keys.shape...)
	}
	return out
}

// valueArg is the values as a kernel argument, which may be a null pointer.
func (p pairs) valueArg() any {
	if p.values.block == nil {
		return nil
	}
	return p.values.mem
}

// A sorter is one sort of the rows of a matrix.
type sorter struct {
	*call
	program    map[string]*kernel
	count      int // of rows
	length     int
	tile       int // how many elements a group moves at once
	descending bool
}

// These match the kernels.
const (
	radix          = 256 // a digit is one byte
	sortGroup      = 256
	serialShortRow = 64
	groupShortRow  = 2048
)

// minChunk is enough elements that their digit counts take little memory and time beside them.
const minChunk = 1 << 15

// sortRows returns new arrays in which each row is sorted.
func (c *call) sortRows(in pairs, descending bool) pairs {
	s := sorter{call: c, count: in.keys.shape[0], length: in.keys.shape[1], descending: descending}
	s.compile(in)
	out := c.allocLike(in)
	switch {
	case !c.ok() || in.keys.len() == 0:
	case c.serial && s.length <= serialShortRow:
		c.launchItems(s.program["sort_short_rows"], s.count, s.args(s.count, in, out)...)
	case !c.serial && s.length <= groupShortRow:
		widthBits := bits.Len(uint(s.length - 1))
		c.launch(s.program["sort_short_rows"], ceilDiv(s.count, groupShortRow>>widthBits), s.args(s.count, in, out, widthBits)...)
	case !c.serial && c.nvidia != 0 && s.length > minChunk:
		s.bySweeps(in, out)
	default:
		s.byChunks(in, out)
	}
	return out
}

// compile finds the one program that holds the kernels for every length.
func (s *sorter) compile(in pairs) {
	p := program{file: "sort_serial.cl", t: in.keys.dtype}
	if t := in.values.dtype; t != noType {
		if p.u = u32; t.size() == 8 {
			p.u = u64
		}
	}
	if !s.serial {
		perItem := s.sortPerItem(p.t, p.u)
		p.file, p.macros, s.tile = "sort_groups.cl", fmt.Sprint("PER_ITEM=", perItem), perItem*sortGroup
	}
	s.program = s.kernels(p)
	if !s.serial && s.nvidia != 0 {
		s.mapper(u64, u64, identity(noType)) // which clears the counts of bySweeps
	}
}

// sortPerItem is how many elements of a tile a work-item holds in registers. The numbers for
// 32 bits were timed on an H100, and neighbouring numbers differ by up to a quarter.
func (t target) sortPerItem(key, value dtype) int {
	switch {
	case t.nvidia == 0:
		return 8
	case key.size() == 8 || value.size() == 8:
		return 16
	case value != noType:
		return 20
	}
	return 32
}

// args is the arguments for SORT_PARAMETERS in kernels/sort.h, and any that follow them.
func (s *sorter) args(tasks int, from, to pairs, more ...any) []any {
	return append([]any{tasks, from.keys.mem, from.keys.offset, from.valueArg(), from.values.offset,
		to.keys.mem, to.valueArg(), s.length, asBit(s.descending)}, more...)
}

// eachDigit runs a pass for each byte of the key, from the lowest. The passes write to scratch and
// to out in turn, and there is an even number of them.
func (s *sorter) eachDigit(in, out pairs, pass func(place int, from, to pairs)) {
	scratch := s.allocLike(in)
	targets := [2]pairs{scratch, out}
	for place := range in.keys.dtype.size() {
		pass(place, in, targets[place%2])
		in = targets[place%2]
	}
	s.drop(scratch.keys, scratch.values)
}

// chunks splits each row so that the device has enough tasks, and no count overflows 32 bits.
func (s *sorter) chunks() (chunk, chunks int) {
	const tasksPerUnit, maxChunk = 8, 1 << 30
	chunk = min(max(ceilDiv(s.length, ceilDiv(tasksPerUnit*s.units, s.count)), minChunk), maxChunk)
	return chunk, ceilDiv(s.length, chunk)
}

// launchTasks gives each task a work-group.
func (s *sorter) launchTasks(name string, tasks int, args ...any) {
	k := s.program[name]
	s.launchItems(k, tasks*k.group, args...)
}

// byChunks is a radix sort in which no group waits for another. Each pass counts the digits of
// every chunk, turns the counts into places, and moves the chunks. A row of one chunk needs only
// the last step.
func (s *sorter) byChunks(in, out pairs) {
	chunk, chunks := s.chunks()
	tasks := s.count * chunks
	var starts any
	if chunks > 1 {
		counts := s.alloc(u64, tasks, radix)
		defer s.drop(counts)
		starts = counts.mem
	}
	s.eachDigit(in, out, func(place int, from, to pairs) {
		args := s.args(tasks, from, to, place, chunk, chunks, starts)
		if chunks > 1 {
			s.launchTasks("count_chunks", tasks, args...)
			s.launchTasks("counts_to_starts", s.count, s.count, starts, chunks)
		}
		s.launchTasks("move_chunks", tasks, args...)
	})
}

// bySweeps is a radix sort that reads the keys once to count all their digits, and then once for
// each pass. See kernels/sort_sweep.h.
func (s *sorter) bySweeps(in, out pairs) {
	chunk, chunks := s.chunks()
	places, tiles := in.keys.dtype.size(), ceilDiv(s.length, s.tile)
	starts := s.zeros(u64, s.count, places, radix)
	progress := s.zeros(u64, 1+s.count*tiles, radix)
	defer s.drop(starts, progress)
	s.launchTasks("count_all_places", s.count*chunks, s.args(s.count*chunks, in, out, chunk, chunks, starts.mem)...)
	s.launchTasks("counts_to_starts", s.count*places, s.count*places, starts.mem, 1)
	s.eachDigit(in, out, func(place int, from, to pairs) {
		s.launchTasks("sweep", s.count*tiles, s.args(s.count*tiles, from, to, place, tiles, starts.mem, progress.mem)...)
	})
}
