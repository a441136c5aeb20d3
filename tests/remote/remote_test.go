//go:build remote

// Package remote tests clgo on devices behind PoCL-Remote's servers. make test-remote runs it, in a
// network namespace of its own, because a server listens on every interface.
package remote

import (
	"bufio"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/clgo-dev/clgo/cl"
	"github.com/clgo-dev/clgo/cl/array"
	"github.com/clgo-dev/clgo/cl/cltest"
	"github.com/clgo-dev/clgo/internal/check"
	"github.com/clgo-dev/clgo/tests/driver"
)

// serve starts servers for the length of the test, and returns the variables that reach them.
func serve(t *testing.T, count int) []string {
	if os.Getenv("CLGO_TEST_NAMESPACE") == "" {
		t.Fatal("this needs a private network namespace: run make test-remote")
	}
	env := []string{"POCL_DEVICES=" + strings.TrimSpace(strings.Repeat("remote ", count))}
	for i := range count {
		nextPort += 10
		// The driver crashes if a server answers before the client's sending thread runs again, which
		// an idle one cannot force on it. See the limits in docs/service.md.
		server := exec.Command("chrt", "--idle", "0", "pocld", "-a", "127.0.0.1", "-p", fmt.Sprint(nextPort))
		check.OK(t, server.Start())
		t.Cleanup(func() { _, _ = server.Process.Kill(), server.Wait() })
		// A probing connection would count as a client.
		check.Eventually(t, "the server listens", func() bool {
			return strings.Contains(string(check.Must(os.ReadFile("/proc/net/tcp"))), fmt.Sprintf(":%04X ", nextPort))
		})
		env = append(env, fmt.Sprintf("POCL_REMOTE%d_PARAMETERS=127.0.0.1:%d/0", i, nextPort), fmt.Sprintf("SERVER%d=%d", i, server.Process.Pid))
	}
	time.Sleep(500 * time.Millisecond)
	return env
}

var nextPort = 11000

func TestBuffersLaunchesAndArrays(t *testing.T) {
	if !driver.InChild(t, func() []string { return serve(t, 1) }) {
		return
	}
	q := cltest.Open(t)
	k := check.Kernel(t, q, `kernel void k(global int *x, int a) { x[get_global_id(0)] += a; }`)
	for _, n := range []int{4, 1 << 20} {
		x := check.Own(cl.NewBuffer[int32](q.Context(), n))(t)
		check.OK(t, x.Write(t.Context(), q, 0, check.Count[int32](n)))
		check.OK(t, q.Launch(k, cl.Grid(n).Group(4), x, 1))
		check.Holds(t, q, x, check.Count[int32](n + 1)[1:]...)
	}

	s := check.Must(check.Own(array.NewEngine(q.Context()))(t).Begin(t.Context()))
	defer s.End()
	const n = 100000
	down := array.Range[int64](s, n-1, -1, n)
	_, best := array.TopK(s, down, 2, array.Ascending())
	m := array.From(s, []float32{1, 2, 3, 4}, 2, 2)
	check.Equal(t, check.Must(array.Sort(s, down).Read(s)), check.Count[int64](n))
	check.Equal(t, check.Must(array.Reduce(s, array.OpSum, down).Read(s)), []int64{n * (n - 1) / 2})
	check.Equal(t, check.Must(array.Scan(s, array.OpSum, down).Read(s))[n-1], n*(n-1)/2)
	check.Equal(t, check.Must(best.Read(s)), []int32{n - 1, n - 2})
	check.Equal(t, check.Must(array.MatMul(s, m, m).Read(s)), []float32{7, 10, 15, 22})
}

// search starts the search example, and returns a function that queries it.
func search(t *testing.T, env []string, args ...string) func() (int, []int) {
	service := exec.Command(os.Getenv("SEARCH"), append(args, "-listen", "127.0.0.1:0", "-rows", "5000", "-dim", "4")...)
	service.Env = append(os.Environ(), env...)
	log := bufio.NewScanner(check.Must(service.StderrPipe()))
	check.OK(t, service.Start())
	t.Cleanup(func() { _, _ = service.Process.Kill(), service.Wait() })
	for log.Scan() && !strings.Contains(log.Text(), "listening on ") {
		t.Log(log.Text())
	}
	_, url, started := strings.Cut(log.Text(), "listening on ")
	if !started {
		t.Fatal("the service ended before it listened")
	}
	go func() {
		for log.Scan() {
		}
	}()
	return func() (status int, indices []int) {
		response := check.Must(http.Post(url+"/search", "application/json", strings.NewReader(`{"vector": [1, -2, 3, 4], "k": 20}`)))
		defer response.Body.Close()
		var answer struct{ Matches []struct{ Index int } }
		_ = json.NewDecoder(response.Body).Decode(&answer) // an error's body is text
		for _, m := range answer.Matches {
			indices = append(indices, m.Index)
		}
		return response.StatusCode, indices
	}
}

func TestShardedSearchGivesTheLocalAnswersUntilAServerIsKilled(t *testing.T) {
	_, want := search(t, nil)()
	env := serve(t, 2)
	ask := search(t, env, "-devices", "0:0,0:1", "-timeout", "2s")
	status, got := ask()
	check.Equal(t, []any{status, len(got), got}, []any{200, 20, want})

	pid := check.Must(strconv.Atoi(strings.TrimPrefix(env[len(env)-1], "SERVER1=")))
	check.OK(t, syscall.Kill(pid, syscall.SIGKILL))
	for range 6 {
		status, _ = ask()
		check.Equal(t, status >= 500, true)
	}
}
