package expr

import (
	"regexp"
	"slices"
	"strings"

	"github.com/clgo-dev/clgo/cl/internal/dtype"
)

// An overload is one scalar form of a built-in function.
type overload struct {
	result dtype.Type
	params []dtype.Type
}

// A builtin is a function of OpenCL C that reaches neither memory nor other work-items.
type builtin struct {
	overloads []overload
	// settle picks the type of the first parameter when no overload fits the arguments best.
	settle func(c *checker, args []*node) dtype.Type
}

var (
	floats   = []dtype.Type{dtype.Float32, dtype.Float64}
	integers = []dtype.Type{
		dtype.Int8, dtype.Uint8, dtype.Int16, dtype.Uint16, dtype.Int32, dtype.Uint32, dtype.Int64, dtype.Uint64,
	}
	numbers     = slices.Concat(integers, floats)
	onlyFloat32 = []dtype.Type{dtype.Float32}
	integers32  = []dtype.Type{dtype.Int32, dtype.Uint32}
	widenable   = []dtype.Type{dtype.Int8, dtype.Uint8, dtype.Int16, dtype.Uint16, dtype.Int32, dtype.Uint32}
)

// families lists the built-in functions. Each has one overload for every signature and every type.
// A signature is the result and the parameters, in the letters that [typeForLetter] explains.
var families = []struct {
	signatures string
	types      []dtype.Type
	settle     func(*checker, []*node) dtype.Type
	names      string
}{
	{"t(t)", floats, settleOnFloat, `acos acosh acospi asin asinh asinpi atan atanh atanpi cos cosh cospi sin sinh sinpi
		tan tanh tanpi cbrt ceil erf erfc exp exp2 exp10 expm1 fabs floor lgamma tgamma log log2 log10 log1p logb
		rint round rsqrt sqrt trunc degrees radians sign`},
	{"t(tt)", floats, settleOnFloat, `atan2 atan2pi copysign fdim fmax fmin fmod hypot maxmag minmag nextafter pow powr
		remainder step`},
	{"t(ttt)", floats, settleOnFloat, "fma mad mix smoothstep"},
	{"t(ti)", floats, settleOnFloat, "ldexp pown rootn"},
	{"i(t)", floats, settleOnFloat, "ilogb isfinite isinf isnan isnormal signbit"},
	{"i(tt)", floats, settleOnFloat, `isequal isnotequal isgreater isgreaterequal isless islessequal islessgreater
		isordered isunordered`},
	{"t(u)", floats, settleOnUnsigned, "nan"},
	{"t(t)", onlyFloat32, settleOnFloat, `native_cos native_sin native_tan native_recip native_rsqrt native_sqrt
		native_exp native_exp2 native_exp10 native_log native_log2 native_log10
		half_cos half_sin half_tan half_recip half_rsqrt half_sqrt
		half_exp half_exp2 half_exp10 half_log half_log2 half_log10`},
	{"t(tt)", onlyFloat32, settleOnFloat, "native_divide native_powr half_divide half_powr"},

	{"u(t)", integers, settleOnCommon, "abs"},
	{"u(tt)", integers, settleOnCommon, "abs_diff"},
	{"t(t)", integers, settleOnCommon, "clz popcount"},
	{"t(tt)", integers, settleOnCommon, "add_sat sub_sat hadd rhadd mul_hi"},
	{"t(ttt)", integers, settleOnCommon, "mad_hi mad_sat"},
	{"t(tt)", integers, settleOnFirst, "rotate"},
	{"w(tu)", widenable, settleOnFirst, "upsample"},
	{"t(tt)", integers32, settleOnPromoted, "mul24"},
	{"t(ttt)", integers32, settleOnPromoted, "mad24"},

	{"t(tt)", numbers, settleOnCommon, "max min"},
	{"t(ttt)", numbers, settleOnCommon, "clamp"},
	{"t(ttt)", numbers, settleOnBits, "bitselect"},
	{"t(tts) t(ttu)", numbers, settleOnCommon, "select"},
}

// typeForLetter reads one letter of a signature, in the overload for type t.
func typeForLetter(letter rune, t dtype.Type) dtype.Type {
	switch letter {
	case 'i':
		return dtype.Int32
	case 's': // signed, of t's size
		return integerType(t.Size(), true)
	case 'u': // unsigned, of t's size
		return t.Bits()
	case 'w': // twice as wide as t
		return integerType(2*t.Size(), t.IsSigned())
	}
	return t
}

func integerType(size int, signed bool) dtype.Type {
	i := slices.IndexFunc(integers, func(t dtype.Type) bool { return t.Size() == size && t.IsSigned() == signed })
	return integers[i]
}

var builtins = makeBuiltins()

func makeBuiltins() map[string]builtin {
	all := map[string]builtin{}
	for _, family := range families {
		b := builtin{settle: family.settle}
		for signature := range strings.FieldsSeq(family.signatures) {
			for _, t := range family.types {
				b.overloads = append(b.overloads, makeOverload(signature, t))
			}
		}
		for name := range strings.FieldsSeq(family.names) {
			all[name] = b
		}
	}
	return all
}

func makeOverload(signature string, t dtype.Type) overload {
	o := overload{result: typeForLetter(rune(signature[0]), t)}
	for _, letter := range strings.Trim(signature[1:], "()") {
		o.params = append(o.params, typeForLetter(letter, t))
	}
	return o
}

// The groups of these are the type, and for convert_ also the saturation and the rounding.
var (
	reinterpretName = regexp.MustCompile(`^as_(u?(?:char|short|int|long)|float|double)$`)
	convertName     = regexp.MustCompile(`^convert_(u?(?:char|short|int|long)|float|double)(_sat)?(_rt[eznp])?$`)
)

func isFunctionName(name string) bool {
	_, ok := builtins[name]
	return ok || reinterpretName.MatchString(name) || convertName.MatchString(name)
}

// adviseOnName ends the error for an unknown name, if it is a near miss.
func adviseOnName(name string) string {
	if t := goTypes[name]; t != dtype.None {
		return "; a cast has C's name for the type, as in (" + computedAs(t).C() + ")x"
	}
	for _, guess := range []string{strings.ToLower(name), strings.TrimSuffix(name, "f")} {
		if isFunctionName(guess) {
			return "; write " + guess
		}
	}
	return ""
}
