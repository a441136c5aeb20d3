// Package diskcache keeps program binaries in a folder that processes share. Nothing in it fails:
// whatever goes wrong is a miss.
//
// An entry is the file KEY.clbin, with KEY in hexadecimal. Format 2, with little-endian numbers:
//
//	8 bytes   "clgoprog"
//	4 bytes   the format version
//	32 bytes  the key
//	8 bytes of length, and the notes
//	for each device: 8 bytes of length, and its binary
//	32 bytes  the SHA-256 of all of the above
//
// Format 1 is the same without the notes and their length. It is read, and no longer written.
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
	version = 2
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

// An Entry is one program. Its zero value is a miss.
type Entry struct {
	Notes    []byte // what the binaries do not tell; empty in format 1
	Binaries [][]byte
}

// A Cache is a folder and its size limit.
type Cache struct {
	dir      string
	maxBytes int64
}

// New returns a cache in dir, which is made at the first Put.
func New(dir string, maxBytes int64) *Cache { return &Cache{dir, maxBytes} }

func (c *Cache) path(key Key) string { return filepath.Join(c.dir, fmt.Sprintf("%x.clbin", key)) }

// Get returns the entry stored under key.
func (c *Cache) Get(key Key) Entry {
	path := c.path(key)
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() > c.maxBytes {
		return Entry{}
	}
	data, _ := os.ReadFile(path)
	entry := decode(key, data)
	if entry.Binaries != nil {
		now := time.Now()
		_ = os.Chtimes(path, now, now) // the least recently used goes first
	}
	return entry
}

// Put stores an entry under key, whole or not at all, and trims the folder.
func (c *Cache) Put(key Key, entry Entry) {
	data := encode(key, entry)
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

func header(key Key, version uint32) []byte {
	return append(binary.LittleEndian.AppendUint32([]byte(magic), version), key[:]...)
}

func encode(key Key, entry Entry) []byte {
	data := header(key, version)
	for _, part := range append([][]byte{entry.Notes}, entry.Binaries...) {
		data = append(binary.LittleEndian.AppendUint64(data, uint64(len(part))), part...)
	}
	sum := sha256.Sum256(data)
	return append(data, sum[:]...)
}

func decode(key Key, data []byte) Entry {
	end := len(data) - sha256.Size
	if end < 0 || sha256.Sum256(data[:end]) != [sha256.Size]byte(data[end:]) {
		return Entry{}
	}
	if body, ok := bytes.CutPrefix(data[:end], header(key, 1)); ok {
		return Entry{Binaries: split(body)}
	}
	body, ok := bytes.CutPrefix(data[:end], header(key, version))
	if parts := split(body); ok && len(parts) > 1 {
		return Entry{Notes: parts[0], Binaries: parts[1:]}
	}
	return Entry{}
}

// split returns the parts that each follow their length, or nil if one is cut short.
func split(rest []byte) (parts [][]byte) {
	for len(rest) > 0 {
		if len(rest) < 8 || binary.LittleEndian.Uint64(rest) > uint64(len(rest)-8) {
			return nil
		}
		next := 8 + binary.LittleEndian.Uint64(rest)
		parts, rest = append(parts, rest[8:next]), rest[next:]
	}
	return parts
}
