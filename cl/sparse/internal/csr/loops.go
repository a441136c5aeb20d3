package csr

import (
	"context"
	"iter"
	"runtime"
	"sync"
	"sync/atomic"
)

// These loops end early once their context has ended. What they made is then unfinished, so whoever
// uses it must look at the context first.

// blocks cuts a loop of n turns into ranges.
func blocks(ctx context.Context, n int) iter.Seq2[int, int] {
	const length = 1 << 14
	return func(yield func(start, end int) bool) {
		for start := 0; start < n && ctx.Err() == nil; start += length {
			if !yield(start, min(start+length, n)) {
				return
			}
		}
	}
}

// inParallel runs tasks on as many goroutines as a number of entries is worth. Each goroutine has
// scratch memory of its own.
func inParallel[Scratch any](ctx context.Context, tasks, entries int, run func(task int, scratch *Scratch)) {
	const entriesWorthAGoroutine = 1 << 16
	var taken atomic.Int64
	var workers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), 1+entries/entriesWorthAGoroutine) {
		workers.Add(1)
		go func() {
			defer workers.Done()
			var scratch Scratch
			for ctx.Err() == nil {
				task := int(taken.Add(1) - 1)
				if task >= tasks {
					return
				}
				run(task, &scratch)
			}
		}()
	}
	workers.Wait()
}
