package main

import (
	"context"
	"encoding/binary"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/clgo-dev/clgo/internal/check"
)

// writeTexts makes texts.txt in a new folder, which becomes the working one.
func writeTexts(t *testing.T, texts string) {
	t.Chdir(t.TempDir())
	check.OK(t, os.WriteFile("texts.txt", []byte(texts), 0o644))
}

func embedFile(ctx context.Context, m model, input, output string, progress io.Writer) error {
	job, err := openFileJob(ctx, input, output)
	if err != nil {
		return err
	}
	defer job.close()
	return check.Err(job.run(ctx, m, progress))
}

func checkFolderHas(t *testing.T, names ...string) {
	t.Helper()
	check.Equal(t, check.Must(filepath.Glob("*")), names)
}

// readRows returns the vectors of a .npy file, whose header must have their shape.
func readRows(t *testing.T, path string, dim int) [][]float32 {
	t.Helper()
	data := check.Must(os.ReadFile(path))
	values := make([]float32, (len(data)-npyHeaderBytes)/4)
	check.Must(binary.Decode(data[npyHeaderBytes:], binary.LittleEndian, values))
	check.Equal(t, data[:npyHeaderBytes], npyHeader(len(values)/dim, dim))
	return slices.Collect(slices.Chunk(values, dim))
}

// A test of examples/search loads the same file, so neither module has to require the other.
func TestTheOutputIsTheFileThatSearchLoads(t *testing.T) {
	want := check.Must(os.ReadFile("../search/vectors/testdata/from_embed.npy"))
	writeTexts(t, "ab\nxyz\n")
	check.OK(t, embedFile(t.Context(), new(fakeModel), "texts.txt", "", io.Discard))
	check.Equal(t, check.Must(os.ReadFile("texts.npy")), want)
}

func TestEachLineGetsARow(t *testing.T) {
	var texts strings.Builder
	want := make([][]float32, 5000)
	for i := range want {
		line := fmt.Sprint(i * 7919)
		fmt.Fprintln(&texts, line)
		want[i] = []float32{float32(line[0]), float32(line[len(line)-1]), float32(len(line))}
	}
	writeTexts(t, texts.String())
	m := new(fakeModel)
	var progress strings.Builder
	check.OK(t, embedFile(t.Context(), m, "texts.txt", "", &progress))
	check.Equal(t, readRows(t, "texts.npy", 3), want)
	check.Equal(t, len(m.batchesSoFar()), 3) // it never holds the whole file
	check.Equal(t, strings.Contains(progress.String(), "5000/5000"), true)
	checkFolderHas(t, "texts.npy", "texts.txt")
}

func TestAFailureLeavesTheOldOutputAndNoDraft(t *testing.T) {
	manyLines := strings.Repeat("abcdefgh\n", 3000)
	for _, c := range [][2]string{
		{manyLines + "\xff", "texts.txt: line 3001 is not valid UTF-8"},
		{manyLines + "#", "texts.txt: line 3001: "},
		{manyLines + "!\nb", "texts.txt: line 3001: the model gave a vector that is not finite"},
	} {
		writeTexts(t, c[0])
		check.OK(t, os.WriteFile("old.npy", []byte("old"), 0o644))
		check.Fails(t, embedFile(t.Context(), new(fakeModel), "texts.txt", "old.npy", io.Discard), nil, c[1])
		check.Equal(t, string(check.Must(os.ReadFile("old.npy"))), "old")
		checkFolderHas(t, "old.npy", "texts.txt")
	}
}

func TestAnInterruptLeavesNothing(t *testing.T) {
	writeTexts(t, strings.Repeat("abcdefgh\n", 5000))
	ctx, interrupt := context.WithCancel(t.Context())
	m := newGatedModel()
	go func() {
		m.proceed <- struct{}{} // one batch is done
		interrupt()
	}()
	check.Fails(t, embedFile(ctx, m, "texts.txt", "", io.Discard), context.Canceled)
	checkFolderHas(t, "texts.txt")
}

func TestBadPathsAreRefusedBeforeTheModelIsNeeded(t *testing.T) {
	writeTexts(t, "a\n")
	check.OK(t, os.Link("texts.txt", "same.npy"))
	for _, c := range [][3]string{
		{"texts.txt", "./texts.txt", "is the input"},
		{"texts.txt", "same.npy", "is the input"},
		{"same.npy", "", "is the input"},
		{"texts.txt", ".", "is not a regular file"},
		{"texts.txt", "missing/out.npy", "cannot write missing/out.npy"},
		{"missing.txt", "", "missing.txt"},
		{".", "", "is a folder"},
	} {
		check.Fails(t, check.Err(openFileJob(t.Context(), c[0], c[1])), nil, c[2])
	}
	check.Equal(t, string(check.Must(os.ReadFile("texts.txt"))), "a\n")
	checkFolderHas(t, "same.npy", "texts.txt")
}

func TestReplacingAnOutputKeepsItsLinkAndItsPrivacy(t *testing.T) {
	writeTexts(t, "a\n")
	check.OK(t, os.WriteFile("private.npy", []byte("old"), 0o600))
	check.OK(t, os.Symlink("private.npy", "link.npy"))
	check.OK(t, embedFile(t.Context(), new(fakeModel), "texts.txt", "link.npy", io.Discard))
	check.Equal(t, len(readRows(t, "private.npy", 3)), 1)
	check.Equal(t, check.Must(os.Stat("private.npy")).Mode().Perm(), 0o600)
}
