package stress

import (
	"runtime"
	"sync/atomic"
	"testing"

	"github.com/clgo-dev/clgo/cl"
	"github.com/clgo-dev/clgo/cl/cltest"
	"github.com/clgo-dev/clgo/internal/check"
	"github.com/clgo-dev/clgo/tests/driver"
)

func TestBuffersDroppedInShortLivedContextsDoNotPileUp(t *testing.T) {
	if !driver.InChild(t, driver.With("GOGC=off")) {
		return
	}
	for _, size := range []int{64 << 20, 1} { // even a byte keeps its whole context
		var peak, contexts int64
		for range 24 {
			q := check.Must(cl.Open())
			check.Must(q.Context().CreateEmptyBuffer(cl.MemReadWrite, size))
			q.Release()
			stats := cl.ReadStats()
			peak, contexts = max(peak, stats.Bytes), max(contexts, stats.Handles["memory"])
		}
		check.Equal(t, []bool{peak <= 512<<20, contexts <= 12}, []bool{true, true})
	}
}

// A finalizer holds the refused allocation in its collection, and allocates meanwhile.
func TestARefusedAllocationHoldsUpNoOther(t *testing.T) {
	if !driver.InChild(t, driver.With("GOGC=off")) {
		return
	}
	c := cltest.Open(t, cl.WithBudget(1<<20)).Context()
	check.Own(cl.NewBuffer[byte](c, 1<<19))(t)
	var served atomic.Bool
	runtime.SetFinalizer(new(*byte), func(**byte) {
		check.Must(cl.NewBuffer[byte](c, 1)).Release()
		served.Store(true)
	})
	check.Fails(t, check.Err(cl.NewBuffer[byte](c, 1<<20)), cl.ErrMemObjectAllocationFailure)
	check.Equal(t, served.Load(), true)
}

func TestAUserEventFailsWithAHundredThousandLaunchesBehindIt(t *testing.T) {
	if !driver.InChild(t, nil) {
		return
	}
	q := cltest.Open(t)
	k, x, gate := check.Kernel(t, q, add), check.Buffer[int32](t, q, 0), check.Gate(t, q)
	for range 100000 {
		check.OK(t, q.Launch(k, cl.Grid(1).Group(1), x, x, 1))
	}
	last := check.Own(q.EnqueueMarkerWithWaitList(nil))(t)
	check.OK(t, gate.SetUserEventStatus(-1))
	check.Fails(t, last.Wait(t.Context()), cl.ErrExecStatusErrorForEventsInWaitList)
}
