package cl

import "github.com/clgo-dev/clgo/cl/internal/core"

// Stats is a snapshot of counters, of one context or of the process.
type Stats struct {
	// Handles counts live objects by kind: "context", "queue", "memory", "sampler", "program",
	// "kernel", "event", "pinned", "svm", and for the process "subdevice". Every kind has a key.
	Handles map[string]int64

	Bytes       int64 // device memory held, the pool's included
	PooledBytes int64 // the part that lies idle in the pool
	PoolHits    int64
	PoolMisses  int64
	Finalized   int64 // objects that the collector released, because nothing else did
}

var counted = map[string]core.Kind{
	"subdevice": core.Device, "context": core.Context, "queue": core.Queue, "memory": core.Memory,
	"sampler": core.Sampler, "program": core.Program, "kernel": core.Kernel, "event": core.Event,
	"pinned": core.Host, "svm": core.SVM,
}

func snapshot(counters *core.Counters, usage core.Usage) Stats {
	s := Stats{map[string]int64{}, usage.Bytes, usage.Pooled, usage.Hits, usage.Misses, counters.Finalized.Load()}
	for name, kind := range counted {
		s.Handles[name] = counters.Live[kind].Load()
	}
	return s
}

// ReadStats returns the counters of the whole process.
func ReadStats() Stats { return snapshot(&core.Process, core.ReadUsage(0)) }

// Stats returns the context's counters. After Release, only those of handles go on.
func (c *Context) Stats() Stats {
	c = orEmpty(c)
	return snapshot(orEmpty(c.counters), c.usage())
}

// SetLeakProfile switches the runtime/pprof profile "clgo.leaks". While it is on, each new object
// records where it was made. The profile holds those that are live, and the last 10,000 that were
// left to the collector.
func SetLeakProfile(on bool) {
	core.LeakProfile()
	core.ProfileLeaks.Store(on)
}
