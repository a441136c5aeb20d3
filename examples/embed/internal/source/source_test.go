package source

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/clgo-dev/clgo/examples/embed/internal/tiny"
	"github.com/clgo-dev/clgo/internal/check"
)

const (
	model  = "sentence-transformers/small"
	commit = "0123456789012345678901234567890123456789"
)

var content = map[string]string{"config.json": "{}", "pooling/config.json": "[]", "weights": strings.Repeat("w", 2000)}

// startHub stands in for Hugging Face, with one model, and gives the test an empty cache. intercept
// sees each request first, and reports whether it has answered it.
func startHub(t *testing.T, intercept func(http.ResponseWriter, *http.Request) bool) (server *httptest.Server, cache string) {
	mux := http.NewServeMux()
	mux.HandleFunc("/api/models/"+model+"/revision/main", func(w http.ResponseWriter, r *http.Request) {
		var files []tiny.Object
		for name, data := range content {
			files = append(files, tiny.Object{"rfilename": name, "size": len(data)})
		}
		json.NewEncoder(w).Encode(tiny.Object{"sha": commit, "siblings": files})
	})
	mux.HandleFunc("/"+model+"/resolve/"+commit+"/{name...}", func(w http.ResponseWriter, r *http.Request) {
		data := content[r.PathValue("name")]
		w.Header().Set("ETag", fmt.Sprintf(`"%x"`, sha256.Sum256([]byte(data))))
		http.ServeContent(w, r, "", time.Time{}, strings.NewReader(data))
	})
	server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if intercept == nil || !intercept(w, r) {
			mux.ServeHTTP(w, r)
		}
	}))
	t.Cleanup(server.Close)
	home := t.TempDir()
	t.Setenv("HF_ENDPOINT", server.URL)
	t.Setenv("HF_HOME", home)
	t.Setenv("HF_HUB_CACHE", "")
	t.Setenv("HF_HUB_OFFLINE", "")
	t.Setenv("HF_TOKEN", "")
	return server, filepath.Join(home, "hub", "models--sentence-transformers--small")
}

func read(ctx context.Context, nameOrFolder, name string) ([]byte, error) {
	files, err := Open(ctx, nameOrFolder, nil)
	if err != nil {
		return nil, err
	}
	return files.Read(ctx, name)
}

func wantFile(t *testing.T, nameOrFolder, name string) {
	t.Helper()
	if data, err := read(t.Context(), nameOrFolder, name); err != nil || string(data) != content[name] {
		t.Errorf("%s of %s: got %q and %v", name, nameOrFolder, data, err)
	}
}

func wantError(t *testing.T, nameOrFolder, name, want string) {
	t.Helper()
	if _, err := read(t.Context(), nameOrFolder, name); err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("%s of %s: got %v, want an error with %q", name, nameOrFolder, err, want)
	}
}

func TestOnlyWhatIsReadGoesToTheCache(t *testing.T) {
	server, cache := startHub(t, nil)
	wantFile(t, model, "pooling/config.json")
	wantFile(t, "small", "config.json")
	wantFile(t, filepath.Join(cache, "snapshots", commit), "config.json")

	server.Close()
	wantFile(t, model, "pooling/config.json")
	wantError(t, model, "weights", "weights: cannot reach Hugging Face")
	if _, err := read(t.Context(), model, "absent.json"); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a file that the model lacks: got %v", err)
	}
}

func TestTheCacheAndTheTokenOfTheEnvironment(t *testing.T) {
	startHub(t, func(w http.ResponseWriter, r *http.Request) bool {
		refused := r.Header.Get("Authorization") != "Bearer key"
		if refused {
			w.WriteHeader(http.StatusUnauthorized)
		}
		return refused
	})
	cache := t.TempDir()
	t.Setenv("HF_HUB_CACHE", cache)
	wantError(t, model, "weights", "HF_TOKEN")
	t.Setenv("HF_TOKEN", "key")
	wantFile(t, model, "weights")
	wantFile(t, filepath.Join(cache, "models--sentence-transformers--small", "snapshots", commit), "weights")
}

func TestOfflineTakesOnlyTheCache(t *testing.T) {
	startHub(t, nil)
	t.Setenv("HF_HUB_OFFLINE", "1")
	wantError(t, model, "config.json", "HF_HUB_OFFLINE")
	t.Setenv("HF_HUB_OFFLINE", "0")
	wantFile(t, model, "config.json")
	t.Setenv("HF_HUB_OFFLINE", "TRUE")
	wantFile(t, model, "config.json")
	wantError(t, model, "weights", "HF_HUB_OFFLINE")
}

func TestPythonsCacheNeedsNoNetwork(t *testing.T) {
	server, cache := startHub(t, nil)
	server.Close()
	wantError(t, model, "config.json", "cannot reach Hugging Face")
	tiny.WriteFile(t, cache, "refs/main", []byte(commit))
	tiny.WriteFile(t, cache, "snapshots/"+commit+"/config.json", []byte(content["config.json"]))
	wantFile(t, model, "config.json")

	files := check.Must(Open(t.Context(), model, nil))
	err := files.ReadOptionalJSON(t.Context(), "optional.json", new(any))
	check.Fails(t, err, nil, "optional.json: it is not in the cache", "cannot reach Hugging Face")
	tiny.WriteFile(t, cache, ".no_exist/"+commit+"/optional.json", nil)
	check.OK(t, files.ReadOptionalJSON(t.Context(), "optional.json", new(any)))
}

func TestTheCommitIsNotedForPythonUnlessItHasANote(t *testing.T) {
	_, cache := startHub(t, nil)
	note := filepath.Join(cache, "refs", "main")
	wantFile(t, model, "config.json")
	check.Equal(t, string(check.Must(os.ReadFile(note))), commit)
	tiny.WriteFile(t, cache, "refs/main", []byte("another"))
	wantFile(t, model, "weights")
	check.Equal(t, string(check.Must(os.ReadFile(note))), "another")
}

func TestAReplyThatIsNoListIsNotKept(t *testing.T) {
	for _, reply := range []string{"<html>Sign in</html>", `{"error": "sign in"}`, ""} {
		var signedIn atomic.Bool
		startHub(t, func(w http.ResponseWriter, _ *http.Request) bool {
			if signedIn.Load() {
				return false
			}
			fmt.Fprint(w, reply)
			return true
		})
		wantError(t, model, "config.json", "the reply is not a list of files")
		signedIn.Store(true)
		wantFile(t, model, "config.json")
	}
}

func TestDeletingTheNamedFileMendsADamagedCache(t *testing.T) {
	_, cache := startHub(t, nil)
	wantFile(t, model, "config.json")
	tiny.WriteFile(t, cache, "snapshots/"+commit+"/config.json", []byte("{"))
	err := check.Must(Open(t.Context(), model, nil)).ReadJSON(t.Context(), "config.json", new(any))
	_, advice, _ := strings.Cut(fmt.Sprint(err), "; delete ")
	check.OK(t, os.Remove(strings.TrimSuffix(advice, ", and it will be downloaded again")))
	wantFile(t, model, "config.json")
}

func TestASilentHubDoesNotHang(t *testing.T) {
	done := make(chan struct{})
	defer close(done)
	startHub(t, func(w http.ResponseWriter, r *http.Request) bool {
		<-done
		w.WriteHeader(http.StatusGatewayTimeout)
		return true
	})
	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
	defer cancel()
	if _, err := read(ctx, model, "weights"); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v, want the context's error", err)
	}
	defer func(usual time.Duration) { listTimeout = usual }(listTimeout)
	listTimeout = 20 * time.Millisecond
	wantError(t, "other", "weights", "no answer in 20ms")
}

func TestABrokenDownloadIsNotKept(t *testing.T) {
	broken := make(chan bool, 1)
	broken <- true
	startHub(t, func(w http.ResponseWriter, r *http.Request) bool {
		if r.Method != http.MethodGet || !strings.HasSuffix(r.URL.Path, "weights") || len(broken) == 0 {
			return false
		}
		w.Header().Set("Content-Length", "2000")
		w.Write([]byte("ww"))
		return <-broken
	})
	wantError(t, model, "weights", "incomplete")
	wantFile(t, model, "weights")
}

// A watcher calls seen when a text is written to it.
type watcher struct {
	text string
	seen func()
}

func (w watcher) Write(data []byte) (int, error) {
	if bytes.Contains(data, []byte(w.text)) {
		w.seen()
	}
	return len(data), nil
}

func TestProgressShowsHowMuchHasArrived(t *testing.T) {
	waiting, seen := context.WithTimeout(t.Context(), 10*time.Second)
	defer seen()
	startHub(t, func(w http.ResponseWriter, r *http.Request) bool {
		if r.Method != http.MethodGet || !strings.HasSuffix(r.URL.Path, "weights") {
			return false
		}
		w.Write([]byte(content["weights"][:1000]))
		w.(http.Flusher).Flush()
		<-waiting.Done()
		w.Write([]byte(content["weights"][1000:]))
		return true
	})
	files, err := Open(t.Context(), model, watcher{"downloading weights  50%", seen})
	if err != nil {
		t.Fatal(err)
	}
	if _, err := files.Read(t.Context(), "weights"); err != nil {
		t.Fatal(err)
	}
	if waiting.Err() != context.Canceled {
		t.Error("no bar showed half of the file")
	}
}

func TestWrongNames(t *testing.T) {
	_, cache := startHub(t, nil)
	folder := tiny.Write(t)
	wantError(t, "", "config.json", "there is no such folder")
	wantError(t, folder+"x", "config.json", "there is no such folder")
	wantError(t, "models/smal", "config.json", "there is no such folder, and no such model in the cache: cannot download")
	wantError(t, "smal", "config.json", "sentence-transformers/smal: Hugging Face answers 404")
	if left, err := os.ReadDir(filepath.Dir(cache)); err != nil || len(left) != 0 {
		t.Errorf("the cache holds %v; %v", left, err)
	}
	wantError(t, filepath.Join(folder, "config.json"), "config.json", "name the model's folder")
	wantError(t, folder, "absent.json", "absent.json: file does not exist")
	wantError(t, folder, "../config.json", "outside the model's folder")
}
