package expr

import (
	"slices"

	"github.com/clgo-dev/clgo/cl/internal/dtype"
)

// How well an argument fits a parameter, from best to worst. These are the ranks of C++, by which
// OpenCL C's compilers pick an overload.
const (
	fitsExactly = iota
	fitsPromoted
	fitsConverted
)

func fit(arg, param dtype.Type) int {
	switch {
	case arg == param:
		return fitsExactly
	case promoted(arg) == param, arg == dtype.Float32 && param == dtype.Float64:
		return fitsPromoted
	}
	return fitsConverted
}

// beats reports whether o fits some argument better than other does, and none worse.
func (o overload) beats(other overload, args []*node) bool {
	better := false
	for i, arg := range args {
		mine, theirs := fit(arg.t, o.params[i]), fit(arg.t, other.params[i])
		if mine > theirs {
			return false
		}
		better = better || mine < theirs
	}
	return better
}

// bestOverload finds the overload that beats all others. Without one, OpenCL C finds the call ambiguous.
func bestOverload(overloads []overload, args []*node) (overload, bool) {
	best := 0
	for i, o := range overloads {
		if o.beats(overloads[best], args) {
			best = i
		}
	}
	for i, o := range overloads {
		if i != best && !overloads[best].beats(o, args) {
			return overload{}, false
		}
	}
	return overloads[best], true
}

// available is the overloads of b that the device has.
func (c *checker) available(b builtin) []overload {
	if c.hasFloat64 {
		return b.overloads
	}
	return slices.DeleteFunc(slices.Clone(b.overloads), func(o overload) bool {
		return o.result == dtype.Float64 || o.params[0] == dtype.Float64
	})
}

// The rest of this file is the ways to settle an ambiguous call. Each returns the type of the first
// parameter. If the function has no such overload, the call is a mistake.

// settleOnFloat picks the widest float among the arguments, or else the type of a float literal.
func settleOnFloat(c *checker, args []*node) dtype.Type {
	if t := commonType(args...); t.IsFloat() {
		return t
	}
	return c.defaultFloat()
}

// settleOnCommon applies the usual arithmetic conversions, except that an int constant takes the
// type of the other arguments if it fits. So add_sat(x, 1) of a uchar stops at 255.
func settleOnCommon(_ *checker, args []*node) dtype.Type {
	for _, candidate := range args {
		t := candidate.t
		needsOtherType := func(arg *node) bool { return arg.t != t && !isIntConstantIn(arg, t) }
		if t.IsInteger() && !slices.ContainsFunc(args, needsOtherType) {
			return t
		}
	}
	return commonType(args...)
}

// isIntConstantIn reports whether n is a constant of type int that the integer type t also holds.
func isIntConstantIn(n *node, t dtype.Type) bool {
	if n.op != opConstant || n.t != dtype.Int32 || n.mayBeNegative() && !t.IsSigned() {
		return false
	}
	return integer(t, n.whole).whole == n.whole
}

// settleOnPromoted applies the usual arithmetic conversions.
func settleOnPromoted(_ *checker, args []*node) dtype.Type { return commonType(args...) }

// settleOnFirst is for functions that work within the width of their first argument.
func settleOnFirst(c *checker, args []*node) dtype.Type {
	if args[0].op == opConstant && args[0].t == dtype.Int32 || !args[0].t.IsInteger() {
		return settleOnCommon(c, args)
	}
	return args[0].t
}

// settleOnUnsigned picks the unsigned type of an integer's size.
func settleOnUnsigned(_ *checker, args []*node) dtype.Type {
	if args[0].t.IsFloat() {
		return dtype.None
	}
	return promoted(args[0].t).Bits()
}

// settleOnBits never turns an argument into a float, which would change its bits.
func settleOnBits(c *checker, args []*node) dtype.Type {
	if t := settleOnCommon(c, args); t.IsInteger() {
		return t
	}
	return dtype.None
}
