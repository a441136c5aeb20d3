package expr

import (
	"math"

	"github.com/clgo-dev/clgo/cl/internal/dtype"
)

// Signs, conversions and integer arithmetic of constants are worked out here. So -2 and 60*60 count
// as constants where that decides a type or a faster division.

// integer makes a constant of an integer type from the low bits of value.
func integer(t dtype.Type, value uint64) *node {
	spare := 64 - bitsIn(t)
	if t.IsSigned() {
		value = uint64(int64(value) << spare >> spare)
	} else {
		value = value << spare >> spare
	}
	return &node{op: opConstant, t: t, whole: value}
}

// float makes a constant of a float type, which is value rounded to it.
func float(t dtype.Type, value float64) *node {
	if t == dtype.Float32 {
		value = float64(float32(value))
	}
	return &node{op: opConstant, t: t, real: value}
}

func boolean(value bool) *node {
	if value {
		return integer(dtype.Bool, 1)
	}
	return integer(dtype.Bool, 0)
}

func convertConstant(n *node, t dtype.Type) *node {
	switch {
	case t == dtype.Bool:
		return boolean(n.whole != 0 || n.real != 0)
	case n.t.IsFloat() && t.IsFloat():
		return float(t, n.real)
	case n.t.IsFloat():
		return integer(t, truncate(n.real, t))
	case !t.IsFloat():
		return integer(t, n.whole)
	case n.t.IsSigned():
		return floatOf(t, int64(n.whole))
	}
	return floatOf(t, n.whole)
}

// floatOf rounds an integer once. Going through float64 to float32 would round twice.
func floatOf[I int64 | uint64](t dtype.Type, value I) *node {
	if t == dtype.Float32 {
		return float(t, float64(float32(value)))
	}
	return float(t, float64(value))
}

// truncate drops the fraction of value, and saturates to the integer type t.
func truncate(value float64, t dtype.Type) uint64 {
	greatest := greatestOf(t)
	switch {
	case math.IsNaN(value), value < 0 && !t.IsSigned():
		return 0
	case value >= float64(greatest):
		return greatest
	case value <= -float64(greatest)-1:
		return ^greatest
	case value < 0:
		return uint64(int64(value))
	}
	return uint64(value)
}

// unary applies - or ~ to n.
func unary(operator string, n *node) *node {
	switch {
	case isWide(n.t):
		return unaryWide(operator, n)
	case n.op != opConstant || math.IsNaN(n.real):
		return newNode(opUnary, n.t, operator, n)
	case n.t.IsFloat():
		return float(n.t, -n.real)
	case operator == "-":
		return integer(n.t, -n.whole)
	}
	return integer(n.t, ^n.whole)
}

// binary applies an arithmetic operator in type t.
func binary(operator string, t dtype.Type, a, b *node) *node {
	if isWide(t) {
		return binaryWide(operator, t, a, b)
	}
	a, b = convert(a, t), convert(b, t)
	switch {
	case a.op != opConstant || b.op != opConstant || t.IsFloat():
		return newNode(opBinary, t, operator, a, b)
	case t.IsSigned():
		return integer(t, uint64(calculate(operator, int64(a.whole), int64(b.whole))))
	}
	return integer(t, calculate(operator, a.whole, b.whole))
}

func calculate[I int64 | uint64](operator string, a, b I) I {
	switch operator {
	case "+":
		return a + b
	case "-":
		return a - b
	case "*":
		return a * b
	case "&":
		return a & b
	case "|":
		return a | b
	case "^":
		return a ^ b
	case "<<":
		return a << b
	case ">>":
		return a >> b
	}
	switch {
	case b == 0:
		return 0
	case operator == "/":
		return a / b
	}
	return a % b
}
