package main

import (
	"context"
	"net/http"
	"net/http/httptest"
	"testing"
	"testing/synctest"
	"time"

	"github.com/clgo-dev/clgo/internal/check"
)

// These tests run in synctest's bubble, whose clock moves only when every goroutine is waiting.

// postLater sends a request, and returns once it is waiting or has its answer.
func postLater(routes http.Handler, body string) <-chan *httptest.ResponseRecorder {
	answer := make(chan *httptest.ResponseRecorder, 1)
	go func() { answer <- post(routes, body) }()
	synctest.Wait()
	return answer
}

// A slowModel takes a fixed time for a batch, and some more for each token.
type slowModel struct {
	fakeModel
	fixed, perToken time.Duration
}

func (m *slowModel) EmbedTokens(ctx context.Context, texts [][]int32) ([][]float32, error) {
	time.Sleep(m.fixed)
	for _, ids := range texts {
		time.Sleep(time.Duration(len(ids)) * m.perToken)
	}
	return m.fakeModel.EmbedTokens(ctx, texts)
}

func TestRequestsThatArriveDuringABatchFormTheNext(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		m := newGatedModel()
		routes := start(t, m, roomy)
		postLater(routes, `{"input": "a"}`)
		postLater(routes, `{"input": ["bbb", "c"]}`)
		last := postLater(routes, `{"input": "dd"}`)
		close(m.proceed)
		check.Equal(t, (<-last).Code, http.StatusOK)
		check.Equal(t, m.batchesSoFar(), [][]string{{"a"}, {"c", "bbb", "dd"}})
	})
}

func TestAVectorThatIsNotFiniteFailsOnlyItsOwnRequest(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		m := newGatedModel()
		routes := start(t, m, roomy)
		postLater(routes, `{"input": "a"}`)
		bad := postLater(routes, `{"input": ["bbb", "!"]}`)
		good := postLater(routes, `{"input": "c"}`)
		close(m.proceed)
		checkError(t, <-bad, "500 server_error <nil> <nil>: input[1]: the model gave a vector that is not finite")
		check.Equal(t, (<-good).Code, http.StatusOK)
		check.Equal(t, m.batchesSoFar()[1], []string{"!", "bbb", "c"})
	})
}

func TestOverloadAndDeadlines(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		routes := start(t, newGatedModel(), newLimits(time.Second, 1, time.Microsecond))
		running := postLater(routes, `{"input": "a"}`)
		waiting := postLater(routes, `{"input": "b"}`)
		refused := post(routes, `{"input": "c"}`)
		checkError(t, refused, "503 server_error <nil> <nil>: too many requests are waiting")
		check.Equal(t, refused.Header().Get("Retry-After"), "1")
		checkError(t, <-running, "504 server_error <nil> <nil>: no answer within 1s")
		check.Equal(t, (<-waiting).Code >= http.StatusServiceUnavailable, true)
	})
}

func TestTheLargestRequestIsAnsweredAndSmallOnesPassIt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		m := &slowModel{perToken: 5 * time.Millisecond}
		routes := start(t, m, newLimits(time.Minute, 100, m.perToken)) // there is time for 9,600 tokens
		checkError(t, post(routes, inputOf(601, "abcdefgh")),
			"503 server_error <nil> <nil>: input has 4808 tokens, and this device is too slow for more than 4800")

		large := postLater(routes, inputOf(600, "abcdefgh"))
		for len(large) == 0 {
			before := len(m.batchesSoFar())
			check.Equal(t, post(routes, `{"input": ["small", "request"]}`).Code, http.StatusOK)
			check.Equal(t, len(m.batchesSoFar())-before <= 2, true)
		}
		check.Equal(t, (<-large).Code, http.StatusOK)
	})
}

func TestTheStatedLimitDoesNotDependOnThePace(t *testing.T) {
	for _, perToken := range []time.Duration{time.Nanosecond, time.Hour} {
		s := newServer(new(fakeModel), "fake", newLimits(time.Minute, 100, perToken), healthy)
		s.maxTokens = 80
		checkError(t, post(s.routes(), inputOf(11, "abcdefgh")),
			"400 invalid_request_error input max_tokens_per_request: input has more than the 80 tokens")
	}
}

func TestThePaceIsMeasuredOnAFullBatch(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		fast := &slowModel{fixed: 16384 * time.Microsecond}
		check.Equal(t, check.Must(measurePace(t.Context(), fast)), time.Microsecond)

		slow := &slowModel{perToken: time.Millisecond}
		check.Equal(t, check.Must(measurePace(t.Context(), slow)), time.Millisecond)
		batches := slow.batchesSoFar()
		check.Equal(t, len(batches[len(batches)-1]), 16) // their 128 tokens take over half of batchTime
	})
}
