//go:build gpusources

package array

import (
	"regexp"
	"testing"

	"github.com/clgo-dev/clgo/cl/cltest"
	"github.com/clgo-dev/clgo/internal/check"
)

// recordUnits returns the programs that an engine for a GPU needs for some requests.
// Only this file knows how an engine keeps them.
func recordUnits(t *testing.T, gpu target, requests []func(*Scope)) (units []recordedUnit) {
	c := cltest.Open(t).Context()
	for _, request := range requests {
		e := check.Must(NewEngine(c))
		e.target = gpu
		// Stand-ins are much faster to make, and serve for kernels that this driver cannot build.
		e.compile = func(_ *Engine, p program) (map[string]*kernel, error) {
			return standInKernels(expandProgram(t, p, gpu).text), nil
		}
		if e.Warm(t.Context(), request) != nil {
			// The request launches a kernel, so this machine's driver has to build its programs.
			e.Release()
			e = check.Must(NewEngine(c))
			e.target = gpu
			check.OK(t, e.Warm(t.Context(), request))
		}
		for p := range e.programs {
			units = append(units, expandProgram(t, p, gpu))
		}
		e.Release()
	}
	return units
}

func expandProgram(t *testing.T, p program, gpu target) recordedUnit {
	return expandUnit(t, "kernels/"+p.file, p.options(gpu))
}

var kernelHead = regexp.MustCompile(`GROUP\(.*?\)\s+(\w+)\(`)

// standInKernels makes a kernel that cannot be launched for each kernel of a source.
func standInKernels(text string) map[string]*kernel {
	kernels := map[string]*kernel{}
	for _, match := range kernelHead.FindAllStringSubmatch(text, -1) {
		kernels[match[1]] = &kernel{group: 1}
	}
	return kernels
}
