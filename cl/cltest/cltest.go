// Package cltest gives a test an OpenCL device, and fails the test if it leaks handles.
package cltest

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/clgo-dev/clgo/cl"
)

// Open opens the device that [cl.Open] picks, in a context of the test's own, and applies
// [CheckLeaks] to it. The queue is released when the test ends. With no device the test fails.
func Open(t testing.TB, opts ...cl.OpenOption) *cl.CommandQueue {
	t.Helper()
	q, err := cl.Open(opts...)
	if err != nil {
		t.Fatal(err)
	}
	CheckLeaks(t, q.Context())
	t.Cleanup(func() {
		// A kernel that is still running would slow the next test down, or outlive the process.
		ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
		defer cancel()
		_ = q.Wait(ctx)
		q.Release()
	})
	return q
}

// CheckLeaks fails the test if, after the cleanups registered later than this call, the context or
// anything made in it has not been released by hand. Parallel tests need a context each.
func CheckLeaks(t testing.TB, c *cl.Context) {
	t.Helper()
	t.Cleanup(func() {
		t.Helper()
		// Background work, such as a cancelled build, releases its objects a little later.
		deadline := time.Now().Add(grace)
		for leaks(c) != nil && c.Stats().Finalized == 0 && time.Now().Before(deadline) {
			time.Sleep(10 * time.Millisecond)
		}
		if found := leaks(c); found != nil {
			t.Errorf("leaked OpenCL handles: %s; cl.SetLeakProfile shows where they were made", strings.Join(found, ", "))
		}
	})
}

const grace = 5 * time.Second

func leaks(c *cl.Context) (found []string) {
	stats := c.Stats()
	for _, kind := range slices.Sorted(maps.Keys(stats.Handles)) {
		if n := stats.Handles[kind]; n != 0 {
			found = append(found, fmt.Sprintf("%d %s", n, kind))
		}
	}
	if stats.Finalized != 0 {
		found = append(found, fmt.Sprintf("%d left to the collector", stats.Finalized))
	}
	return found
}
