package main

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"strings"
	"sync"
	"syscall"
	"testing"
	"testing/iotest"
	"time"

	"github.com/clgo-dev/clgo/examples/search/vectors"
	"github.com/clgo-dev/clgo/internal/check"
)

// idleServer shards the source in three on one device. It is not running yet.
func idleServer(t *testing.T, source vectors.Source, timeout time.Duration, backlog int) *server {
	d := smallDevice(1 << 27)
	x := check.Must(newIndex(t.Context(), []device{d, d, d}, asFloat32, source))
	return newServer(x, timeout, backlog, 0)
}

func ask(s *server, method, path, body string) *httptest.ResponseRecorder {
	w := httptest.NewRecorder()
	s.routes().ServeHTTP(w, httptest.NewRequest(method, path, strings.NewReader(body)))
	return w
}

func TestConcurrentQueriesAgreeWithBruteForce(t *testing.T) {
	for _, rows := range []int{2, 5003} {
		source := vectors.RandomSource{Seed: 1, Rows: rows, Dim: 33}
		queries := vectors.Random(2, 100, 33)
		answers := make([]vectors.Answer, queries.Rows)
		s := idleServer(t, source, time.Hour, 100)
		go s.Run(t.Context())
		var wg sync.WaitGroup
		for i := range queries.Rows {
			wg.Go(func() {
				w := ask(s, "POST", "/search", string(check.Must(json.Marshal(map[string]any{"vector": queries.Row(i), "k": i + 1}))))
				answers[i] = vectors.Answer{Query: queries.Row(i), K: i + 1}
				if err := json.Unmarshal(w.Body.Bytes(), &answers[i]); err != nil {
					t.Error(w.Code, w.Body)
				}
			})
		}
		wg.Wait()
		check.OK(t, vectors.Verify(source, answers...))
	}
}

var tenPairs = vectors.RandomSource{Seed: 1, Rows: 10, Dim: 2}

func TestRefusalsNameTheirCause(t *testing.T) {
	s := idleServer(t, tenPairs, time.Millisecond, 1)
	for _, c := range [][2]string{
		{`hello`, "400 the body is not JSON"},
		{`{"vektor": [1, 2]}`, `unknown field "vektor"`},
		{`{"vector": [1]}`, "400 the vector has 1 elements, and needs 2"},
		{`{"vector": [0, 0]}`, "400 the vector is zero"},
		{`{"vector": [1, 2]} and more`, `400 the body has trailing text after the JSON: "and more"`},
		{`{"vector": [1, 2]}}`, "400 the body has trailing text"},
		{`{"vector": [1, 2]}{"vector": [1, 2]}`, "400 the body has trailing text"},
		{`{"vector": [1, 2], "k": 0}`, "400 k is 0"},
		{`{"vector": [` + strings.Repeat("1,", 1000), "413 the request exceeds"},
		{`{"vector": [1, 2]}`, "504 no answer within 1ms"}, // and it stays in the backlog
		{`{"vector": [1, 2]}`, "503 too many queries are waiting"},
		{`hello`, "503 too many"}, // it is not even decoded
	} {
		w := ask(s, "POST", "/search", c[0])
		check.Fails(t, fmt.Errorf("%d %s", w.Code, w.Body), nil, c[1])
	}
	check.Fails(t, errors.New(ask(s, "GET", "/metrics", "").Body.String()), nil, `clgo_handles{kind="queue"}`, `seconds_count{code="503"}`)
	check.Equal(t, ask(s, "GET", "/healthz", "").Code, http.StatusOK)
	s.index.shards[1].context.Release()
	check.Equal(t, ask(s, "GET", "/healthz", "").Code, http.StatusServiceUnavailable)
}

func TestEveryElementMustBeANumber(t *testing.T) {
	s := idleServer(t, tenPairs, time.Hour, 1)
	for _, element := range []string{`null`, `"2"`, `"NaN"`, `true`, `[2]`, `{}`, `1e99`, `-1e999`} {
		w := ask(s, "POST", "/search", `{"vector": [1, `+element+`]}`)
		check.Equal(t, w.Code, http.StatusBadRequest)
		check.Fails(t, errors.New(w.Body.String()), nil, "the vector holds "+element)
	}
}

func TestAQuerysScaleDoesNotMatter(t *testing.T) {
	for _, elements := range []string{"3, 4", "3e37, 4e37", "3e-45, 4e-45", "3e-300, 4e-300"} {
		vector, k, err := parse([]byte(`{"vector": [`+elements+"]}\r\n"), 2)
		check.OK(t, err)
		check.Equal(t, vector, []float32{0.6, 0.8})
		check.Equal(t, k, 10)
	}
}

func TestAHangUpIsNotTheServersError(t *testing.T) {
	s := idleServer(t, tenPairs, time.Hour, 1)
	ctx, hangUp := context.WithCancel(t.Context())
	hangUp()
	whileSending := iotest.ErrReader(io.ErrUnexpectedEOF)
	whileWaiting := strings.NewReader(`{"vector": [1, 2]}`)
	for _, body := range []io.Reader{whileSending, whileWaiting} {
		w := httptest.NewRecorder()
		s.routes().ServeHTTP(w, httptest.NewRequestWithContext(ctx, "POST", "/search", body))
		check.Equal(t, w.Code, 499)
	}
}

func TestSIGTERMEndsTheServiceCleanly(t *testing.T) {
	if os.Getenv("SEARCH_CHILD") != "" {
		*address, *rows, *dim, *timeout = "127.0.0.1:0", 10, 2, time.Minute
		check.OK(t, run())
		return
	}
	child := exec.CommandContext(t.Context(), os.Args[0], "-test.run=SIGTERM")
	child.Env = append(os.Environ(), "SEARCH_CHILD=1")
	log := bufio.NewScanner(check.Must(child.StderrPipe()))
	check.OK(t, child.Start())
	for log.Scan() && !strings.Contains(log.Text(), "listening on ") {
		t.Log(log.Text()) // some drivers print warnings
	}
	_, url, _ := strings.Cut(log.Text(), "listening on ")
	response := check.Must(http.Post(url+"/search", "application/json", strings.NewReader(`{"vector": [1, 2]}`)))
	check.Equal(t, response.StatusCode, http.StatusOK)
	check.OK(t, errors.Join(response.Body.Close(), child.Process.Signal(syscall.SIGTERM), child.Wait()))
}
