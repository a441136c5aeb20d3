package array

import (
	"regexp"
	"slices"
	"strings"
)

// Parameters are renamed in the source, so that none can clash with a kernel's own names.
const paramPrefix = "param_"

const maxExpression = 1 << 14

var (
	identifier = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9_]*$`)
	token      = regexp.MustCompile(`^(?:<<=?|>>=?|[<>=!]=|&&|\|\||\+\+|--|/[/*]|(?s:.))`)
	number     = regexp.MustCompile(`^(?:(\d+\.\d*|\.\d+)(?:[eE][+-]?\d+)?|\d+[eE][+-]?\d+)[fF]?|^\w+`)
	operators  = strings.Fields("+ - * / % << >> < > <= >= == != & | ^ ~ ! && || ? : , ( )")
	// Names that reach memory, other work-items or the compiler.
	forbidden = regexp.MustCompile(`^(_.*|global|local|constant|private|asm|printf|barrier|atom.*|v(load|store).*|async_.*|` +
		`get_.*|frexp|modf|fract|sincos|remquo|lgamma_r|` + paramPrefix + `.*)$`)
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
	for rest := strings.TrimSpace(text); rest != ""; rest = strings.TrimSpace(rest) {
		word := nextToken(rest)
		rest = rest[len(word):]
		isOperator := slices.Contains(operators, word)
		switch {
		case slices.Contains(params, word):
			word = paramPrefix + word
		case word == "(":
			depth++
		case word == ")":
			depth--
		case isOperator && !afterValue && (word == "*" || word == "&" || word == "&&"),
			word == "*" && strings.HasPrefix(strings.TrimSpace(rest), ")"):
			return bad("uses a pointer; if a power is meant, write pow(x, y)")
		case forbidden.MatchString(word), !isOperator && !number.MatchString(word):
			return bad("cannot have %q", word)
		case t == f32 && word[0] <= '9' && strings.ContainsAny(word, ".eE") && !strings.ContainsAny(word, "xXfF"):
			word += "f" // or the whole expression would be computed in double
		}
		if depth < 0 || depth > 64 {
			break
		}
		out, afterValue = append(out, word), !isOperator || word == ")"
	}
	if depth != 0 || len(out) == 0 {
		return bad("is empty, or its parentheses do not match or nest more than 64 deep")
	}
	return "(" + strings.Join(out, " ") + ")", nil
}
