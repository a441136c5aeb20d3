package elementwise

import (
	"github.com/clgo-dev/clgo/cl/internal/engine"
	"github.com/clgo-dev/clgo/cl/internal/layout"
)

// launchSerial runs map_strided of map_serial.h. dims is in the order of the result's memory.
func launchSerial(c *engine.Call, k *engine.Kernel, dims []layout.Dim, layouts []layout.Layout, out engine.View, operands []engine.Operand) {
	n := layout.Steps(dims)
	tasks := engine.CeilDiv(n, c.Run())
	args := c.AppendWalk(append(make([]any, 0, 24), tasks, n), dims, layouts...)
	c.LaunchItems(k, tasks, engine.AppendInputs(append(args, out.Mem), operands)...)
}
