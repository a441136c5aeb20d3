package conform

import (
	"context"
	"fmt"
	"sync"

	"github.com/clgo-dev/clgo/cl"
	"github.com/clgo-dev/clgo/cl/array"
	"github.com/clgo-dev/clgo/cl/internal/engine"
)

// A Suite runs cases on the first device of a context. Several can run at once.
type Suite struct {
	context *cl.Context
	engine  *array.Engine

	mu       sync.Mutex
	programs map[string]*cl.Program // of the checks' own kernels, by source
}

// New makes a suite with an engine of its own.
func New(c *cl.Context) (*Suite, error) {
	e, err := array.NewEngine(c)
	if err != nil {
		return nil, err
	}
	return &Suite{context: c, engine: e, programs: map[string]*cl.Program{}}, nil
}

// Release gives up the suite's engine and programs.
func (s *Suite) Release() {
	s.engine.Release()
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, program := range s.programs {
		program.Release()
	}
}

// build compiles a source at its first use.
func (s *Suite) build(ctx context.Context, source string) (*cl.Program, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if program, ok := s.programs[source]; ok {
		return program, nil
	}
	program, err := s.context.Build(ctx, source)
	if err == nil {
		s.programs[source] = program
	}
	return program, err
}

// Programs is how many programs the engine has compiled so far.
func (s *Suite) Programs() int { return s.engine.Stats().Programs }

// Settings decide a case's input. With the same settings, it is the same on every device and under
// every strategy.
type Settings struct {
	Seed  uint64
	Short bool // a few rounds on a few thousand elements, for a simulator
}

// A Result says how a case ended. It is zero if the case passed.
type Result struct {
	Skipped string // what the device lacks
	Failure string // the case, its seed, its input and what was wrong, on several lines
}

// Run runs a case up to its first failure.
func (s *Suite) Run(ctx context.Context, c Case, settings Settings) Result {
	if c.needsFloat64 && !engine.TargetOf(s.context.Devices()[0]).Float64 {
		return Result{Skipped: "the device has no float64"}
	}
	if c.races && settings.Short {
		return Result{Skipped: "a simulator would report its writes as a data race"}
	}
	rounds := fullRounds
	if settings.Short {
		rounds = shortRounds
	}
	forcedRuns, fallbacks := 0, s.engine.Stats().Fallbacks
	for round := range rounds {
		t := newTrial(c.Operation+"/"+c.Type, settings, round)
		result := s.runRound(ctx, c, t)
		if result != (Result{}) {
			return result
		}
		forcedRuns += t.forcedRuns
	}
	if !isSpecial(c.Strategy) || forcedRuns > 0 {
		return Result{}
	}
	if stats := s.engine.Stats(); stats.Fallbacks > fallbacks {
		return Result{Skipped: stats.LastFallback}
	}
	return Result{Skipped: fmt.Sprintf("the strategy %q does not apply to this device or type", c.Strategy)}
}

// runRound runs a trial in a scope of its own.
func (s *Suite) runRound(ctx context.Context, c Case, t *trial) Result {
	scope, err := s.engine.Begin(ctx)
	if err != nil {
		t.failf("%v", err)
		return t.result(c)
	}
	defer scope.End()
	state := engine.ScopeOf(scope)
	if c.Strategy != Default && !state.Force(c.Strategy) {
		return Result{Skipped: fmt.Sprintf("the device cannot run the strategy %q", c.Strategy)}
	}
	t.ctx, t.suite, t.s = ctx, s, scope
	t.run(c.run)
	t.forcedRuns = int(state.ForcedRuns())
	return t.result(c)
}
