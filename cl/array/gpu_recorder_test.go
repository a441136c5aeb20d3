//go:build gpusources

package array

import (
	"regexp"
	"testing"

	"github.com/clgo-dev/clgo/cl/cltest"
	"github.com/clgo-dev/clgo/internal/check"
	"github.com/clgo-dev/clgo/tests/driver/spy"
)

// recordUnits returns the programs that an engine for a GPU needs for some requests, and any that
// NewEngine has put among its programs. Only this file knows how an engine keeps them.
func recordUnits(t *testing.T, gpu target, requests []func(*Scope)) (units []recordedUnit) {
	c := cltest.Open(t).Context()
	for _, request := range requests {
		e := check.Must(NewEngine(c))
		e.target = gpu
		if !runWithoutBuilding(t, e, request) {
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

// runWithoutBuilding reports whether a request succeeds with stand-ins for its kernels. That is much
// faster than building them, and works for kernels that this machine's driver cannot build.
//
// The test driver refuses every build, and the engine remembers each refusal. Refused programs get
// stand-ins, and the request runs again, until it asks for nothing new.
func runWithoutBuilding(t *testing.T, e *Engine, request func(*Scope)) bool {
	const clBuildProgramFailure = -11
	spy.Fail("clBuildProgram", 0, -1, clBuildProgramFailure)
	defer spy.Recover()
	for {
		err := e.Warm(t.Context(), request)
		refused := false
		for p, built := range e.programs {
			<-built.ready
			if built.err != nil {
				built.kernels = standInKernels(expandProgram(t, p, e.target).text)
				built.err = nil
				refused = true
			}
		}
		if !refused {
			return err == nil
		}
	}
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
