package expr

import "github.com/clgo-dev/clgo/cl/internal/dtype"

// An op is what a node does with its operands.
type op uint8

const (
	opParam       op = iota
	opConstant       // an integer, a Bool or a float
	opCast           // C's conversion; from a float only to a float or a wide integer
	opConvert        // OpenCL's convert_; from a float to an integer it always saturates
	opReinterpret    // the same bits as another type
	opUnary          // - or ~, of the node's type
	opBinary         // + - * / % & | ^ << or >>, of two operands of the node's type
	opCompare        // a Bool, from two operands of one type
	opLogical        // && or ||, of two Bools
	opNot            // of a Bool
	opChoose         // a Bool, the value if it is true, and the value if it is false
	opCall           // a built-in function, of operands that have exactly its types
	opComplex        // a float as the real part of a result
)

// A node is a value with a type. Its operands already have the types that its op needs, and no op
// can fail or has an effect. A node never changes, and may be the operand of several others.
type node struct {
	op       op
	t        dtype.Type
	operands []*node

	name      string  // the operator, or the function of opCall
	index     int     // of opParam
	whole     uint64  // an opConstant that is no float; a negative one is extended to 64 bits
	real      float64 // an opConstant that is a float
	saturates bool    // of opConvert
	rounding  string  // of opConvert: "", "_rte", "_rtz", "_rtp" or "_rtn"
}

func newNode(o op, t dtype.Type, name string, operands ...*node) *node {
	return &node{op: o, t: t, name: name, operands: operands}
}

// convert gives n the type t, as a cast does.
func convert(n *node, t dtype.Type) *node {
	switch {
	case n.t == t:
		return n
	case isWide(n.t) || isWide(t):
		return convertWide(n, t)
	case n.op == opConstant:
		return convertConstant(n, t)
	case n.op == opCast && n.operands[0].t == dtype.Bool:
		return convert(n.operands[0], t) // every type holds 0 and 1
	case t == dtype.Bool:
		return newNode(opCompare, t, "!=", n, convertConstant(integer(dtype.Int32, 0), n.t))
	case n.t.IsFloat() && t.IsInteger():
		return saturate(n, t)
	}
	return newNode(opCast, t, "", n)
}

// saturate gives n the integer type t, or makes it the nearest value that t has.
func saturate(n *node, t dtype.Type) *node {
	return &node{op: opConvert, t: t, operands: []*node{n}, saturates: true}
}

// truth is whether n is not zero.
func truth(n *node) *node { return convert(n, dtype.Bool) }

// compare applies a comparison to a and b in type t.
func compare(operator string, t dtype.Type, a, b *node) *node {
	if isWide(t) {
		t = holdingType(t, a, b)
	}
	return newNode(opCompare, dtype.Bool, operator, convert(a, t), convert(b, t))
}

// choose is condition ? then : otherwise, in type t.
func choose(t dtype.Type, condition, then, otherwise *node) *node {
	return newNode(opChoose, t, "", truth(condition), convert(then, t), convert(otherwise, t))
}

// mayBeNegative reports whether an integer can be less than zero.
func (n *node) mayBeNegative() bool {
	return n.t.IsSigned() && (n.op != opConstant || int64(n.whole) < 0)
}
