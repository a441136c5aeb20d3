// Package enginetest is what the tests of the packages beside array share: one engine, and a way to
// run a test under each form of kernel.
package enginetest

import (
	"flag"
	"sync"
	"testing"

	"github.com/clgo-dev/clgo/cl"
	"github.com/clgo-dev/clgo/cl/array"
	"github.com/clgo-dev/clgo/cl/internal/engine"
	"github.com/clgo-dev/clgo/internal/check"
)

// The flags that scripts/run-tests.sh passes.
var (
	Exhaustive  = flag.Bool("exhaustive", false, "test every type with every strategy, which compiles for much longer")
	OwnStrategy = flag.Bool("own-strategy", false, "leave out the strategies that the device does not get outside the tests")
)

// Shared is one engine for all tests, because compiling takes most of their time.
var Shared = sync.OnceValue(func() *array.Engine {
	return check.Must(array.NewEngine(check.Must(cl.Open()).Context(), array.WithQueues(16)))
})

// Target is the traits of the shared engine's device.
func Target() engine.Target { return engine.EngineOf(Shared()).Target }

// Begin starts a scope that ends with the test.
func Begin(t *testing.T) *array.Scope {
	s := check.Must(Shared().Begin(t.Context()))
	t.Cleanup(s.End)
	return s
}

// NeedFloat64 skips a test on a device without that type.
func NeedFloat64(t *testing.T) {
	if !Target().Float64 {
		t.Skip("the device has no float64")
	}
}

// OtherForms is the forms of kernel that the device does not get unasked. With -own-strategy there are none.
func OtherForms() (others []string) {
	if *OwnStrategy {
		return nil
	}
	if !Target().Serial {
		others = append(others, engine.Serial)
	}
	if Target().Serial || Target().NVIDIA != 0 {
		others = append(others, engine.Groups)
	}
	return others
}

// Under runs a test by the device's own strategies, and then with each of some strategies forced.
// It fails if a strategy had to stand in for another.
func Under(t *testing.T, forced []string, test func(*testing.T, *array.Scope)) {
	for _, strategy := range append([]string{"default"}, forced...) {
		t.Run(strategy, func(t *testing.T) {
			s := Begin(t)
			if strategy != "default" && !engine.ScopeOf(s).Force(strategy) {
				t.Skip("the device cannot run that strategy")
			}
			test(t, s)
			check.Equal(t, Shared().Stats().LastFallback, "")
		})
	}
}
