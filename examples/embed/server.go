package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"path"
	"slices"

	"github.com/clgo-dev/clgo/examples/embed/encoder"
	"github.com/clgo-dev/clgo/examples/serve"
)

// A server answers OpenAI's requests for embeddings. Each text is one job of its service, and costs
// its tokens. Only the model's pass runs in the batcher; all else is in the request's own goroutine.
type server struct {
	*serve.Service[[]int32, []float32]
	model        model
	name         string // the model's, in responses
	checksName   bool   // whether a request may name no other
	maxTokens    int    // in one request, on any device
	tokensInTime int    // in one request, at this device's pace
}

func newServer(m model, name string, limits serve.Limits, health func() error) *server {
	service := serve.New(serve.Config[[]int32, []float32]{
		Limits:      limits,
		Metrics:     metrics,
		Cost:        func(ids []int32) int { return len(ids) },
		Batch:       func(ctx context.Context, texts [][]int32) ([][]float32, error) { return embedBatch(ctx, m, texts) },
		Health:      health,
		FormatError: formatError,
	})
	return &server{Service: service, model: m, name: name, maxTokens: defaultMaxTokens, tokensInTime: tokensInTime(m, limits)}
}

// routes replaces the plain text of the mux's own 404 and 405 with errors in OpenAI's form.
func (s *server) routes() http.Handler {
	mux := s.Routes("POST /v1/embeddings", s.serveEmbeddings)
	mux.Handle("/v1/embeddings", s.wrongMethod("POST"))
	mux.Handle("/healthz", s.wrongMethod("GET, HEAD"))
	mux.Handle("/metrics", s.wrongMethod("GET, HEAD"))
	mux.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		s.WriteError(w, http.StatusNotFound, fmt.Errorf("there is no %.100s; use POST /v1/embeddings", r.URL.Path))
	})
	return mux
}

func (s *server) wrongMethod(allowed string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Allow", allowed)
		s.WriteError(w, http.StatusMethodNotAllowed, fmt.Errorf("%s takes only %s", r.URL.Path, allowed))
	}
}

// A task is a request that is ready for the model. Its texts are in order of length, so that those
// which share a batch need little padding.
type task struct {
	texts  [][]int32
	places []int // each text's index in the request
	tokens int
	format string
}

func (s *server) serveEmbeddings(w http.ResponseWriter, r *http.Request) error {
	var t task
	byLength, err := s.Process(w, r, func(body []byte) (texts [][]int32, err error) {
		t, err = s.prepare(r.Context(), body)
		return t.texts, err
	})
	if err != nil {
		return err
	}
	vectors := make([][]float32, len(byLength))
	for i, place := range t.places {
		vectors[place] = byLength[i]
	}
	answer, err := newResponse(s.name, vectors, t.tokens, t.format)
	if err != nil {
		return err
	}
	return answer.send(w)
}

func (s *server) prepare(ctx context.Context, body []byte) (task, error) {
	r, err := parse(body)
	if err != nil {
		return task{}, err
	}
	if err := s.checkModel(r); err != nil {
		return task{}, err
	}
	texts, tokens, err := s.tokenize(ctx, r.Input)
	if err != nil {
		return task{}, err
	}
	if tokens > s.tokensInTime {
		return task{}, s.tooSlow(tokens)
	}
	t := task{tokens: tokens, format: r.EncodingFormat}
	for place := range texts {
		t.places = append(t.places, place)
	}
	slices.SortStableFunc(t.places, func(a, b int) int { return cmp.Compare(len(texts[a]), len(texts[b])) })
	for _, place := range t.places {
		t.texts = append(t.texts, texts[place])
	}
	return t, nil
}

// checkModel refuses a request for vectors other than this model's. The name of the model's owner may
// be left out.
func (s *server) checkModel(r request) error {
	if s.checksName && r.Model != "" && path.Base(r.Model) != path.Base(s.name) {
		message := fmt.Sprintf("the model %.100q is not served here; ask for %q", r.Model, s.name)
		return serve.ClientError{Status: http.StatusNotFound, Err: paramError{"model", "model_not_found", message}}
	}
	if r.Dimensions != nil && *r.Dimensions != s.model.Dim() {
		return badParam("dimensions", "dimensions is %d, and this model gives only %d", *r.Dimensions, s.model.Dim())
	}
	return nil
}

// tokenize returns the ids of each text, and their total. It stops as soon as there are too many.
func (s *server) tokenize(ctx context.Context, texts []string) (all [][]int32, tokens int, err error) {
	for i, text := range texts {
		ids, err := s.model.Tokenize(text)
		if errors.Is(err, encoder.ErrInput) {
			return nil, 0, badParam("input", "input[%d]: %v", i, err)
		}
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return nil, 0, err
		}
		all = append(all, ids)
		tokens += len(ids)
		if tokens > s.maxTokens {
			return nil, 0, s.tooManyTokens(i)
		}
	}
	return all, tokens, nil
}

func (s *server) tooManyTokens(textsThatFit int) error {
	message := fmt.Sprintf("input has more than the %d tokens that a request may have, and only its "+
		"first %d texts fit; send fewer in a request, or give the service a higher -max-tokens", s.maxTokens, textsThatFit)
	return serve.BadRequest(paramError{"input", "max_tokens_per_request", message})
}

// tooSlow is a 503 and not a 400, since it rests on a measurement, and another replica may be faster.
func (s *server) tooSlow(tokens int) error {
	err := fmt.Errorf("input has %d tokens, and this device is too slow for more than %d in a request; "+
		"send fewer, or give the service a longer -timeout", tokens, s.tokensInTime)
	return serve.ClientError{Status: http.StatusServiceUnavailable, Err: err}
}
