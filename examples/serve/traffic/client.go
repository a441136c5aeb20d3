// Package traffic is what the examples' load generators share: clients that ask again as soon as they
// can, and the report of their rates.
package traffic

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"sync"
	"time"
)

// A Client sends one request after another, on a connection of its own.
type Client struct {
	URL       string
	Next      func() []byte           // gives the next request's JSON
	Accept    func(body []byte) error // gets each answer with the status 200, and may reject it
	Impatient bool                    // it ignores Retry-After

	transport http.Transport
	latencies map[int][]time.Duration // by status
}

// Run keeps the clients asking for some time. Each asks at least once, and lets its last request
// finish. Refusals (503) and timeouts (504) are only counted. Any other failure goes to failed, which
// several clients may call at once.
func Run(clients []*Client, duration time.Duration, failed func(error)) {
	ctx, cancel := context.WithTimeout(context.Background(), duration)
	defer cancel()
	var wg sync.WaitGroup
	for _, c := range clients {
		wg.Go(func() { c.askUntilDone(ctx, failed) })
	}
	wg.Wait()
}

func (c *Client) askUntilDone(ctx context.Context, failed func(error)) {
	defer c.transport.CloseIdleConnections()
	for {
		pause, err := c.ask(ctx)
		if err != nil {
			failed(err)
		}
		if pause > 0 {
			select {
			case <-time.After(pause):
			case <-ctx.Done():
			}
		}
		if ctx.Err() != nil {
			return
		}
	}
}

// ask sends one request, and returns how long to wait before the next.
func (c *Client) ask(ctx context.Context) (time.Duration, error) {
	request := bytes.NewReader(c.Next())
	sender := http.Client{Transport: &c.transport, Timeout: time.Minute}
	sent := time.Now()
	response, err := sender.Post(c.URL, "application/json", request)
	if err != nil {
		return 0, err
	}
	body, err := ReadBody(response)
	if err != nil {
		return 0, err
	}
	took := time.Since(sent)
	switch response.StatusCode {
	case http.StatusOK:
		err = c.Accept(body)
	case http.StatusServiceUnavailable, http.StatusGatewayTimeout:
	default:
		err = fmt.Errorf("%s: %s", response.Status, body)
	}
	if err != nil {
		return 0, err
	}
	if ctx.Err() == nil { // after the end the load falls away, which would distort the rates
		c.record(response.StatusCode, took)
	}
	if c.Impatient {
		return 0, nil
	}
	seconds, _ := strconv.Atoi(response.Header.Get("Retry-After")) // zero without the header
	return time.Duration(seconds) * time.Second, nil
}

func (c *Client) record(status int, took time.Duration) {
	if c.latencies == nil {
		c.latencies = map[int][]time.Duration{}
	}
	c.latencies[status] = append(c.latencies[status], took)
}

// ReadBody reads and closes a response's body.
func ReadBody(response *http.Response) ([]byte, error) {
	defer response.Body.Close()
	return io.ReadAll(response.Body)
}
