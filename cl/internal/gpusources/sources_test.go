//go:build gpusources

package gpusources

import (
	"cmp"
	"flag"
	"fmt"
	"hash/crc32"
	"os"
	"path"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/clgo-dev/clgo/cl"
	"github.com/clgo-dev/clgo/cl/internal/engine"
	"github.com/clgo-dev/clgo/cl/internal/source"
	"github.com/clgo-dev/clgo/internal/check"
)

var sourcesFolder = flag.String("sources", "", "the folder for TestWriteGPUSources")

// TestWriteGPUSources writes down what the engine would give to the compilers of GPUs that this
// machine lacks. tests/systems/compile.sh then runs those compilers.
//
// It runs requests and records the programs that they ask for. A new kernel file fails the test
// until a request in requests_test.go uses it.
func TestWriteGPUSources(t *testing.T) {
	folder := cmp.Or(*sourcesFolder, t.TempDir())
	unused := slices.Concat(check.Must(filepath.Glob("../algo/*/*.cl")), check.Must(filepath.Glob("../../*/internal/*/*.cl")))
	check.Equal(t, len(unused) > 15, true)
	for _, gpu := range absentGPUs {
		for _, p := range append(recordPrograms(t, gpu.target, gpu.requests), engine.ProbeProgram) {
			expandUnit(t, p, gpu.target).write(t, filepath.Join(folder, gpu.chip))
			unused = slices.DeleteFunc(unused, func(file string) bool { return filepath.Base(file) == p.Source.Name })
		}
	}
	for _, file := range unused {
		t.Errorf("no GPU's compiler gets %s; add a request that uses it to requests_test.go", file)
	}
}

// A recordedUnit is a kernel file with its macros, as a driver gets it.
type recordedUnit struct {
	file  string
	text  string
	flags string
}

// write makes two files, NAME.cl and NAME.flags. Equal units get one name.
func (u recordedUnit) write(t *testing.T, folder string) {
	stem := strings.TrimSuffix(path.Base(u.file), ".cl")
	name := filepath.Join(folder, fmt.Sprintf("%s-%08x", stem, crc32.ChecksumIEEE([]byte(u.flags+u.text))))
	check.OK(t, os.MkdirAll(folder, 0o777))
	check.OK(t, os.WriteFile(name+".cl", []byte(u.text), 0o666))
	check.OK(t, os.WriteFile(name+".flags", []byte(u.flags+"\n"), 0o666))
}

// expandUnit joins a kernel file with its includes and macros, as Context.BuildFS does.
func expandUnit(t *testing.T, p engine.Program, target engine.Target) recordedUnit {
	// A BuildOption is a function of a private struct, which embeds source.Options.
	config := reflect.New(reflect.TypeFor[cl.BuildOption]().In(0).Elem())
	for _, option := range check.Must(p.Options(target)) {
		reflect.ValueOf(option).Call([]reflect.Value{config})
	}
	chosen := config.Elem().FieldByName("Options").Interface().(source.Options)
	unit, err := source.FromFS(p.Source, p.Source.Name, chosen)
	check.OK(t, err)
	return recordedUnit{p.Source.Name, unit.Text, chosen.Flags}
}
