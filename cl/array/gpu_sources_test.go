//go:build gpusources

package array

import (
	"cmp"
	"flag"
	"fmt"
	"hash/crc32"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/x448/float16"

	"github.com/clgo-dev/clgo/cl"
	"github.com/clgo-dev/clgo/cl/internal/source"
	"github.com/clgo-dev/clgo/internal/check"
)

var sourcesFolder = flag.String("sources", "", "the folder for TestWriteGPUSources")

// TestWriteGPUSources writes down what the engine would give to the compilers of GPUs that this
// machine lacks. tests/systems/compile.sh then runs those compilers.
//
// It runs requests and records the programs that they ask for. A new kernel file fails the test
// until a request below uses it.
func TestWriteGPUSources(t *testing.T) {
	folder := cmp.Or(*sourcesFolder, t.TempDir())
	unused := check.Must(fs.Glob(sources, "kernels/*.cl"))
	for _, gpu := range absentGPUs {
		units := recordUnits(t, gpu.target, gpu.requests)
		for _, file := range check.Must(fs.Glob(sources, builtWithoutMacros)) {
			units = append(units, expandUnit(t, file, nil))
		}
		for _, unit := range units {
			unit.write(t, filepath.Join(folder, gpu.chip))
			unused = slices.DeleteFunc(unused, func(file string) bool { return file == unit.file })
		}
	}
	for _, file := range unused {
		t.Errorf("no GPU's compiler gets %s; add a request that uses it to gpu_sources_test.go", file)
	}
}

// builtWithoutMacros matches the files that no request asks for, because NewEngine builds them.
const builtWithoutMacros = "kernels/probe.cl"

var absentGPUs = []struct {
	chip     string // as tests/systems/compile-kernel.sh knows it
	target   target
	requests []func(*Scope)
}{
	{"gfx1030", target{units: 64, float64: true}, slices.Concat(portableRequests, float64Requests)},
	{"gfx1030", target{units: 4, serial: true}, serialRequests},
	{"tgllp", target{units: 96}, portableRequests},
	{"sm_90", target{units: 132, float64: true, nvidia: 90}, slices.Concat(nvidiaRequests, tensorRequests)},
	{"sm_80", target{units: 108, float64: true, nvidia: 80}, tensorRequests},
}

// The arrays are empty, because an operation asks for the same programs at every length.
var (
	portableRequests = []func(*Scope){
		func(s *Scope) { Range[int32](s, 0, 1, 0) },
		func(s *Scope) { Define[float32]("x", "sin(x) + pow(x, x) + erf(x)").Map(s, emptyOf[float32](s)) },
		func(s *Scope) { Convert[int64](s, emptyOf[float16.Float16](s)) },
		func(s *Scope) { Reduce(s, OpMax, emptyOf[float32](s), Axis(1)) },
		func(s *Scope) { ArgMax(s, emptyOf[float32](s), Axis(1)) },
		func(s *Scope) { Scan(s, OpSum, emptyOf[int64](s)) },
		func(s *Scope) { SortByKey(s, emptyOf[int64](s), emptyOf[int64](s)) }, // takes the most local memory
		func(s *Scope) { TopK(s, emptyOf[float32](s), 1) },
		func(s *Scope) { Gather(s, emptyOf[float32](s), emptyOf[int64](s)) },
		func(s *Scope) { Normal[float32](s, Seed{}, 0) },
		func(s *Scope) { Uniform[int64](s, Seed{}, 0) },
		func(s *Scope) { Histogram(s, emptyOf[float32](s), []float32{0, 1}) },
		emptyProduct[float32](),
	}
	float64Requests = []func(*Scope){
		func(s *Scope) { Convert[float16.Float16](s, Normal[float64](s, Seed{}, 0)) },
		func(s *Scope) { TopK(s, emptyOf[float64](s), 1) },
		emptyProduct[float64](),
	}
	// A GPU with small work-groups or little local memory gets the kernels for CPUs.
	serialRequests = []func(*Scope){
		func(s *Scope) { Sort(s, emptyOf[float32](s)) },
		emptyProduct[float32](),
	}
	nvidiaRequests = []func(*Scope){
		func(s *Scope) { Scan(s, OpSum, emptyOf[float32](s)) },
		func(s *Scope) { Sort(s, emptyOf[float32](s)) },
		func(s *Scope) { SortByKey(s, emptyOf[int64](s), emptyOf[int64](s)) },
		emptyProduct[float32](),
	}
	tensorRequests = []func(*Scope){
		emptyProduct[float16.Float16](),
		emptyProduct[float32](TF32()),
		emptyProduct[float64](),
	}
)

// emptyOf is a matrix without rows.
func emptyOf[T Element](s *Scope) *Array[T] { return From(s, []T{}, 0, 2) }

func emptyProduct[T Float](opts ...OpOption) func(*Scope) {
	return func(s *Scope) { MatMul(s, emptyOf[T](s), emptyOf[T](s).T(), opts...) }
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
func expandUnit(t *testing.T, file string, options []cl.BuildOption) recordedUnit {
	// A BuildOption is a function of a private struct, which embeds source.Options.
	config := reflect.New(reflect.TypeFor[cl.BuildOption]().In(0).Elem())
	for _, option := range options {
		reflect.ValueOf(option).Call([]reflect.Value{config})
	}
	chosen := config.Elem().FieldByName("Options").Interface().(source.Options)
	unit, err := source.FromFS(sources, file, chosen)
	check.OK(t, err)
	return recordedUnit{file, unit.Text, chosen.Flags}
}
