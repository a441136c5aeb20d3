package array

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/clgo-dev/clgo/cl/internal/engine"
	"github.com/clgo-dev/clgo/internal/check"
)

func together(goroutines int, f func(i int)) {
	var wg sync.WaitGroup
	for i := range goroutines {
		wg.Add(1)
		go func() {
			defer wg.Done()
			f(i)
		}()
	}
	wg.Wait()
}

func TestSeveralGoroutinesShareAScope(t *testing.T) {
	const n = 300
	eachStrategy(t, func(t *testing.T, e *Engine) {
		s, order := begin(t, e), slices.Clone(check.Count[int32](n))
		slices.Reverse(order)
		backwards := From(s, order)
		together(6, func(i int) {
			x := Full(s, float32(i), n) // made outside any Temp, while others are in theirs
			for round := range large(20000) / 2000 {
				sums := Temp(s, func() *Array[float32] {
					return Gather(s, Scan(s, OpSum, axpy.Map(s, 1, x, round)), backwards).Rows(0, 1)
				})
				if got, err := sums.Read(s); err != nil || got[0] != float32(n*(i+round)) {
					t.Errorf("goroutine %d, round %d: got %v, %v", i, round, got, err)
				}
				sums.Release()
			}
			x.Release()
		})
		check.Equal(t, e.Stats().Bytes, 4*n)
	})
}

// The call is one whose checks have passed when another goroutine ends the scope.
func TestAQueueIsNotLentWhileACallCanStillUseIt(t *testing.T) {
	for name, use := range map[string]func(*engine.Call, engine.View){
		"upload":   func(c *engine.Call, v engine.View) { engine.Upload(c, v, []int32{2}) },
		"download": func(c *engine.Call, v engine.View) { engine.Download(c, v, []int32{2}) },
		"wait":     func(c *engine.Call, _ engine.View) { c.Wait() },
		"allocate": func(c *engine.Call, v engine.View) { c.Alloc(v.Type, 1) },
		"faults":   func(c *engine.Call, _ engine.View) { c.Faults("") },
	} {
		t.Run(name, func(t *testing.T) {
			e := coldEngine(t, anyEngine(), WithQueues(1))
			s := begin(t, e)
			x, c := From(s, []int32{1}), s.call(name)
			v := c.Input(x.view())
			s.End()
			ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
			defer cancel()
			check.Fails(t, check.Err(e.Begin(ctx)), context.DeadlineExceeded)
			use(c, v)
			check.Fails(t, c.Err(), ErrScope, "has ended")
			c.End()
			check.Equal(t, e.Stats().Bytes, 0)
			check.OK(t, begin(t, e).Wait())
		})
	}
}

func TestEndRacesWithTransfersAndNoRequestSeesAnothers(t *testing.T) {
	e := coldEngine(t, anyEngine(), WithQueues(1))
	for round := range large(20000) / 100 {
		s, want := begin(t, e), slices.Repeat([]int32{int32(round)}, 1<<(round%19))
		together(3, func(i int) {
			if i == 0 {
				time.Sleep(time.Duration(round%20) * 20 * time.Microsecond)
				s.End()
			} else if got, err := From(s, want).Read(s); !errors.Is(err, ErrScope) && !check.SameBits(got, want) {
				t.Errorf("round %d: got %.40v, %v", round, fmt.Sprint(got), err)
			}
		})
		check.Equal(t, e.Stats().Bytes, 0)
	}
}
