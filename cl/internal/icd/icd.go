// Package icd finds out why a driver is missing. The ICD loader skips one that it cannot load, and
// says nothing.
package icd

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/clgo-dev/clgo/cl/internal/core"
)

// A Driver is a library that the loader has been told of.
type Driver struct {
	Source  string // the ICD file or the environment variable that names it
	Library string
	Err     error // why it cannot be used
}

// Folder is where the loader looks for ICD files.
func Folder() string { return cmp.Or(os.Getenv("OCL_ICD_VENDORS"), "/etc/OpenCL/vendors") }

// Drivers loads each driver, as the loader does on Linux. Elsewhere it returns none.
func Drivers() (drivers []Driver) {
	if runtime.GOOS != "linux" {
		return nil
	}
	for _, library := range filepath.SplitList(os.Getenv("OCL_ICD_FILENAMES")) {
		drivers = append(drivers, load("OCL_ICD_FILENAMES", library))
	}
	if filepath.Ext(Folder()) == ".icd" {
		return append(drivers, read(Folder()))
	}
	entries, _ := os.ReadDir(Folder())
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) == ".icd" {
			drivers = append(drivers, read(filepath.Join(Folder(), entry.Name())))
		}
	}
	return drivers
}

func read(file string) Driver {
	data, err := os.ReadFile(file)
	if err != nil {
		return Driver{Source: file, Err: err}
	}
	return load(file, strings.TrimSuffix(string(data), "\n"))
}

func load(source, library string) Driver {
	d := Driver{Source: source, Library: library}
	if err := Load(library); NotInstalled(library, err) {
		d.Err = fmt.Errorf("%s names %q, which is not installed", source, library)
	} else if err != nil {
		d.Err = fmt.Errorf("%s names %q, which cannot be loaded: %w", source, library, err)
	}
	return d
}

// Load loads a driver's library, and returns the dynamic linker's reason if that fails.
func Load(library string) error { return core.TryDriver(library) }

// NotInstalled reports whether an error of Load says that the library itself is missing.
func NotInstalled(library string, err error) bool {
	return err != nil && strings.HasPrefix(err.Error(), library+": cannot open shared object file: No such file")
}

// CanLoad reports whether this program can load a library at all, which takes cgo and a dynamic link.
func CanLoad() bool {
	const absent = "/dev/null/absent.so"
	return strings.HasPrefix(Load(absent).Error(), absent)
}
