package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/clgo-dev/clgo/examples/search/vectors"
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

func TestSearchLoadsARowForEachLine(t *testing.T) {
	var texts strings.Builder
	want := vectors.NewSet(5000, 3)
	for i := range want.Rows {
		line := fmt.Sprint(i * 7919)
		fmt.Fprintln(&texts, line)
		check.OK(t, vectors.NormalizeInto(want.Row(i), []float64{float64(line[0]), float64(line[len(line)-1]), float64(len(line))}))
	}
	writeTexts(t, texts.String())
	m := new(fakeModel)
	var progress strings.Builder
	check.OK(t, embedFile(t.Context(), m, "texts.txt", "", &progress))
	check.Equal(t, check.Must(vectors.Load("texts.npy")), want)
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
	check.Equal(t, check.Must(vectors.Load("private.npy")).Rows, 1)
	check.Equal(t, check.Must(os.Stat("private.npy")).Mode().Perm(), 0o600)
}
