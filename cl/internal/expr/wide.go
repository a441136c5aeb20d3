package expr

import (
	"math"

	"github.com/clgo-dev/clgo/cl/internal/dtype"
)

// The wide types are C's long long and unsigned long long, to which clang gives 128 bits. They are
// printed by name and never folded, so that their width is the driver's. Some drivers cannot compile
// them, so this file computes in 64 bits where that gives the same value.
//
// No array has these types. They must not leave this package, and dtype's methods do not know them.
const (
	longLong  dtype.Type = math.MaxUint8 - 1
	ulongLong dtype.Type = math.MaxUint8
)

func isWide(t dtype.Type) bool { return t == longLong || t == ulongLong }

// narrowed is the 64-bit type that has a wide type's sign. Any other type stays as it is.
func narrowed(t dtype.Type) dtype.Type {
	switch t {
	case longLong:
		return dtype.Int64
	case ulongLong:
		return dtype.Uint64
	}
	return t
}

// wideConstant makes a small number of a wide type.
func wideConstant(t dtype.Type, value int64) *node {
	return convert(integer(dtype.Int64, uint64(value)), t)
}

// unwidened is the ordinary integer that n is a cast of, if the cast keeps its value. Otherwise it is n.
func unwidened(n *node) *node {
	if !isWide(n.t) || n.op != opCast {
		return n
	}
	from := n.operands[0]
	switch {
	case isWide(from.t), from.t.IsFloat():
		return n
	case n.t == ulongLong && from.mayBeNegative():
		return n
	case n.t == longLong && from.t == dtype.Uint64 && from.op != opConstant:
		return n // the sign depends on the driver's width
	}
	return from
}

// convertWide is [convert] for when n or t is wide.
func convertWide(n *node, t dtype.Type) *node {
	if plain := unwidened(n); plain != n {
		return convert(plain, t)
	}
	switch {
	case t == dtype.Bool:
		return compare("!=", n.t, n, wideConstant(n.t, 0))
	case t.IsInteger():
		return convert(lowBits(n, bitsIn(t)), t)
	case n.t.IsFloat():
		return saturateWide(n, t)
	}
	return newNode(opCast, t, "", n)
}

// lowBits is a ulong whose lowest count bits are those of the integer n.
func lowBits(n *node, count int) *node {
	const t = dtype.Uint64
	if !isWide(n.t) {
		return convert(n, t)
	}
	low := func(i int) *node { return lowBits(n.operands[i], count) }
	switch {
	case n.op == opCast && !n.operands[0].t.IsFloat():
		return low(0)
	case n.op == opUnary:
		return unary(n.name, low(0))
	case n.op == opChoose:
		return choose(t, n.operands[0], low(1), low(2))
	}
	switch n.name {
	case "+", "-", "*", "&", "|", "^":
		return binary(n.name, t, low(0), low(1))
	case "<<":
		if shift := unwidened(n.operands[1]); isConstantUpTo(shift, 63) {
			return binary("<<", t, low(0), shift)
		}
	case ">>":
		if shift := unwidened(n.operands[1]); isConstantUpTo(shift, uint64(64-count)) {
			return binary(">>", t, lowBits(n.operands[0], count+int(shift.whole)), shift)
		}
	}
	return newNode(opCast, t, "", n)
}

// isConstantUpTo reports whether the integer n is a constant from 0 to limit.
func isConstantUpTo(n *node, limit uint64) bool {
	return n.op == opConstant && !n.mayBeNegative() && n.whole <= limit
}

// holdingType is a 64-bit type that holds the values which a and b have in the wide type t. If there
// may be none, it is t.
func holdingType(t dtype.Type, a, b *node) dtype.Type {
	a, b = unwidened(a), unwidened(b)
	fitsLong := func(n *node) bool { return n.t != dtype.Uint64 || isConstantUpTo(n, math.MaxInt64) }
	switch {
	case isWide(a.t) || isWide(b.t):
		return t
	case t == longLong && fitsLong(a) && fitsLong(b):
		return dtype.Int64
	case !a.mayBeNegative() && !b.mayBeNegative():
		return dtype.Uint64
	}
	return t
}

// unaryWide applies - or ~ to a wide n. A negative literal stays the cast of a constant.
func unaryWide(operator string, n *node) *node {
	if plain := unwidened(n); operator == "-" && n.t == longLong && isConstantUpTo(plain, 1<<63) {
		return convert(integer(dtype.Int64, -plain.whole), longLong)
	}
	return newNode(opUnary, n.t, operator, n)
}

// binaryWide applies an arithmetic operator in the wide type t.
func binaryWide(operator string, t dtype.Type, a, b *node) *node {
	holding := holdingType(t, a, b)
	divides := operator == "/" || operator == "%"
	// The least long divided by -1 does not fit a long.
	mayOverflow := operator == "/" && unwidened(a).mayBeNegative() && mayTrap(unwidened(b))
	staysSmall := divides && !mayOverflow || operator == ">>" && isConstantUpTo(unwidened(b), 63)
	if staysSmall && holding != t {
		return convert(binary(operator, holding, a, b), t)
	}
	a, b = convert(a, t), convert(b, t)
	if divides {
		return divideWide(operator, a, b)
	}
	return newNode(opBinary, t, operator, a, b)
}

// divideWide is a / b or a % b. Dividing by 0 or -1 can trap, so it multiplies by those instead.
func divideWide(operator string, a, b *node) *node {
	t := a.t
	if !mayTrap(unwidened(b)) {
		return newNode(opBinary, t, operator, a, b)
	}
	traps := compare("==", t, b, wideConstant(t, 0))
	if t == longLong {
		traps = newNode(opLogical, dtype.Bool, "||", traps, compare("==", t, b, wideConstant(t, -1)))
	}
	one := wideConstant(t, 1)
	result := newNode(opBinary, t, operator, a, choose(t, traps, one, b))
	if operator == "%" {
		return result
	}
	return binary("*", t, result, choose(t, traps, b, one))
}

// saturateWide is [saturate] from a float to a wide type, for which OpenCL has no function.
func saturateWide(n *node, t dtype.Type) *node {
	zero := wideConstant(t, 0)
	least := zero
	greatest := unary("~", wideConstant(ulongLong, 0))
	below, above := -1.0, 0x1p128
	if t == longLong {
		greatest = convert(binary(">>", ulongLong, greatest, wideConstant(ulongLong, 1)), t)
		least = unary("~", greatest)
		below, above = -0x1p127, 0x1p127
	}
	is := func(operator string, limit float64) *node { return compare(operator, n.t, n, float(n.t, limit)) }
	result := choose(t, is("<", 0), least, zero) // NaN becomes 0
	result = choose(t, is(">", below), newNode(opCast, t, "", n), result)
	return choose(t, is(">=", above), greatest, result)
}
