package traffic

import (
	"net/http"
	"net/http/httptest"
	"os"
	"testing"
	"time"

	"github.com/clgo-dev/clgo/internal/check"
)

// answering returns a client of a server that always gives the same status.
func answering(t *testing.T, status int, impatient bool) *Client {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		if status == http.StatusServiceUnavailable {
			w.Header().Set("Retry-After", "2")
		}
		http.Error(w, "the reason", status)
	}))
	t.Cleanup(server.Close)
	return &Client{
		URL:       server.URL,
		Next:      func() []byte { return []byte("{}") },
		Accept:    func([]byte) error { return nil },
		Impatient: impatient,
	}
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
		accepted := false
		client.Accept = func([]byte) error {
			accepted = true
			return nil
		}
		check.Equal(t, check.Must(client.ask(t.Context())), c.pause)
		check.Equal(t, len(client.latencies[c.status]), 1)
		check.Equal(t, accepted, c.status == http.StatusOK)
	}
}

func TestAnyOtherStatusIsAFailure(t *testing.T) {
	var failure error
	Run([]*Client{answering(t, http.StatusInternalServerError, false)}, 0, func(err error) { failure = err })
	check.Fails(t, failure, nil, "500", "the reason")
}

func TestARejectedAnswerIsNotCounted(t *testing.T) {
	client := answering(t, http.StatusOK, false)
	client.Accept = func([]byte) error { return os.ErrInvalid }
	check.Fails(t, check.Err(client.ask(t.Context())), os.ErrInvalid)
	check.Equal(t, len(client.latencies), 0)
}
