package serve

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/clgo-dev/clgo/internal/check"
)

func newTestService(limits Limits, run func(context.Context, []int) ([]int, error)) *Service[int, int] {
	metrics := Metrics{
		RequestSeconds: prometheus.NewHistogramVec(prometheus.HistogramOpts{Name: "seconds"}, []string{"code"}),
		BatchCosts:     prometheus.NewHistogram(prometheus.HistogramOpts{Name: "costs"}),
		CostLimit:      prometheus.NewGauge(prometheus.GaugeOpts{Name: "limit"}),
	}
	return New(Config[int, int]{Limits: limits, Metrics: metrics, Cost: ownCost, Batch: run})
}

// patient limits have room for one request, and a deadline that no test meets.
var patient = Limits{Timeout: time.Hour, Backlog: 1, BodyBytes: 100, BatchCost: 10}

func decodeNumbers(body []byte) (jobs []int, err error) {
	if err := json.Unmarshal(body, &jobs); err != nil {
		return nil, BadRequest(err)
	}
	return jobs, nil
}

func routesOf(s *Service[int, int], decode func([]byte) ([]int, error)) http.Handler {
	return s.Routes("POST /", func(w http.ResponseWriter, r *http.Request) error {
		results, err := s.Process(w, r, decode)
		if err == nil {
			fmt.Fprintln(w, results)
		}
		return err
	})
}

// summary is the status and the body of an answer.
func summary(w *httptest.ResponseRecorder) string {
	return fmt.Sprint(w.Code, " ", strings.TrimSpace(w.Body.String()))
}

func ask(s *Service[int, int], body string, decode func([]byte) ([]int, error)) string {
	w := httptest.NewRecorder()
	routesOf(s, decode).ServeHTTP(w, httptest.NewRequest("POST", "/", strings.NewReader(body)))
	return summary(w)
}

// squarer squares numbers, fails on a 7, and remembers its batches.
type squarer struct{ batches [][]int }

func (q *squarer) run(_ context.Context, jobs []int) (squares []int, err error) {
	q.batches = append(q.batches, jobs)
	for _, x := range jobs {
		if x == 7 {
			return nil, errors.New("seven is unlucky")
		}
		squares = append(squares, x*x)
	}
	return squares, nil
}

func TestALargeRequestIsAnsweredInOrderFromSeveralBatches(t *testing.T) {
	var q squarer
	s := newTestService(patient, q.run)
	go s.Run(t.Context())
	check.Equal(t, ask(s, "[4, 5, 6, 30, 1]", decodeNumbers), "200 [16 25 36 900 1]")
	check.Equal(t, q.batches, [][]int{{4, 5}, {6}, {30, 1}})
}

func TestAFailedBatchEndsTheRestOfItsRequests(t *testing.T) {
	var q squarer
	limits := patient
	limits.Backlog = 2
	s := newTestService(limits, q.run)
	go s.Run(t.Context())
	check.Equal(t, ask(s, "[9, 7, 2, 9, 9]", decodeNumbers), "500 seven is unlucky")
	check.Equal(t, ask(s, "[3]", decodeNumbers), "200 [9]")
	check.Equal(t, q.batches, [][]int{{9}, {7, 2}, {3}})
}

func TestARequestWithoutJobsGivesItsPlaceBack(t *testing.T) {
	s := newTestService(patient, nil)
	check.Equal(t, ask(s, "[]", decodeNumbers), "200 []")
	check.Equal(t, ask(s, "[", decodeNumbers), "400 unexpected end of JSON input")
	func() {
		defer func() { check.Equal(t, recover(), "a bug") }()
		ask(s, "[1]", func([]byte) ([]int, error) { panic("a bug") })
	}()
	check.Equal(t, s.queue.full(), false)
}
