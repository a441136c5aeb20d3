package diskcache

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"sync"
	"testing"
	"time"

	"github.com/clgo-dev/clgo/tests/driver"
)

var sample = Entry{Notes: []byte("{}"), Binaries: [][]byte{[]byte("first"), []byte("2")}}

// The bytes are spelled out, so that a change of format fails here.
func TestReadsEveryFormat(t *testing.T) {
	key := Key(sha256.Sum256([]byte("1:a2:bc")))
	const binaries = "\x05\x00\x00\x00\x00\x00\x00\x00first\x01\x00\x00\x00\x00\x00\x00\x002"
	for body, want := range map[string]Entry{
		"clgoprog\x01\x00\x00\x00" + string(key[:]) + binaries:                                        {Binaries: sample.Binaries},
		"clgoprog\x02\x00\x00\x00" + string(key[:]) + "\x02\x00\x00\x00\x00\x00\x00\x00{}" + binaries: sample,
		"clgoprog\x03\x00\x00\x00" + string(key[:]) + binaries:                                        {},
	} {
		sum, dir := sha256.Sum256([]byte(body)), t.TempDir()
		if err := os.WriteFile(filepath.Join(dir, fmt.Sprintf("%x.clbin", key)), append([]byte(body), sum[:]...), 0o666); err != nil {
			t.Fatal(err)
		}
		if got := New(dir, 1000).Get(KeyOf("a", "bc")); !reflect.DeepEqual(got, want) {
			t.Errorf("format %d: got %q", body[8], got)
		}
	}
}

func TestAnyDamageIsAMiss(t *testing.T) {
	key := KeyOf("k")
	data := encode(key, sample)
	for i := range data {
		flipped := bytes.Clone(data)
		flipped[i] ^= 1
		if decode(key, flipped).Binaries != nil || decode(key, data[:i]).Binaries != nil {
			t.Fatalf("damage at byte %d goes unnoticed", i)
		}
	}
	if decode(KeyOf("other"), data).Binaries != nil {
		t.Error("an entry is accepted under another key")
	}
}

func TestTrimsTheLeastRecentlyUsedAndNothingElse(t *testing.T) {
	dir := t.TempDir()
	c, notes := New(dir, int64(2*len(encode(Key{}, sample)))), filepath.Join(dir, "notes.clbin")
	if err := os.WriteFile(notes, make([]byte, 1000), 0o666); err != nil {
		t.Fatal(err)
	}
	for i, name := range []string{"a", "b"} {
		c.Put(KeyOf(name), sample)
		then := time.Now().Add(time.Duration(i-5) * time.Minute)
		if err := os.Chtimes(c.path(KeyOf(name)), then, then); err != nil {
			t.Fatal(err)
		}
	}
	c.Get(KeyOf("a"))
	c.Put(KeyOf("c"), sample)
	if _, err := os.Stat(notes); err != nil || c.Get(KeyOf("a")).Binaries == nil || c.Get(KeyOf("b")).Binaries != nil || c.Get(KeyOf("c")).Binaries == nil {
		t.Error("the wrong files were removed", err)
	}
}

func TestProcessesThatShareAFolderNeverShowHalfAnEntry(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows refuses to open a file while it is being replaced, which is also a miss")
	}
	dir, large := t.TempDir(), Entry{sample.Notes, [][]byte{make([]byte, 1<<18)}}
	New(dir, 1<<20).Put(Key{}, large)
	var wg sync.WaitGroup
	for i := range 4 {
		wg.Add(1)
		go func() {
			defer wg.Done()
			t.Run(fmt.Sprint("process", i), func(t *testing.T) {
				if !driver.InChild(t, driver.With("CACHE="+dir)) {
					return
				}
				for c, i := New(os.Getenv("CACHE"), 1<<20), 0; i < 100; i++ {
					if c.Put(Key{}, large); !reflect.DeepEqual(c.Get(Key{}), large) {
						t.Fatal("a miss")
					}
				}
			})
		}()
	}
	wg.Wait()
}

// The body gets a valid checksum, so that the fuzzer reaches the parser behind it.
func FuzzDecode(f *testing.F) {
	f.Add([]byte("\x01\x00\x00\x00\x00\x00\x00\x00x"))
	f.Fuzz(func(t *testing.T, body []byte) {
		data := append(header(Key{}, version), body...)
		sum := sha256.Sum256(data)
		data = append(data, sum[:]...)
		if entry := decode(Key{}, data); entry.Binaries != nil && !bytes.Equal(encode(Key{}, entry), data) {
			t.Fatalf("%q does not encode back", entry)
		}
	})
}
