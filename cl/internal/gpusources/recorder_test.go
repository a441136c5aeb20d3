//go:build gpusources

package gpusources

import (
	"maps"
	"regexp"
	"slices"
	"sync"
	"testing"

	"github.com/clgo-dev/clgo/cl/array"
	"github.com/clgo-dev/clgo/cl/cltest"
	"github.com/clgo-dev/clgo/cl/internal/engine"
	"github.com/clgo-dev/clgo/internal/check"
)

// recordPrograms returns the programs that an engine for a GPU needs for some requests.
func recordPrograms(t *testing.T, gpu engine.Target, requests []func(*array.Scope)) []engine.Program {
	var mu sync.Mutex
	asked := map[engine.Program]bool{}
	c := cltest.Open(t).Context()
	run := func(request func(*array.Scope), standIn bool) error {
		e := check.Must(array.NewEngine(c))
		defer e.Release()
		inner := engine.EngineOf(e)
		compile := inner.Compile
		inner.Target = gpu
		inner.Compile = func(p engine.Program, target engine.Target) (engine.Kernels, error) {
			mu.Lock()
			asked[p] = true
			mu.Unlock()
			if standIn {
				return standInKernels(expandUnit(t, p, target).text), nil
			}
			return compile(p, target)
		}
		return e.Warm(t.Context(), request)
	}
	for _, request := range requests {
		// Stand-ins are much faster to make, and serve for kernels that this driver cannot build.
		// If the request launches a kernel, this machine's driver has to build its programs.
		if run(request, true) != nil {
			check.OK(t, run(request, false))
		}
	}
	return slices.Collect(maps.Keys(asked))
}

var kernelHead = regexp.MustCompile(`GROUP\(.*?\)\s+(\w+)\(`)

// standInKernels makes a kernel that cannot be launched for each kernel of a source.
func standInKernels(text string) engine.Kernels {
	kernels := engine.Kernels{}
	for _, match := range kernelHead.FindAllStringSubmatch(text, -1) {
		kernels[match[1]] = &engine.Kernel{Name: match[1], Group: 1}
	}
	return kernels
}
