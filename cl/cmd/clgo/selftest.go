package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"maps"
	"regexp"
	"slices"
	"time"

	"github.com/clgo-dev/clgo/cl"
	"github.com/clgo-dev/clgo/cl/internal/conform"
)

const (
	casesAtOnce   = 3                // so that one can compile while others run
	caseTimeout   = 5 * time.Minute  // after which the driver is taken to hang
	progressEvery = 10 * time.Second // at the most
)

func selftestCommand(flags *flag.FlagSet) func(io.Writer) error {
	limit := flags.Duration("time", time.Minute, "start no case after this long; 0 runs them all")
	pattern := flags.String("run", "", "run only the cases whose operation/type/strategy matches this `regexp`")
	seed := flags.Uint64("seed", 1, "the seed of the shapes, views and values")
	return func(out io.Writer) error {
		wanted, err := regexp.Compile(*pattern)
		if err != nil {
			return fmt.Errorf("%w: -run: %v", errUsage, err)
		}
		if *limit < 0 {
			return fmt.Errorf("%w: -time is negative", errUsage)
		}
		q, err := cl.Open()
		if err != nil {
			return err
		}
		defer q.Release()
		d := q.Context().Devices()[0]
		fmt.Fprintf(out, "device: %s %s\n", indexOf(d), d.Name())
		fmt.Fprintf(out, "driver: %s %s, OpenCL %v\n", d.Platform().Name(), d.DriverVersion(), d.NumericVersion())

		suite, err := conform.New(q.Context())
		if err != nil {
			return err
		}
		defer suite.Release()
		cases := slices.DeleteFunc(suite.Cases(), func(c conform.Case) bool { return !wanted.MatchString(c.Name()) })
		if len(cases) == 0 {
			return fmt.Errorf("%w: -run %q matches no case on this device; they have names like %s",
				errUsage, *pattern, suite.Cases()[0].Name())
		}
		test := selftest{out: out, seed: *seed, limit: *limit, deviceErr: q.Context().Err}
		test.runCase = func(c conform.Case) conform.Result {
			ctx, cancel := context.WithTimeout(context.Background(), caseTimeout)
			defer cancel()
			return suite.Run(ctx, c, conform.Settings{Seed: *seed})
		}
		return test.run(cases)
	}
}

// A selftest runs cases until its time is up, and prints what comes of them.
type selftest struct {
	out       io.Writer
	seed      uint64
	limit     time.Duration
	runCase   func(conform.Case) conform.Result
	deviceErr func() error

	passed, failed, skipped int
	reasons                 map[string]int // for skipping, and how many cases had each
}

type outcome struct {
	conform.Case
	conform.Result
}

func (t *selftest) run(cases []conform.Case) error {
	fmt.Fprintf(t.out, "%d cases with seed %d, the most important first\n", len(cases), t.seed)
	t.reasons = map[string]int{}
	start := time.Now()
	lastProgress := start
	mayStart := func() bool { return t.deviceErr() == nil && (t.limit == 0 || time.Since(start) < t.limit) }

	outcomes := make(chan outcome)
	waiting, running := cases, 0
	for {
		for running < casesAtOnce && len(waiting) > 0 && mayStart() {
			c := waiting[0]
			waiting = waiting[1:]
			running++
			go func() { outcomes <- outcome{c, t.runCase(c)} }()
		}
		if running == 0 {
			return t.summarize(waiting, time.Since(start))
		}
		o := <-outcomes
		running--
		t.record(o)
		if time.Since(lastProgress) >= progressEvery {
			lastProgress = time.Now()
			fmt.Fprintf(t.out, "%3.0f s: %d passed, %d failed; at %s\n", time.Since(start).Seconds(), t.passed, t.failed, o.Name())
		}
	}
}

func (t *selftest) record(o outcome) {
	switch {
	case o.Failure != "":
		t.failed++
		fmt.Fprintf(t.out, "FAIL %s\n", o.Failure)
		fmt.Fprintf(t.out, "    To run it again: clgo selftest -seed %d -run \"^%s$\"\n", t.seed, o.Name())
	case o.Skipped != "":
		t.skipped++
		t.reasons[o.Skipped]++
	default:
		t.passed++
	}
}

func (t *selftest) summarize(notReached []conform.Case, took time.Duration) error {
	for _, reason := range slices.Sorted(maps.Keys(t.reasons)) {
		fmt.Fprintf(t.out, "%d skipped because %s\n", t.reasons[reason], reason)
	}
	err := t.deviceErr()
	if len(notReached) > 0 && err == nil {
		fmt.Fprintf(t.out, "The time ran out in tier %d of 3. Pass -time 0 to run every case.\n", notReached[0].Tier)
	}
	fmt.Fprintf(t.out, "%d passed, %d failed, %d skipped, %d not reached, in %.0f s\n",
		t.passed, t.failed, t.skipped, len(notReached), took.Seconds())
	switch {
	case err != nil:
		return err
	case t.failed > 0:
		return errReported
	case t.passed == 0 && len(notReached) > 0:
		return errors.New("the time ran out before anything was checked")
	}
	return nil
}
