package main

import (
	"cmp"
	"flag"
	"fmt"
	"log"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/clgo-dev/clgo/cl"
	"github.com/clgo-dev/clgo/cl/array"
	"github.com/clgo-dev/clgo/internal/force"
)

func init() {
	suites["sweep"] = func(d *cl.Device) {
		sweep(d, sweepCases(), *portable)
		sweep(d, productCases(d), false)
	}
	suites["products"] = func(d *cl.Device) { sweep(d, productCases(d), false) }
	suites["math"] = func(d *cl.Device) { sweep(d, mathCases(), *portable) }
}

var (
	casePattern = flag.String("cases", "", "a `regexp` for the names of the sweep's cases")
	portable    = flag.Bool("portable", true, "on NVIDIA, also sweep with the strategies of other vendors' GPUs")
)

const worstShown = 8

// A sweepCase is one operation on random inputs, and the same in the peers' words.
type sweepCase struct {
	name   string
	inputs []input
	ours   func(s *array.Scope, in operands) result
	// These call the inputs a, b and c. lib is torch or numpy, and only a difference needs the second.
	torch, numpy string

	operations float64 // of a product, whose rate is shown
	tf32       bool    // whether PyTorch may use that
}

// A result is an array of any type. It is nil if the operation has none.
type result interface {
	Release()
	Len() int
}

// A lane is the sweep under one choice of strategies.
type lane struct {
	suffix string
	scope  *array.Scope
	rows   []row
}

// sweep times some cases beside PyTorch on a GPU, and beside NumPy on a CPU.
func sweep(d *cl.Device, cases []sweepCase, alsoPortably bool) {
	wanted := must(regexp.Compile(*casePattern))
	lanes := []*lane{{}}
	if alsoPortably && strings.HasPrefix(d.Platform().Name(), "NVIDIA") {
		lanes = append(lanes, &lane{suffix: ", portable"})
	}
	for i, l := range lanes {
		s, end := beginScope(d)
		defer end()
		if i > 0 && !force.Portable(s) {
			log.Fatal("the device cannot run the portable strategies")
		}
		l.scope = s
	}
	seconds, bytes := copying.on(floats(1 << 26)).measure(lanes[0].scope)
	bandwidth := float64(bytes) / seconds

	for _, c := range cases {
		if !wanted.MatchString(c.name) {
			continue
		}
		library, peerSeconds, hasPeer := c.timePeer()
		for _, l := range lanes {
			seconds, bytes := c.measure(l.scope)
			work := fmt.Sprintf("%s%s (%.0f%% of a copy's bandwidth)", c.name, l.suffix, 100*float64(bytes)/seconds/bandwidth)
			if c.operations > 0 {
				work = fmt.Sprintf("%s (%s)", c.name, asRate(c.operations)(seconds))
			}
			if !hasPeer {
				reportAlone(work, seconds, asTime)
				continue
			}
			report(work, seconds, library, peerSeconds, asTime)
			l.rows = append(l.rows, row{Work: c.name, Seconds: seconds, Peer: library, PeerSeconds: peerSeconds})
		}
	}
	for _, l := range lanes {
		l.summarise()
	}
}

// measure returns the seconds of one call, and the bytes of its inputs and its result.
func (c sweepCase) measure(s *array.Scope) (seconds float64, bytes int) {
	var in operands
	for i, spec := range c.inputs {
		in = append(in, spec.make(s, array.Seed{Key: uint64(i)}))
		defer in[i].Release()
		bytes += bytesOf(in[i])
	}
	first := c.ours(s, in)
	bytes += bytesOf(first)
	first.Release()
	check(s.Wait())
	time.Sleep(c.rest())
	return timeOperation(s, func() releaser { return c.ours(s, in) }), bytes
}

// rest is how long each side waits before it is timed. A GPU that has been busy with large products
// lowers its clock, to stay within its power limit. On a CPU, OpenBLAS's threads spin for a while.
func (c sweepCase) rest() time.Duration {
	switch {
	case c.operations > 1e11:
		return time.Second
	case c.operations > 1e10, c.operations > 0 && !onGPU:
		return 200 * time.Millisecond
	}
	return 0
}

func (c sweepCase) timePeer() (library string, seconds float64, ok bool) {
	library, interpreter, code := "PyTorch", *python, c.torch
	if !onGPU {
		library, interpreter, code = "NumPy", cmp.Or(*numpyPython, *python), cmp.Or(c.numpy, c.torch)
	}
	seconds, ok = askPeer(interpreter, request{Library: library, Code: code, Inputs: c.inputs, TF32: c.tf32, Rest: c.rest().Seconds()})
	return library, seconds, ok
}

// summarise prints the median ratio, and the worst cases.
func (l *lane) summarise() {
	if len(l.rows) == 0 {
		return
	}
	slices.SortFunc(l.rows, func(a, b row) int { return cmp.Compare(a.ratio(), b.ratio()) })
	slower := 0
	for _, r := range l.rows {
		if r.ratio() < 1 {
			slower++
		}
	}
	middle := l.rows[len(l.rows)/2]
	fmt.Printf("| **Median of %d cases%s; %d under 1×** | | %s | | **%.2f×** |\n", len(l.rows), l.suffix, slower, middle.Peer, middle.ratio())
	for i, r := range l.rows[:min(worstShown, len(l.rows))] {
		r.Work = fmt.Sprintf("Worst %d%s: %s", i+1, l.suffix, r.Work)
		r.print(asTime)
	}
}
