package attention

import (
	"fmt"

	"github.com/clgo-dev/clgo/cl/internal/dtype"
	"github.com/clgo-dev/clgo/cl/internal/engine"
)

var tensorSource = engine.NewSource(files, "tensor.cl", engine.Constants{"CHUNK": engine.Chunk})

func hasTensorCores(t engine.Target, k kind) bool { return t.NVIDIA >= 80 && k.t == dtype.Float16 }

func hasWgmma(t engine.Target, k kind) bool { return t.IsHopper() && k.t == dtype.Float16 }

// tensorMethod is a form of tensor.cl, in which a task has two tiles of queries.
func (k kind) tensorMethod(wgmma bool, keys, stages, resident int) method {
	macros := fmt.Sprintf("HAS_WGMMA=%t DEPTH=%d KEYS=%d STAGES=%d", wgmma, k.depth, keys, stages)
	m := k.method(tensorSource, 2*keys, macros)
	m.Hopper, m.Resident = wgmma, resident
	m.Optional, m.Prober = true, prober{k.depth, m.rows}
	return m
}

// byMma keeps within the 48 KiB of local memory that OpenCL offers there.
func (k kind) byMma() method {
	switch k.depth {
	case 32:
		return k.tensorMethod(false, 64, 3, 2)
	case 64:
		return k.tensorMethod(false, 64, 2, 2)
	}
	return k.tensorMethod(false, 32, 2, 0)
}

// byWgmma has as many groups on a compute unit as their registers allow.
func (k kind) byWgmma() method {
	switch k.depth {
	case 32:
		return k.tensorMethod(true, 64, 3, 3)
	case 64:
		return k.tensorMethod(true, 64, 3, 2)
	}
	return k.tensorMethod(true, 64, 2, 2)
}

func onTensorCores(c *engine.Call, j *Job, m method) {
	name := "attend_by_elements"
	if inChunks(&j.Q) && inChunks(&j.K) && inChunks(&j.V) {
		name = "attend_by_chunks"
	}
	c.Launch(c.Build(m.Program).Kernel(name), j.tasks(m), j.arguments(c, m)...)
}

// inChunks reports whether every row of a view is contiguous, in whole and aligned chunks.
func inChunks(v *engine.View) bool { return v.Stride(depthAxis) == 1 && v.InWholeChunks(depthAxis) }
