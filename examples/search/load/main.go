// Load measures a search service on this machine that serves random vectors, and checks a sample of
// its answers against brute force. Give it the service's -rows, -dim and -seed.
package main

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"log"
	"net/http"
	"regexp"
	"slices"
	"sync"
	"time"

	"github.com/clgo-dev/clgo/examples/search/vectors"
)

var (
	port     = flag.Int("port", 8080, "the service's port on 127.0.0.1")
	rows     = flag.Int("rows", 100000, "the service's -rows")
	dim      = flag.Int("dim", 768, "the service's -dim")
	seed     = flag.Uint64("seed", 1, "the service's -seed")
	clients  = flag.Int("clients", 64, "how many clients, each with one query at a time")
	duration = flag.Duration("for", 5*time.Second, "how long to run")
	sample   = flag.Int("check", 8, "how many clients' last answers to check")
)

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func body(response *http.Response, err error) []byte {
	defer must(response, err).Body.Close()
	data := must(io.ReadAll(response.Body))
	if response.StatusCode != http.StatusOK {
		log.Fatalf("%s: %s", response.Status, data)
	}
	return data
}

func main() {
	flag.Parse()
	if min(*rows, *dim, *clients) < 1 || *duration <= 0 {
		log.Fatal("sizes and times must be positive")
	}
	url, queries := fmt.Sprintf("http://127.0.0.1:%d", *port), vectors.Random(*seed+1, *clients, *dim)
	client := http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: *clients}, Timeout: time.Minute}
	latencies, answers := make([][]time.Duration, *clients), make([][]byte, *clients)
	var wg sync.WaitGroup
	start := time.Now()
	for i := range *clients {
		wg.Go(func() {
			request := must(json.Marshal(map[string]any{"vector": queries.Row(i), "k": 10}))
			for answers[i] == nil || time.Since(start) < *duration {
				sent := time.Now()
				answers[i] = body(client.Post(url+"/search", "application/json", bytes.NewReader(request)))
				latencies[i] = append(latencies[i], time.Since(sent))
			}
		})
	}
	wg.Wait()
	elapsed, all := time.Since(start), slices.Sorted(slices.Values(slices.Concat(latencies...)))
	fmt.Printf("%.0f queries a second, p50 %v, p99 %v\n", float64(len(all))/elapsed.Seconds(), all[len(all)/2], all[len(all)*99/100])
	gauges := regexp.MustCompile(`(?m)^(go_threads|process_resident_memory_bytes|clgo_memory_bytes|search_batch_size_(sum|count)) .*\n`)
	fmt.Printf("%s", bytes.Join(gauges.FindAll(body(client.Get(url+"/metrics")), -1), nil))

	set, checked := vectors.Random(*seed, *rows, *dim), min(*sample, *clients)
	for i := range checked {
		var answer struct{ Matches []vectors.Match }
		must(0, json.Unmarshal(answers[i], &answer))
		must(0, set.Verify(queries.Row(i), 10, answer.Matches))
	}
	fmt.Println(checked, "answers agree with brute force")
}
