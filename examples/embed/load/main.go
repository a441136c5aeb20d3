// Load measures an embedding service with clients that each send one sentence at a time. It checks the
// form of every answer, and that a sample of them equals the vectors of those sentences sent alone.
//
// It counts good answers, refusals (503), timeouts (504) and errors apart, and fails if there is any error.
package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"math/rand/v2"
	"os"
	"runtime/debug"
	"strings"
	"sync"
	"time"

	"github.com/clgo-dev/clgo/examples/serve/traffic"
)

const maxClients = 1 << 16 // each needs a port

type settings struct {
	url      string
	clients  int
	duration time.Duration
	format   string
	sample   int
}

func main() {
	var s settings
	flag.StringVar(&s.url, "url", "http://127.0.0.1:8080", "the service's address, without a path")
	flag.IntVar(&s.clients, "clients", 64, "how many clients, each with one request at a time")
	flag.DurationVar(&s.duration, "duration", 5*time.Second, "how long to run")
	flag.StringVar(&s.format, "format", "base64", "float, or base64, which OpenAI's own clients ask for")
	flag.IntVar(&s.sample, "check", 16, "how many clients' answers to compare with their sentences sent alone")
	flag.Parse()
	switch {
	case flag.NArg() > 0:
		log.Fatal("embed-load takes only flags")
	case s.clients < 1 || s.clients > maxClients || s.duration <= 0:
		log.Fatalf("-duration must be positive, and -clients from 1 to %d", maxClients)
	case s.format != "float" && s.format != "base64":
		log.Fatal("-format must be float or base64")
	}
	debug.SetGCPercent(1000) // the heap is tiny, and frequent collections would count as the service's latency
	if err := run(os.Stdout, s); err != nil {
		log.Fatal(err)
	}
}

func run(out io.Writer, s settings) error {
	url := strings.TrimSuffix(s.url, "/")
	target := endpoint{url: url + "/v1/embeddings", format: s.format}
	first, err := target.embedAlone("Is the service there?")
	if err != nil {
		return err
	}
	var users []*user
	var clients []*traffic.Client
	for i := range s.clients {
		u := &user{endpoint: target, dim: len(first), random: rand.New(rand.NewPCG(1, uint64(i)))}
		users = append(users, u)
		clients = append(clients, &traffic.Client{URL: target.url, Next: u.next, Accept: u.accept})
	}

	var failed failures
	traffic.Run(clients, s.duration, failed.add)
	traffic.PrintRates(out, clients, s.duration, "answers")
	fmt.Fprintln(out, failed.count, "errors")
	if failed.first != nil {
		return fmt.Errorf("the first error: %w", failed.first)
	}
	err = traffic.PrintMetrics(out, url, "embed_token_limit", "embed_batch_tokens_sum", "embed_batch_tokens_count")
	if err != nil || s.sample <= 0 {
		return err
	}
	return verify(out, users, s.sample)
}

// failures counts errors, and keeps the first.
type failures struct {
	mu    sync.Mutex
	count int
	first error
}

func (f *failures) add(err error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.count++
	if f.first == nil {
		f.first = err
	}
}

// verify checks the kept answers of the first users that got one.
func verify(out io.Writer, users []*user, sample int) error {
	checked := 0
	largest := 0.0
	for _, u := range users {
		if u.answers == 0 || checked == sample {
			continue
		}
		distance, err := u.compareWithAlone()
		if err != nil {
			return err
		}
		checked++
		largest = max(largest, distance)
	}
	if checked == 0 {
		return errors.New("no request was answered")
	}
	fmt.Fprintf(out, "%d answers agree with their sentences sent alone, within %.1g of their length\n", checked, largest)
	return nil
}
