package main

import (
	"bufio"
	"crypto/rand"
	"encoding/binary"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// npyHeaderBytes has room for any shape, so the header can be written last, when the rows are known.
const npyHeaderBytes = 128

// An npyFile is a matrix of float32 on its way to a file in NumPy's format. The rows go to a draft
// beside it, so an existing file is untouched until the new one is whole.
type npyFile struct {
	path      string
	draft     *os.File
	buffer    *bufio.Writer
	rows, dim int
}

// createNPY starts a file. The caller must call discard, even after finish.
func createNPY(path string) (*npyFile, error) {
	if link, err := os.Lstat(path); err == nil && link.Mode()&fs.ModeSymlink != 0 {
		path, err = filepath.EvalSymlinks(path) // so that the link stays a link
		if err != nil {
			return nil, err
		}
	}
	permissions := fs.FileMode(0o666)
	if existing, err := os.Stat(path); err == nil {
		if !existing.Mode().IsRegular() {
			return nil, fmt.Errorf("%s is not a regular file; give -out a file's name", path)
		}
		permissions = existing.Mode().Perm()
	}
	draft, err := os.OpenFile(path+"."+rand.Text()[:8]+".part", os.O_WRONLY|os.O_CREATE|os.O_EXCL, permissions)
	if err != nil {
		return nil, fmt.Errorf("cannot write %s: %w", path, errors.Unwrap(err))
	}
	f := &npyFile{path: path, draft: draft, buffer: bufio.NewWriterSize(draft, 1<<16)}
	_, _ = f.buffer.Write(make([]byte, npyHeaderBytes)) // it fits in the buffer
	return f, nil
}

func (f *npyFile) addRow(vector []float32) error {
	f.rows++
	f.dim = len(vector)
	_, err := f.buffer.Write(littleEndian(vector))
	return err
}

// finish puts the file in its place.
func (f *npyFile) finish() error {
	if err := f.buffer.Flush(); err != nil {
		return err
	}
	if _, err := f.draft.WriteAt(npyHeader(f.rows, f.dim), 0); err != nil {
		return err
	}
	if err := errors.Join(f.draft.Sync(), f.draft.Close()); err != nil {
		return err
	}
	return os.Rename(f.draft.Name(), f.path)
}

// discard removes the draft, if it is still there.
func (f *npyFile) discard() {
	_ = f.draft.Close()
	_ = os.Remove(f.draft.Name())
}

// npyHeader is the magic string, the version 1.0, the length of the rest, and a Python dictionary that
// is padded with spaces and ends in a newline.
func npyHeader(rows, dim int) []byte {
	header := []byte("\x93NUMPY\x01\x00")
	rest := npyHeaderBytes - len(header) - 2
	header = binary.LittleEndian.AppendUint16(header, uint16(rest))
	dictionary := fmt.Sprintf("{'descr': '<f4', 'fortran_order': False, 'shape': (%d, %d), }", rows, dim)
	return fmt.Appendf(header, "%-*s\n", rest-1, dictionary)
}
