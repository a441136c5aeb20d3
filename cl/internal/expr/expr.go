// Package expr turns a user's elementwise expression into OpenCL C 1.2.
//
// The language is the part of OpenCL C that computes one number from others, with C's types and
// conversions. It differs in two ways. A call that OpenCL C finds ambiguous gets a common type for
// its arguments. And integer overflow, division by zero, and floats that do not fit an integer give
// the same value on every device.
//
// A long long is as wide as the driver makes it, which is 128 bits with clang. It comes from a cast,
// from the suffix LL or ULL, or from a literal that is too large for the other types.
//
// The text becomes tokens, then a tree of syntax, then a tree of typed nodes in which every
// conversion is explicit. Only the printer knows how C spells those. What it prints calls the
// functions of the engine's header expression.h.
package expr

import (
	"fmt"

	"github.com/clgo-dev/clgo/cl/internal/dtype"
)

// An Expr is an expression that every driver can compile. It never changes, so goroutines can
// share it.
type Expr struct {
	root *node
}

// Parse checks text and gives each part of it a type. The function's own type t, which the text
// calls T, is one of the six numbers of 32 or 64 bits. On a device without float64, literals and
// constants that would be doubles are floats.
func Parse(text string, params []Param, t dtype.Type, hasFloat64 bool) (*Expr, error) {
	c := checker{params: params, t: t, hasFloat64: hasFloat64}
	if err := c.checkSignature(); err != nil {
		return nil, fmt.Errorf("the expression %s: %w", quote(text), err)
	}
	tokens, bad := tokenize(text)
	if bad != nil {
		return nil, bad.in(text)
	}
	tree, bad := parse(tokens, params)
	if bad != nil {
		return nil, bad.in(text)
	}
	root, bad := c.check(tree)
	if bad != nil {
		return nil, bad.in(text)
	}
	return &Expr{root}, nil
}

// Type is the type of the value before it becomes the result. As in C, that of a comparison is Int32.
// A long long is reported as the 64-bit type of its sign.
func (e *Expr) Type() dtype.Type { return narrowed(e.root.t) }

// Body is the body of a C function, on one line, that returns the value converted to result.
// Parameter number i is the variable p<i>. In parameters and in the result, a Bool is a uchar that
// holds 0 or 1, and a Float16 is a float. A complex result has the value as its real part.
func (e *Expr) Body(result dtype.Type) string {
	if result.IsComplex() {
		return printBody(newNode(opComplex, result, "", convert(e.root, result.Part())))
	}
	return printBody(convert(e.root, computedAs(result)))
}
