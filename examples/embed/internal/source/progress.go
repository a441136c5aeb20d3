package source

import (
	"cmp"
	"io"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/schollz/progressbar/v3"
)

// showProgress draws a bar for a download until stop is called. The hub's library can only print to
// standard output, so this watches the unfinished file grow in a folder. A file that is in the cache,
// or arrives at once, gets no bar. A size of zero is unknown.
func showProgress(w io.Writer, name string, size int64, folder string) (stop func()) {
	stopped := make(chan struct{})
	var watcher sync.WaitGroup
	watcher.Go(func() {
		bar := progressbar.NewOptions64(cmp.Or(size, -1),
			progressbar.OptionSetWriter(w),
			progressbar.OptionSetDescription("downloading "+name),
			progressbar.OptionSetSpinnerChangeInterval(0),
			progressbar.OptionShowBytes(true),
			progressbar.OptionShowCount())
		bar.StartWithoutRender()
		defer bar.Clear()
		for {
			select {
			case <-stopped:
				return
			case <-time.After(200 * time.Millisecond):
				bar.Set64(unfinishedBytes(folder))
			}
		}
	})
	return func() {
		close(stopped)
		watcher.Wait()
	}
}

func unfinishedBytes(folder string) (bytes int64) {
	entries, _ := os.ReadDir(folder) // the folder comes with the first download
	for _, entry := range entries {
		info, err := entry.Info()
		if err == nil && filepath.Ext(entry.Name()) == ".part" {
			bytes += info.Size()
		}
	}
	return bytes
}
