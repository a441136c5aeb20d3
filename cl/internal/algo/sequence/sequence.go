// Package sequence makes evenly spaced numbers.
package sequence

import (
	"embed"

	"github.com/clgo-dev/clgo/cl/internal/engine"
)

//go:embed range.cl
var files embed.FS

var source = engine.NewSource(files, "range.cl", nil)

// Fill sets element i of a new array to start + i*step. Both have the array's type.
func Fill(c *engine.Call, out engine.View, start, step any) {
	k := c.Build(engine.Program{Source: source, T: out.Type}).Kernel("range")
	c.LaunchRuns(k, out.Len(), out.Len(), out.Mem, start, step)
}
