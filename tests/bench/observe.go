package main

import (
	"io"

	"github.com/clgo-dev/clgo/cl"
)

func init() { suites["observe"] = benchObserve }

// benchObserve measures the timeline and the leak profile, switched on and switched off again.
func benchObserve(d *cl.Device) {
	const count = 10000
	plain, traced := newLauncher(d, cl.WithProfiling()), newLauncher(d, cl.WithProfiling())
	defer plain.q.Release()
	defer traced.q.Release()
	c := traced.q.Context()
	launches := func(l launcher) func() { return func() { l.launchMany(count) } }
	compare("Launch, with the timeline on and then written", count, func() {
		check(c.StartTimeline(count))
		traced.launchMany(count)
		check(c.StopTimeline(ctx, io.Discard))
	}, "never on", launches(plain), asTime)
	compare("Launch, with the timeline off again", count, launches(traced), "never on", launches(plain), asTime)

	leases := func() { plain.leaseMany(count) }
	before := medians(21, leases)[0] / count
	cl.SetLeakProfile(true)
	report("Pool get and put, with the leak profile on", medians(21, leases)[0]/count, "never on", before, asTime)
	cl.SetLeakProfile(false)
	report("Pool get and put, with it off again", medians(21, leases)[0]/count, "never on", before, asTime)
}
