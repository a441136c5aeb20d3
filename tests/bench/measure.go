package main

import (
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"time"
)

var (
	deviceName string
	onGPU      bool
)

// medians times each piece of work in turn, rounds times after a warm-up, so that all of them see
// the same state of the machine. It returns the median seconds of each.
func medians(rounds int, work ...func()) []float64 {
	samples := make([][]float64, len(work))
	for round := range rounds + 1 {
		for i, run := range work {
			start := time.Now()
			run()
			if round > 0 {
				samples[i] = append(samples[i], time.Since(start).Seconds())
			}
		}
	}
	middle := make([]float64, len(work))
	for i := range work {
		middle[i] = median(samples[i])
	}
	return middle
}

func median(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }

// A row is one piece of work, with the seconds that it takes clgo and a peer.
type row struct {
	Device      string
	Work        string
	Seconds     float64
	Peer        string
	PeerSeconds float64
}

// A unit formats seconds.
type unit func(seconds float64) string

func asTime(seconds float64) string {
	switch {
	case seconds < 1e-6:
		return fmt.Sprintf("%.0f ns", seconds*1e9)
	case seconds < 1e-3:
		return fmt.Sprintf("%.3g µs", seconds*1e6)
	}
	return fmt.Sprintf("%.4g ms", seconds*1e3)
}

func asBandwidth(bytes int) unit {
	return func(seconds float64) string { return fmt.Sprintf("%.4g GB/s", float64(bytes)/seconds/1e9) }
}

func asRate(operations float64) unit {
	return func(seconds float64) string {
		rate := operations / seconds
		if rate < 1e12 {
			return fmt.Sprintf("%.3g GFLOP/s", rate/1e9)
		}
		return fmt.Sprintf("%.3g TFLOP/s", rate/1e12)
	}
}

// ratio is above one if clgo is faster.
func (r row) ratio() float64 { return r.PeerSeconds / r.Seconds }

func (r row) print(format unit) {
	fmt.Printf("| %s | %s | %s | %s | %.2f× |\n", r.Work, format(r.Seconds), r.Peer, format(r.PeerSeconds), r.ratio())
}

// reportAlone prints a row that has no peer.
func reportAlone(work string, seconds float64, format unit) {
	fmt.Printf("| %s | %s | | | |\n", work, format(seconds))
}

// report prints a row, and adds it to the file of -json.
func report(work string, seconds float64, peer string, peerSeconds float64, format unit) {
	r := row{deviceName, work, seconds, peer, peerSeconds}
	r.print(format)
	if *jsonPath != "" {
		file := must(os.OpenFile(*jsonPath, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o666))
		check(json.NewEncoder(file).Encode(r))
		check(file.Close())
	}
}

// compare measures work that repeats count times beside a peer's, and reports one repetition.
func compare(work string, count int, ours func(), peer string, theirs func(), format unit) {
	t := medians(21, ours, theirs)
	report(work, t[0]/float64(count), peer, t[1]/float64(count), format)
}
