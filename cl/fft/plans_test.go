package fft_test

import (
	"slices"
	"sync"
	"testing"

	"github.com/clgo-dev/clgo/cl"
	"github.com/clgo-dev/clgo/cl/array"
	"github.com/clgo-dev/clgo/cl/fft"
	"github.com/clgo-dev/clgo/cl/internal/engine"
	"github.com/clgo-dev/clgo/cl/internal/enginetest"
	"github.com/clgo-dev/clgo/internal/check"
)

// checkOnes transforms n ones, which gives n and then zeros.
func checkOnes(t *testing.T, e *array.Engine, n int) {
	s := check.Must(e.Begin(t.Context()))
	defer s.End()
	got, err := fft.Forward(s, array.From(s, slices.Repeat([]complex64{1}, n))).Read(s)
	if err != nil {
		t.Error(err)
	} else if first, last := real(got[0]), real(got[n-1]); first < float32(n)-0.1 || first > float32(n)+0.1 || last*last > 0.01 {
		t.Errorf("the transform of %d ones goes from %v to %v", n, got[0], got[n-1])
	}
}

// Each of these lengths has a table of its own, but they share their programs.
func TestLengthsFromRequestsDoNotGrowTheEngine(t *testing.T) {
	if testing.Short() {
		t.Skip("it takes hundreds of transforms")
	}
	var lengths []int
	for n := 1537; len(lengths) < engine.MaxPlans+40; n++ {
		if rest := withoutSmallPrimes(n); rest > 1 {
			lengths = append(lengths, n)
		}
	}
	e := enginetest.Shared()
	var requests sync.WaitGroup
	for part := range slices.Chunk(lengths, 80) {
		requests.Add(1)
		go func() {
			defer requests.Done()
			for _, n := range part {
				checkOnes(t, e, n)
			}
		}()
	}
	requests.Wait()
	check.Equal(t, e.Stats().Plans, engine.MaxPlans)
	checkOnes(t, e, lengths[0]) // whose plan has gone
}

func withoutSmallPrimes(n int) int {
	for p := 2; p < 32; p++ {
		for n%p == 0 {
			n /= p
		}
	}
	return n
}

func TestWarmPreparesALengthForAnyBatch(t *testing.T) {
	e := check.Own(array.NewEngine(check.Must(cl.Open()).Context()))(t)
	request := func(lines int) func(*array.Scope) {
		return func(s *array.Scope) {
			fft.Real[complex64](s, array.From(s, make([]float32, lines*400), lines, 400))
			fft.Forward(s, array.From(s, make([]complex64, lines*1009), lines, 1009))
		}
	}
	check.OK(t, e.Warm(t.Context(), request(1)))
	before := e.Stats()
	s := check.Must(e.Begin(t.Context()))
	defer s.End()
	request(5)(s)
	check.OK(t, s.Wait())
	check.Equal(t, [2]int{e.Stats().Programs, e.Stats().Plans}, [2]int{before.Programs, before.Plans})
}
