package serve

import (
	"log"
	"sync"
	"time"
)

// A failureLog logs the causes of the service's own failures. It writes at most a line a second,
// since a broken device fails every request.
type failureLog struct {
	mu    sync.Mutex
	next  time.Time // when it may write again
	total int
}

func (l *failureLog) add(cause error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.total++
	if time.Now().Before(l.next) {
		return
	}
	l.next = time.Now().Add(time.Second)
	log.Printf("a request failed with status 500 (%d so far): %v", l.total, cause)
}
