package cl

import (
	"runtime"
	"sync"
	"time"

	"github.com/clgo-dev/clgo/cl/internal/core"
)

// Go's collector cannot see device memory. So clgo starts a collection when the memory of a context,
// or of the process, has grown by this much, or has doubled, since its lowest point after the last.
const collectAfter = 256 << 20

// One dropped object keeps its whole context, which costs a GPU's driver this much or more.
const contextWeight = 32 << 20

// A growth follows the memory of a context or of the process.
type growth struct {
	mu    sync.Mutex
	floor int64 // the least in use since the last collection
}

var processGrowth growth

func processMemory() int64 {
	usage := core.ReadUsage(0)
	return usage.Bytes - usage.Pooled + usage.Contexts*contextWeight
}

// collectIfGrown takes a function that reads how much is in use.
func (g *growth) collectIfGrown(inUse func() int64) {
	g.mu.Lock()
	now := inUse()
	g.floor = min(g.floor, now)
	grown := now-g.floor > max(g.floor, collectAfter)
	g.mu.Unlock()
	if !grown {
		return
	}
	collect()
	g.mu.Lock()
	defer g.mu.Unlock()
	g.floor = inUse()
}

var collections struct {
	running sync.Mutex // held during a collection
	mu      sync.Mutex
	next    func() // the one that has yet to start, if anyone waits for it
}

// collect releases what is unreachable now. Callers that come during a collection share the next.
func collect() {
	collections.mu.Lock()
	if collections.next == nil {
		collections.next = sync.OnceFunc(runNextCollection)
	}
	next := collections.next
	collections.mu.Unlock()
	next()
}

// runNextCollection runs the garbage collector and waits for the finalizers that it queues.
func runNextCollection() {
	collections.running.Lock()
	defer collections.running.Unlock()
	collections.mu.Lock()
	collections.next = nil
	collections.mu.Unlock()

	// Finalizers run in batches, in no order within one. The second sentinel is queued only after
	// the first has begun, so it runs after the whole of the first one's batch.
	for range 2 {
		finalized := make(chan struct{})
		runtime.SetFinalizer(new(*byte), func(**byte) { close(finalized) })
		runtime.GC()
		if !awaitFinalizers(finalized, core.FinalizerSteps.Load, time.Second) {
			return
		}
	}
}

// awaitFinalizers waits for as long as clgo's own make progress, since a busy driver takes a second
// or more to end each context. It gives up after one turn if another package's finalizer is blocking,
// and after a few if a release is.
func awaitFinalizers(finalized <-chan struct{}, steps func() uint64, turn time.Duration) bool {
	const turnsForARelease = 5
	seen := steps()
	for stalled := 0; stalled == 0 || seen%2 == 1 && stalled < turnsForARelease; {
		select {
		case <-finalized:
			return true
		case <-time.After(turn):
		}
		stalled++
		if now := steps(); now != seen {
			seen, stalled = now, 0
		}
	}
	return false
}
