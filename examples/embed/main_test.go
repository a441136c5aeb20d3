package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"math"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/clgo-dev/clgo/examples/embed/internal/tiny"
	"github.com/clgo-dev/clgo/internal/check"
)

// TestMain makes the test program into embed itself when it is started by command.
func TestMain(m *testing.M) {
	if os.Getenv("EMBED_CHILD") != "" {
		main()
		return
	}
	m.Run()
}

func command(t *testing.T, args ...string) *exec.Cmd {
	child := exec.CommandContext(t.Context(), check.Must(os.Executable()), args...)
	child.Env = append(os.Environ(), "EMBED_CHILD=1")
	return child
}

// startService runs embed on a free port, and returns its address once it listens.
func startService(t *testing.T, args ...string) (child *exec.Cmd, address string) {
	child = command(t, append(args, "-listen", "127.0.0.1:0")...)
	log := bufio.NewScanner(check.Must(child.StderrPipe()))
	check.OK(t, child.Start())
	for log.Scan() {
		if _, address, found := strings.Cut(log.Text(), "listening on http://"); found {
			return child, address
		}
		t.Log(log.Text())
	}
	t.Fatal("the service ended: ", child.Wait())
	return nil, ""
}

// postAcrossShutdown sends SIGTERM when the service has begun to read a request, and the rest of the
// request when the port has closed.
func postAcrossShutdown(t *testing.T, child *exec.Cmd, address string, body []byte) *http.Response {
	connection := check.Must(net.Dial("tcp", address))
	t.Cleanup(func() { connection.Close() })
	replies := bufio.NewReader(connection)
	fmt.Fprintf(connection, "POST /v1/embeddings HTTP/1.1\r\nHost: embed\r\nExpect: 100-continue\r\nContent-Length: %d\r\n\r\n", len(body))
	check.Equal(t, check.Must(http.ReadResponse(replies, nil)).StatusCode, http.StatusContinue)
	check.OK(t, child.Process.Signal(syscall.SIGTERM))
	check.Eventually(t, "the port closes", func() bool {
		other, err := net.Dial("tcp", address)
		if err == nil {
			other.Close()
		}
		return err != nil
	})
	check.Must(connection.Write(body))
	return check.Must(http.ReadResponse(replies, nil))
}

func TestTheServiceAgreesWithAFileAndAnswersAcrossSIGTERM(t *testing.T) {
	folder := tiny.Write(t)
	texts := []string{"the cat sat on the mat", "dog", strings.Repeat("too long ", 50), "日本 café"}
	writeTexts(t, strings.Join(texts, "\n"))
	printed, err := command(t, "-model", folder, "texts.txt").CombinedOutput()
	check.Fails(t, fmt.Errorf("%s%v", printed, err), nil, "wrote 4 vectors of 32 elements to texts.npy\n<nil>")
	fromFile := readRows(t, "texts.npy", tiny.Dim)

	child, address := startService(t, "-model", folder)
	body := check.Must(json.Marshal(map[string]any{"input": texts, "model": filepath.Base(folder)}))
	reply := postAcrossShutdown(t, child, address, body)
	var answer struct {
		Data []struct{ Embedding []float32 }
	}
	check.OK(t, json.NewDecoder(reply.Body).Decode(&answer))
	check.OK(t, child.Wait())

	check.Equal(t, len(answer.Data), len(texts))
	for row, item := range answer.Data {
		for i, want := range fromFile[row] {
			if got := item.Embedding[i]; math.Abs(float64(got-want)) > 1e-5 {
				t.Fatalf("element %d of text %d is %v from the service, and %v in the file", i, row, got, want)
			}
		}
	}
}

func TestFlagsThatWouldBeIgnoredAreRefused(t *testing.T) {
	writeTexts(t, "")
	for _, c := range [][2]string{
		{"texts.txt -out a.npy", "give one text file, after the flags"},
		{"-out a.npy", "-out needs a text file"},
		{"-listen 127.0.0.1:0 texts.txt", "are for the service"},
		{"-timeout 0", "must be positive"},
		{"-max-tokens 0", "must be positive"},
	} {
		args := append([]string{"-model", "."}, strings.Fields(c[0])...) // an empty folder, so nothing could start
		printed, err := command(t, args...).CombinedOutput()
		check.Fails(t, fmt.Errorf("%s%v", printed, err), nil, c[1], "exit status 2")
	}
}

func TestABusyPortIsReportedBeforeTheModelLoads(t *testing.T) {
	busy := check.Must(net.Listen("tcp", "127.0.0.1:0"))
	defer busy.Close()
	printed, err := command(t, "-model", t.TempDir(), "-listen", busy.Addr().String()).CombinedOutput()
	check.Fails(t, fmt.Errorf("%s%v", printed, err), nil, "embed: listen tcp", "exit status 1")
}
