// Package random makes random numbers that depend only on a seed and their place.
package random

import (
	"embed"
	"fmt"

	"github.com/clgo-dev/clgo/cl/internal/engine"
)

//go:embed *.cl *.h
var files embed.FS

var source = engine.NewSource(files, "random.cl", nil)

// Fill fills a new array with uniform or normal numbers.
func Fill(c *engine.Call, out engine.View, normal bool, key, stream uint64) {
	k := c.Kernels(engine.Program{Source: source, T: out.Type, Macros: fmt.Sprint("NORMAL=", engine.Bit(normal))})["generate"]
	c.LaunchRuns(k, out.Len(), out.Len(), out.Mem, key, stream)
}
