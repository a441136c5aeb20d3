package core

import (
	"runtime/pprof"
	"sync"
	"sync/atomic"
)

// Counters count the handles of one context, or of the process.
type Counters struct {
	Live      [Kinds]atomic.Int64
	Finalized atomic.Int64
}

// Process counts every counted handle.
var Process Counters

func (c *Counters) add(kind Kind, n int64) {
	if c == nil {
		return
	}
	c.Live[kind].Add(n)
	if c != &Process {
		Process.Live[kind].Add(n)
	}
}

// ProfileLeaks switches the recording of creation stacks for new handles.
var ProfileLeaks atomic.Bool

// LeakProfile holds the creation stacks of handles that were never released by hand.
var LeakProfile = sync.OnceValue(func() *pprof.Profile { return pprof.NewProfile("clgo.leaks") })

// A site is a handle's key in the profile. It has a size so that each has its own address.
type site struct{ _ byte }

// The profile keeps the latest finalized handles only, so that it is no leak itself.
var finalized struct {
	sync.Mutex
	sites [10000]*site
	next  int
}

func noteSite() *site {
	if !ProfileLeaks.Load() {
		return nil
	}
	s := new(site)
	LeakProfile().Add(s, 3)
	return s
}

func (s *site) forget() {
	if s != nil {
		LeakProfile().Remove(s)
	}
}

func (s *site) leaked() {
	if s == nil {
		return
	}
	finalized.Lock()
	defer finalized.Unlock()
	slot := &finalized.sites[finalized.next%len(finalized.sites)]
	(*slot).forget()
	*slot = s
	finalized.next++
}
