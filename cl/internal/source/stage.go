package source

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
)

// A Staged is a unit as the driver takes it. Remove it once the driver has compiled it.
type Staged struct {
	Text  string
	Flags string // to go before the user's
	Lines LineMap
	dir   string
}

// Stage writes the files that the driver is to read, if there are any.
func (u *Unit) Stage() (*Staged, error) {
	s := &Staged{Text: u.Text, Lines: u.Lines}
	if u.mirror == nil {
		return s, nil
	}
	if err := s.write(u.mirror); err != nil {
		s.Remove()
		return nil, fmt.Errorf("the driver must read these includes from a temporary folder, which TMPDIR can name: %w", err)
	}
	return s, nil
}

func (s *Staged) write(m *mirror) error {
	parent, err := filepath.Abs(os.TempDir())
	if err != nil {
		return err
	}
	if strings.ContainsAny(parent, "\"\n") {
		return fmt.Errorf("an #include cannot name %q", parent)
	}
	if s.dir, err = os.MkdirTemp(parent, "clgo-"); err != nil {
		return err
	}
	prefix := filepath.ToSlash(s.dir) + "/root/"
	write := func(name, text string) error {
		if !filepath.IsLocal(name) || strings.ContainsAny(name, "\"\n") {
			return fmt.Errorf("an #include cannot name %q", name)
		}
		if err := os.MkdirAll(path.Dir(prefix+name), 0o700); err != nil {
			return err
		}
		return os.WriteFile(prefix+name, []byte(strings.ReplaceAll(text, root, prefix)+"\n"), 0o600)
	}
	for name, text := range m.files {
		if err := write(name, text); err != nil {
			return err
		}
	}
	for _, f := range m.forwards {
		name := path.Join(f.beside, f.name)
		_, shadowErr := os.Stat(f.name)
		if _, err := os.Stat(prefix + name); shadowErr != nil || !errors.Is(err, fs.ErrNotExist) {
			continue // the driver finds the right file without it
		}
		if err := write(name, `#include "`+root+f.target+`"`); err != nil {
			return err
		}
	}
	for _, folder := range m.folders {
		s.Flags += includeFlagFor(path.Join(prefix, folder)) + " "
	}
	s.Text = strings.ReplaceAll(s.Text, root, prefix)
	s.Lines.prefix = prefix
	return nil
}

// Remove deletes what Stage wrote.
func (s *Staged) Remove() {
	if s.dir != "" {
		_ = os.RemoveAll(s.dir)
	}
}
