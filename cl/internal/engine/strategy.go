package engine

import (
	"fmt"
	"slices"
)

// A Strategy is one way to do an algorithm's job, of type J.
//
// K is the kind of a job: its types, operator and the like, but no sizes. The kind alone decides
// what is compiled, so a small job prepares the engine for a large one.
type Strategy[K comparable, J any] struct {
	Name string
	// Serves reports whether it can run on this device, for this kind of job. nil means always.
	Serves func(Target, K) bool
	// Suits reports whether it beats the strategies after it at this job's sizes. nil means always.
	// It must give the right result at the other sizes too, since tests force it.
	Suits func(Target, J) bool
	// Programs is all that Run may ask for.
	Programs func(Target, K) []Program
	Run      func(*Call, J)
}

// An Algorithm is its strategies, the best first. For every job, one of them must serve and suit.
type Algorithm[K comparable, J any] struct {
	Name       string
	Strategies []Strategy[K, J]
}

// OnSerial is the Serves of a strategy for serial devices.
func OnSerial[K any](t Target, _ K) bool { return t.Serial }

// OnGroups is the Serves of a strategy for all others.
func OnGroups[K any](t Target, _ K) bool { return !t.Serial }

// OnNVIDIA is the Serves of a strategy that needs PTX, or groups that wait for each other.
func OnNVIDIA[K any](t Target, _ K) bool { return t.NVIDIA != 0 }

// candidates is the strategies that serve a kind of job, in order. Some size could pick each of the
// first reachable. The others are spares, for when those fail to compile.
func (a *Algorithm[K, J]) candidates(t Target, kind K) (serving []Strategy[K, J], reachable int) {
	for _, s := range a.Strategies {
		switch {
		case s.Serves != nil && !s.Serves(t, kind):
		case s.Name == t.forced && s.Name != Serial && s.Name != Groups:
			s.Suits = nil
			serving = slices.Insert(serving, 0, s)
		default:
			serving = append(serving, s)
		}
	}
	return serving, 1 + slices.IndexFunc(serving, func(s Strategy[K, J]) bool { return s.Suits == nil })
}

// Programs is what a kind of job needs at any size, for a strategy that uses the algorithm.
func (a *Algorithm[K, J]) Programs(t Target, kind K) (programs []Program) {
	serving, reachable := a.candidates(t, kind)
	for _, s := range serving[:reachable] {
		programs = append(programs, s.Programs(t, kind)...)
	}
	return programs
}

// Run runs the first strategy that suits the job. The first job of a kind compiles what all of
// that kind need, side by side. A strategy whose programs fail is passed over, which shows in Stats.
// A scope with a backlog waits to learn that only of an Optional program. Any other failure is its error.
func (a *Algorithm[K, J]) Run(c *Call, kind K, job J) {
	if !c.OK() {
		return
	}
	key := readyKey[K, J]{a, c.Target, kind}
	if ready := key.find(&c.scope.engine.ready); ready != nil {
		a.choose(c, ready, job, func(*Strategy[K, J]) error { return nil })
		return
	}
	serving, reachable := a.candidates(c.Target, kind)
	if done, err := c.outcome(c.start(a.Programs(c.Target, kind)), false); done && err == nil && c.OK() {
		key.add(&c.scope.engine.ready, serving[:reachable])
	}
	a.choose(c, serving, job, func(s *Strategy[K, J]) error {
		_, err := c.outcome(c.start(s.Programs(c.Target, kind)), true)
		return err
	})
}

// choose runs the first strategy that suits the job, and for which built finds no failure.
func (a *Algorithm[K, J]) choose(c *Call, strategies []Strategy[K, J], job J, built func(*Strategy[K, J]) error) {
	var failure error
	var failed string
	for i := 0; i < len(strategies) && c.OK(); i++ {
		s := &strategies[i]
		if s.Suits != nil && !s.Suits(c.Target, job) {
			continue
		}
		if err := built(s); err != nil || !c.OK() {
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

func (c *Call) start(programs []Program) []*Built {
	builds := make([]*Built, len(programs))
	for i := range programs {
		builds[i] = c.scope.engine.compiled(&programs[i], &c.Target)
	}
	return builds
}

// outcome waits for the builds, and returns the first failure. A scope with a backlog leaves them to
// that, and then they are not done. It must still learn whether a chosen strategy needs a stand-in.
func (c *Call) outcome(builds []*Built, chosen bool) (done bool, err error) {
	done = true
	for _, built := range builds {
		if !(chosen && built.key.Optional) && c.postpone(built, !chosen) {
			done = false
		} else if c.await(built) && err == nil {
			err = built.err
		}
	}
	return done, err
}

func (e *Engine) noteFallback(reason string) {
	e.fallbacks.Add(1)
	e.lastFallback.Store(&reason)
}
