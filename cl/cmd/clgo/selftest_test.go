package main

import (
	"errors"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/clgo-dev/clgo/cl"
	"github.com/clgo-dev/clgo/cl/internal/conform"
	"github.com/clgo-dev/clgo/internal/check"
)

func TestSelftestRunsTheCasesThatMatch(t *testing.T) {
	d := check.Must(cl.FindDevice(""))
	clgo(t, "selftest -time 0 -seed 5 -run ^(read|copy)/float32/default$", 0,
		d.Name(), d.DriverVersion(), "seed 5", "2 passed, 0 failed, 0 skipped, 0 not reached")
}

func TestSelftestRefusesBadFlags(t *testing.T) {
	clgo(t, "selftest -run dance", 2, `"dance" matches no case`, "usage")
	clgo(t, "selftest -run (", 2, "missing closing )", "usage")
	clgo(t, "selftest -time -1s", 2, "negative", "usage")
}

// pretend runs a selftest on cases of these operations, and returns its output and its error.
func pretend(test selftest, operations ...string) (output, err error) {
	var cases []conform.Case
	for _, operation := range operations {
		cases = append(cases, conform.Case{Operation: operation, Type: "int32", Strategy: "tensor cores", Tier: 2})
	}
	var out strings.Builder
	test.out = &out
	err = test.run(cases)
	return errors.New(out.String()), err
}

func healthy() error { return nil }

func TestSelftestReportsFailuresAndSkips(t *testing.T) {
	results := map[string]conform.Result{"bad": {Failure: "got 1; want 2"}, "wide": {Skipped: "it is narrow"}}
	runCase := func(c conform.Case) conform.Result { return results[c.Operation] }
	output, err := pretend(selftest{seed: 9, runCase: runCase, deviceErr: healthy}, "good", "bad", "wide", "wide", "good", "good")
	check.Fails(t, err, errReported)
	check.Fails(t, output, nil, "FAIL got 1; want 2", `clgo selftest -seed 9 -run "^bad/int32/tensor-cores$"`,
		"2 skipped because it is narrow", "3 passed, 1 failed, 2 skipped, 0 not reached")
}

func TestSelftestStartsNoCaseAfterItsTime(t *testing.T) {
	const limit = 500 * time.Millisecond
	slow := func(conform.Case) conform.Result {
		time.Sleep(limit)
		return conform.Result{}
	}
	output, err := pretend(selftest{limit: limit, runCase: slow, deviceErr: healthy}, "a", "b", "c", "d", "e")
	check.OK(t, err)
	check.Fails(t, output, nil, "ran out in tier 2", "3 passed, 0 failed, 0 skipped, 2 not reached")
}

func TestSelftestStopsWhenTheDeviceIsLost(t *testing.T) {
	var lost atomic.Bool
	test := selftest{
		runCase: func(conform.Case) conform.Result {
			lost.Store(true)
			return conform.Result{Failure: "gone"}
		},
		deviceErr: func() error {
			if lost.Load() {
				return cl.ErrDeviceLost
			}
			return nil
		},
	}
	output, err := pretend(test, "a", "b", "c", "d", "e")
	check.Fails(t, err, cl.ErrDeviceLost)
	check.Equal(t, strings.Count(output.Error(), "FAIL") <= casesAtOnce, true)
}
