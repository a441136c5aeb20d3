package main

import (
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/clgo-dev/clgo/cl"
)

// locate splits a path into the root of its includes and its name there: the current folder if the
// file lies under it, and else the file's own.
func locate(path string) (root, name string) {
	if name, ok := under(".", path); ok {
		return ".", name
	}
	return filepath.Split(path)
}

func checkCommand(flags *flag.FlagSet) func(io.Writer) error {
	options := defineBuildFlags(flags)
	return func(out io.Writer) (result error) {
		q, err := cl.Open()
		if err != nil {
			return err
		}
		defer q.Release()
		for _, path := range flags.Args() {
			root, name := locate(path)
			program, err := compile(out, q.Context(), os.DirFS(root), root, name, options)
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
