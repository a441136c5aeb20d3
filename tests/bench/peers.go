package main

import (
	"bufio"
	_ "embed"
	"encoding/json"
	"flag"
	"io"
	"log"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
)

//go:embed peers.py
var peersSource string

var (
	python      = flag.String("python", "python3", "a Python with PyTorch and CuPy for a GPU, or PyOpenCL for a CPU")
	numpyPython = flag.String("numpy", "", "another Python, with a current NumPy and SciPy, for the suites that need them on a CPU")
)

// A request asks peers.py to time some work that it knows by name, or else a line of code.
type request struct {
	Library string  `json:"library"`
	Work    string  `json:"work,omitempty"`
	Sizes   []int   `json:"sizes,omitempty"`
	Code    string  `json:"code,omitempty"`
	Inputs  []input `json:"inputs,omitempty"`
	File    string  `json:"file,omitempty"` // of a sparse matrix
	TF32    bool    `json:"tf32"`
	Rest    float64 `json:"rest"` // the seconds between a first call and those that are timed
}

// A peer is a running peers.py.
type peer struct {
	requests io.Writer
	answers  *bufio.Reader
}

var peers = map[string]peer{} // by interpreter

func startPeer(interpreter string) peer {
	command := exec.Command(interpreter, "-W", "ignore", "-c", peersSource)
	command.Stderr = os.Stderr
	// These would hold OpenBLAS to the kernels of an older processor.
	command.Env = slices.DeleteFunc(os.Environ(), func(v string) bool {
		return strings.HasPrefix(v, "OPENBLAS_CORETYPE=") || strings.HasPrefix(v, "OPENBLAS_L2_SIZE=")
	})
	requests, answers := must(command.StdinPipe()), must(command.StdoutPipe())
	check(command.Start())
	return peer{requests, bufio.NewReader(answers)}
}

// askPeer returns the seconds of one call. It reports false if there is no such library or work.
func askPeer(interpreter string, r request) (seconds float64, ok bool) {
	if interpreter == "" {
		return 0, false
	}
	if _, started := peers[interpreter]; !started {
		peers[interpreter] = startPeer(interpreter)
	}
	p := peers[interpreter]
	check(json.NewEncoder(p.requests).Encode(r))
	seconds, err := strconv.ParseFloat(strings.TrimSpace(must(p.answers.ReadString('\n'))), 64)
	if err != nil {
		log.Printf("%s has no %s for %s", interpreter, r.Library, r.Work+r.Code)
	}
	return seconds, err == nil
}

// reportBeside has peers.py time the same work in a library, and reports both.
func reportBeside(work string, seconds float64, format unit, library, name string, sizes ...int) {
	peerSeconds, ok := askPeer(*python, request{Library: library, Work: name, Sizes: sizes})
	if !ok {
		reportAlone(work, seconds, format)
		return
	}
	report(work, seconds, library, peerSeconds, format)
}
