package main

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/clgo-dev/clgo/cl"
	"github.com/clgo-dev/clgo/examples/search/vectors"
	"github.com/clgo-dev/clgo/internal/check"
)

// newBatcher shards the set in three on one device. It is not running yet.
func newBatcher(t *testing.T, set vectors.Set, backlog int) *batcher {
	d := check.Must(cl.FindDevice(""))
	return &batcher{check.Must(newIndex(t.Context(), []*cl.Device{d, d, d}, set)), time.Minute, make(chan *query, backlog)}
}

func ask(b *batcher, method, path, body string) *httptest.ResponseRecorder {
	w := httptest.NewRecorder()
	b.routes().ServeHTTP(w, httptest.NewRequest(method, path, strings.NewReader(body)))
	return w
}

func TestConcurrentQueriesAgreeWithBruteForce(t *testing.T) {
	for _, rows := range []int{2, 5003} {
		set, queries := vectors.Random(1, rows, 33), vectors.Random(2, 100, 33)
		b := newBatcher(t, set, 100)
		go b.run(t.Context())
		var wg sync.WaitGroup
		for i := range queries.Rows {
			wg.Go(func() {
				w := ask(b, "POST", "/search", string(check.Must(json.Marshal(map[string]any{"vector": queries.Row(i), "k": i + 1}))))
				var answer struct{ Matches []vectors.Match }
				if err := errors.Join(json.Unmarshal(w.Body.Bytes(), &answer), set.Verify(queries.Row(i), i+1, answer.Matches)); err != nil {
					t.Error(w.Code, err)
				}
			})
		}
		wg.Wait()
	}
}

func TestRefusalsNameTheirCause(t *testing.T) {
	b := newBatcher(t, vectors.Random(1, 10, 2), 1)
	b.timeout = time.Millisecond
	for _, c := range [][2]string{
		{`hello`, "400 the body is not JSON"},
		{`{"vektor": [1, 2]}`, `unknown field "vektor"`},
		{`{"vector": [1]}`, "400 the vector has 1 elements, and needs 2"},
		{`{"vector": [0, 0]}`, "400 the vector is zero"},
		{`{"vector": [1e99, 0]}`, "400"},
		{`{"vector": [1, 2], "k": 0}`, "400 k is 0"},
		{`{"vector": [` + strings.Repeat("1,", 1000), "413 the request exceeds"},
		{`{"vector": [1, 2]}`, "504 no answer within 1ms"}, // and it stays in the backlog
		{`{"vector": [1, 2]}`, "503 too many"},
	} {
		w := ask(b, "POST", "/search", c[0])
		check.Fails(t, fmt.Errorf("%d %s", w.Code, w.Body), nil, c[1])
	}
	check.Fails(t, errors.New(ask(b, "GET", "/metrics", "").Body.String()), nil, `clgo_handles{kind="queue"}`, `seconds_count{code="503"}`)
	check.Equal(t, ask(b, "GET", "/healthz", "").Code, http.StatusOK)
	b.index.shards[1].context.Release()
	check.Equal(t, ask(b, "GET", "/healthz", "").Code, http.StatusServiceUnavailable)
}

func TestSIGTERMEndsTheServiceCleanly(t *testing.T) {
	if os.Getenv("SEARCH_CHILD") != "" {
		*address, *rows, *dim = "127.0.0.1:0", 10, 2
		check.OK(t, run())
		return
	}
	child := exec.CommandContext(t.Context(), os.Args[0], "-test.run=SIGTERM")
	child.Env = append(os.Environ(), "SEARCH_CHILD=1")
	log := bufio.NewReader(check.Must(child.StderrPipe()))
	check.OK(t, child.Start())
	_, url, _ := strings.Cut(strings.TrimSpace(check.Must(log.ReadString('\n'))), "listening on ")
	response := check.Must(http.Post(url+"/search", "application/json", strings.NewReader(`{"vector": [1, 2]}`)))
	check.Equal(t, response.StatusCode, http.StatusOK)
	check.OK(t, errors.Join(response.Body.Close(), child.Process.Signal(syscall.SIGTERM), child.Wait()))
}
