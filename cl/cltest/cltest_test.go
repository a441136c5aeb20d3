package cltest_test

import (
	"errors"
	"fmt"
	"testing"

	"github.com/clgo-dev/clgo/cl"
	"github.com/clgo-dev/clgo/cl/cltest"
	"github.com/clgo-dev/clgo/internal/check"
)

// A recorder is a test whose failures are noted and not reported.
type recorder struct {
	*testing.T
	failures string
}

func (r *recorder) Errorf(format string, args ...any) { r.failures += fmt.Sprintf(format, args...) }

func TestALeakFailsTheTest(t *testing.T) {
	var clean, leaky recorder
	var kept *cl.Buffer[int32]
	t.Run("clean", func(t *testing.T) {
		clean.T = t
		check.Must(cl.NewBuffer[int32](cltest.Open(&clean).Context(), 1)).Release()
	})
	t.Run("leaky", func(t *testing.T) {
		leaky.T = t
		kept = check.Must(cl.NewBuffer[int32](cltest.Open(&leaky).Context(), 1))
	})
	kept.Release()
	check.Equal(t, clean.failures, "")
	check.Fails(t, errors.New(leaky.failures), nil, "leaked OpenCL handles: 1 memory")
}
