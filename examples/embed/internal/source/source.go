// Package source reads the files of a model, from a folder or from Hugging Face.
package source

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
)

// A Source is where a model's files come from.
type Source struct {
	// locate returns the path of a file on this machine, after downloading it if need be.
	locate func(ctx context.Context, name string) (string, error)
	cached bool // whether the files are in Hugging Face's cache, and so can be downloaded again
}

// hubName matches "model" and "owner/model".
var hubName = regexp.MustCompile(`^\w[\w.-]*(/\w[\w.-]*)?$`)

// Open takes a folder if there is one of that name, and otherwise a model on Hugging Face. Downloads
// show their progress on progress, unless that is nil.
func Open(ctx context.Context, nameOrFolder string, progress io.Writer) (*Source, error) {
	info, err := os.Stat(nameOrFolder)
	switch {
	case err == nil && info.IsDir():
		return inFolder(nameOrFolder), nil
	case err == nil:
		return nil, errors.New("that is a file; name the model's folder")
	case !errors.Is(err, fs.ErrNotExist):
		return nil, err
	case !hubName.MatchString(nameOrFolder):
		return nil, errors.New("there is no such folder")
	}
	source, err := onHub(ctx, nameOrFolder, progress)
	if err != nil {
		return nil, fmt.Errorf("there is no such folder, and no such model in the cache: %w", err)
	}
	return source, nil
}

func inFolder(folder string) *Source {
	return &Source{locate: func(_ context.Context, name string) (string, error) {
		return filepath.Join(folder, name), nil
	}}
}

// Read returns the content of a file. If the model has none of that name, the error is fs.ErrNotExist.
func (s *Source) Read(ctx context.Context, name string) ([]byte, error) {
	if !filepath.IsLocal(name) {
		return nil, fmt.Errorf("%s lies outside the model's folder", name)
	}
	path, err := s.locate(ctx, name)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s: %w", name, fs.ErrNotExist)
	}
	return data, err
}

// ReadJSON decodes a file into value. It skips a byte order mark, which some editors add.
func (s *Source) ReadJSON(ctx context.Context, name string, value any) error {
	data, err := s.Read(ctx, name)
	if err != nil {
		return err
	}
	if err := json.Unmarshal(bytes.TrimPrefix(data, []byte("\uFEFF")), value); err != nil {
		return fmt.Errorf("%s is damaged, or is not JSON in UTF-8: %w; %s", name, err, s.Remedy(ctx, name, data))
	}
	return nil
}

// ReadOptionalJSON is ReadJSON, but leaves value as it is if the model has no such file.
func (s *Source) ReadOptionalJSON(ctx context.Context, name string, value any) error {
	if err := s.ReadJSON(ctx, name, value); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// Remedy tells the user what to do about a file that Read has returned, and whose data is damaged.
func (s *Source) Remedy(ctx context.Context, name string, data []byte) string {
	path, err := s.locate(ctx, name)
	if err == nil && s.cached {
		path, err = filepath.EvalSymlinks(path) // a deleted link would only be made again, to the same data
	}
	switch {
	case err != nil:
		return "download it again"
	case s.cached:
		return "delete " + path + ", and it will be downloaded again"
	case bytes.HasPrefix(data, []byte("version https://git-lfs")):
		return path + " is only a pointer of Git LFS, so run git lfs pull in its folder"
	}
	return "mend or replace " + path
}
