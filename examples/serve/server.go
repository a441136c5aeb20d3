package serve

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"time"

	"github.com/prometheus/client_golang/prometheus/promhttp"
)

// Routes serves GET /healthz, GET /metrics, and a pattern such as "POST /search". The pattern's
// handler calls Process, and either writes an answer or returns an error, which gets its status here.
func (s *Service[Job, Result]) Routes(pattern string, handle func(http.ResponseWriter, *http.Request) error) *http.ServeMux {
	answer := func(w http.ResponseWriter, r *http.Request) {
		err := handle(w, r)
		if err == nil {
			return
		}
		if errors.Is(err, errOverloaded) {
			s.refuser.setRetryAfter(w)
		}
		status, shown := s.explain(r, err)
		if status == http.StatusInternalServerError {
			s.failures.add(err)
		}
		s.WriteError(w, status, shown)
	}
	timed := promhttp.InstrumentHandlerDuration(s.config.RequestSeconds, http.HandlerFunc(answer))
	mux := http.NewServeMux()
	mux.Handle(pattern, s.refuser.restAfter(timed))
	mux.Handle("GET /metrics", promhttp.Handler())
	mux.HandleFunc("GET /healthz", s.serveHealth)
	return mux
}

func (s *Service[Job, Result]) serveHealth(w http.ResponseWriter, _ *http.Request) {
	if err := s.config.Health(); err != nil {
		s.WriteError(w, http.StatusServiceUnavailable, err)
		return
	}
	fmt.Fprintln(w, "ok")
}

// Process reads a request's body, has decode turn it into jobs, and returns their results in the same
// order. If the body is at fault, decode returns a ClientError.
//
// It refuses before it decodes, because decoding is most of what a request costs the host. It reserves
// a place only once the body has arrived, so that slow senders cannot fill the queue.
func (s *Service[Job, Result]) Process(w http.ResponseWriter, r *http.Request, decode func(body []byte) ([]Job, error)) ([]Result, error) {
	if s.queue.full() {
		return nil, errOverloaded
	}
	jobs, err := s.readJobs(w, r, decode)
	if len(jobs) == 0 {
		return nil, err
	}
	return s.submit(r.Context(), jobs)
}

// readJobs holds room for the body until it has been decoded.
func (s *Service[Job, Result]) readJobs(w http.ResponseWriter, r *http.Request, decode func([]byte) ([]Job, error)) ([]Job, error) {
	b := &body{room: s.bodies, writer: w, source: http.MaxBytesReader(w, r.Body, s.config.BodyBytes)}
	defer b.release()
	data, err := io.ReadAll(b)
	if errors.Is(err, errOverloaded) {
		return nil, err
	}
	if err != nil {
		return nil, BadRequest(fmt.Errorf("reading the body: %w", err))
	}
	return s.reserveAndDecode(data, decode)
}

// reserveAndDecode keeps its place in the queue only if it returns some jobs. So not even a panic in
// decode, which the server survives, can use a place up.
func (s *Service[Job, Result]) reserveAndDecode(body []byte, decode func([]byte) ([]Job, error)) (jobs []Job, err error) {
	if !s.queue.reserve() {
		return nil, errOverloaded
	}
	defer func() {
		if len(jobs) == 0 {
			s.queue.unreserve()
		}
	}()
	jobs, err = decode(body)
	if err != nil {
		return nil, err
	}
	return jobs, nil
}

// Listen runs the service at an address until stopping ends. It then takes no new requests, and
// returns when those in progress have their answers.
func (s *Service[Job, Result]) Listen(stopping context.Context, address string, routes http.Handler) error {
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return err
	}
	running, stop := context.WithCancel(context.Background()) // it outlasts the shutdown, which waits for answers
	defer stop()
	go s.Run(running)

	server := &http.Server{
		Handler:      routes,
		ReadTimeout:  10 * time.Second,
		WriteTimeout: s.config.Timeout + 20*time.Second,
		IdleTimeout:  time.Minute,
	}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	log.Printf("listening on http://%s", listener.Addr())
	select {
	case err := <-failed:
		return err
	case <-stopping.Done():
	}
	ctx, cancel := context.WithTimeout(context.Background(), server.WriteTimeout)
	defer cancel()
	return server.Shutdown(ctx)
}
