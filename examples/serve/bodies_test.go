package serve

import (
	"io"
	"net/http/httptest"
	"os"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/clgo-dev/clgo/internal/check"
)

// These tests run in synctest's bubble, whose clock moves only when every goroutine is waiting.

const overloaded = "503 too many requests are waiting"

// large is a request that needs 1,000 bytes of room.
var large = strings.Repeat(" ", freeBodyBytes+997) + "[3]"

// startWithRoom runs a service that has room for one large request and a half.
func startWithRoom(t *testing.T) *Service[int, int] {
	limits := patient
	limits.BodyBytes = 2 * freeBodyBytes
	s := newTestService(limits, new(squarer).run)
	s.bodies.free = 1500
	go s.Run(t.Context())
	return s
}

// A connection is a recorder whose read deadline ends a wait for the body.
type connection struct {
	*httptest.ResponseRecorder
	sender *io.PipeWriter
}

func (c connection) SetReadDeadline(time.Time) error {
	return c.sender.CloseWithError(os.ErrDeadlineExceeded)
}

// stall sends the start of a body, and returns once the service is waiting for the rest.
func stall(s *Service[int, int], start string) (rest io.Closer, answer <-chan string) {
	body, sender := io.Pipe()
	answered := make(chan string, 1)
	go func() {
		w := connection{httptest.NewRecorder(), sender}
		routesOf(s, decodeNumbers).ServeHTTP(w, httptest.NewRequest("POST", "/", body))
		answered <- summary(w.ResponseRecorder)
	}()
	check.Must(io.WriteString(sender, start))
	synctest.Wait()
	return sender, answered
}

func TestOnlyLargeBodiesAreRefusedWhileTheRoomIsTaken(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := startWithRoom(t)
		rest, answer := stall(s, large)
		check.Equal(t, ask(s, large, decodeNumbers), overloaded)
		check.Equal(t, ask(s, large[1000:], decodeNumbers), "200 [9]")
		check.OK(t, rest.Close())
		check.Equal(t, <-answer, "200 [9]")
		check.Equal(t, s.bodies.free, 1500)
	})
}

func TestASlowSenderLosesItsRoomOnlyWhenAnotherNeedsIt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := startWithRoom(t)
		_, answer := stall(s, large)
		time.Sleep(2 * slowBodyTime)
		check.Equal(t, ask(s, large[500:], decodeNumbers), "200 [9]")
		check.Equal(t, len(answer), 0)
		check.Equal(t, ask(s, large, decodeNumbers), "200 [9]")
		check.Equal(t, <-answer, overloaded)
		check.Equal(t, s.bodies.free, 1500)
	})
}

func TestABodyKeepsItsRoomWhileItIsDecoded(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := startWithRoom(t)
		s.queue.backlog = 2
		answer := ask(s, large, func([]byte) ([]int, error) {
			time.Sleep(2 * slowBodyTime)
			check.Equal(t, ask(s, large, decodeNumbers), overloaded)
			return decodeNumbers([]byte("["))
		})
		check.Equal(t, answer, "400 unexpected end of JSON input")
		check.Equal(t, s.bodies.free, 1500)
	})
}
