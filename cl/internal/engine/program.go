package engine

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"github.com/clgo-dev/clgo/cl"
	"github.com/clgo-dev/clgo/cl/internal/dtype"
	"github.com/clgo-dev/clgo/cl/internal/expr"
)

//go:embed headers
var headers embed.FS

// A Source is a kernel file. It can include the files beside it, and those of headers/.
type Source struct {
	Name      string
	files     fs.FS
	constants Constants
}

// Constants are the numbers that Go and a kernel must agree on. The kernel gets them as macros.
type Constants map[string]int

// NewSource describes one of an algorithm's files, for a package's variable.
func NewSource(files fs.FS, name string, constants Constants) *Source {
	return &Source{name, files, constants}
}

// Open makes a Source the file system that it is built from.
func (s *Source) Open(name string) (fs.File, error) {
	file, err := s.files.Open(name)
	if errors.Is(err, fs.ErrNotExist) {
		return headers.Open("headers/" + name)
	}
	return file, err
}

// A Program is a kernel file and its macros. Equal values share one compilation, so nothing in it
// may come from a length or a scalar, unless it is [Planned].
type Program struct {
	Source  *Source
	T       dtype.Type // the macro T
	U       dtype.Type // the macro U, a second type, if the file needs one
	Views   int        // how many layouts the file walks together with walk.h, if it does
	Formula Formula    // for formula.h, if the file includes it
	Op      Op         // for op.h, likewise
	Macros  string     // any others, as "NAME=value" separated by spaces
	Hopper  bool       // it has instructions that only hopper.go can get past the compiler

	// Resident is how many groups of GroupItems should fit in a compute unit at once, if that matters.
	// NVIDIA's compiler then takes no more registers than that leaves.
	Resident int

	// Optional says that another strategy can stand in, which then does not wait for a new try at
	// compiling this program in every operation.
	Optional bool
	Prober   Prober // if the kernels must prove themselves before their first use

	plan *plan // whose own it is, if it is planned
}

// A Prober tries a program's kernels on the device. It must be comparable. It reports a wrong result
// as ErrWrongResult, which the engine remembers.
type Prober interface {
	Probe(*Call, Program, Kernels)
}

// ErrWrongResult is a program that builds, and then fails its probe.
var ErrWrongResult = fmt.Errorf("%w: a wrong result", cl.ErrBuildProgramFailure)

// macros gathers the options of a build.
type macros []cl.BuildOption

func (m *macros) define(name string, value any) {
	if value != "" {
		*m = append(*m, cl.WithDefine(name, value))
	}
}

// Options is what the program is built with. It fails if the target lacks a type.
func (p Program) Options(t Target) ([]cl.BuildOption, error) {
	types := slices.Concat([]dtype.Type{p.T, p.U}, p.Formula.Params[:], p.Formula.Inputs[:])
	if !t.Float64 && slices.ContainsFunc(types, dtype.Type.NeedsFloat64) {
		return nil, expr.ErrNeedsFloat64
	}
	m := macros{cl.WithFlags("-w")} // compilers count their warnings on the standard error
	if p.Hopper {
		m = append(m, forHopper(max(p.Resident, 1)))
	} else if p.Resident != 0 && t.NVIDIA != 0 {
		const registers, dealtBy = 64 << 10, 8 // of a compute unit
		m = append(m, cl.WithFlags(fmt.Sprint("-cl-nv-maxrregcount=", registers/GroupItems/p.Resident/dealtBy*dealtBy)))
		m.define("LIMITS_REGISTERS", true)
	}
	m.define("SERIAL", t.Serial)
	m.define("NVIDIA", t.NVIDIA)
	m.define("ITEMS", t.Items())
	m.define("RUN", t.Run())
	m.define("ROOM", t.Room())
	m.define("FAST_COPIES", !t.isMesa)
	m.define("T", p.T.C())
	m.define("U", p.U.C())
	defineWalk(&m, p.Views)
	for _, name := range slices.Sorted(maps.Keys(p.Source.constants)) {
		m.define(name, p.Source.constants[name])
	}
	for _, macro := range strings.Fields(p.Macros) {
		name, value, _ := strings.Cut(macro, "=")
		m.define(name, value)
	}
	err := errors.Join(p.Formula.define(&m, p.T, t), p.Op.define(&m, p.T, t))
	return m, err
}
