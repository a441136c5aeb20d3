// Embed turns text into vectors with a sentence-transformers model, on the best OpenCL device. With no
// file, it serves OpenAI's API for embeddings.
//
//	POST /v1/embeddings   {"input": ["a text", "another"]}
//	GET  /healthz
//	GET  /metrics
//
// Given a text file, it writes a vector for each line to a .npy file.
//
//	embed [-out texts.npy] texts.txt
package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"net"
	"os"
	"os/signal"
	"path/filepath"
	"runtime"
	"syscall"
	"time"

	"golang.org/x/term"

	"github.com/clgo-dev/clgo/cl"
	"github.com/clgo-dev/clgo/cl/array"
	"github.com/clgo-dev/clgo/examples/embed/encoder"
)

var (
	source    = flag.String("model", "sentence-transformers/all-MiniLM-L6-v2", "a model's name on Hugging Face, or its folder")
	device    = flag.String("device", "", "the device, such as gpu or 0:1; the default is the best one")
	halves    = flag.Bool("float16", false, "compute in float16, which is faster on a GPU")
	output    = flag.String("out", "", "the .npy file to write; the default is the text file's name with .npy")
	address   = flag.String("listen", "127.0.0.1:8080", "the address to listen on")
	alias     = flag.String("name", "", "refuse requests that name a model other than this; without it, any name gets the one model")
	timeout   = flag.Duration("timeout", time.Minute, "each request's deadline")
	backlog   = flag.Int("backlog", 1024, "the most requests that may wait; fewer do if they would miss the deadline, and the rest get a 503")
	maxTokens = flag.Int("max-tokens", defaultMaxTokens, "the most tokens in one request")
)

func main() {
	flag.Usage = func() {
		fmt.Fprintln(os.Stderr, "usage: embed [flags]             serves POST /v1/embeddings")
		fmt.Fprintln(os.Stderr, "       embed [flags] texts.txt   writes a vector for each line")
		flag.PrintDefaults()
	}
	flag.Parse()
	if err := checkFlags(); err != nil {
		fmt.Fprintln(os.Stderr, "embed:", err)
		os.Exit(2)
	}
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "embed:", err)
		os.Exit(1)
	}
}

func checkFlags() error {
	given := map[string]bool{}
	flag.Visit(func(f *flag.Flag) { given[f.Name] = true })
	switch {
	case flag.NArg() > 1:
		return errors.New("give one text file, after the flags")
	case flag.NArg() == 0 && given["out"]:
		return errors.New("-out needs a text file to read")
	case flag.NArg() == 1 && (given["listen"] || given["name"] || given["timeout"] || given["backlog"] || given["max-tokens"]):
		return errors.New("-listen, -name, -timeout, -backlog and -max-tokens are for the service, which takes no file")
	case *timeout <= 0 || *backlog < 1 || *maxTokens < 1:
		return errors.New("-timeout, -backlog and -max-tokens must be positive")
	}
	return nil
}

func run() error {
	stopping, stop := signal.NotifyContext(context.Background(), syscall.SIGTERM, os.Interrupt)
	defer stop()
	context.AfterFunc(stopping, stop) // so a second signal ends the process at once
	var err error
	if flag.NArg() == 1 {
		err = runOnFile(stopping, flag.Arg(0))
	} else {
		err = runService(stopping)
	}
	if errors.Is(err, context.Canceled) {
		return errors.New("interrupted")
	}
	return err
}

func runService(stopping context.Context) error {
	if err := checkAddress(*address); err != nil {
		return err
	}
	m, c, err := load(stopping)
	if err != nil {
		return err
	}
	perToken, err := measurePace(stopping, m)
	if err != nil {
		return err
	}
	name := cmp.Or(*alias, modelName(*source))
	s := newServer(m, name, newLimits(*timeout, *backlog, perToken), c.Err)
	s.checksName = *alias != ""
	s.maxTokens = *maxTokens
	log.Printf("%s gives vectors of %d elements; a request may have %d tokens", name, m.Dim(), s.maxTokens)
	if s.tokensInTime < s.maxTokens {
		log.Printf("this device is too slow for more than %d of them with -timeout %v, so larger requests get a 503", s.tokensInTime, *timeout)
	}

	// The collector runs whenever the heap has doubled, which for one so small would be some 50 times a
	// second on a busy GPU. These bytes, which are never touched, make it ten times rarer.
	ballast := make([]byte, 64<<20)
	defer runtime.KeepAlive(ballast)
	return s.Listen(stopping, *address, s.routes())
}

// checkAddress finds a busy port before the model loads. It closes the port again, since an open one
// tells a load balancer that the service is ready.
func checkAddress(address string) error {
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return err
	}
	return listener.Close()
}

// modelName is a model's name on Hugging Face, or the last part of its folder's path.
func modelName(source string) string {
	folder, err := filepath.Abs(source)
	if err != nil {
		return source
	}
	if _, err := os.Stat(folder); err != nil {
		return source
	}
	return filepath.Base(folder)
}

func runOnFile(stopping context.Context, input string) error {
	job, err := openFileJob(stopping, input, *output) // first, since loading a model takes a while
	if err != nil {
		return err
	}
	defer job.close()
	m, _, err := load(stopping)
	if err != nil {
		return err
	}
	rows, err := job.run(stopping, m, progressWriter())
	if err != nil {
		return err
	}
	fmt.Printf("wrote %d vectors of %d elements to %s\n", rows, m.Dim(), job.output.path)
	return nil
}

// load opens the device and puts the model on it. Both last until the process ends.
func load(ctx context.Context) (*encoder.Model, *cl.Context, error) {
	d, err := cl.FindDevice(*device)
	if err != nil {
		return nil, nil, err
	}
	c, err := cl.NewContext([]*cl.Device{d})
	if err != nil {
		return nil, nil, err
	}
	engine, err := array.NewEngine(c)
	if err != nil {
		return nil, nil, err
	}
	options := []encoder.Option{encoder.WithProgress(progressWriter())}
	if *halves {
		options = append(options, encoder.WithFloat16())
	}
	log.Printf("loading %s on %s", *source, d.Name())
	m, err := encoder.Load(ctx, engine, *source, options...)
	return m, c, err
}

// progressWriter is where progress bars go: to a terminal, and never to a log.
func progressWriter() io.Writer {
	if term.IsTerminal(int(os.Stderr.Fd())) {
		return os.Stderr
	}
	return io.Discard
}
