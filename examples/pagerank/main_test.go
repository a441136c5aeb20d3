package main

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/clgo-dev/clgo/internal/check"
)

// withFile returns options for a file with this text. Their damping keeps sums easy to do by hand.
func withFile(t *testing.T, text string) options {
	path := filepath.Join(t.TempDir(), "edges.txt")
	check.OK(t, os.WriteFile(path, []byte(text), 0o666))
	return options{input: path, method: method{damping: 0.5, tolerance: 1e-8, maxSteps: 100}}
}

func printed(t *testing.T, o options) string {
	var result strings.Builder
	check.OK(t, run(&result, io.Discard, o))
	return result.String()
}

func TestLoopsRepeatsAndDeadEndsMeanWhatTheManualSays(t *testing.T) {
	// Here a = 1/4 + b/2 + a/6.
	check.Equal(t, printed(t, withFile(t, "a a\na b\na b\nb a")), "0.562500\ta\n0.437500\tb\n")
	// Here b is a dead end, so a = 1/4 + b/4.
	check.Equal(t, printed(t, withFile(t, "from,to,weight\na,b,7\nb,a,0")), "0.600000\tb\n0.400000\ta\n")

	// Here a = 1/4 + b/2 + a/4, since the loop is not doubled.
	o := withFile(t, "a a\na b")
	o.undirected = true
	check.Equal(t, printed(t, o), "0.600000\ta\n0.400000\tb\n")
}

func TestRanksThatPrintTheSameKeepTheFilesOrder(t *testing.T) {
	var result strings.Builder
	check.OK(t, printTop(&result, []string{"z", "y", "best", "x"}, []float32{0.2, 0.20000002, 0.4, 0.2}, 3))
	check.Equal(t, result.String(), "0.400000\tbest\n0.200000\tz\n0.200000\ty\n")
}

func TestTheMadeUpGraphFavoursItsFirstPage(t *testing.T) {
	result := printed(t, options{top: 3, method: method{0.85, 1e-8, 100}})
	lines := strings.Split(strings.TrimSpace(result), "\n")
	check.Equal(t, len(lines), 3)
	check.Equal(t, strings.HasSuffix(lines[0], "\tpage-0"), true)
}

func TestFailuresNameTheirCauseAndPrintNoRanks(t *testing.T) {
	for want, change := range map[string]func(*options){
		"did not converge: step 3 still": func(o *options) { o.maxSteps = 3 },
		"-steps 0":                       func(o *options) { o.maxSteps = 0 },
		"-damping 1":                     func(o *options) { o.damping = 1 },
		"-tolerance 0":                   func(o *options) { o.tolerance = 0 },
		"-top -1":                        func(o *options) { o.top = -1 },
		"edges.txt.missing":              func(o *options) { o.input += ".missing" },
		"edges.txt: line 1":              func(o *options) { o.format.Separator = "comma" },
	} {
		o := withFile(t, "a b\nb a\nc a")
		change(&o)
		var result strings.Builder
		check.Fails(t, run(&result, io.Discard, o), nil, want)
		check.Equal(t, result.String(), "")
	}
}
