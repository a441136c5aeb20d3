package main

import (
	"log"
	"strings"

	"github.com/clgo-dev/clgo/cl"
)

func init() { suites["pending"] = benchPending }

// benchPending shows how costs grow with what is pending. A ratio of 1 means in proportion.
func benchPending(d *cl.Device) {
	first := must(d.Open())
	defer first.Release()
	measure := func(work string, run func(q *cl.CommandQueue, count int)) {
		rounds := func(times, count int) func() {
			return func() {
				for range times {
					q := must(first.Context().CreateCommandQueue(d, 0))
					run(q, count)
					q.Release()
				}
			}
		}
		t := medians(3, rounds(1, 10000), rounds(10, 1000))
		report(work, t[0], "ten times 1,000", t[1], asTime)
	}

	measure("10,000 pooled buffers taken while as many are busy elsewhere", busyPool)
	if strings.Contains(d.Vendor(), "NVIDIA") {
		log.Print("NVIDIA's driver stalls before it has 10,000 pending user events")
		return
	}
	measure("10,000 user events, each with a marker, a waiter and a release", pendingGates)
}

func pendingGates(q *cl.CommandQueue, count int) {
	gates, markers := make([]*cl.Event, count), make([]*cl.Event, count)
	for i := range gates {
		gates[i] = must(q.Context().CreateUserEvent())
		markers[i] = must(q.EnqueueMarkerWithWaitList(gates[i : i+1]))
		markers[i].Done()
		must(cl.NewBuffer[byte](q.Context(), 1)).Release()
	}
	for i, gate := range gates {
		check(gate.SetUserEventStatus(0))
		<-markers[i].Done()
		gate.Release()
		markers[i].Release()
	}
}

func busyPool(q *cl.CommandQueue, count int) {
	other := must(q.Context().CreateCommandQueue(q.Device(), 0))
	defer other.Release()
	for _, queue := range []*cl.CommandQueue{other, q} {
		buffers := make([]*cl.Buffer[byte], count)
		for i := range buffers {
			buffers[i] = must(cl.PooledBuffer[byte](queue, 1))
		}
		check(buffers[0].Fill(queue, 0)) // for which nobody waits, so all count as busy
		for _, b := range buffers {
			b.Release()
		}
	}
	check(other.Wait(ctx))
	check(q.Wait(ctx))
}
