package array

import (
	"slices"
	"testing"
	"time"

	"github.com/clgo-dev/clgo/cl"
	"github.com/clgo-dev/clgo/internal/check"
)

// inBackground runs f, and closes the channel when it has returned.
func inBackground(f func()) <-chan struct{} {
	done := make(chan struct{})
	go func() {
		defer close(done)
		f()
	}()
	return done
}

// The writes get no arrays, so each would return its error at once if it did not wait for its turn.
func TestAWriteWaitsForTheCallsInProgress(t *testing.T) {
	var x *Array[float32]
	var indices *Array[int32]
	for name, write := range map[string]func(*Scope){
		"Assign":        func(s *Scope) { Assign(s, x, x) },
		"MapInto":       func(s *Scope) { axpy.MapInto(s, x, 1, x, x) },
		"Scatter":       func(s *Scope) { Scatter(s, x, indices, x) },
		"ScatterReduce": func(s *Scope) { ScatterReduce(s, OpSum, x, indices, x) },
		"Gemm":          func(s *Scope) { Gemm(s, 1, x, x, 0, x) },
		"Launch":        func(s *Scope) { s.Launch(nil, cl.Grid(1), x) },
	} {
		t.Run(name, func(t *testing.T) {
			s := begin(t, anyEngine())
			c := s.call("another goroutine's")
			done := inBackground(func() { write(s) })
			time.Sleep(20 * time.Millisecond)
			early := s.Err()
			c.End()
			<-done
			check.OK(t, early)
			check.Fails(t, s.Err(), ErrScope, "nil")
		})
	}
}

// The device waits for a user event, which is set only once the write has returned.
func TestAWriteDoesNotWaitForACallThatWaitsForTheDevice(t *testing.T) {
	for name, wait := range map[string]func(*Scope, *Array[float32]){
		"Wait": func(s *Scope, _ *Array[float32]) { _ = s.Wait() },
		"Read": func(s *Scope, x *Array[float32]) { _, _ = x.Read(s) },
		"From": func(s *Scope, _ *Array[float32]) { From(s, []float32{2}) },
	} {
		t.Run(name, func(t *testing.T) {
			s := begin(t, anyEngine())
			x, other := From(s, []float32{1}), From(s, []float32{0})
			axpy.MapInto(s, x, 1, x, x)
			gate := check.Gate(t, s.Queue())
			waited := inBackground(func() { wait(s, other) })
			time.Sleep(20 * time.Millisecond)
			select {
			case <-inBackground(func() { axpy.MapInto(s, x, 1, x, x) }):
			case <-time.After(time.Minute):
				t.Error("the write did not return")
			}
			check.OK(t, gate.SetUserEventStatus(0))
			<-waited
			same(t, read(t, s, x), []float32{4})
		})
	}
}

// A sort of floats reads its input again at the end, for the signs of its zeros.
func TestAWriteNeverComesBetweenTheLaunchesOfASort(t *testing.T) {
	if testing.Short() {
		t.Skip("it needs many rounds")
	}
	const n, rounds = 5000, 500
	s := begin(t, nativeEngine())
	x, values := Full[float32](s, 0, n), From(s, []float32{0, 1})
	Assign(s, x, values.Index(0, 0)) // so that neither goroutine waits for the compiler
	results := []*Array[float32]{Sort(s, x)}
	together(2, func(goroutine int) {
		for i := range rounds {
			if goroutine == 0 {
				results = append(results, Sort(s, x))
			} else {
				Assign(s, x, values.Index(0, i%2))
			}
		}
	})
	for _, result := range results {
		got := read(t, s, result)
		same(t, got, slices.Repeat(got[:1], n))
	}
}
