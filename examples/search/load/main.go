// Load measures a search service on this machine that serves random vectors, and checks a sample of
// its answers against brute force. Give it the service's -rows, -dim, -seed and -float16.
//
// It counts good answers, refusals (503) and timeouts (504) apart. Any other status ends the run.
package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"log"
	"net/http"
	"regexp"
	"slices"
	"sync"
	"time"

	"github.com/clgo-dev/clgo/examples/search/vectors"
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

func run(url string) error {
	queries := vectors.Random(*seed+1, *clients, *dim)
	all := make([]*client, *clients)
	for i := range all {
		var err error
		all[i], err = newClient(url+"/search", queries.Row(i), *impatient)
		if err != nil {
			return err
		}
	}

	ctx, cancel := context.WithTimeout(context.Background(), *duration)
	defer cancel()
	var wg sync.WaitGroup
	for _, c := range all {
		wg.Go(func() {
			if err := c.askUntilDone(ctx); err != nil {
				log.Fatal(err)
			}
		})
	}
	wg.Wait()

	printRates(all)
	if err := printMetrics(url + "/metrics"); err != nil {
		return err
	}
	return verify(all)
}

func printRates(all []*client) {
	for _, kind := range []struct {
		status int
		name   string
	}{
		{http.StatusOK, "queries"},
		{http.StatusServiceUnavailable, "refusals"},
		{http.StatusGatewayTimeout, "timeouts"},
	} {
		var latencies []time.Duration
		for _, c := range all {
			latencies = append(latencies, c.latencies[kind.status]...)
		}
		slices.Sort(latencies)
		n := len(latencies)
		fmt.Printf("%.0f %s a second", float64(n)/duration.Seconds(), kind.name)
		if n > 0 {
			fmt.Printf(", p50 %v, p99 %v", latencies[n/2], latencies[n*99/100])
		}
		fmt.Printf(" (%d with status %d)\n", n, kind.status)
	}
}

var gauges = regexp.MustCompile(`(?m)^(go_threads|process_resident_memory_bytes|clgo_memory_bytes|search_query_limit|search_batch_size_(sum|count)) .*\n`)

func printMetrics(url string) error {
	response, err := http.Get(url)
	if err != nil {
		return err
	}
	body, err := readBody(response)
	fmt.Printf("%s", bytes.Join(gauges.FindAll(body, -1), nil))
	return err
}

// verify checks the last good answers of the first clients that got one.
func verify(all []*client) error {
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
