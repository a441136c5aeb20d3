package source

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gomlx/go-huggingface/hub"
)

// listTimeout is how long Hugging Face may take to list a model's files.
var listTimeout = 15 * time.Second

// A hubModel downloads each file into Hugging Face's usual cache, unless it is there.
type hubModel struct {
	repo     *hub.Repo
	cache    string // the model's own folder in the cache
	offline  bool
	progress io.Writer
}

func onHub(ctx context.Context, name string, progress io.Writer) (*Source, error) {
	if !strings.Contains(name, "/") {
		name = "sentence-transformers/" + name
	}
	m := &hubModel{
		repo:     hub.New(name).WithCacheDir(cacheFolder()).WithProgressBar(false),
		offline:  slices.Contains([]string{"1", "on", "yes", "true"}, strings.ToLower(os.Getenv("HF_HUB_OFFLINE"))),
		progress: progress,
	}
	if m.offline {
		m.repo.WithEndpoint("offline:") // so every request fails before it is sent
	}
	var err error
	if m.cache, err = m.repo.CacheDir(); err != nil {
		return nil, err
	}
	err = m.list(ctx)
	if err == nil {
		return &Source{m.locate}, nil
	}
	err = m.explain(ctx, err)
	// Python's library keeps no list of the files, but it notes which commit it has downloaded.
	if commit, noteErr := os.ReadFile(filepath.Join(m.cache, "refs", "main")); noteErr == nil {
		return inSnapshot(filepath.Join(m.cache, "snapshots", string(commit)), err), nil
	}
	// A wrong name should leave no empty folders. Remove spares those that hold something.
	os.Remove(filepath.Join(m.cache, "info"))
	os.Remove(m.cache)
	return nil, err
}

// inSnapshot has only the files that are in the cache, because Hugging Face failed for a reason.
func inSnapshot(folder string, reason error) *Source {
	return &Source{func(_ context.Context, name string) (string, error) {
		path := filepath.Join(folder, name)
		if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
			return "", fmt.Errorf("%w in the cache: %w", fs.ErrNotExist, reason)
		}
		return path, nil
	}}
}

func cacheFolder() string {
	usual := hub.DefaultCacheDir()
	if home := os.Getenv("HF_HOME"); home != "" {
		usual = filepath.Join(home, "hub")
	}
	return cmp.Or(os.Getenv("HF_HUB_CACHE"), usual)
}

// list gets the list of the model's files, from the cache if it is there. The library takes no
// context for this, so a request that hangs is left behind.
func (m *hubModel) list(ctx context.Context) error {
	done := make(chan error, 1)
	go func() { done <- m.repo.DownloadInfo(false) }()
	select {
	case err := <-done:
		return err
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(listTimeout):
		return fmt.Errorf("no answer in %v; check the network", listTimeout)
	}
}

func (m *hubModel) locate(ctx context.Context, name string) (string, error) {
	files := m.repo.Info().Siblings
	i := slices.IndexFunc(files, func(file *hub.FileInfo) bool { return file != nil && file.Name == name })
	if i < 0 {
		return "", fs.ErrNotExist
	}
	if m.progress != nil {
		stop := showProgress(m.progress, name, files[i].Size, filepath.Join(m.cache, "blobs"))
		defer stop()
	}
	path, err := m.repo.DownloadFileCtx(ctx, name)
	if err != nil {
		return "", m.explain(ctx, err)
	}
	return path, nil
}

// explain says why a request failed. Its result is never fs.ErrNotExist, which would let an optional
// file pass for absent.
func (m *hubModel) explain(ctx context.Context, err error) error {
	var network *url.Error
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case m.offline:
		return errors.New("HF_HUB_OFFLINE forbids downloading it")
	case errors.As(err, &network):
		return fmt.Errorf("cannot reach Hugging Face; check the network: %v", network)
	}
	if _, answer, refused := strings.Cut(err.Error(), "bad status code "); refused {
		return fmt.Errorf("cannot download %s: Hugging Face answers %s", m.repo.ID, answer)
	}
	return fmt.Errorf("cannot download %s from Hugging Face: %v", m.repo.ID, err)
}
