package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"

	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/clgo-dev/clgo/examples/search/vectors"
)

const maxK = 1024

func (b *batcher) routes() http.Handler {
	mux := http.NewServeMux()
	mux.Handle("POST /search", promhttp.InstrumentHandlerDuration(requestSeconds, http.HandlerFunc(b.serveSearch)))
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
	limit := 1024 + 64*b.index.dim // room for indented JSON
	vector, k, err := parse(http.MaxBytesReader(w, r.Body, int64(limit)), b.index.dim)
	if errors.As(err, new(*http.MaxBytesError)) {
		http.Error(w, fmt.Sprintf("the request exceeds %d bytes", limit), http.StatusRequestEntityTooLarge)
		return
	} else if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	switch matches, err := b.search(r.Context(), vector, k); {
	case err == nil:
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(map[string]any{"matches": matches}) // the client may have gone
	case errors.Is(err, errOverloaded):
		w.Header().Set("Retry-After", "1")
		http.Error(w, err.Error(), http.StatusServiceUnavailable)
	case errors.Is(err, context.DeadlineExceeded):
		http.Error(w, fmt.Sprintf("no answer within %v", b.timeout), http.StatusGatewayTimeout)
	default:
		http.Error(w, err.Error(), http.StatusInternalServerError)
	}
}

// parse reads {"vector": [...], "k": 10}, and returns the vector with length one.
func parse(body io.Reader, dim int) ([]float32, int, error) {
	request := struct {
		Vector []float32
		K      int
	}{Vector: make([]float32, 0, dim), K: 10}
	decoder := json.NewDecoder(body)
	decoder.DisallowUnknownFields()
	switch err := decoder.Decode(&request); {
	case err != nil:
		return nil, 0, fmt.Errorf(`the body is not JSON like {"vector": [...], "k": 10}: %w`, err)
	case len(request.Vector) != dim:
		return nil, 0, fmt.Errorf("the vector has %d elements, and needs %d", len(request.Vector), dim)
	case request.K < 1 || request.K > maxK:
		return nil, 0, fmt.Errorf("k is %d, and must be from 1 to %d", request.K, maxK)
	}
	return request.Vector, request.K, vectors.Normalize(request.Vector)
}
