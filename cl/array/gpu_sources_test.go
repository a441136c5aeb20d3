//go:build gpusources

package array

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

	"github.com/x448/float16"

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
// until a request below uses it.
func TestWriteGPUSources(t *testing.T) {
	folder := cmp.Or(*sourcesFolder, t.TempDir())
	unused := check.Must(filepath.Glob("../internal/algo/*/*.cl"))
	check.Equal(t, len(unused) > 15, true)
	for _, gpu := range absentGPUs {
		for _, p := range append(recordPrograms(t, gpu.target, gpu.requests), engine.ProbeProgram) {
			expandUnit(t, p, gpu.target).write(t, filepath.Join(folder, gpu.chip))
			unused = slices.DeleteFunc(unused, func(file string) bool { return filepath.Base(file) == p.Source.Name })
		}
	}
	for _, file := range unused {
		t.Errorf("no GPU's compiler gets %s; add a request that uses it to gpu_sources_test.go", file)
	}
}

var absentGPUs = []struct {
	chip     string // as tests/systems/compile-kernel.sh knows it
	target   engine.Target
	requests []func(*Scope)
}{
	{"gfx1030", engine.Target{Units: 64, Float64: true}, slices.Concat(portableRequests, float64Requests)},
	{"gfx1030", engine.Target{Units: 4, Serial: true}, serialRequests},
	{"tgllp", engine.Target{Units: 96}, portableRequests},
	{"sm_90", engine.Target{Units: 132, Float64: true, NVIDIA: 90, Release: 580}, slices.Concat(nvidiaRequests, tensorRequests)},
	{"sm_80", engine.Target{Units: 108, Float64: true, NVIDIA: 80}, tensorRequests},
}

// The arrays are empty, because an operation asks for the same programs at every length.
var (
	portableRequests = []func(*Scope){
		func(s *Scope) { Range[int32](s, 0, 1, 0) },
		func(s *Scope) { Define[float32]("x", "sin(x) + pow(x, x) + erf(x)").Map(s, emptyOf[float32](s)) },
		func(s *Scope) { Convert[int64](s, emptyOf[float16.Float16](s)) },
		func(s *Scope) { Reduce(s, OpMax, emptyOf[float32](s), Axis(1)) },
		func(s *Scope) { ArgMax(s, emptyOf[float32](s), Axis(1)) },
		func(s *Scope) { Variance(s, emptyOf[float16.Float16](s), Axis(1)) },
		func(s *Scope) { Unique(s, emptyOf[float32](s)) },
		func(s *Scope) { Scan(s, OpSum, emptyOf[int64](s)) },
		func(s *Scope) { SortByKey(s, emptyOf[int64](s), emptyOf[int64](s)) }, // takes the most local memory
		func(s *Scope) { TopK(s, emptyOf[float32](s), 1) },
		func(s *Scope) { Gather(s, emptyOf[float32](s), emptyOf[int64](s)) },
		func(s *Scope) { Normal[float32](s, Seed{}, 0) },
		func(s *Scope) { Uniform[int64](s, Seed{}, 0) },
		func(s *Scope) { Histogram(s, emptyOf[float32](s), []float32{0, 1}) },
		func(s *Scope) { Div(s, emptyOf[complex64](s), 2) },
		func(s *Scope) { Filter(s, emptyOf[int8](s), emptyOf[Bool](s)) },
		func(s *Scope) { SearchSorted(s, From(s, []float32{}), emptyOf[float32](s)) },
		emptyScatter,
		func(s *Scope) { MatMul(s, emptyOf[float32](s).Broadcast(2, 2, 0, 2), emptyOf[float32](s).T()) },
	}
	float64Requests = []func(*Scope){
		func(s *Scope) { Convert[float16.Float16](s, Normal[float64](s, Seed{}, 0)) },
		func(s *Scope) { TopK(s, emptyOf[float64](s), 1) },
		func(s *Scope) { Variance(s, emptyOf[float64](s), Axis(1)) },
		emptyProduct[float64](),
	}
	// A GPU with small work-groups or little local memory gets the kernels for CPUs.
	serialRequests = []func(*Scope){
		func(s *Scope) { Reduce(s, OpSum, emptyOf[float32](s)) },
		func(s *Scope) { ArgMax(s, emptyOf[float32](s), Axis(1)) },
		func(s *Scope) { Scan(s, OpSum, emptyOf[float32](s)) },
		emptyScatter,
		emptyProduct[float32](),
	}
	nvidiaRequests = []func(*Scope){
		func(s *Scope) { Reduce(s, OpSum, emptyOf[float32](s), Axis(1)) },
		func(s *Scope) { Scan(s, OpSum, emptyOf[int64](s)) },
		func(s *Scope) { Scan(s, OpSum, emptyOf[float32](s)) },
		func(s *Scope) { Sort(s, emptyOf[float32](s)) },
		func(s *Scope) { SortByKey(s, emptyOf[int64](s), emptyOf[int64](s)) },
		emptyProduct[float32](),
		emptyProduct[float32](SplitTF32()),
		emptyProduct[float16.Float16](Then(Define[float32]("sum, a", "erf(a * sum)"), 2)),
	}
	tensorRequests = []func(*Scope){
		emptyProduct[float16.Float16](),
		emptyProduct[float32](TF32()),
		emptyProduct[float64](),
	}
)

// emptyOf is a matrix without rows.
func emptyOf[T Value](s *Scope) *Array[T] { return From(s, []T{}, 0, 2) }

func emptyScatter(s *Scope) {
	ScatterReduce(s, OpSum, emptyOf[float32](s), From(s, []int32{}), emptyOf[float32](s))
}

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
