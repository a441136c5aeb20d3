package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/clgo-dev/clgo/cl"
)

// A pairs is a flag that repeats, with values like NAME=VALUE.
type pairs [][2]string

func (p *pairs) String() string { return "" }

func (p *pairs) Set(text string) error {
	name, value, found := strings.Cut(text, "=")
	if !found {
		value = "1"
	}
	*p = append(*p, [2]string{name, value})
	return nil
}

func defineFlag(flags *flag.FlagSet) *pairs {
	defines := new(pairs)
	flags.Var(defines, "D", "define a macro, as `NAME=VALUE` or NAME; it may repeat")
	return defines
}

// compile builds a file of fsys, which is the folder root, and prints the compiler's messages.
func compile(out io.Writer, c *cl.Context, fsys fs.FS, root, name string, defines pairs) (*cl.Program, error) {
	var options []cl.BuildOption
	for _, d := range defines {
		options = append(options, cl.WithDefine(d[0], d[1]))
	}
	program, err := c.BuildFS(context.Background(), fsys, filepath.ToSlash(name), options...)
	var log cl.BuildError
	if err == nil {
		text, _ := program.BuildLog(nil) // warnings are a courtesy
		log = cl.BuildError(text)
	} else {
		errors.As(err, &log)
	}
	for _, d := range log.Diagnostics() {
		if !strings.HasPrefix(d.File, "<") && !filepath.IsAbs(d.File) {
			d.File = filepath.Join(root, d.File)
		}
		if fmt.Fprintln(out, d); d.Severity == "error" {
			err = errReported
		}
	}
	return program, err
}

// locate splits a path into the root of its includes and its name there: the current folder if the
// file lies under it, and else the file's own.
func locate(path string) (root, name string) {
	if name, ok := under(".", path); ok {
		return ".", name
	}
	return filepath.Split(path)
}

// under returns a path's name in a folder, if it lies there.
func under(folder, path string) (name string, ok bool) {
	folder, _ = filepath.Abs(folder)
	path, _ = filepath.Abs(path)
	name, err := filepath.Rel(folder, path)
	return name, err == nil && filepath.IsLocal(name)
}

func checkCommand(flags *flag.FlagSet) func(io.Writer) error {
	defines := defineFlag(flags)
	return func(out io.Writer) (result error) {
		q, err := cl.Open()
		if err != nil {
			return err
		}
		defer q.Release()
		for _, path := range flags.Args() {
			root, name := locate(path)
			program, err := compile(out, q.Context(), os.DirFS(root), root, name, *defines)
			if program.Release(); err != nil {
				result = errReported
			}
			if err != nil && err != errReported {
				fmt.Fprintf(out, "%s: error: %v\n", path, err)
			}
		}
		return result
	}
}
