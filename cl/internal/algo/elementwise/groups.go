package elementwise

import (
	"github.com/clgo-dev/clgo/cl/internal/engine"
	"github.com/clgo-dev/clgo/cl/internal/layout"
)

// launchGroups runs map_strided of map_groups.h. dims is in the order of the result's memory.
func launchGroups(c *engine.Call, k *engine.Kernel, dims []layout.Dim, layouts []layout.Layout, out engine.View, operands []engine.Operand) {
	tasks := layout.Steps(dims[1:]) * engine.CeilDiv(dims[0].Size, engine.Quad)
	args := c.AppendWalk(append(make([]any, 0, 24), tasks), dims, layouts...)
	c.LaunchItems(k, tasks, engine.AppendInputs(append(args, out.Mem), operands)...)
}
