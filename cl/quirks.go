package cl

// What particular drivers need on the Go side, beyond the specification. The core's share is in
// csupport/src/gates.hpp and signals.cpp.

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
)

func (p *Platform) isPoCL() bool { return p.Name() == "Portable Computing Language" }

// PoCL puts this before a kernel or parameter that has a built-in function's name, such as step.
const renamed = "_cl_"

func sourceName(name string) string { return strings.TrimPrefix(name, renamed) }

func sourceNames(names []string) (all []string) {
	for _, name := range names {
		all = append(all, sourceName(name))
	}
	return all
}

// brokeOnArgInfo recognises the log of NVIDIA's compiler, which with argument info writes bad
// assembly for a kernel without parameters.
func brokeOnArgInfo(log string) bool { return strings.Contains(log, "Parsing error near '}'") }

// refusedFlags recognises the log of Mesa's compiler, which gives no status of its own for them.
func refusedFlags(log string) bool { return strings.Contains(log, "Couldn't create Clang invocation") }

// A small program's files in PoCL's cache take less than this.
const compilerRoom = 1 << 20

// checkCompilerRoom comes before PoCL compiles, since it ends the process if it cannot write a file.
func (p *Platform) checkCompilerRoom() error {
	if !p.isPoCL() {
		return nil
	}
	folder := os.Getenv("POCL_CACHE_DIR")
	if folder == "" {
		cache, _ := os.UserCacheDir()
		folder = filepath.Join(cmp.Or(cache, os.TempDir()), "pocl")
	}
	err := tryWriting(folder, compilerRoom)
	if errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EDQUOT) {
		text := fmt.Sprintf("PoCL's cache folder %s is on a full disk; make room, or set POCL_CACHE_DIR", folder)
		return &cause{text, []error{ErrOutOfResources, err}}
	}
	return nil
}

func tryWriting(folder string, size int) error {
	file, err := os.CreateTemp(folder, "clgo-room-")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	_, err = file.Write(make([]byte, size))
	return errors.Join(err, file.Close())
}
