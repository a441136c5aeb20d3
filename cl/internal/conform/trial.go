package conform

import (
	"context"
	"fmt"
	"hash/fnv"
	"math/rand/v2"
	"runtime/debug"
	"strings"

	"github.com/clgo-dev/clgo/cl/array"
)

// A trial is one round of a case.
type trial struct {
	*rand.Rand
	Settings
	round int

	ctx   context.Context
	suite *Suite
	s     *array.Scope

	notes      []string // describe the input, in case of a failure
	failure    string   // the first
	vectors    []func() // each compares the memory behind some views with the host's copy
	forcedRuns int
}

func newTrial(name string, settings Settings, round int) *trial {
	hash := fnv.New64()
	fmt.Fprint(hash, name, round)
	random := rand.New(rand.NewPCG(settings.Seed, hash.Sum64()))
	return &trial{Rand: random, Settings: settings, round: round}
}

func (t *trial) run(check func(*trial)) {
	defer func() {
		if cause := recover(); cause != nil {
			t.failf("panic: %v\n%s", cause, debug.Stack())
		}
	}()
	check(t)
	for _, compare := range t.vectors {
		compare()
	}
}

// notef adds a line to the report of a failure that is yet to come.
func (t *trial) notef(format string, args ...any) {
	if t.failure == "" {
		t.notes = append(t.notes, fmt.Sprintf(format, args...))
	}
}

// failf fails the trial. It returns, so that a check goes on as it would in a failed scope.
func (t *trial) failf(format string, args ...any) {
	if t.failure == "" {
		t.failure = fmt.Sprintf(format, args...)
	}
}

// ok fails the trial if there is an error, and reports whether there was none.
func (t *trial) ok(err error) bool {
	if err != nil {
		t.failf("%v", err)
	}
	return err == nil
}

func (t *trial) result(c Case) Result {
	if t.failure == "" {
		return Result{}
	}
	head := fmt.Sprintf("%s, seed %d, round %d: %s", c.Name(), t.Seed, t.round, t.failure)
	lines := append([]string{head}, t.notes...)
	return Result{Failure: strings.Join(lines, "\n    ")}
}
