// Package diskcache keeps program binaries in a folder that processes share. Nothing in it fails:
// whatever goes wrong is a miss.
//
// An entry is the file KEY.clbin, with KEY in hexadecimal. Format 1, with little-endian numbers:
//
//	8 bytes   "clgoprog"
//	4 bytes   the format version
//	32 bytes  the key
//	for each device: 8 bytes of length, and its binary
//	32 bytes  the SHA-256 of all of the above
package diskcache

import (
	"bytes"
	"crypto/rand"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"
)

const (
	magic   = "clgoprog"
	version = 1
	// A temporary file this old belongs to a process that died.
	abandonedAfter = time.Hour
)

// A Key is a digest of everything that decides a binary.
type Key [sha256.Size]byte

// KeyOf digests the parts, and where each ends.
func KeyOf(parts ...string) Key {
	digest := sha256.New()
	for _, part := range parts {
		fmt.Fprintf(digest, "%d:%s", len(part), part)
	}
	return Key(digest.Sum(nil))
}

// A Cache is a folder and its size limit.
type Cache struct {
	dir      string
	maxBytes int64
}

// New returns a cache in dir, which is made at the first Put.
func New(dir string, maxBytes int64) *Cache { return &Cache{dir, maxBytes} }

func (c *Cache) path(key Key) string { return filepath.Join(c.dir, fmt.Sprintf("%x.clbin", key)) }

// Get returns the binaries stored under key, or nil.
func (c *Cache) Get(key Key) [][]byte {
	path := c.path(key)
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() > c.maxBytes {
		return nil
	}
	data, _ := os.ReadFile(path)
	binaries := decode(key, data)
	if binaries != nil {
		now := time.Now()
		_ = os.Chtimes(path, now, now) // the least recently used goes first
	}
	return binaries
}

// Put stores binaries under key, whole or not at all, and trims the folder.
func (c *Cache) Put(key Key, binaries [][]byte) {
	data := encode(key, binaries)
	if int64(len(data)) > c.maxBytes || os.MkdirAll(c.dir, 0o777) != nil {
		return
	}
	// There is no sync: the checksum catches what a power cut leaves.
	temporary := fmt.Sprintf("%s.%s.tmp", c.path(key), rand.Text())
	if os.WriteFile(temporary, data, 0o666) != nil || os.Rename(temporary, c.path(key)) != nil {
		_ = os.Remove(temporary)
	}
	c.trim()
}

var ownName = regexp.MustCompile(`^[0-9a-f]{64}\.clbin(\.\w+\.tmp)?$`)

// trim removes the least recently used entries beyond the limit, and no file of anyone else's.
func (c *Cache) trim() {
	listing, _ := os.ReadDir(c.dir)
	var entries []fs.FileInfo
	for _, item := range listing {
		info, err := item.Info()
		switch {
		case err != nil || !ownName.MatchString(item.Name()):
		case !strings.HasSuffix(item.Name(), ".tmp"):
			entries = append(entries, info)
		case time.Since(info.ModTime()) > abandonedAfter:
			_ = os.Remove(filepath.Join(c.dir, item.Name()))
		}
	}
	slices.SortFunc(entries, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	var total int64
	for _, info := range entries {
		if total += info.Size(); total > c.maxBytes {
			_ = os.Remove(filepath.Join(c.dir, info.Name()))
		}
	}
}

func header(key Key) []byte {
	return append(binary.LittleEndian.AppendUint32([]byte(magic), version), key[:]...)
}

func encode(key Key, binaries [][]byte) []byte {
	data := header(key)
	for _, b := range binaries {
		data = append(binary.LittleEndian.AppendUint64(data, uint64(len(b))), b...)
	}
	sum := sha256.Sum256(data)
	return append(data, sum[:]...)
}

func decode(key Key, data []byte) (binaries [][]byte) {
	end := len(data) - sha256.Size
	if end < 0 || sha256.Sum256(data[:end]) != [sha256.Size]byte(data[end:]) {
		return nil
	}
	rest, ok := bytes.CutPrefix(data[:end], header(key))
	if !ok {
		return nil
	}
	for len(rest) > 0 {
		if len(rest) < 8 || binary.LittleEndian.Uint64(rest) > uint64(len(rest)-8) {
			return nil
		}
		next := 8 + binary.LittleEndian.Uint64(rest)
		binaries, rest = append(binaries, rest[8:next]), rest[next:]
	}
	return binaries
}
