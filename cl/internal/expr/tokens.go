package expr

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// The limits bound the work that one expression gives to this package and to a driver's compiler.
const (
	maxBytes   = 1 << 14
	maxTokens  = 1024
	maxNesting = 64
)

// A token is a number, a name or an operator. The one that ends the expression has no text.
type token struct {
	text   string
	offset int // in bytes
}

var (
	// A number takes in the letters that follow it, so that a bad suffix is reported with it.
	numberToken = regexp.MustCompile(`^(?:0[xX][[:xdigit:].]+[pP][+-]?\d|(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d)?)\w*`)
	nameToken   = regexp.MustCompile(`^[A-Za-z_]\w*`)
	// This also matches C's assignments and comments, so that they are refused as a whole.
	symbolToken = regexp.MustCompile(`^(?:<<=?|>>=?|[<>=!]=|&&|\|\||\+\+|--|/[/*]|(?s:.))`)
	operators   = strings.Fields("+ - * / % << >> < > <= >= == != & | ^ ~ ! && || ? : , ( )")
)

func (t token) isEnd() bool    { return t.text == "" }
func (t token) isNumber() bool { return numberToken.MatchString(t.text) }
func (t token) isName() bool   { return nameToken.MatchString(t.text) }

// String names the token in an error.
func (t token) String() string {
	if t.isEnd() {
		return "the end"
	}
	return quote(t.text)
}

// tokenize splits text, and checks the limits and that parentheses match.
func tokenize(text string) ([]token, *mistake) {
	if len(text) > maxBytes {
		return nil, mistakeAt(token{offset: characterStart(text, maxBytes)}, "is longer than %d bytes", maxBytes)
	}
	var tokens, open []token
	for t := tokenAfter(text, 0); !t.isEnd(); t = tokenAfter(text, t.offset+len(t.text)) {
		switch {
		case len(tokens) == maxTokens:
			return nil, mistakeAt(t, "has more than %d names, numbers and operators", maxTokens)
		case t.text == "(" && len(open) == maxNesting:
			return nil, mistakeAt(t, "its parentheses nest more than %d deep", maxNesting)
		case t.text == "(":
			open = append(open, t)
		case t.text == ")" && len(open) == 0:
			return nil, mistakeAt(t, "its parentheses do not match: this one was never opened")
		case t.text == ")":
			open = open[:len(open)-1]
		case !slices.Contains(operators, t.text) && !t.isNumber() && !t.isName():
			return nil, mistakeAt(t, "cannot have %v; %s", t, adviseOnSymbol(t.text))
		}
		tokens = append(tokens, t)
	}
	if len(open) > 0 {
		return nil, mistakeAt(open[len(open)-1], "its parentheses do not match: this one is never closed")
	}
	if len(tokens) == 0 {
		return nil, mistakeAt(token{}, "is empty; write the value to compute")
	}
	return append(tokens, token{offset: len(text)}), nil
}

// tokenAfter returns the first token that starts at offset or later.
func tokenAfter(text string, offset int) token {
	rest := strings.TrimLeftFunc(text[offset:], unicode.IsSpace)
	word := numberToken.FindString(rest)
	if word == "" {
		word = nameToken.FindString(rest)
	}
	if word == "" {
		word = symbolToken.FindString(rest)
	}
	return token{word, len(text) - len(rest)}
}

func adviseOnSymbol(symbol string) string {
	switch symbol {
	case "=":
		return "nothing can be assigned, and a comparison is =="
	case "<<=", ">>=":
		return "nothing can be assigned"
	case "++", "--":
		return "nothing can be assigned, and two signs need a space between them"
	case "//", "/*":
		return "leave comments out"
	case "[", "]":
		return "a parameter is one element, which has no index"
	case ".":
		return "functions have no package, and values have no fields"
	}
	return "write one value, made of numbers, parameters, built-ins and C's operators"
}
