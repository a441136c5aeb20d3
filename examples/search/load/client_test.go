package main

import (
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/clgo-dev/clgo/internal/check"
)

// answering returns a client of a server that always gives the same status.
func answering(t *testing.T, status int, impatient bool) *client {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		if status == http.StatusServiceUnavailable {
			w.Header().Set("Retry-After", "2")
		}
		http.Error(w, "the reason", status)
	}))
	t.Cleanup(server.Close)
	return check.Must(newClient(server.URL, []float32{1}, impatient))
}

func TestCountsOutcomesApartAndHeedsRetryAfter(t *testing.T) {
	for _, c := range []struct {
		status    int
		impatient bool
		pause     time.Duration
	}{
		{http.StatusOK, false, 0},
		{http.StatusGatewayTimeout, false, 0},
		{http.StatusServiceUnavailable, false, 2 * time.Second},
		{http.StatusServiceUnavailable, true, 0},
	} {
		client := answering(t, c.status, c.impatient)
		check.Equal(t, check.Must(client.ask(t.Context())), c.pause)
		check.Equal(t, len(client.latencies[c.status]), 1)
		check.Equal(t, client.lastAnswer != nil, c.status == http.StatusOK)
	}
}

func TestAnyOtherStatusEndsTheRun(t *testing.T) {
	client := answering(t, http.StatusInternalServerError, false)
	check.Fails(t, client.askUntilDone(t.Context()), nil, "500", "the reason")
}
