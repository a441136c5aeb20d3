package array

import (
	"regexp"
	"slices"
	"strings"
)

// Parameters are renamed in the source, so that none can clash with a kernel's own names.
const paramPrefix = "param_"

// A compiler recurses for each token of some expressions, and crashes when its stack is full.
const maxExpression, maxTokens = 1 << 14, 1024

var (
	identifier = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9_]*$`)
	token      = regexp.MustCompile(`^(?:<<=?|>>=?|[<>=!]=|&&|\|\||\+\+|--|/[/*]|(?s:.))`)
	number     = regexp.MustCompile(`^(?:(\d+\.\d*|\.\d+)(?:[eE][+-]?\d+)?|\d+[eE][+-]?\d+)[fF]?|^\w+`)
	operators  = strings.Fields("+ - * / % << >> < > <= >= == != & | ^ ~ ! && || ? : , ( )")
	saturating = regexp.MustCompile(`^convert_\w+_sat`)
	// The names of OpenCL C that reach neither memory, other work-items nor the kernel's own code.
	builtinName = regexp.MustCompile(`^(` + strings.Join(strings.Fields(`
		T bool true false (as_|convert_)?(u?(char|short|int|long)|float|double)(_sat)?(_rt[eznp])?
		a?(cos|sin|tan)(h|pi)? atan2(pi)? cbrt ceil copysign erfc? exp(2|10|m1)? fabs fdim floor fma fmax fmin
		fmod hypot ilogb ldexp [lt]gamma log(2|10|1p|b)? mad (max|min)(mag)? nan nextafter pow[nr]? remainder
		rint rootn round r?sqrt trunc
		(native|half)_(cos|sin|tan|divide|recip|powr|r?sqrt|(exp|log)(2|10)?)
		abs(_diff)? (add|sub|mad)_sat r?hadd clz (mad|mul)(_hi|24) popcount rotate upsample
		clamp degrees radians mix sign (smooth)?step
		is(equal|notequal|greater(equal)?|less(equal|greater)?|finite|inf|nan|normal|(un)?ordered) signbit (bit)?select
		INFINITY NAN MAXFLOAT HUGE_VALF? M_[A-Z0-9_]+ (FLT|DBL)_[A-Z0-9_]+ [SU]?(CHAR|SHRT|INT|LONG)_(MAX|MIN)
	`), "|") + `)$`)
)

// nextToken splits a number, name or operator off the text.
func nextToken(text string) string {
	if t := number.FindString(text); t != "" {
		return t
	}
	return token.FindString(text)
}

// translate checks that text is one OpenCL C expression of values, which can neither write nor
// point, and returns it as source for type t.
func translate(text string, params []string, t dtype) (string, error) {
	bad := func(format string, args ...any) (string, error) {
		return "", refuse(ErrArgument, "the expression %.200q "+format, append([]any{text}, args...)...)
	}
	if len(text) > maxExpression {
		return bad("is longer than %d bytes", maxExpression)
	}
	var out []string
	depth, afterValue := 0, false
	var guarded []bool // for each open parenthesis, whether it also opens without_nan
	for rest := strings.TrimSpace(text); rest != ""; rest = strings.TrimSpace(rest) {
		word := nextToken(rest)
		rest = rest[len(word):]
		isOperator := slices.Contains(operators, word)
		switch {
		case slices.Contains(params, word):
			word = paramPrefix + word
		case word == "(":
			depth++
			guarded = append(guarded, len(out) > 0 && saturating.MatchString(out[len(out)-1]))
			if guarded[depth-1] {
				word = "(without_nan(" // see kernels/arithmetic.h
			}
		case word == ")":
			depth--
			if depth >= 0 && guarded[depth] {
				word = "))"
			}
			guarded = guarded[:max(depth, 0)]
		case isOperator && !afterValue && (word == "*" || word == "&" || word == "&&"),
			word == "*" && strings.HasPrefix(strings.TrimSpace(rest), ")"):
			return bad("uses a pointer; if a power is meant, write pow(x, y)")
		case isOperator || builtinName.MatchString(word):
		case identifier.MatchString(word):
			return bad("cannot have %q, which is no parameter, and no built-in function or constant of values", word)
		case !number.MatchString(word) || word[0] == '_':
			return bad("cannot have %q", word)
		case t == f32 && strings.ContainsAny(word, ".eE") && !strings.ContainsAny(word, "xXfF"):
			word += "f" // or the whole expression would be computed in double
		}
		if len(out) == maxTokens {
			return bad("has more than %d names, numbers and operators", maxTokens)
		}
		if depth < 0 || depth > 64 {
			break
		}
		out, afterValue = append(out, word), !isOperator || word[0] == ')'
	}
	if depth != 0 || len(out) == 0 {
		return bad("is empty, or its parentheses do not match or nest more than 64 deep")
	}
	return "(" + strings.Join(out, " ") + ")", nil
}
