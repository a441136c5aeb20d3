package cl_test

import (
	"errors"
	"testing"

	"github.com/clgo-dev/clgo/cl"
	"github.com/clgo-dev/clgo/cl/cltest"
	"github.com/clgo-dev/clgo/cl/internal/bridge"
	"github.com/clgo-dev/clgo/internal/check"
)

func rewriting(name string, apply func([]byte) ([]byte, error)) cl.BuildOption {
	return bridge.WithRewrite(bridge.Rewrite{Name: name, Apply: apply}).(cl.BuildOption)
}

func TestARewrittenProgramGoesThroughTheCache(t *testing.T) {
	const one, two = "kernel void k(global int *out) { *out = 1; }", "kernel void k(global int *out) { *out = 2; }"
	q := cltest.Open(t, cl.WithCache(t.TempDir(), 1<<30))
	other := check.Must(check.Own(q.Context().Build(t.Context(), two))(t).Binaries())[0]
	rewrites := 0
	swap := func([]byte) ([]byte, error) {
		rewrites++
		return other, nil
	}
	run := func(want int32, wantRewrites int, opts ...cl.BuildOption) {
		t.Helper()
		k := check.Kernel(t, q, one, opts...)
		check.Equal(t, []any{check.Output(t, q, k, 1)[0], rewrites}, []any{want, wantRewrites})
		check.Fails(t, q.Launch(k, cl.Grid(1), check.Buffer[float32](t, q, 0)), cl.ErrInvalidArgValue, "global int* out")
	}
	run(2, 1, rewriting("swap 1", swap))
	run(2, 1, rewriting("swap 1", swap))
	run(1, 1)
	run(2, 2, rewriting("swap 2", swap))

	refuse := func([]byte) ([]byte, error) { return nil, errors.New("it is of no known kind") }
	check.Fails(t, check.Err(q.Context().Build(t.Context(), one, rewriting("swap 3", refuse))), bridge.ErrRewrite, "no known kind")
	run(2, 3, rewriting("swap 3", swap))
}
