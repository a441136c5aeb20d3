package array

import (
	"bytes"
	"testing"

	"github.com/clgo-dev/clgo/cl"
	"github.com/clgo-dev/clgo/cl/cltest"
	"github.com/clgo-dev/clgo/internal/check"
)

func TestLaunchTakesViewsAndCopiesBackWhatTheKernelWrote(t *testing.T) {
	e := coldEngine(t, anyEngine())
	s := begin(t, e)
	k := check.Kernel(t, s.Queue(), `kernel void k(global float *out, global float *in, float a) {
		out[get_global_id(0)] = a * in[get_global_id(0)];
	}`)
	x, y := From(s, []float32{1, 2, 3, 4}), Empty[float32](s, 4)
	s.Launch(k, cl.Grid(4), y, x, 2)
	check.Equal(t, e.Stats().Launches, 1)
	same(t, read(t, s, y), []float32{2, 4, 6, 8})

	// The input is not const, so it is copied back too, and must not undo the output.
	s.Launch(k, cl.Grid(3), x.Rows(1, 4), x.Step(0, -1).Rows(0, 3), 10)
	same(t, read(t, s, x), []float32{1, 40, 30, 20})
	s.Launch(k, cl.Grid(4), y.Reshape(2, 2).T(), x.Rows(1, 3).Broadcast(2, 2), 1)
	same(t, read(t, s, y), []float32{40, 40, 30, 30})

	s.Launch(k, cl.Grid(4), y, From(s, []int32{1, 2, 3, 4}), 1)
	check.Fails(t, s.Err(), cl.ErrInvalidArgValue, "array: launch", "argument 1")
	s = begin(t, e)
	s.Launch(nil, cl.Grid(1), From(s, []float32{1, 2}).Rows(1, 2))
	check.Fails(t, s.Err(), cl.ErrReleased)
}

func TestTimelineEntriesNameTheOperation(t *testing.T) {
	c := cltest.Open(t, cl.WithProfiling()).Context()
	s := begin(t, check.Own(NewEngine(c))(t))
	x := From(s, []float32{1, 2})
	check.OK(t, c.StartTimeline(100))
	axpy.Map(s, 2, x, x)
	Copy(s, x.Step(0, -1))
	var trace bytes.Buffer
	check.OK(t, c.StopTimeline(t.Context(), &trace))
	for _, name := range []string{`"map \"a*x + y\": map_packed"`, `"copy: map_strided"`} {
		if !bytes.Contains(trace.Bytes(), []byte(name)) {
			t.Errorf("%s is not in %s", name, &trace)
		}
	}
}
