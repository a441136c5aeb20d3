package serve

import (
	"math"
	"net/http"
	"strconv"
	"sync/atomic"
	"time"
)

// A rest grows with the number of resting connections. That keeps their refusals to about 500 a
// second, until there are 5,000 of them.
const (
	restPerConnection = 2 * time.Millisecond
	maxRest           = 10 * time.Second
)

// A refuser keeps refusals from taking the processors that answers need. It sends each at once, and
// then lets the connection rest: its next request is not read yet. Retry-After covers the rest, so
// only a client that ignores it has to wait.
type refuser struct {
	resting atomic.Int64 // connections
}

func (f *refuser) restTime() time.Duration {
	return min(time.Duration(f.resting.Load()+1)*restPerConnection, maxRest)
}

// setRetryAfter marks a response as a refusal, and tells its client when to come back.
func (f *refuser) setRetryAfter(w http.ResponseWriter) {
	seconds := int(math.Ceil(f.restTime().Seconds()))
	w.Header().Set("Retry-After", strconv.Itoa(seconds))
}

// restAfter rests the connections that next refuses. It is a handler of its own so that the rest
// does not count in a request's measured time.
func (f *refuser) restAfter(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		next.ServeHTTP(w, r)
		if w.Header().Get("Retry-After") == "" {
			return
		}
		rested := time.After(f.restTime())
		f.resting.Add(1)
		defer f.resting.Add(-1)
		_ = http.NewResponseController(w).Flush() // the client may have gone
		select {
		case <-rested:
		case <-r.Context().Done():
		}
	})
}
