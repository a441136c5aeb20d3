package array

// TopK returns the k largest elements along an axis, largest first, and their indices on that axis.
// The axis has length k in both results, or its own length if that is less. Of equal elements the
// one with the lower index comes first, and NaN comes last in either direction.
//
// For a k of up to 1024 it reads a long axis once, and needs little scratch memory. A larger k sorts
// the axis, which takes other programs: give [Engine.Warm] such a k if requests will.
// Options: [Axis], [AllAxes], [Ascending] for the smallest, [Descending].
func TopK[T Number](s *Scope, a *Array[T], k int, opts ...OpOption) (*Array[T], *Array[int32]) {
	c := s.call("top-k")
	defer c.end()
	v := c.input(a.view())
	o := c.options(opts, optsAxes|optsDirection)
	axis := c.split(v.shape, o)
	c.require(k >= 0, ErrArgument, "k is %d; pass zero or more", k)
	c.indexable(axis.length)
	t := topK{
		call:       c,
		selection:  c.kernels(program{file: "topk.cl", t: v.dtype}),
		k:          min(max(k, 0), axis.length),
		descending: !o.has(optAscending),
	}
	method := t.bySelection
	if k > topKMaxSelected {
		method = t.bySorting
	}
	top, indices := method(c.rows(v, axis))
	top, indices = c.unrows(top, axis), c.unrows(indices, axis)
	return result[T](c, top), result[int32](c, indices)
}

const (
	topKMaxSelected  = 1024 // the largest k that is selected without a sort
	topKMaxHeapRow   = 64   // the longest row that one work-item takes on a device with groups
	topKMaxDirectRow = 8192 // no row this short is divided into blocks

	// A block has 1 << shift elements.
	topKMinShift = 5
	topKMaxShift = 8

	topKTile         = 4096 // TILE in kernels/topk.cl
	topKBlocksPerRun = 64   // BLOCKS_PER_RUN there
)

// A topK is a call of [TopK]. Its methods take packed matrices whose rows have at least k elements.
type topK struct {
	*call
	selection  map[string]*kernel
	k          int
	descending bool
}

func (t topK) results(rows view) (top, indices view) {
	return t.alloc(rows.dtype, rows.shape[0], t.k), t.alloc(i32, rows.shape[0], t.k)
}

// blockShift chooses the size of blocks, or is zero if a row is too short to gain from them. It
// balances the two selections that follow: among all blocks, and among the elements of k blocks.
func (t topK) blockShift(length int) int {
	if length <= max(topKMaxDirectRow, 4*t.k<<topKMinShift) {
		return 0
	}
	shift := topKMinShift
	for shift < topKMaxShift && t.k<<(2*(shift+1)) <= length {
		shift++
	}
	return shift
}

// bySelection is the method that kernels/topk.cl describes.
func (t topK) bySelection(rows view) (top, indices view) {
	top, indices = t.results(rows)
	if top.len() == 0 || !t.ok() {
		return top, indices
	}
	count, length := rows.shape[0], rows.shape[1]
	shift := t.blockShift(length)
	args := []any{count, top.mem, indices.mem, rows.mem, rows.offset, length, t.k, asBit(t.descending), shift}
	if shift == 0 {
		args = append(args, nil, nil)
	} else {
		bests, blocks := t.bySelection(t.bestOfBlocks(rows, shift))
		args = append(args, bests.mem, blocks.mem)
	}
	if t.serial || length <= topKMaxHeapRow {
		t.launchItems(t.selection["select_by_heap"], count, args...)
	} else {
		t.launch(t.selection["select_by_group"], count, args...)
	}
	return top, indices
}

// bestOfBlocks returns the best element of each block of each row.
func (t topK) bestOfBlocks(rows view, shift int) view {
	count, length := rows.shape[0], rows.shape[1]
	blocks := ceilDiv(length, 1<<shift)
	bests := t.alloc(rows.dtype, count, blocks)
	launch, tasks := t.launch, count*ceilDiv(length, topKTile)
	if t.serial {
		launch, tasks = t.launchItems, count*ceilDiv(blocks, topKBlocksPerRun)
	}
	launch(t.selection["best_of_blocks"], tasks, tasks, bests.mem, rows.mem, rows.offset, length, shift, blocks, asBit(t.descending))
	return bests
}

// bySorting sorts each row, and keeps its start.
func (t topK) bySorting(rows view) (top, indices view) {
	sorted, order := t.argSortRows(rows, t.descending)
	top, indices = t.results(rows)
	tasks := ceilDiv(top.len(), t.run())
	t.launchItems(t.selection["take_first"], tasks, tasks, top.mem, indices.mem, sorted.mem, order.mem, rows.shape[1], t.k, top.len())
	return top, indices
}
