// Load measures a search service on this machine that serves random vectors, and checks a sample of
// its answers against brute force. Give it the service's -rows, -dim, -seed and -float16.
//
// It counts good answers, refusals (503) and timeouts (504) apart. Any other status ends the run.
package main

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"time"

	"github.com/clgo-dev/clgo/examples/search/vectors"
	"github.com/clgo-dev/clgo/examples/serve/traffic"
)

const (
	k = 10

	// maxElements bounds the clients' queries together. As JSON they then take about 1 GiB.
	maxElements = 1 << 26
	maxClients  = 1 << 16 // each needs a port
)

var (
	port      = flag.Int("port", 8080, "the service's port on 127.0.0.1")
	rows      = flag.Int("rows", 100000, "the service's -rows")
	dim       = flag.Int("dim", 768, "the service's -dim")
	seed      = flag.Uint64("seed", 1, "the service's -seed")
	halves    = flag.Bool("float16", false, "the service's -float16; -check then allows for its rounding")
	clients   = flag.Int("clients", 64, "how many clients, each with one query at a time")
	duration  = flag.Duration("for", 5*time.Second, "how long to run")
	sample    = flag.Int("check", 8, "how many clients' last answers to check")
	impatient = flag.Bool("impatient", false, "ask again at once after a refusal, and ignore Retry-After")
)

func main() {
	flag.Parse()
	if min(*rows, *dim, *clients) < 1 || *duration <= 0 {
		log.Fatal("sizes and times must be positive")
	}
	if *clients > min(maxClients, maxElements / *dim) {
		log.Fatalf("the limits are %d clients, and %d for clients × dim", maxClients, maxElements)
	}
	if err := run(fmt.Sprintf("http://127.0.0.1:%d", *port)); err != nil {
		log.Fatal(err)
	}
}

// A searcher asks the same query again and again.
type searcher struct {
	query      []float32
	request    []byte
	lastAnswer []byte
}

func (s *searcher) next() []byte { return s.request }

func (s *searcher) accept(answer []byte) error {
	s.lastAnswer = answer
	return nil
}

func run(url string) error {
	queries := vectors.Random(*seed+1, *clients, *dim)
	var searchers []*searcher
	var all []*traffic.Client
	for i := range queries.Rows {
		request, err := json.Marshal(map[string]any{"vector": queries.Row(i), "k": k})
		if err != nil {
			return err
		}
		s := &searcher{query: queries.Row(i), request: request}
		searchers = append(searchers, s)
		all = append(all, &traffic.Client{URL: url + "/search", Next: s.next, Accept: s.accept, Impatient: *impatient})
	}

	traffic.Run(all, *duration, func(err error) { log.Fatal(err) })
	traffic.PrintRates(os.Stdout, all, *duration, "queries")
	err := traffic.PrintMetrics(os.Stdout, url, "search_query_limit", "search_batch_size_sum", "search_batch_size_count")
	if err != nil {
		return err
	}
	return verify(searchers)
}

// verify checks the last good answers of the first clients that got one.
func verify(all []*searcher) error {
	if *sample <= 0 {
		return nil
	}
	var answers []vectors.Answer
	for _, c := range all {
		if c.lastAnswer == nil || len(answers) == *sample {
			continue
		}
		answer := vectors.Answer{Query: c.query, K: k}
		if err := json.Unmarshal(c.lastAnswer, &answer); err != nil {
			return err
		}
		answers = append(answers, answer)
	}
	if len(answers) == 0 {
		return errors.New("no query was answered")
	}
	source := vectors.RandomSource{Seed: *seed, Rows: *rows, Dim: *dim}
	if err := compare(source, answers, *halves); err != nil {
		return err
	}
	fmt.Println(len(answers), "answers agree with brute force")
	return nil
}

// compare checks answers against brute force, and says if they only need -float16 to pass.
func compare(source vectors.Source, answers []vectors.Answer, halves bool) error {
	if halves {
		return vectors.VerifyFloat16(source, answers...)
	}
	err := vectors.Verify(source, answers...)
	if err != nil && vectors.VerifyFloat16(source, answers...) == nil {
		return fmt.Errorf("%w\nthe answers are right to float16's precision; if the service has -float16, pass it here too", err)
	}
	return err
}
