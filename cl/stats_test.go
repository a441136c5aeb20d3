package cl_test

import (
	"bytes"
	"encoding/json"
	"runtime/pprof"
	"strings"
	"testing"

	"github.com/clgo-dev/clgo/cl"
	"github.com/clgo-dev/clgo/cl/cltest"
	"github.com/clgo-dev/clgo/internal/check"
)

//go:noinline
func leakABuffer(c *cl.Context) { check.Must(cl.NewBuffer[int32](c, 25)) }

func TestStatsAndTheProfileShowALeak(t *testing.T) {
	cl.SetLeakProfile(true)
	defer cl.SetLeakProfile(false)
	q := check.Must(cl.Open())
	c := q.Context()
	kept := check.Must(cl.NewBuffer[byte](c, 7))
	leakABuffer(c)
	check.Eventually(t, "the buffer is finalized", func() bool { return c.Stats().Finalized == 1 })
	stats := c.Stats()
	check.Equal(t, []int64{stats.Bytes, stats.Handles["memory"], stats.Handles["queue"]}, []int64{7, 1, 1})
	kept.Release()
	q.Release()
	var text strings.Builder
	check.OK(t, pprof.Lookup("clgo.leaks").WriteTo(&text, 1))
	check.Equal(t, strings.Contains(text.String(), "total 1\n") && strings.Contains(text.String(), "leakABuffer"), true)
}

func TestTheTimelineHasKernelsAndTransfersInOrder(t *testing.T) {
	check.Fails(t, cltest.Open(t).Context().StartTimeline(1), cl.ErrProfilingInfoNotAvailable, "WithProfiling")
	q := cltest.Open(t, cl.WithProfiling())
	k, x := check.Kernel(t, q, scale), check.Buffer[float32](t, q, 0)
	check.OK(t, q.Context().StartTimeline(3))
	check.OK(t, x.Write(t.Context(), q, 0, []float32{1}))
	check.OK(t, q.Launch(k, cl.Grid(1), x, 2))
	check.Holds(t, q, x, 2)
	check.OK(t, x.Fill(q, 0))
	var out bytes.Buffer
	check.OK(t, q.Context().StopTimeline(t.Context(), &out))
	var trace struct {
		TraceEvents []struct {
			Name, Ph string
			Ts, Dur  float64
		}
		OtherData struct{ Dropped int }
	}
	check.OK(t, json.Unmarshal(out.Bytes(), &trace))
	var names []string
	start := 0.0
	for _, e := range trace.TraceEvents[1:] {
		check.Equal(t, e.Ph == "X" && e.Ts >= start && e.Dur >= 0, true)
		names, start = append(names, e.Name), e.Ts
	}
	check.Equal(t, names, []string{"Write", "k", "Read"})
	check.Equal(t, trace.OtherData.Dropped, 1)
}
