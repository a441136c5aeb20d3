package cl

import (
	"testing"
	"time"
)

func TestACollectionWaitsWhileReleasesGoOn(t *testing.T) {
	for _, c := range []struct {
		what  string
		steps []uint64 // at the start and after each turn; the finalizers end after the last
		waits bool
	}{
		{"many slow releases", []uint64{0, 1, 1, 1, 3, 3, 5, 6, 7, 7, 7, 7, 9}, true},
		{"another package's finalizer that blocks", []uint64{0, 2, 2, 2}, false},
		{"a release that hangs", []uint64{1, 1, 1, 1, 1, 1, 1}, false},
	} {
		finalized, looks := make(chan struct{}), 0
		steps := func() uint64 {
			looks++
			if looks == len(c.steps) {
				close(finalized)
			}
			return c.steps[min(looks, len(c.steps))-1]
		}
		if waits := awaitFinalizers(finalized, steps, time.Millisecond); waits != c.waits {
			t.Errorf("with %s, it waited to the end: %t", c.what, waits)
		}
	}
}
