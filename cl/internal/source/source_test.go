package source

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
)

func files(count int, text func(i int) string) fstest.MapFS {
	all := fstest.MapFS{}
	for i := range count {
		all[fmt.Sprint(i)] = &fstest.MapFile{Data: []byte(text(i))}
	}
	return all
}

func TestLimits(t *testing.T) {
	for want, fsys := range map[string]fstest.MapFS{
		"nest more than 64 deep": files(100, func(i int) string { return fmt.Sprintf(`#include "%d"`, i+1) }),
		"more than 10000 includes": files(40, func(i int) string {
			return strings.Repeat(fmt.Sprintf("#include \"%d\"\n", i+1), 2)
		}),
		"exceed 16 MiB":               files(1, func(int) string { return strings.Repeat("x", maxBytes+1) }),
		"0:2: the comment is never c": files(1, func(int) string { return "\n/* x" }),
		"save it as UTF-8":            files(1, func(int) string { return "a\x00b\x00" }),
	} {
		if _, err := FromFS(fsys, "0", Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v; want %q", err, want)
		}
	}
}

func TestHeadersThatAllIncludeEachOtherAppearOnce(t *testing.T) {
	const count = 40
	unit, err := FromFS(files(count, func(i int) string {
		text := fmt.Sprintf("#ifndef H%d\n#define H%[1]d\nbody\n", i)
		for other := range count {
			text += fmt.Sprintf("#include \"%d\"\n", other)
		}
		return text + "#endif"
	}), "0", Options{})
	if err != nil || strings.Count(unit.Text, "body") != count {
		t.Fatal(unit, err)
	}
}

func TestAHeaderComesAgainWhereItsGuardMayBeUndefined(t *testing.T) {
	for _, main := range []string{
		"#include <1>\n#undef G\n#include <1>",
		"#ifdef A\n#include <1>\n#else\n#include <1>\n#endif",
	} {
		unit, err := FromFS(files(2, func(i int) string { return []string{main, "#ifndef G\n#define G\nbody\n#endif"}[i] }), "0", Options{})
		if err != nil || strings.Count(unit.Text, "body") != 2 {
			t.Error(unit, err)
		}
	}
}

func TestParseLogReadsPoCLAndNVIDIA(t *testing.T) {
	got := ParseLog("error: my dir/a.cl:7:34 <Spelling=b.h:1:2>: no: 1:2: x\r\n" +
		"<kernel>:2:5: warning: unused\n  int x;\n      ^\nC:/k.cl:3:1: fatal error: gone\n1 error generated.")
	want := []Diagnostic{
		{"my dir/a.cl", 7, 34, "error", "no: 1:2: x"}, {"<kernel>", 2, 5, "warning", "unused"}, {"C:/k.cl", 3, 1, "error", "gone"},
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %q", got)
	}
}

// Whatever the files hold, each marker in the unit is traced to a line of a file that has it.
func FuzzIncludes(f *testing.F) {
	f.Add("#include \"1\"\n@ /* \n */ @\\\n@", "#pragma once\n// x\\\n\n#if 0\n#include <0>\n#endif\n@")
	f.Fuzz(func(t *testing.T, a, b string) {
		texts := []string{a, b}
		unit, err := FromFS(files(2, func(i int) string { return texts[i] }), "0", Options{})
		if err != nil || !unit.Joined() || strings.Contains(a+b, "line") {
			return
		}
		for i, line := range strings.Split(unit.Text, "\n") {
			if !strings.Contains(line, "@") || strings.HasPrefix(line, "#error") {
				continue
			}
			name, number := unit.Lines.locate(i + 1)
			text, _ := read(name, strings.NewReader(texts[name[0]-'0']))
			if lines := strings.Split(text, "\n"); number > len(lines) || !strings.Contains(lines[number-1], "@") {
				t.Fatalf("line %d of the unit is traced to %s:%d", i+1, name, number)
			}
		}
	})
}

func FuzzParseLog(f *testing.F) {
	f.Add("error: a.cl:7:34: x\n<kernel>:2:5: note: y")
	f.Fuzz(func(t *testing.T, log string) {
		for _, d := range ParseLog(LineMap{}.Rewrite(log)) {
			if d.Severity == "" || d.Line < 0 || d.File == "" || strings.Contains(d.String(), "\n") {
				t.Fatalf("%#v", d)
			}
		}
	})
}

// The cache's keys are digests of this text, so a change to it loses what earlier releases stored.
func TestTheJoinedTextIsThatOfTheFirstRelease(t *testing.T) {
	texts := []string{"// a\n#include \"1\"\n\n#if 0\n#include <none>\n#endif\nmain /* b */ x", "#pragma once\n\nbody\n"}
	unit, err := FromFS(files(2, func(i int) string { return texts[i] }), "0", Options{Defines: []Define{{"N", 2}}})
	const want = `#line 2 "<kernel>"
#define N 2
#ifndef CLGO_ONCE_1
#define CLGO_ONCE_1
body
#endif
#if 0
#error "none: file not found under the root of the includes"
#endif
main         x
`
	if err != nil || unit.Text != want {
		t.Errorf("got %v\n%s", err, unit.Text)
	}
}

func TestOnlyFilesThatAMacroCanNameAreRead(t *testing.T) {
	fsys := fstest.MapFS{"main.cl": {Data: []byte("#define H(x) STR(inc/x##_sum.h)\n#include H(fast)")}}
	for _, name := range []string{"inc/fast_sum.h", "inc/slow_sum.h", "inc/fast_sum.o", "docs/fast_sum.h", ".git/index"} {
		fsys[name] = &fstest.MapFile{}
	}
	unit, err := FromFS(fsys, "main.cl", Options{})
	if err != nil || unit.Open {
		t.Fatal(unit, err)
	}
	if got := slices.Sorted(maps.Keys(unit.mirror.files)); !slices.Equal(got, []string{"inc/fast_sum.h", "main.cl"}) {
		t.Error("got", got)
	}
}
