package source

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// Python's library shares the cache, but keeps no list of a model's files. It notes which commit it has
// downloaded, and marks each file that it asked for and the model lacks.

// commitNote is the file that names the downloaded commit. cache is the model's own folder.
func commitNote(cache string) string { return filepath.Join(cache, "refs", "main") }

// noteCommit lets Python find the downloaded files offline. It leaves an earlier note alone, since Python
// may need more files of that commit than are downloaded here. A cache that is read-only is no error.
func noteCommit(cache, commit string) {
	note := commitNote(cache)
	if exists(note) {
		return
	}
	_ = os.MkdirAll(filepath.Dir(note), 0o755)
	_ = os.WriteFile(note, []byte(commit), 0o644)
}

// inSnapshot has only the files that are in the cache, because Hugging Face failed for a reason. A file
// that is neither there nor marked may hold settings that change the vectors, so it does not pass for
// absent. sentence-transformers asks for every optional file that is read here, so its cache is enough.
func inSnapshot(cache, commit string, reason error) *Source {
	locate := func(_ context.Context, name string) (string, error) {
		path := filepath.Join(cache, "snapshots", commit, name)
		switch {
		case exists(path):
			return path, nil
		case exists(filepath.Join(cache, ".no_exist", commit, name)):
			return "", fs.ErrNotExist
		}
		return "", fmt.Errorf("it is not in the cache, so load the model once with a network: %w", reason)
	}
	return &Source{locate: locate, cached: true}
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
