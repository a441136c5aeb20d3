package engine

import (
	"slices"
	"sync/atomic"
	"testing"

	"github.com/clgo-dev/clgo/cl"
	"github.com/clgo-dev/clgo/cl/internal/dtype"
	"github.com/clgo-dev/clgo/internal/check"
)

// planningEngine compiles nothing, and counts how often it is asked to.
func planningEngine(t *testing.T, limit int64) (*Engine, *atomic.Int64) {
	e := check.Own(New(check.Must(cl.Open()).Context(), 2, limit))(t)
	compilations := new(atomic.Int64)
	e.Compile = func(Program, Target) (Kernels, error) {
		compilations.Add(1)
		return Kernels{}, nil
	}
	return e, compilations
}

func beginCall(t *testing.T, e *Engine) (c *Call, end func()) {
	s := check.Must(e.Begin(t.Context()))
	c = new(Call)
	c.Begin(s, "test", nil)
	return c, func() {
		c.End()
		s.End()
	}
}

func planSize(t *testing.T, c *Call, size int) {
	value, _ := Planned(c, size, func() (int, Program) { return 2 * size, ProbeProgram })
	check.OK(t, c.Err())
	check.Equal(t, value, 2*size)
}

func planSizes(t *testing.T, e *Engine, first, end int) {
	for size := first; size < end; size++ {
		c, end := beginCall(t, e)
		planSize(t, c, size)
		end()
	}
}

func TestTheLeastLatelyUsedPlansGo(t *testing.T) {
	e, compilations := planningEngine(t, 1<<30)
	planSizes(t, e, 0, MaxPlans)
	planSizes(t, e, 0, 1)
	planSizes(t, e, MaxPlans, MaxPlans+10)
	check.Equal(t, [2]int{e.Stats().Plans, e.Stats().Programs}, [2]int{MaxPlans, MaxPlans})

	planSizes(t, e, 0, 1)
	check.Equal(t, compilations.Load(), MaxPlans+10)
	planSizes(t, e, 1, 2)
	check.Equal(t, compilations.Load(), MaxPlans+11)
}

func TestAPlanStaysWhileItIsInUse(t *testing.T) {
	e, compilations := planningEngine(t, 1<<30)
	c, end := beginCall(t, e)
	planSize(t, c, -1)
	planSizes(t, e, 0, MaxPlans+10)
	planSize(t, c, -1)
	end()
	check.Equal(t, compilations.Load(), MaxPlans+11)
	check.Equal(t, e.Stats().Plans, MaxPlans)
}

func TestABacklogKeepsItsPlans(t *testing.T) {
	e, _ := planningEngine(t, 1<<30)
	s := check.Must(e.Begin(t.Context()))
	s.CompileAhead()
	for size := range MaxPlans + 10 {
		var c Call
		c.Begin(s, "test", nil)
		planSize(t, &c, size)
		c.End()
	}
	check.Equal(t, e.Stats().Plans, MaxPlans+10)
	s.End()
	check.Equal(t, e.Stats().Plans, MaxPlans)
}

func TestTablesStayWithinTheirBytes(t *testing.T) {
	e, _ := planningEngine(t, 4000)
	fills := 0
	use := func(value int32, n int) View {
		c, end := beginCall(t, e)
		defer end()
		want, got := slices.Repeat([]int32{value}, n), make([]int32, n)
		table := c.Table(value, dtype.Int32, n, func(c *Call, table View) {
			fills++
			Upload(c, table, want)
		})
		Download(c, table, got)
		check.OK(t, c.Err())
		check.Equal(t, got, want)
		return table
	}
	first, second := use(1, 400), use(2, 400)
	use(1, 400)
	check.Equal(t, fills, 2)
	use(3, 400)
	check.Equal(t, e.Stats().PlanBytes, 3200)
	check.Equal(t, [2]bool{first.gone.Load(), second.gone.Load()}, [2]bool{false, true})

	e.Release()
	check.Equal(t, e.Stats().Plans, 0)
	check.Equal(t, first.gone.Load(), true)
}

func TestATableThatFailsIsNotKept(t *testing.T) {
	e, _ := planningEngine(t, 1<<30)
	c, end := beginCall(t, e)
	defer end()
	c.Table("key", dtype.Int32, 4, func(c *Call, _ View) { c.Refuse(ErrArgument, "no table") })
	check.Fails(t, c.Err(), ErrArgument, "test", "no table")
	check.Equal(t, e.Stats().Plans, 0)
}

// sevens gets a table of four sevens, checks it if it may wait, and reports whether it had to fill one.
func sevens(t *testing.T, c *Call, waits bool) (fills bool) {
	table := c.Table("sevens", dtype.Int32, 4, func(c *Call, table View) {
		fills = true
		c.Check(Typed[int32](table.Block).Fill(c.queue(), 7))
	})
	if waits {
		got := make([]int32, 4)
		Download(c, table, got)
		check.Equal(t, got, []int32{7, 7, 7, 7})
	}
	check.OK(t, c.Err())
	return fills
}

func TestNoCallWaitsForAnotherQueuesTable(t *testing.T) {
	for _, status := range []int{0, -1} {
		e, _ := planningEngine(t, 1<<30)
		inNewScope := func() (fills bool) {
			c, end := beginCall(t, e)
			defer end()
			return sevens(t, c, true)
		}
		first, end := beginCall(t, e)
		gate := check.Gate(t, first.queue())
		check.Equal(t, [2]bool{sevens(t, first, false), sevens(t, first, false)}, [2]bool{true, false})
		check.Equal(t, inNewScope(), true)

		check.OK(t, gate.SetUserEventStatus(status))
		first.Wait()
		end()
		if status < 0 { // one scope finds that the table has failed, and the next makes a new one
			check.Equal(t, [2]bool{inNewScope(), inNewScope()}, [2]bool{true, true})
		}
		check.Equal(t, inNewScope(), false)
	}
}

func TestADroppedPlanLeavesTheCompilersQueue(t *testing.T) {
	e, _ := planningEngine(t, 1<<30)
	var waiting atomic.Int64
	e.Compile = func(p Program, _ Target) (Kernels, error) {
		waiting.Add(1)
		defer waiting.Add(-1)
		<-p.plan.wanted.Done()
		return nil, p.plan.wanted.Err()
	}
	for size := range MaxPlans + 50 {
		s := check.Must(e.Begin(t.Context()))
		s.CompileAhead() // so that the call does not wait
		var c Call
		c.Begin(s, "test", nil)
		planSize(t, &c, size)
		c.End()
		s.End()
	}
	check.Eventually(t, "only the kept plans wait", func() bool { return waiting.Load() == MaxPlans })
}
