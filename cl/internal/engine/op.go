package engine

import (
	"cmp"

	"github.com/clgo-dev/clgo/cl/internal/dtype"
	"github.com/clgo-dev/clgo/cl/internal/expr"
)

// An Op is an associative operator with an identity, as headers/op.h takes it.
type Op struct {
	Combine, Identity string
	// The user's texts are expressions of a and b. Ours are OpenCL C, of p0 and p1, and commutative.
	FromUser bool
}

// The built-in operators.
var (
	Sum     = Op{Combine: "add_wrapping(p0, p1)", Identity: "0"}
	Product = Op{Combine: "multiply_wrapping(p0, p1)", Identity: "1"}
	Min     = Op{Combine: "least(p0, p1)", Identity: "HIGHEST"}
	Max     = Op{Combine: "greatest(p0, p1)", Identity: "LOWEST"}
)

// IsCommutative reports whether an algorithm may take the elements in any order.
func (op Op) IsCommutative() bool { return !op.FromUser }

// Bodies is the bodies of the two functions in OpenCL C. It fails if a user's text is bad for type t.
func (op Op) Bodies(t dtype.Type, hasFloat64 bool) (combine, identity string, err error) {
	if !op.FromUser {
		return "return " + op.Combine + ";", "return " + op.Identity + ";", nil
	}
	first, err := expr.Parse(op.Combine, []expr.Param{{Name: "a", Type: t}, {Name: "b", Type: t}}, t, hasFloat64)
	if err != nil {
		return "", "", err
	}
	second, err := expr.Parse(op.Identity, nil, t, hasFloat64)
	if err != nil {
		return "", "", err
	}
	return first.Body(t), second.Body(t), nil
}

func (op Op) define(m *macros, t dtype.Type, target Target) error {
	if op == (Op{}) {
		return nil
	}
	combine, identity, err := op.Bodies(t, target.Float64)
	m.define("COMBINE", combine)
	m.define("IDENTITY", identity)
	m.define("COMMUTATIVE", op.IsCommutative())
	m.define("COMPENSATED", op == Sum && t.IsFloat())
	return cmp.Or(err, target.accepts(combine+identity))
}
