package stress

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/clgo-dev/clgo/cl"
	"github.com/clgo-dev/clgo/cl/cltest"
	"github.com/clgo-dev/clgo/internal/check"
)

var launches = flag.Int("launches", 20000, "launches in the soak")

// request adds to a small vector on the device four times, and checks the answer if it comes in time.
func request(ctx context.Context, q *cl.CommandQueue, k *cl.Kernel, value int32, launched *atomic.Int64) error {
	x, err := cl.PooledBuffer[int32](q, 256)
	if err != nil {
		return err
	}
	defer x.Release()
	if err := x.Fill(q, value); err != nil {
		return err
	}
	for i := range 4 {
		if err := q.Launch(k, cl.Grid(256).Group(64), x, x, i+1); err != nil {
			return err
		}
		launched.Add(1)
	}
	got, err := x.ReadAll(ctx, q)
	if err == nil && (slices.Min(got) != value+10 || slices.Max(got) != value+10) {
		return fmt.Errorf("a wrong answer for %d: %v", value, got)
	}
	return err
}

// The test asserts answers, threads and handles. It logs memory and latency for each fifth of the run.
func TestSoak(t *testing.T) {
	first := cltest.Open(t)
	k, queues := check.Kernel(t, first, add), []*cl.CommandQueue{first}
	for range 3 {
		queues = append(queues, check.Own(first.Context().CreateCommandQueue(first.Device(), 0))(t))
	}
	var launched atomic.Int64
	threads := 0
	for part := range 5 {
		var mu sync.Mutex
		var latencies []time.Duration
		var wg sync.WaitGroup
		late := 0
		for g := range 64 {
			wg.Add(1)
			go func() {
				defer wg.Done()
				random := rand.New(rand.NewPCG(*seed, uint64(64*part+g)))
				for launched.Load() < int64(*launches*(part+1)/5) && !t.Failed() {
					// From 0.1 ms to 3 s, so that some deadlines pass on any device.
					ctx, cancel := context.WithTimeout(t.Context(), 100*time.Microsecond<<random.IntN(16))
					start := time.Now()
					err := request(ctx, queues[g%len(queues)], k, random.Int32N(1e6), &launched)
					cancel()
					mu.Lock()
					switch {
					case err == nil:
						latencies = append(latencies, time.Since(start))
					case errors.Is(err, context.DeadlineExceeded):
						late++
					default:
						t.Error(err)
					}
					mu.Unlock()
				}
			}()
		}
		wg.Wait()
		if slices.Sort(latencies); len(latencies) == 0 {
			t.Fatal("no request was answered")
		}
		t.Logf("%8d launches: %5d answered, %5d late, p50 %v, p99 %v, %d threads, RSS %d MiB, device %d KiB",
			launched.Load(), len(latencies), late, latencies[len(latencies)/2].Round(time.Microsecond),
			latencies[len(latencies)*99/100].Round(time.Microsecond), status("Threads"), status("VmRSS")>>10, first.Context().Stats().Bytes>>10)
		threads = cmp.Or(threads, status("Threads"))
	}
	check.Equal(t, status("Threads") < threads+24, true)
}
