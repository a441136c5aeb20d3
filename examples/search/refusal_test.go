package main

import (
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/clgo-dev/clgo/internal/check"
)

func TestARefusalIsWholeBeforeItsConnectionRests(t *testing.T) {
	handler := restAfterRefusals(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { refuse(w) }))
	w := httptest.NewRecorder()
	handler.ServeHTTP(w, httptest.NewRequest("POST", "/search", nil))
	check.Equal(t, w.Flushed, true)
	check.Equal(t, w.Code, http.StatusServiceUnavailable)
	check.Equal(t, w.Header().Get("Retry-After"), "1")
	check.Equal(t, w.Result().ContentLength, int64(w.Body.Len()))
}

func TestARestGrowsWithTheCrowdUpToRetryAfter(t *testing.T) {
	check.Equal(t, []time.Duration{restTime(1), restTime(100), restTime(1e6)}, []time.Duration{2 * ms, 200 * ms, time.Second})
}
