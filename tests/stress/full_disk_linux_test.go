package stress

import (
	"fmt"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/clgo-dev/clgo/cl"
	"github.com/clgo-dev/clgo/cl/array"
	"github.com/clgo-dev/clgo/cl/cltest"
	"github.com/clgo-dev/clgo/internal/check"
	"github.com/clgo-dev/clgo/tests/driver"
)

// The child has a small file system of its own for PoCL's cache, and fills it for a moment.
func TestAnEngineOutlivesAFullDisk(t *testing.T) {
	const size = 8 << 20
	if !driver.InChildWithOwnMounts(t, func() []string { return []string{"POCL_CACHE_DIR=" + t.TempDir()} }) {
		return
	}
	dir := os.Getenv("POCL_CACHE_DIR")
	if err := syscall.Mount("tmpfs", dir, "tmpfs", 0, fmt.Sprint("size=", size)); err != nil {
		t.Skip("the test cannot mount a file system: ", err)
	}
	q := cltest.Open(t)
	if !check.IsPoCL(q.Device()) {
		t.Skip("the driver needs no cache folder")
	}
	e := check.Own(array.NewEngine(q.Context()))(t)
	request := func(s *array.Scope) { array.Range[int32](s, 0, 1, 3) }
	filler := filepath.Join(dir, "filler")
	check.Fails(t, os.WriteFile(filler, make([]byte, size), 0o666), syscall.ENOSPC)
	for _, room := range []int64{0, 16 << 10, 64 << 10} {
		check.OK(t, os.Truncate(filler, check.Must(os.Stat(filler)).Size()-room))
		check.Fails(t, e.Warm(t.Context(), request), cl.ErrOutOfResources, dir, "full disk")
	}
	check.OK(t, os.Remove(filler))
	check.OK(t, e.Warm(t.Context(), request))
}
