package serve

import (
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/clgo-dev/clgo/internal/check"
)

func TestARefusalIsWholeBeforeItsConnectionRests(t *testing.T) {
	s := newTestService(limitsAt(ms), nil)
	handler := s.Routes("POST /", func(http.ResponseWriter, *http.Request) error { return errOverloaded })
	w := httptest.NewRecorder()
	handler.ServeHTTP(w, httptest.NewRequest("POST", "/", nil))
	check.Equal(t, w.Flushed, true)
	check.Equal(t, w.Code, http.StatusServiceUnavailable)
	check.Equal(t, w.Result().ContentLength, int64(w.Body.Len()))
	check.Equal(t, s.refuser.resting.Load(), 0)
}

func TestRetryAfterGrowsWithTheCrowd(t *testing.T) {
	for resting, want := range map[int64]string{0: "1", 499: "1", 500: "2", 1900: "4", 1e6: "10"} {
		var f refuser
		f.resting.Store(resting)
		w := httptest.NewRecorder()
		f.setRetryAfter(w)
		check.Equal(t, w.Header().Get("Retry-After"), want)
	}
}
