package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"

	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/clgo-dev/clgo/examples/search/vectors"
)

// statusClientGone is nginx's code for a client that hung up. It keeps those out of the 5xx metrics.
const statusClientGone = 499

func (b *batcher) routes() http.Handler {
	mux := http.NewServeMux()
	search := promhttp.InstrumentHandlerDuration(requestSeconds, http.HandlerFunc(b.serveSearch))
	mux.Handle("POST /search", b.refuser.restAfter(search))
	mux.Handle("GET /metrics", promhttp.Handler())
	mux.HandleFunc("GET /healthz", func(w http.ResponseWriter, _ *http.Request) {
		if err := b.index.health(); err != nil {
			http.Error(w, err.Error(), http.StatusServiceUnavailable)
			return
		}
		fmt.Fprintln(w, "ok")
	})
	return mux
}

func (b *batcher) serveSearch(w http.ResponseWriter, r *http.Request) {
	matches, err := b.handle(w, r)
	var tooLarge *http.MaxBytesError
	switch {
	case err == nil:
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(map[string]any{"matches": matches}) // the client may have gone
	case errors.Is(err, errOverloaded):
		b.refuser.refuse(w)
	case errors.As(err, &tooLarge):
		http.Error(w, fmt.Sprintf("the request exceeds %d bytes", tooLarge.Limit), http.StatusRequestEntityTooLarge)
	case errors.Is(err, os.ErrDeadlineExceeded):
		http.Error(w, "the body did not arrive in time", http.StatusBadRequest)
	case r.Context().Err() != nil:
		http.Error(w, "the client hung up", statusClientGone)
	case errors.As(err, new(badRequest)):
		http.Error(w, err.Error(), http.StatusBadRequest)
	case errors.Is(err, context.DeadlineExceeded):
		http.Error(w, fmt.Sprintf("no answer within %v", b.timeout), http.StatusGatewayTimeout)
	default:
		http.Error(w, err.Error(), http.StatusInternalServerError)
	}
}

// A badRequest is an error that is the client's to mend.
type badRequest struct{ error }

func (e badRequest) Unwrap() error { return e.error }

// handle refuses before it decodes, because decoding is most of what a request costs the host. It
// reserves a place only once the body has arrived, so that slow senders cannot fill the queue.
func (b *batcher) handle(w http.ResponseWriter, r *http.Request) ([]vectors.Match, error) {
	if b.queue.full() {
		return nil, errOverloaded
	}
	limit := 1024 + 64*b.index.dim // room for indented JSON
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, int64(limit)))
	if err != nil {
		return nil, badRequest{fmt.Errorf("reading the body: %w", err)}
	}
	if !b.queue.reserve() {
		return nil, errOverloaded
	}
	vector, k, err := parse(body, b.index.dim)
	if err != nil {
		b.queue.unreserve()
		return nil, badRequest{err}
	}
	return b.search(r.Context(), vector, k)
}
