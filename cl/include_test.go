package cl_test

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/clgo-dev/clgo/cl"
	"github.com/clgo-dev/clgo/cl/cltest"
	"github.com/clgo-dev/clgo/internal/check"
)

const storesValue = "\nkernel void k(global int *out) { *out = VALUE; }"

// Each project's answer is 7, and depends on an include that only a preprocessor can follow.
var unjoinable = map[string]struct {
	files map[string]string
	flags string
}{
	"has_include": {files: map[string]string{
		"main.cl": "#if __has_include(\"t.h\") && !__has_include(<none.h>)\n#include \"t.h\"\n#else\n#define VALUE 0\n#endif",
		"t.h":     "#define VALUE 7",
	}},
	"has_include by a macro": {files: map[string]string{
		"main.cl": "#define H \"t.h\"\n#if __has_include(H)\n#define VALUE 7\n#else\n#define VALUE 0\n#endif",
		"t.h":     "",
	}},
	"a macro in a subfolder": {files: map[string]string{
		"main.cl": "#include \"lib/a.h\"\n#include \"t.h\"",
		"lib/a.h": "#define H \"t.h\"\n#include H",
		"t.h":     "#pragma once\nint seven() { return 7; }\n#define VALUE seven()",
	}},
	"a pasted and quoted name": {flags: "-DFOLDER=inc -DMODE=3", files: map[string]string{
		"main.cl":      "#define S_(x) #x\n#define S(x) S_(x)\n#define P_(a, b) a##b\n#define P(a, b) P_(a, b)\n#include S(FOLDER/P(mode_, MODE).h)",
		"inc/mode_3.h": "#define VALUE 7",
		"inc/mode_4.h": "#define VALUE 4",
		"inc/mode.h":   "\x00 is no source, and is never included",
	}},
	"recursion": {files: map[string]string{
		"main.cl": "#include \"r.h\"",
		"r.h": "#ifndef A\n#define A\n#include \"r.h\"\n#elif !defined B\n#define B\n#include \"r.h\"\n" +
			"#elif !defined C\n#define C\n#include \"r.h\"\n#else\n#define VALUE 7\n#endif",
	}},
	"include_next": {flags: "-I one -Itwo", files: map[string]string{
		"main.cl": "#include <n.h>",
		"one/n.h": "#include_next <n.h>\n#define VALUE (BASE + 1)",
		"two/n.h": "#define BASE 6",
	}},
	"a pragma that may not apply": {files: map[string]string{
		"main.cl": "enum { V = 1\n#include \"t.h\"\n#include \"t.h\"\n};\n#define VALUE V",
		"t.h":     "#ifdef _MSC_VER\n#pragma once\n#endif\n+ 3",
	}},
	"a folder of -I": {flags: "-I inc", files: map[string]string{
		"main.cl": "#include <u.h>",
		"inc/u.h": "#define VALUE 7",
	}},
}

func TestBuildFSBuildsWhatTheDriverDoes(t *testing.T) {
	needsDriverToReadFiles(t)
	q, temporary := cltest.Open(t), t.TempDir()
	for name, p := range unjoinable {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			fsys := files(p.files)
			fsys["main.cl"].Data = append(fsys["main.cl"].Data, storesValue...)
			check.OK(t, os.CopyFS(dir, fsys))
			t.Setenv("TMPDIR", temporary)

			// The driver looks in the working folder too, which must neither add nor replace a file.
			decoys := files(map[string]string{"t.h": "#define VALUE 1", "none.h": "", "main.cl": "#error"})
			elsewhere := filepath.Join(dir, "elsewhere")
			check.OK(t, os.CopyFS(elsewhere, decoys))
			for _, working := range []string{elsewhere, dir} {
				t.Chdir(working)
				got, _ := answer(t, q, fsys, cl.WithFlags(p.flags))
				check.Equal(t, got, 7)
			}
			byDriver := check.Kernel(t, q, `#include "./main.cl"`, cl.WithFlags("-I "+filepath.ToSlash(dir)+" "+p.flags))
			check.Equal(t, check.Output(t, q, byDriver, 1), []int32{7})
		})
	}
	check.Equal(t, check.Must(filepath.Glob(filepath.Join(temporary, "clgo-*"))), nil)
}

func TestTheCacheNoticesAChangedHeader(t *testing.T) {
	needsDriverToReadFiles(t)
	q, outside := cltest.Open(t, cl.WithCache(t.TempDir(), 1<<30)), filepath.ToSlash(t.TempDir())
	build := func(sources map[string]string, want int32, origin cl.ProgramOrigin, opts ...cl.BuildOption) {
		t.Helper()
		got, k := answer(t, q, files(sources), opts...)
		check.Equal(t, []any{got, k.Program().Origin()}, []any{want, origin})
	}
	sources := map[string]string{"main.cl": "#define H \"x.h\"\n#if __has_include(H)\n#include H\n#else\n#define VALUE 0\n#endif" + storesValue}
	build(sources, 0, cl.ProgramFromSource)
	sources["x.h"] = "#define VALUE 1"
	build(sources, 1, cl.ProgramFromSource)
	sources["notes.txt"] = "no include can name this"
	build(sources, 1, cl.ProgramFromBinary)
	sources["x.h"] = "#define VALUE 2"
	build(sources, 2, cl.ProgramFromSource)

	// A header outside the file system is the driver's affair, so such a program is not cached.
	for _, value := range []int32{3, 4} {
		check.OK(t, os.WriteFile(outside+"/far.h", fmt.Append(nil, "#define VALUE ", value), 0o666))
		build(map[string]string{"main.cl": "#include <far.h>" + storesValue}, value, cl.ProgramFromSource, cl.WithFlags("-I "+outside))
		build(map[string]string{"main.cl": "#include H" + storesValue}, value, cl.ProgramFromSource, cl.WithDefine("H", `"`+outside+`/far.h"`))
	}
}

func TestAMissingTemporaryFolderIsNamed(t *testing.T) {
	q, absent := cltest.Open(t), filepath.Join(t.TempDir(), "absent")
	t.Setenv("TMPDIR", absent)
	t.Setenv("TMP", absent)
	check.Fails(t, check.Err(q.Context().BuildFS(t.Context(), files(byMacro(project)), "main.cl")), fs.ErrNotExist, "TMPDIR")
}
