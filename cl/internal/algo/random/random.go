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
	quads := 1
	if normal { // which are bound by arithmetic, so an item spreads its preparations over several
		quads = 8
	}
	macros := fmt.Sprint("NORMAL=", engine.Bit(normal), " QUADS=", quads)
	k, n := c.Build(engine.Program{Source: source, T: out.Type, Macros: macros}).Kernel("generate"), out.Len()
	if c.Serial {
		c.LaunchRuns(k, n, n, out.Mem, key, stream)
	} else {
		c.Launch(k, engine.CeilDiv(n, quads*engine.Quad*engine.GroupItems), n, out.Mem, key, stream)
	}
}
