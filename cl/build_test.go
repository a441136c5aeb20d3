package cl_test

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
	"unicode/utf16"

	"github.com/clgo-dev/clgo/cl"
	"github.com/clgo-dev/clgo/cl/cltest"
	"github.com/clgo-dev/clgo/internal/check"
)

func files(texts map[string]string) fstest.MapFS {
	all := fstest.MapFS{}
	for name, text := range texts {
		all[name] = &fstest.MapFile{Data: []byte(text)}
	}
	return all
}

// answer builds main.cl, and returns what its kernel k stores.
func answer(t *testing.T, q *cl.CommandQueue, fsys fs.FS) (int32, *cl.Kernel) {
	t.Helper()
	k := check.Own(check.Own(q.Context().BuildFS(t.Context(), fsys, "main.cl"))(t).CreateKernel("k"))(t)
	out := check.Buffer[int32](t, q, 0)
	check.OK(t, q.Launch(k, cl.Grid(1), out))
	return check.Must(out.ReadAll(t.Context(), q))[0], k
}

var project = map[string]string{
	"main.cl": `// café
#if 0
#include "mes données/once.h"
#include "missing.h"
don't mind this
#endif
/*
#include "commented.h" */
#include "mes données/once.h" /* a comment that
   runs on */
#include <guarded.h>
#include "guarded.h"
#define TWICE(x) /* both
   */ \
   (2 * (x))
kernel void k(global int *out) { *out = TWICE(once() + guarded()); }`,
	"mes données/once.h": "#pragma once\n#include \"../guarded.h\"\n#include \"near.h\"\nint once() { return NEAR; }\n",
	"mes données/near.h": "#define NEAR 20 // no final newline \\",
	"guarded.h":          "#ifndef GUARDED\n#define GUARDED\nint guarded() { return 1; }\n#include \"mes données/once.h\"\n#endif\n",
}

func TestBuildFSTakesFilesAsPeopleSaveThem(t *testing.T) {
	q := cltest.Open(t)
	for name, save := range map[string]func(string) string{
		"clean":   func(s string) string { return s },
		"Windows": func(s string) string { return "\uFEFF" + strings.ReplaceAll(s, "\n", "\r\n") },
		"padded":  func(s string) string { return strings.ReplaceAll(s, "\n", " \t\n") },
		"Latin-1": func(s string) string { return strings.ReplaceAll(s, "café", "caf\xe9") },
		"UTF-16": func(s string) string {
			return string(check.Must(binary.Append(nil, binary.LittleEndian, utf16.Encode([]rune("\uFEFF"+s)))))
		},
	} {
		saved := maps.Clone(project)
		for name, text := range saved {
			saved[name] = save(text)
		}
		dir := filepath.Join(t.TempDir(), "my kernels "+name)
		check.OK(t, os.CopyFS(dir, files(saved)))
		got, _ := answer(t, q, os.DirFS(dir))
		check.Equal(t, got, 42)
	}
}

func TestDiagnosticsNameTheUsersFileAndLine(t *testing.T) {
	c := cltest.Open(t).Context()
	for _, test := range []struct{ file, text, want string }{
		{"mes données/near.h", "#define NEAR 1\n/* a\n */\nint x = oops;", "mes données/near.h:4:9: error:"},
		{"main.cl", project["main.cl"] + "\n\nint f() { return oops; }", "main.cl:18:18: error: use of undeclared"},
		{"guarded.h", "\n#include \"absent.h\"", `guarded.h:2:2: error: "absent.h: file not found`},
		{"guarded.h", `#include "guarded.h"`, `guarded.h:1:2: error: "guarded.h includes itself`},
	} {
		broken := maps.Clone(project)
		broken[test.file] = test.text
		check.Fails(t, errors.New(fmt.Sprint(diagnostics(t, check.Err(c.BuildFS(t.Context(), files(broken), "main.cl"))))), nil, test.want)
	}
	check.Fails(t, check.Err(c.BuildFS(t.Context(), files(project), "other.cl")), fs.ErrNotExist, "other.cl")
}

func TestTheProgramCache(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "cache")
	build := func(dir string, sources map[string]string, want int32, origin cl.ProgramOrigin) {
		t.Helper()
		q := cltest.Open(t, cl.WithCache(dir, 1<<30))
		got, k := answer(t, q, files(sources))
		check.Equal(t, []any{got, k.Program().Origin()}, []any{want, origin})
		check.Fails(t, q.Launch(k, cl.Grid(1), check.Buffer[float32](t, q, 0)), cl.ErrInvalidArgValue, "global int* out")
	}
	build(dir, project, 42, cl.ProgramFromSource)
	build(dir, project, 42, cl.ProgramFromBinary)

	entry := check.Must(filepath.Glob(filepath.Join(dir, "*")))[0]
	check.OK(t, os.Truncate(entry, check.Must(os.Stat(entry)).Size()/2))
	build(dir, project, 42, cl.ProgramFromSource)
	build(dir, project, 42, cl.ProgramFromBinary)

	edited := maps.Clone(project)
	edited["mes données/near.h"] = "#define NEAR 4"
	build(dir, edited, 10, cl.ProgramFromSource)
	build(filepath.Join(entry, "under a file"), project, 42, cl.ProgramFromSource)
}
