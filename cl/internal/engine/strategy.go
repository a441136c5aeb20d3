package engine

import (
	"fmt"
	"slices"
)

// A Strategy is one way to do an algorithm's job, of type J.
//
// Serves and Programs must not look at sizes. A small job then compiles all that a large one needs.
type Strategy[J any] struct {
	Name string
	// Serves reports whether it can run on this device, for this kind of job. nil means always.
	Serves func(Target, J) bool
	// Suits reports whether it beats the strategies after it at this job's sizes. nil means always.
	// It must give the right result at the other sizes too, since tests force it.
	Suits func(Target, J) bool
	// Programs is all that Run may ask for.
	Programs func(Target, J) []Program
	Run      func(*Call, J)
}

// An Algorithm is its strategies, the best first. For every job, one of them must serve and suit.
type Algorithm[J any] struct {
	Name       string
	Strategies []Strategy[J]
}

// OnSerial and OnGroups are the Serves of a strategy for one kind of device.
func OnSerial[J any](t Target, _ J) bool { return t.Serial }

// OnGroups is the opposite of OnSerial.
func OnGroups[J any](t Target, _ J) bool { return !t.Serial }

// candidates is the strategies that serve a job, in order. Some size could pick each of the first
// reachable. The others are spares, for when those fail to compile.
func (a *Algorithm[J]) candidates(t Target, job J) (serving []Strategy[J], reachable int) {
	for _, s := range a.Strategies {
		if s.Serves != nil && !s.Serves(t, job) {
			continue
		}
		if s.Name == t.forced && s.Name != Serial && s.Name != Groups {
			s.Suits = nil
			serving = slices.Insert(serving, 0, s)
		} else {
			serving = append(serving, s)
		}
	}
	return serving, 1 + slices.IndexFunc(serving, func(s Strategy[J]) bool { return s.Suits == nil })
}

// Programs is what jobs of this kind need at any size, for a strategy that uses the algorithm.
func (a *Algorithm[J]) Programs(t Target, job J) (programs []Program) {
	serving, reachable := a.candidates(t, job)
	for _, s := range serving[:reachable] {
		programs = append(programs, s.Programs(t, job)...)
	}
	return programs
}

// Run compiles what jobs of this kind need, side by side, and runs the first strategy that suits
// the job. One whose programs fail is passed over, which shows in the engine's Stats.
func (a *Algorithm[J]) Run(c *Call, job J) {
	if !c.OK() {
		return
	}
	serving, reachable := a.candidates(c.Target, job)
	builds := make([][]*compiled, len(serving))
	for i, s := range serving[:reachable] {
		builds[i] = c.start(s.Programs(c.Target, job))
	}
	for _, programs := range builds {
		_ = c.outcome(programs) // a failure matters only once its strategy is wanted
	}

	var failure error
	var failed string
	for i, s := range serving {
		if !c.OK() || s.Suits != nil && !s.Suits(c.Target, job) {
			continue
		}
		if i >= reachable {
			builds[i] = c.start(s.Programs(c.Target, job))
		}
		if err := c.outcome(builds[i]); err != nil {
			failure, failed = err, s.Name
			continue
		}
		if failure != nil {
			c.scope.engine.noteFallback(fmt.Sprintf("%s: %s stood in for %s: %v", a.Name, s.Name, failed, failure))
		}
		if s.Name == c.forced {
			c.scope.forcedRuns.Add(1)
		}
		s.Run(c, job)
		return
	}
	c.Check(failure)
}

func (c *Call) start(programs []Program) []*compiled {
	builds := make([]*compiled, len(programs))
	for i := range programs {
		builds[i] = c.scope.engine.compiled(&programs[i], &c.Target)
	}
	return builds
}

// outcome waits for all the builds, and returns the first failure.
func (c *Call) outcome(builds []*compiled) (err error) {
	for _, built := range builds {
		if c.await(built) && err == nil {
			err = built.err
		}
	}
	return err
}

func (e *Engine) noteFallback(reason string) {
	e.fallbacks.Add(1)
	e.lastFallback.Store(&reason)
}
