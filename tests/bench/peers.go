package main

import (
	"bufio"
	_ "embed"
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"sync"
)

//go:embed peers.py
var peersSource string

var python = flag.String("python", "python3", "a Python with PyTorch and CuPy for a GPU, or PyOpenCL for a CPU")

var peers = sync.OnceValues(func() (io.Writer, *bufio.Reader) {
	command := exec.Command(*python, "-W", "ignore", "-c", peersSource)
	command.Stderr = os.Stderr
	// These would hold OpenBLAS to the kernels of an older processor.
	command.Env = slices.DeleteFunc(os.Environ(), func(v string) bool {
		return strings.HasPrefix(v, "OPENBLAS_CORETYPE=") || strings.HasPrefix(v, "OPENBLAS_L2_SIZE=")
	})
	requests, answers := must(command.StdinPipe()), must(command.StdoutPipe())
	check(command.Start())
	return requests, bufio.NewReader(answers)
})

// reportBeside has peers.py time the same work in a library, and reports both.
func reportBeside(work string, seconds float64, format unit, library, request string, sizes ...int) {
	requests, answers := peers()
	must(fmt.Fprintln(requests, library, request, strings.Trim(fmt.Sprint(sizes), "[]")))
	peerSeconds, err := strconv.ParseFloat(strings.TrimSpace(must(answers.ReadString('\n'))), 64)
	if err != nil {
		log.Printf("%s has no %s for %s", *python, library, request)
		fmt.Printf("| %s | %s | | | |\n", work, format(seconds))
		return
	}
	report(work, seconds, library, peerSeconds, format)
}
