//go:build unix

package diskcache

import (
	"os"
	"reflect"
	"syscall"
	"testing"
)

func TestAReadOnlyFolderServesWhatItHas(t *testing.T) {
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	t.Chdir(t.TempDir()) // whose parent only its owner can enter
	c := New(".", 1000)
	c.Put(KeyOf("old"), sample)
	must(os.Chmod(c.path(KeyOf("old")), 0o444))
	must(os.Chmod(".", 0o555))
	defer func() { must(os.Chmod(".", 0o755)) }()
	if os.Geteuid() == 0 { // root writes anywhere
		must(syscall.Seteuid(65534))
		defer func() { must(syscall.Seteuid(0)) }()
	}
	c.Put(KeyOf("new"), sample)
	listing, err := os.ReadDir(".")
	if err != nil || len(listing) != 1 || !reflect.DeepEqual(c.Get(KeyOf("old")), sample) {
		t.Error("the folder holds", listing, err)
	}
}
