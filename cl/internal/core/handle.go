package core

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// A Handle owns one id. It releases the id when told to, or when it becomes unreachable.
// A nil or zero Handle, like a released one, makes every call fail with Stale.
type Handle struct {
	id    ID
	live  atomic.Bool
	guard *guard
}

// A guard carries a Handle's finalizer. Setting one costs more than a pooled buffer may, so guards
// are recycled with theirs in place. Being apart from the owner, a guard is in no cycle either.
type guard struct {
	id       atomic.Uint64 // zero while in the pool
	kind     Kind
	counters *Counters
	site     *site
}

var guards sync.Pool

// invalid is an id that the table never gives out. Zero would mean a null handle.
const invalid = ^ID(0)

// Init makes h the owner of id, and counts it in counters unless that is nil.
func (h *Handle) Init(id ID, kind Kind, counters *Counters) {
	g, _ := guards.Get().(*guard)
	if g == nil {
		g = new(guard)
		runtime.SetFinalizer(g, (*guard).finalize)
	}
	g.kind, g.counters, g.site = kind, counters, nil
	if counters != nil {
		counters.add(kind, 1)
		g.site = noteSite()
	}
	g.id.Store(uint64(id))
	h.id, h.guard = id, g
	h.live.Store(true)
}

// ID returns h's id, which stays valid only while h is reachable.
func (h *Handle) ID() ID {
	if h == nil || h.id == 0 {
		return invalid
	}
	return h.id
}

// Live reports whether h still owns its object.
func (h *Handle) Live() bool { return h != nil && h.live.Load() }

// Release gives up the id, and reports whether this call was the one that did.
func (h *Handle) Release() bool {
	if h == nil || !h.live.Swap(false) {
		return false
	}
	g := h.guard
	h.guard = nil
	// A copy of a Handle can point to a guard that now serves another.
	if !g.id.CompareAndSwap(uint64(h.id), 0) {
		return false
	}
	// A busy driver can take seconds over a release, and the handle is no leak meanwhile.
	g.site.forget()
	g.counters.add(g.kind, -1)
	if g.kind == Event {
		h.id.ReleaseEvent()
	} else {
		h.id.Release()
	}
	g.counters = nil
	guards.Put(g)
	return true
}

// Immortal keeps the collector from releasing h's id. Go code that holds a slice of lent memory
// need not hold its owner.
func (h *Handle) Immortal() { immortals.Store(h.id, h.guard) }

// Mortal undoes Immortal.
func (h *Handle) Mortal() { immortals.Delete(h.ID()) }

var immortals sync.Map

// FinalizerSteps counts the starts and the ends of the releases that finalizers make. They run one
// at a time, so it is odd during one.
var FinalizerSteps atomic.Uint64

func (g *guard) finalize() {
	id := ID(g.id.Load())
	if id == 0 {
		return
	}
	FinalizerSteps.Add(1)
	id.Release()
	FinalizerSteps.Add(1)
	if g.counters != nil {
		g.counters.add(g.kind, -1)
		g.counters.Finalized.Add(1)
		if g.counters != &Process {
			Process.Finalized.Add(1)
		}
		g.site.leaked()
	}
}

// Release makes the id stale. Zero is ignored.
func (id ID) Release() {
	if id != 0 {
		abiRelease(id)
	}
}

// ReleaseEvent is Release for an event. The end of a wait can bring thousands at once.
func (id ID) ReleaseEvent() {
	if id != 0 {
		briefly(func() result { abiRelease(id); return result{} })
	}
}

// Share returns a second id, which keeps h's object alive.
func Share(h *Handle) (ID, error) {
	r := abiShare(h.ID())
	runtime.KeepAlive(h)
	return ID(r.value), r.err
}

// Raw returns h's OpenCL handle or address. With lend, the core assumes that others use it too.
func Raw(h *Handle, lend bool) (uintptr, error) {
	r := abiRaw(h.ID(), lend)
	runtime.KeepAlive(h)
	return uintptr(r.value), r.err
}

// Adopt puts a raw handle in the table. A shared one gets a reference of its own; any other is
// taken over. parent is nil for a platform or context.
func Adopt(kind Kind, raw uintptr, parent *Handle, shared bool) (ID, error) {
	var parentID ID
	if parent != nil {
		parentID = parent.ID()
	}
	r := abiAdopt(kind, raw, parentID, shared)
	runtime.KeepAlive(parent)
	return ID(r.value), r.err
}

// Keep keeps kept's object alive for as long as keeper's is.
func Keep(keeper ID, kept *Handle) error {
	defer runtime.KeepAlive(kept)
	return abiKeep(keeper, kept.ID()).err
}

// Check fails if h is released, its device is lost, or it is a queue that has seen a failure.
func Check(h *Handle) error {
	defer runtime.KeepAlive(h)
	return abiCheck(h.ID()).err
}
