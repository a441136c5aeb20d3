package unique

import (
	"math"

	"github.com/clgo-dev/clgo/cl/internal/algo/reduce"
	"github.com/clgo-dev/clgo/cl/internal/algo/sort"
	"github.com/clgo-dev/clgo/cl/internal/dtype"
	"github.com/clgo-dev/clgo/cl/internal/engine"
)

// worthALook is the length from which a pass of the sort costs more than a look at the keys.
const worthALook = 1 << 23

var eitherBit = engine.Op{Combine: "p0 | p1", Identity: "0"}

// Sort sorts one packed row in rising order. Integer keys are often small, and a caller that waits
// for the device anyway can afford to find out in how many of their low bytes they differ.
func Sort(c *engine.Call, in sort.Pairs) sort.Pairs {
	keys := in.Keys.Bits()
	if !in.Keys.Type.IsInteger() {
		return sort.Rows(c, in, false)
	}
	if keys.Len() < worthALook {
		keys = keys.As(0, 1) // which only compiles
	}
	changes := reduce.Reduction{Op: eitherBit, Type: keys.Type, Formula: engine.Builtin("p0 ^ p1", keys.Type, keys.Type), Out: dtype.Uint64}
	found := changes.Run(c, []engine.Operand{{View: keys}, {View: c.Slice(keys, 1, 0, 1)}}, 1)
	if keys.Len() == 0 {
		return sort.Rows(c, in, false)
	}
	var differing [1]uint64
	engine.Download(c, found, differing[:])
	return sort.SmallKeys(c, in, int(min(differing[0], math.MaxInt)))
}
