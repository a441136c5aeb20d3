package main

import (
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/clgo-dev/clgo/internal/check"
)

func TestARefusalIsWholeBeforeItsConnectionRests(t *testing.T) {
	var f refuser
	handler := f.restAfter(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { f.refuse(w) }))
	w := httptest.NewRecorder()
	handler.ServeHTTP(w, httptest.NewRequest("POST", "/search", nil))
	check.Equal(t, w.Flushed, true)
	check.Equal(t, w.Code, http.StatusServiceUnavailable)
	check.Equal(t, w.Result().ContentLength, int64(w.Body.Len()))
	check.Equal(t, f.resting.Load(), 0)
}

func TestRetryAfterGrowsWithTheCrowd(t *testing.T) {
	for resting, want := range map[int64]string{0: "1", 499: "1", 500: "2", 1900: "4", 1e6: "10"} {
		var f refuser
		f.resting.Store(resting)
		w := httptest.NewRecorder()
		f.refuse(w)
		check.Equal(t, w.Header().Get("Retry-After"), want)
	}
}
