package array

import "fmt"

// An Op is an associative operator with an identity, for [Reduce] and [Scan].
type Op struct {
	text        string // the user's, for errors
	combine     string
	identity    string
	commutative bool
}

// The built-in operators. Integers wrap around as in Go. OpMin and OpMax propagate NaN, and their
// identities are the type's extremes, which for floats are infinite.
var (
	OpSum     = Op{combine: "add_wrapping(param_a, param_b)", identity: "0", commutative: true}
	OpProduct = Op{combine: "multiply_wrapping(param_a, param_b)", identity: "1", commutative: true}
	OpMin     = Op{combine: "least(param_a, param_b)", identity: "HIGHEST", commutative: true}
	OpMax     = Op{combine: "greatest(param_a, param_b)", identity: "LOWEST", commutative: true}
)

// NewOp is the operator that an expression of a and b computes, such as NewOp("a | b", "0").
// It must be associative, but need not be commutative: a always comes before b. Both texts follow
// the rules of [Define].
func NewOp(expr, identity string) Op {
	return Op{text: fmt.Sprintf("the operator %q or its identity %q", expr, identity), combine: expr, identity: identity}
}

// resolve checks a user's operator, and returns it as source for type t.
func (c *call) resolve(op Op, t dtype) Op {
	if op.commutative {
		return op
	}
	c.require(op != Op{}, ErrArgument, "the Op is zero; use OpSum and its kin, or NewOp")
	combine, err := translate(op.combine, []string{"a", "b"}, t)
	c.check(err)
	identity, err := translate(op.identity, nil, t)
	c.check(err)
	return Op{text: op.text, combine: combine, identity: identity}
}

func (op Op) define(define func(name, value string)) {
	define("COMBINE", op.combine)
	define("IDENTITY", op.identity)
	if op.commutative {
		define("COMMUTATIVE", "1")
	}
}
