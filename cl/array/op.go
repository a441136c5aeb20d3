package array

import (
	"github.com/clgo-dev/clgo/cl/internal/dtype"
	"github.com/clgo-dev/clgo/cl/internal/engine"
)

// An Op is an associative operator with an identity, for [Reduce], [Scan] and their kin.
type Op struct{ op engine.Op }

// The built-in operators. Integers wrap around as in Go. OpMin and OpMax propagate NaN, and their
// identities are the type's extremes, which for floats are infinite.
var (
	OpSum     = Op{engine.Sum}
	OpProduct = Op{engine.Product}
	OpMin     = Op{engine.Min}
	OpMax     = Op{engine.Max}
)

// NewOp is the operator that an expression of a and b computes, such as NewOp("a | b", "0").
// It must be associative, but need not be commutative: a always comes before b. Both texts follow
// the rules of [Define].
func NewOp(expr, identity string) Op {
	return Op{engine.Op{Combine: expr, Identity: identity, FromUser: true}}
}

// checked is the operator, if it is good for type t.
func (op Op) checked(c *engine.Call, t dtype.Type) engine.Op {
	c.Require(op != Op{}, ErrArgument, "the Op is zero; use OpSum and its kin, or NewOp")
	if op.op.FromUser {
		_, _, err := op.op.Bodies(t, true)
		c.Require(err == nil, ErrArgument, "the operator: %v", err)
	}
	return op.op
}
