package cl_test

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"unicode/utf16"

	"github.com/clgo-dev/clgo/cl"
	"github.com/clgo-dev/clgo/cl/cltest"
	"github.com/clgo-dev/clgo/internal/check"
	"github.com/clgo-dev/clgo/tests/driver"
)

func files(texts map[string]string) fstest.MapFS {
	all := fstest.MapFS{}
	for name, text := range texts {
		all[name] = &fstest.MapFile{Data: []byte(text)}
	}
	return all
}

// answer builds main.cl, and returns what its kernel k stores.
func answer(t *testing.T, q *cl.CommandQueue, fsys fs.FS, opts ...cl.BuildOption) (int32, *cl.Kernel) {
	t.Helper()
	k := check.Own(check.Own(q.Context().BuildFS(t.Context(), fsys, "main.cl", opts...))(t).CreateKernel("k"))(t)
	return check.Output(t, q, k, 1)[0], k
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

// byMacro is a project with an include that only the driver can follow, and the same line numbers.
func byMacro(sources map[string]string) map[string]string {
	changed := maps.Clone(sources)
	changed["main.cl"] = strings.Replace(sources["main.cl"], "#include <guarded.h>\n#include \"guarded.h\"", "#define H \"guarded.h\"\n#include H", 1)
	return changed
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
		build := func(t *testing.T, sources map[string]string) {
			saved := maps.Clone(sources)
			for name, text := range saved {
				saved[name] = save(text)
			}
			dir := filepath.Join(t.TempDir(), "my kernels "+name)
			check.OK(t, os.CopyFS(dir, files(saved)))
			got, _ := answer(t, q, os.DirFS(dir))
			check.Equal(t, got, 42)
		}
		build(t, project)
		t.Run(name+" by macro", func(t *testing.T) {
			needsDriverToReadFiles(t)
			build(t, byMacro(project))
		})
	}
}

func needsDriverToReadFiles(t *testing.T) {
	t.Helper()
	driver.SkipUnder(t, driver.Wine, "a driver that reads Windows paths")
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
		if strings.Contains(test.want, "itself") {
			continue
		}
		t.Run("by macro", func(t *testing.T) {
			needsDriverToReadFiles(t)
			found := diagnostics(t, check.Err(c.BuildFS(t.Context(), files(byMacro(broken)), "main.cl")))
			check.Fails(t, errors.New(fmt.Sprint(found)), nil, test.want)
			check.Equal(t, slices.ContainsFunc(found, func(d cl.Diagnostic) bool { return d.File == test.file }), true)
		})
	}
	check.Fails(t, check.Err(c.BuildFS(t.Context(), files(project), "other.cl")), fs.ErrNotExist, "other.cl")
}

func TestLineDirectivesAndBlankLinesCount(t *testing.T) {
	q := cltest.Open(t)
	c := q.Context()
	for text, want := range map[string]string{
		"#line 40\n\n\n\nint x = oops;":                 "<source>:43:9",
		"\n\n#line 7 \"made.y\"\n\n// c\nint x = oops;": "made.y:9:9",
		"\nint y = __LINE__;\n\n\nint x = oops;":        "",
	} {
		all := diagnostics(t, check.Err(c.Build(t.Context(), strings.ReplaceAll(text, "int ", "constant int "), cl.WithDefine("A", 1))))
		check.Equal(t, fmt.Sprintf("%s:%d:%d", all[0].File, all[0].Line, all[0].Column-len("constant ")), cmp.Or(want, "<source>:5:9"))
	}
	got, _ := answer(t, q, files(map[string]string{
		"main.cl": "\n#if 0\n#include \"a.h\"\n#endif\n\nconstant int m = __LINE__;\n#include \"a.h\"\n\n" +
			"kernel void k(global int *out) { *out = m * 10000 + a * 100 + __LINE__ + (sizeof(__FILE__) != sizeof(\"main.cl\")); }",
		"a.h": "#pragma once\n/* two\nlines */\n\nconstant int a = __LINE__;",
	}))
	check.Equal(t, got, 60509)
}
