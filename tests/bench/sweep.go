package main

import (
	"cmp"
	"flag"
	"fmt"
	"log"
	"regexp"
	"slices"
	"strings"

	"github.com/clgo-dev/clgo/cl"
	"github.com/clgo-dev/clgo/cl/array"
	"github.com/clgo-dev/clgo/internal/force"
)

func init() {
	suites["sweep"] = func(d *cl.Device) { sweep(d, sweepCases()) }
	suites["math"] = func(d *cl.Device) { sweep(d, mathCases()) }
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
func sweep(d *cl.Device, cases []sweepCase) {
	wanted := must(regexp.Compile(*casePattern))
	onGPU := d.Type()&cl.DeviceTypeGPU != 0
	lanes := []*lane{{}}
	if *portable && strings.HasPrefix(d.Platform().Name(), "NVIDIA") {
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
		library, peerSeconds, hasPeer := c.timePeer(onGPU)
		for _, l := range lanes {
			seconds, bytes := c.measure(l.scope)
			work := fmt.Sprintf("%s%s (%.0f%% of a copy's bandwidth)", c.name, l.suffix, 100*float64(bytes)/seconds/bandwidth)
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
	return timeOperation(s, func() releaser { return c.ours(s, in) }), bytes
}

func (c sweepCase) timePeer(onGPU bool) (library string, seconds float64, ok bool) {
	library, interpreter, code := "PyTorch", *python, c.torch
	if !onGPU {
		library, interpreter, code = "NumPy", cmp.Or(*numpyPython, *python), cmp.Or(c.numpy, c.torch)
	}
	seconds, ok = askPeer(interpreter, request{Library: library, Code: code, Inputs: c.inputs})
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
