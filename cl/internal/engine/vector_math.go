package engine

import (
	"fmt"
	"slices"
	"strings"

	"github.com/clgo-dev/clgo/cl/internal/dtype"
	"github.com/clgo-dev/clgo/cl/internal/expr"
)

// On a CPU, a math function is many times faster on a vector than on its elements one by one. But
// OpenCL does not promise the same last bits, and an expression's values must never change. So this
// file lists where the two have been found to agree, and all other calls stay scalar.
// TestMathOnVectorsHasTheBitsOfScalarMath in package array compares them.

// An agreement says where a function's vector form gives the bits of its scalar form: if the
// arguments are smaller than limit, and the result is finite and no smaller than least. Both are
// magnitudes in OpenCL C.
type agreement struct {
	types        []dtype.Type
	limit, least string
	functions    string
	prefix       string // before the name of the vector form
}

// The prefixes of the driver's vector forms, and of ours in headers/pocl.
const drivers, own = "", "own_"

// A mathLibrary is a driver's math functions. headers/vector_math.h finds which one it has.
type mathLibrary struct {
	name       string
	agreements []agreement
	// Its compiler makes one call of a sin and a cos of one angle, whose last bits are its own.
	mergesSinCos bool
}

var (
	bothFloats  = []dtype.Type{dtype.Float32, dtype.Float64}
	onlyFloat32 = []dtype.Type{dtype.Float32}
	onlyFloat64 = []dtype.Type{dtype.Float64}
)

var mathLibraries = []mathLibrary{
	// Most of PoCL's functions fuse products and sums only in their vector forms, and some then differ
	// for only one argument in a million. Its compiler makes vector code of the scalar exp.
	{"POCL", []agreement{
		{bothFloats, "INFINITY", "0", "sinpi cospi tanpi acospi asinpi atanpi atan2pi log2", drivers},
		{onlyFloat64, "INFINITY", "0", "asinh", drivers},
		{onlyFloat32, "INFINITY", "0", "cbrt", drivers},
		{bothFloats, "0x1p23f", "0", "tan", drivers}, // one larger angle spoils a vector's other lanes
		{onlyFloat64, "0x1p23f", "0", "sin cos", drivers},
		{bothFloats, "8", "0", "sinh cosh", drivers},                    // beyond that, they call exp
		{onlyFloat32, "0x1p30f", "FLT_MIN", "powr pown rootn", drivers}, // they round denormals differently

		{bothFloats, "INFINITY", "0", "tanh erf asin acos atan atan2 hypot fmod", own},
		{bothFloats, "1", "0", "atanh", own},
		{bothFloats, "120", "0", "exp2", own},
		{bothFloats, "36", "0", "exp10", own},
		{bothFloats, "16", "0", "expm1", own},
		{bothFloats, "8", "0", "erfc", own},
		{onlyFloat32, "0x1p124f", "0", "log log10 log1p pow", own},
		{onlyFloat64, "0x1p1000", "0", "log log10 log1p pow", own},
		{onlyFloat32, "0x1p23f", "0", "sin cos", own},
		{onlyFloat32, "8192", "0", "asinh acosh", own},
	}, false},
	{"INTEL", []agreement{
		{bothFloats, "INFINITY", "0", `sin cos tan sinpi cospi tanpi asin acos atan atan2 asinpi acospi atanpi atan2pi
			sinh cosh tanh asinh acosh atanh exp exp2 exp10 expm1 log log2 log10 log1p pow powr rootn cbrt hypot
			erf erfc lgamma tgamma`, drivers},
	}, true},
}

func (l mathLibrary) agreement(function string, t dtype.Type) (agreement, bool) {
	for _, a := range l.agreements {
		if slices.Contains(a.types, t) && slices.Contains(strings.Fields(a.functions), function) {
			return a, true
		}
	}
	return agreement{}, false
}

// maxStages bounds the stack that an expression takes, and the time to compile it.
const maxStages = 16

// defineStages makes the macros of headers/vector_math.h, for each library that has a use for them.
func (f *Formula) defineStages(m *macros, e *expr.Expr, result dtype.Type) {
	varies := func(param int) bool { return f.Inputs[param] != dtype.None || param == 0 && f.FirstVaries }
	for _, library := range mathLibraries {
		room := maxStages
		merged := library.mergesSinCos && e.Calls("sin") && e.Calls("cos")
		stages, value := e.Stages(result, varies, func(function string, t dtype.Type) bool {
			if merged && (function == "sin" || function == "cos") {
				return false
			}
			_, agrees := library.agreement(function, t)
			room -= Bit(agrees)
			return agrees && room >= 0
		})
		if len(stages) > 0 {
			m.define(library.name+"_FUNCTIONS", library.functions(stages))
			m.define(library.name+"_STAGES", spellStages(stages, value))
		}
	}
}

// functions is C that defines what the stages call.
func (l mathLibrary) functions(stages []expr.Stage) string {
	var all []string
	for _, s := range stages {
		first, last := s.Args[0].Type, s.Args[len(s.Args)-1].Type
		a, _ := l.agreement(s.Function, first)
		all = append(all, fmt.Sprintf("VECTOR_FUNCTION(%s_%s_lanes, %s, %s, %d, %s, %s, %s, %s)",
			s.Function, first.C(), s.Function, a.prefix+s.Function, len(s.Args), first.C(), last.C(), a.limit, a.least))
	}
	slices.Sort(all)
	return strings.Join(slices.Compact(all), " ")
}

// spellStages is C that computes the stages in turn, and then the result. A stage's value takes the
// place of its first argument.
func spellStages(stages []expr.Stage, result expr.Value) string {
	var code strings.Builder
	for i, s := range stages {
		arrays := []string{fmt.Sprint("s", i), fmt.Sprint("t", i)}[:len(s.Args)]
		for j, arg := range s.Args {
			fmt.Fprintf(&code, "%s %s[STAGE_LANES] ALIGNED; ", arg.Type.C(), arrays[j])
			fmt.Fprintf(&code, "FOR_STAGE { LANE_INPUTS %s %s[lane] = %s; } ", arg.Statements, arrays[j], arg.Text)
		}
		fmt.Fprintf(&code, "%s_%s_lanes(%s, %s, count); ", s.Function, s.Args[0].Type.C(), arrays[0], arrays[len(arrays)-1])
	}
	fmt.Fprintf(&code, "FOR_STAGE { LANE_INPUTS %s LANE_RESULT(%s); }", result.Statements, result.Text)
	return code.String()
}
