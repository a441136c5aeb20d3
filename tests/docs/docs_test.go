// Package docs checks the manual: its Go code compiles, and its links lead somewhere.
package docs

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/clgo-dev/clgo/internal/check"
)

func pages() []string { return append(check.Must(filepath.Glob("../../docs/*.md")), "../../README.md") }

// A fragment may use these imports and variables.
const prelude = `package fragments

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/x448/float16"
	"gonum.org/v1/gonum/blas/blas64"

	"github.com/clgo-dev/clgo/cl"
	"github.com/clgo-dev/clgo/cl/array"
	"github.com/clgo-dev/clgo/cl/clgonum"
	"github.com/clgo-dev/clgo/cl/fft"
	"github.com/clgo-dev/clgo/cl/nn"
	"github.com/clgo-dev/clgo/cl/sparse"
)

var (
	_      = []any{errors.Is, fmt.Sprint, os.Open, time.Now, float16.NaN, blas64.Use, clgonum.NewBLAS, nn.GELU}
	_      = []any{fft.Forward[complex64], sparse.FromTriplets[float32]}
	ctx    context.Context
	c      *cl.Context
	q      *cl.CommandQueue
	kernel *cl.Kernel
	x      *cl.Buffer[float32]
	engine *array.Engine
	s      *array.Scope
)
`

func TestTheCodeCompiles(t *testing.T) {
	code, hello := prelude, ""
	for _, page := range pages() {
		text := string(check.Must(os.ReadFile(page)))
		for _, at := range regexp.MustCompile("(?s)```go\n(.*?)```").FindAllStringSubmatchIndex(text, -1) {
			block := text[at[2]:at[3]]
			if strings.HasPrefix(block, "package ") {
				hello = block
				continue
			}
			line := strings.Count(text[:at[2]], "\n") + 1
			code += fmt.Sprintf("func _() (err error) {\n//line %s:%d\n%sreturn\n}\n", filepath.Base(page), line, block)
		}
	}
	example := string(check.Must(os.ReadFile("../../examples/hello/main.go")))
	check.Equal(t, hello, example[strings.Index(example, "package "):])
	check.Equal(t, strings.Count(code, "//line") > 8, true)

	if _, err := exec.LookPath("go"); err != nil {
		t.Skip("this host has no go command")
	}
	file := filepath.Join(t.TempDir(), "fragments.go")
	check.OK(t, os.WriteFile(file, []byte(code), 0o666))
	if output, err := exec.Command("go", "build", file).CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, output)
	}
}

// Package encoder is in another module. So code that uses it is marked as golang, and comes from its example.
func TestTheEncodersCodeIsFromItsExample(t *testing.T) {
	example := string(check.Must(os.ReadFile("../../examples/embed/encoder/example_test.go")))
	lines := 0
	for _, page := range pages() {
		for _, block := range regexp.MustCompile("(?s)```golang\n(.*?)```").FindAllStringSubmatch(string(check.Must(os.ReadFile(page))), -1) {
			for line := range strings.Lines(block[1]) {
				lines++
				if !strings.Contains(example, line) {
					t.Errorf("%s: the example lacks %q", page, line)
				}
			}
		}
	}
	check.Equal(t, lines > 0, true)
}

func TestLinksLeadSomewhere(t *testing.T) {
	for _, page := range pages() {
		for _, m := range regexp.MustCompile(`\]\(([\w./-]+)(?:#([\w-]+))?\)`).FindAllStringSubmatch(string(check.Must(os.ReadFile(page))), -1) {
			if strings.ContainsAny(m[1], "./") { // and not a call of a generic function
				target := filepath.Join(filepath.Dir(page), m[1])
				text, _ := os.ReadFile(target)
				headings := strings.ReplaceAll(strings.ToLower(string(text)), " ", "-")
				if _, err := os.Stat(target); err != nil || m[2] != "" && !strings.Contains(headings, "#-"+m[2]+"\n") {
					t.Errorf("%s: %s leads nowhere", page, m[0])
				}
			}
		}
	}
}
