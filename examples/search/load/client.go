package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"time"
)

// A client asks the same query again and again, on a connection of its own.
type client struct {
	http      http.Client
	url       string
	query     []float32
	request   []byte
	impatient bool // it ignores Retry-After

	latencies  map[int][]time.Duration // by status
	lastAnswer []byte
}

func newClient(url string, query []float32, impatient bool) (*client, error) {
	request, err := json.Marshal(map[string]any{"vector": query, "k": k})
	return &client{
		http:      http.Client{Transport: new(http.Transport), Timeout: time.Minute},
		url:       url,
		query:     query,
		request:   request,
		impatient: impatient,
		latencies: map[int][]time.Duration{},
	}, err
}

// askUntilDone asks at least once. It lets its last query finish after ctx has ended.
func (c *client) askUntilDone(ctx context.Context) error {
	for {
		pause, err := c.ask(ctx)
		if err != nil {
			return err
		}
		if pause > 0 {
			select {
			case <-time.After(pause):
			case <-ctx.Done():
			}
		}
		if ctx.Err() != nil {
			return nil
		}
	}
}

// ask sends the query once, and returns how long to wait before the next time.
func (c *client) ask(ctx context.Context) (time.Duration, error) {
	sent := time.Now()
	response, err := c.http.Post(c.url, "application/json", bytes.NewReader(c.request))
	if err != nil {
		return 0, err
	}
	body, err := readBody(response)
	if err != nil {
		return 0, err
	}
	status := response.StatusCode
	if ctx.Err() == nil { // after the end the load falls away, which would distort the rates
		c.latencies[status] = append(c.latencies[status], time.Since(sent))
	}
	switch status {
	case http.StatusOK:
		c.lastAnswer = body
	case http.StatusServiceUnavailable, http.StatusGatewayTimeout:
	default:
		return 0, fmt.Errorf("%s: %s", response.Status, body)
	}
	if c.impatient {
		return 0, nil
	}
	seconds, _ := strconv.Atoi(response.Header.Get("Retry-After")) // zero without the header
	return time.Duration(seconds) * time.Second, nil
}

func readBody(response *http.Response) ([]byte, error) {
	defer response.Body.Close()
	return io.ReadAll(response.Body)
}
