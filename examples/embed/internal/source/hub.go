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
		return &Source{locate: m.locate, cached: true}, nil
	}
	err = m.explain(ctx, err)
	if commit, noteErr := os.ReadFile(commitNote(m.cache)); noteErr == nil {
		return inSnapshot(m.cache, string(commit), err), nil
	}
	// A wrong name should leave no empty folders. Remove spares those that hold something.
	os.Remove(filepath.Join(m.cache, "info"))
	os.Remove(m.cache)
	return nil, err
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
	go func() { done <- m.downloadList() }()
	select {
	case err := <-done:
		return err
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(listTimeout):
		return fmt.Errorf("no answer in %v; check the network", listTimeout)
	}
}

// downloadList removes a reply that is not a list of files, such as a network's page for signing in.
// The library saves any reply before it looks at it, and would never ask again.
func (m *hubModel) downloadList() error {
	err := m.repo.DownloadInfo(false)
	unreadable := err != nil && strings.Contains(err.Error(), "failed to parse info")
	noCommit := err == nil && m.repo.Info().CommitHash == ""
	if unreadable || noCommit {
		os.Remove(filepath.Join(m.cache, "info", "main"))
		return errors.New("the reply is not a list of files; check whether the network needs you to sign in, and try again")
	}
	return err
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
	noteCommit(m.cache, m.repo.Info().CommitHash)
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
