package main

import (
	"fmt"
	"net/http"
	"strconv"
	"sync/atomic"
	"time"
)

const (
	retryAfter = time.Second

	// restPerConnection lets clients that ignore Retry-After cause about 500 refusals a second.
	restPerConnection = 2 * time.Millisecond
)

// refuse writes a 503. It states the length, so that the client has the whole response before the
// handler returns.
func refuse(w http.ResponseWriter) {
	text := fmt.Sprintln(errOverloaded)
	w.Header().Set("Retry-After", strconv.Itoa(int(retryAfter.Seconds())))
	w.Header().Set("Content-Type", "text/plain; charset=utf-8")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.Header().Set("Content-Length", strconv.Itoa(len(text)))
	w.WriteHeader(http.StatusServiceUnavailable)
	fmt.Fprint(w, text)
}

// restAfterRefusals sends a refusal at once, and then waits before its connection is read again.
// Otherwise clients that ask again without a pause would spend all the processors on refusals.
func restAfterRefusals(next http.Handler) http.Handler {
	var resting atomic.Int64
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		next.ServeHTTP(w, r)
		if w.Header().Get("Retry-After") == "" {
			return
		}
		_ = http.NewResponseController(w).Flush() // the client may have gone
		connections := resting.Add(1)
		defer resting.Add(-1)
		select {
		case <-time.After(restTime(connections)):
		case <-r.Context().Done():
		}
	})
}

// restTime grows with the number of resting connections, which keeps their rate of requests steady.
// A client that heeds Retry-After never notices it.
func restTime(connections int64) time.Duration {
	return min(time.Duration(connections)*restPerConnection, retryAfter)
}
