package array

// Scan returns the running results along an axis: element i combines the elements up to and
// including i. Options: [Axis], [AllAxes], [Exclusive].
//
// On NVIDIA devices the grouping depends on timing, so float results can differ in their last bits
// from run to run.
func Scan[T Number](s *Scope, op Op, a *Array[T], opts ...OpOption) *Array[T] {
	c := s.call("scan")
	defer c.end()
	v, o := c.input(a.view()), c.options(opts, optsAxes|optExclusive)
	axis := c.split(v.shape, o)
	return result[T](c, c.unrows(c.scanRows(c.resolve(op, v.dtype), c.rows(v, axis), o.has(optExclusive)), axis))
}

// The elements that one task scans, in kernels/scan.cl.
const (
	serialScanChunk = 1 << 14
	groupScanChunk  = 2048
	shortRow        = 64 // a work-item scans a row this short alone
)

// scanRows scans each row of a packed matrix.
func (c *call) scanRows(op Op, v view, exclusive bool) view {
	rows, length := v.shape[0], v.shape[1]
	out, skip := c.alloc(v.dtype, rows, length), asBit(exclusive)
	kernels := c.kernels(program{file: "scan.cl", t: v.dtype, op: op})
	totalsProgram := program{file: "reduce.cl", t: v.dtype, op: op, formula: identity(v.dtype)}
	if c.nvidia == 0 {
		c.kernels(totalsProgram) // whether it is needed depends on the length
	}
	chunk, byItems := groupScanChunk, c.serial || length <= shortRow
	switch {
	case c.nvidia != 0 && !c.serial:
		c.mapper(u64, u64, identity(noType)) // which clears a long row's states
		if onePass := c.kernels(program{file: "scan_one_pass.cl", t: v.dtype, op: op})["scan_tiles"]; !byItems {
			c.scanInOnePass(onePass, out, v, skip)
			return out
		}
	case c.serial:
		chunk = serialScanChunk
	}

	// Each chunk starts from the exclusive scan of the chunks' totals.
	chunks := ceilDiv(length, chunk)
	var starts any
	if chunks > 1 {
		totals := c.reduceChunks(totalsProgram, []operand{{view: v}}, axisSplit{outer: rows, length: length, inner: 1}, chunk)
		starts = c.scanRows(op, totals.withShape(rows, chunks), true).mem
	}
	args := []any{rows * chunks, out.mem, v.mem, v.offset, starts, length, chunk, chunks, skip}
	if byItems {
		c.launchItems(kernels["scan_runs"], rows*chunks, args...)
	} else {
		c.launch(kernels["scan_groups"], rows*chunks, args...)
	}
	return out
}

// tileBytes is TILE_BYTES in kernels/scan_one_pass.cl.
const tileBytes = 32 << 10

func (c *call) scanInOnePass(k *kernel, out, v view, skip int) {
	rows, length := v.shape[0], v.shape[1]
	tiles := ceilDiv(length, tileBytes/v.dtype.size())
	states := c.zeros(u64, 1+rows*tiles*v.dtype.size()/4)
	c.launch(k, rows*tiles, rows*tiles, out.mem, v.mem, v.offset, states.mem, length, tiles, skip)
}
