// Search serves exact top-k cosine search over HTTP. With -float16 it searches rounded vectors, in
// half the memory.
//
//	POST /search   {"vector": [...], "k": 10}
//	GET  /healthz
//	GET  /metrics
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"os"
	"os/signal"
	"strings"
	"syscall"
	"time"

	"github.com/clgo-dev/clgo/cl"
	"github.com/clgo-dev/clgo/examples/search/vectors"
)

var (
	address = flag.String("listen", "127.0.0.1:8080", "the address to listen on")
	file    = flag.String("vectors", "", "a .npy file with a row for each vector; without it they are random")
	rows    = flag.Int("rows", 100000, "how many random vectors")
	dim     = flag.Int("dim", 768, "the length of random vectors")
	seed    = flag.Uint64("seed", 1, "the seed of random vectors")
	halves  = flag.Bool("float16", false, "hold the vectors in float16, which halves their memory and moves a score by at most about 0.001")
	devices = flag.String("devices", "", "devices to shard over, such as 0:0,0:1; the default is the best one")
	timeout = flag.Duration("timeout", time.Second, "each query's deadline")
	backlog = flag.Int("backlog", 256, "the most queries that may wait; fewer do if they would miss the deadline, and the rest get a 503")
)

func main() {
	flag.Parse()
	if flag.NArg() > 0 || min(*rows, *dim, *backlog) < 1 || *timeout <= 0 {
		fmt.Fprintln(os.Stderr, "search takes only flags; sizes and times must be positive")
		os.Exit(2)
	}
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

func load(ctx context.Context) (*index, error) {
	var chosen []device
	for spec := range strings.SplitSeq(*devices, ",") {
		d, err := cl.FindDevice(spec)
		if err != nil {
			return nil, err
		}
		chosen = append(chosen, device{d, d.GlobalMemSize(), d.MaxMemAllocSize()})
	}
	f := asFloat32
	if *halves {
		f = asFloat16
	}
	if *file == "" {
		return newIndex(ctx, chosen, f, vectors.RandomSource{Seed: *seed, Rows: *rows, Dim: *dim})
	}
	opened, err := os.Open(*file)
	if err != nil {
		return nil, err
	}
	defer opened.Close()
	source, err := vectors.NewFile(opened)
	if err != nil {
		return nil, err
	}
	return newIndex(ctx, chosen, f, source)
}

func run() error {
	stopping, stop := signal.NotifyContext(context.Background(), syscall.SIGTERM, os.Interrupt)
	defer stop()
	x, err := load(stopping)
	if err != nil {
		return err
	}
	perQuery, err := warmUp(stopping, x)
	if err != nil {
		return err
	}
	s := newServer(x, *timeout, *backlog, perQuery)
	return s.Listen(stopping, *address, s.routes())
}
