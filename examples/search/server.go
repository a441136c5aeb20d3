package main

import (
	"encoding/json"
	"errors"
	"net/http"
	"time"

	"github.com/clgo-dev/clgo/examples/search/vectors"
	"github.com/clgo-dev/clgo/examples/serve"
)

// A server answers queries about an index. Each query is one job of its service.
type server struct {
	*serve.Service[query, []vectors.Match]
	index *index
}

func newServer(x *index, timeout time.Duration, backlog int, perQuery time.Duration) *server {
	service := serve.New(serve.Config[query, []vectors.Match]{
		Limits: serve.Limits{
			Timeout:   timeout,
			Backlog:   backlog,
			BodyBytes: int64(1024 + 64*x.dim), // room for indented JSON
			BatchCost: maxBatch,
			UnitTime:  perQuery,
		},
		Metrics:    metrics,
		Batch:      x.searchBatch,
		Health:     x.health,
		Overloaded: errors.New("too many queries are waiting"),
	})
	return &server{service, x}
}

func (s *server) routes() http.Handler { return s.Routes("POST /search", s.serveSearch) }

func (s *server) serveSearch(w http.ResponseWriter, r *http.Request) error {
	matches, err := s.Process(w, r, s.decode)
	if err != nil {
		return err
	}
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(map[string]any{"matches": matches[0]}) // the client may have gone
	return nil
}

func (s *server) decode(body []byte) ([]query, error) {
	vector, k, err := parse(body, s.index.dim)
	if err != nil {
		return nil, serve.BadRequest(err)
	}
	return []query{{vector, k}}, nil
}
