package serve

import (
	"testing"
	"time"

	"github.com/clgo-dev/clgo/internal/check"
)

const ms = time.Millisecond

// limitsAt has a timeout of a second, and batches of up to 64 units.
func limitsAt(perUnit time.Duration) Limits {
	return Limits{Timeout: time.Second, Backlog: 256, BodyBytes: 100, BatchCost: 64, UnitTime: perUnit}
}

func TestThePaceAdmitsWholeBatchesThatEndInTime(t *testing.T) {
	for _, c := range []struct {
		perUnit          time.Duration
		batchSize, limit int
	}{
		{1 * ms, 64, 768},
		{5 * ms, 64, 128},
		{20 * ms, 20, 40},
		{500 * ms, 1, 1},
		{time.Hour, 1, 1},
	} {
		p := newPace(limitsAt(c.perUnit))
		check.Equal(t, []int{p.batchSize(), p.limit(0)}, []int{c.batchSize, c.limit})
	}
}

func TestTheRunningBatchTakesFromTheLimit(t *testing.T) {
	p := newPace(limitsAt(5 * ms)) // there is time for 160 queries
	check.Equal(t, []int{p.limit(1), p.limit(32), p.limit(33), p.limit(64)}, []int{128, 128, 64, 64})
}

func TestLoneQueriesDoNotLowerTheLimit(t *testing.T) {
	p := newPace(limitsAt(ms))
	for range 100 {
		p.observe(1, 30*ms)
	}
	check.Equal(t, p.limit(0), 768)
}

func TestThePaceRecoversFromAStall(t *testing.T) {
	p := newPace(limitsAt(ms))
	for range 20 {
		p.observe(p.batchSize(), 2*time.Second)
	}
	check.Equal(t, p.limit(0), 1)
	check.Equal(t, p.tooLate(990*ms), false)
	for range 30 {
		p.observe(p.batchSize(), time.Duration(p.batchSize())*ms)
	}
	check.Equal(t, p.limit(0) >= 704, true)
}

func TestABatchTimeShortensOnlyASlowDevicesBatches(t *testing.T) {
	for perUnit, want := range map[time.Duration]int{ms: 64, 5 * ms: 20, 200 * ms: 1} {
		limits := limitsAt(perUnit)
		limits.BatchTime = 100 * ms
		p := newPace(limits)
		check.Equal(t, p.batchSize(), want)
	}
}
