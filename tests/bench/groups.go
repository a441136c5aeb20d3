package main

import (
	"fmt"
	"math/bits"

	"github.com/clgo-dev/clgo/cl"
	"github.com/clgo-dev/clgo/cl/array"
)

func init() { suites["groups"] = benchGroups }

// spread turns a uniform number into one of n groups. A share of the numbers all go to group 0.
var spread = array.Define[float32]("u, n, share", "fmax(u - share, 0) / (1 - share) * n")

// benchGroups times the reductions of groups of rows, with even groups, and with half of the rows in one.
func benchGroups(d *cl.Device) {
	total, library := 1<<26, "PyTorch"
	if d.Type()&cl.DeviceTypeGPU == 0 {
		total, library = 1<<24, "NumPy"
	}
	s, end := beginScope(d)
	defer end()
	for _, b := range []struct{ width, groups int }{{64, 1 << 10}, {1, 1 << 16}} {
		rows := total / b.width
		src := array.Uniform[float32](s, array.Seed{Key: 1}, rows, b.width)
		dst := array.Full[float32](s, 0, b.groups, b.width)
		for _, percent := range []int{0, 50} {
			indices := array.MapTo[int32](s, spread, array.Uniform[float32](s, array.Seed{Key: 2}, rows), b.groups, float64(percent)/100)
			offsets := array.SearchSorted(s, array.Sort(s, indices), array.Range[int32](s, 0, 1, b.groups+1))
			work := fmt.Sprintf("2^%d rows of %d into %d, %d%% in one", bits.Len(uint(rows))-1, b.width, b.groups, percent)

			seconds := timeOperation(s, func() releaser {
				array.ScatterReduce(s, array.OpSum, dst, indices, src)
				return (*array.Array[float32])(nil)
			})
			reportBeside("ScatterReduce of "+work, seconds, asTime, library, "scatter-add", rows, b.width, b.groups, percent)
			seconds = timeOperation(s, func() releaser { return array.ReduceSegments(s, array.OpSum, src, offsets) })
			reportBeside("ReduceSegments of "+work, seconds, asTime, library, "segment-sum", rows, b.width, b.groups, percent)
		}
	}
}
