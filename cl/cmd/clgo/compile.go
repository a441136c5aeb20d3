package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/clgo-dev/clgo/cl"
	"github.com/clgo-dev/clgo/cl/internal/source"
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

// buildFlags are what check and gen tell the compiler.
type buildFlags struct {
	defines pairs
	flags   string // with the folders of -I as the current folder sees them
}

func defineBuildFlags(flags *flag.FlagSet) *buildFlags {
	b := new(buildFlags)
	flags.Var(&b.defines, "D", "define a macro, as `NAME=VALUE` or NAME; it may repeat")
	flags.Func("I", "also look for includes in this `folder`; it may repeat", func(folder string) error {
		if strings.Contains(folder, `"`) {
			return errors.New("a compiler cannot take a folder with a quotation mark in its name")
		}
		b.flags += ` -I "` + folder + `"`
		return nil
	})
	flags.Func("flags", "compiler `options`, such as '-cl-std=CL2.0 -Werror'; it may repeat", func(options string) error {
		b.flags += " " + options
		return nil
	})
	return b
}

// within returns the flags for a build whose files are those under root, and the folders of -I that
// lie elsewhere.
func (b *buildFlags) within(root string) (flags string, outside []string) {
	flags = source.MapIncludeFolders(b.flags, func(folder string) string {
		name, ok := under(root, folder)
		if !ok {
			outside = append(outside, folder)
			name, _ = filepath.Abs(folder)
		}
		return filepath.ToSlash(name)
	})
	return strings.TrimSpace(flags), outside
}

// compile builds a file of fsys, which is the folder root, and prints the compiler's messages.
func compile(out io.Writer, c *cl.Context, fsys fs.FS, root, name string, b *buildFlags) (*cl.Program, error) {
	flags, _ := b.within(root)
	options := []cl.BuildOption{cl.WithFlags(flags)}
	for _, d := range b.defines {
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

// under returns a path's name in a folder, if it lies there.
func under(folder, path string) (name string, ok bool) {
	folder, _ = filepath.Abs(folder)
	path, _ = filepath.Abs(path)
	name, err := filepath.Rel(folder, path)
	return name, err == nil && filepath.IsLocal(name)
}
