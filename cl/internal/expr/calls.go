package expr

import (
	"slices"
	"strings"

	"github.com/clgo-dev/clgo/cl/internal/dtype"
)

// call types a call of a built-in function.
func (c *checker) call(name token, args []*node) (*node, *mistake) {
	b, isListed := builtins[name.text]
	arity := 1
	if isListed {
		arity = len(b.overloads[0].params)
	}
	if len(args) != arity {
		takes := [...]string{1: "1 argument", 2: "2 arguments", 3: "3 arguments"}[arity]
		return nil, mistakeAt(name, "%s takes %s, and got %d", name.text, takes, len(args))
	}
	if isListed {
		if o, ok := bestOverload(c.available(b), args); ok {
			return apply(name.text, o, args), nil
		}
	}
	if i := slices.IndexFunc(args, func(arg *node) bool { return isWide(arg.t) }); i >= 0 {
		// No built-in takes a wide type. Where C cannot pick another, the low 64 bits are passed.
		args[i] = convert(args[i], narrowed(args[i].t))
		return c.call(name, args)
	}
	if parts := reinterpretName.FindStringSubmatch(name.text); parts != nil {
		return c.reinterpret(name, parts[1], args[0])
	}
	if parts := convertName.FindStringSubmatch(name.text); parts != nil {
		return c.convertCall(name, parts[1], parts[2] != "", parts[3], args[0])
	}
	return c.ambiguousCall(name, b, args)
}

// apply calls one overload of a function.
func apply(name string, o overload, args []*node) *node {
	if name == "select" {
		return choose(o.result, args[2], args[1], args[0])
	}
	n := newNode(opCall, o.result, name)
	for i, arg := range args {
		n.operands = append(n.operands, convert(arg, o.params[i]))
	}
	return n
}

// ambiguousCall gives a meaning to a call that OpenCL C would refuse.
func (c *checker) ambiguousCall(name token, b builtin, args []*node) (*node, *mistake) {
	switch {
	case name.text == "select":
		return choose(b.settle(c, args[:2]), args[2], args[1], args[0]), nil
	case name.text == "abs" && args[0].t.IsFloat():
		return newNode(opCall, args[0].t, "fabs", args[0]), nil
	case name.text == "clamp" && losesSign(args...):
		return extreme("min", extreme("max", args[0], args[1]), args[2]), nil
	case (name.text == "max" || name.text == "min") && losesSign(args...):
		return extreme(name.text, args[0], args[1]), nil
	}
	t := b.settle(c, args)
	var allowed []string
	for _, o := range c.available(b) {
		if o.params[0] == t {
			return apply(name.text, o, args), nil
		}
		allowed = append(allowed, o.params[0].C())
	}
	var got []string
	for _, arg := range args {
		got = append(got, arg.t.C())
	}
	return nil, mistakeAt(name, "there is no %s(%s); cast the arguments to one type of %s",
		name.text, strings.Join(got, ", "), strings.Join(allowed, ", "))
}

// losesSign reports whether the usual arithmetic conversions can turn a negative argument into a
// large unsigned one.
func losesSign(args ...*node) bool {
	t := commonType(args...)
	return t.IsInteger() && !t.IsSigned() && slices.ContainsFunc(args, (*node).mayBeNegative)
}

// extreme is the true max or min of two integers. Of a signed and an unsigned one, the greater
// always fits the unsigned type, and the lesser the signed type.
func extreme(name string, a, b *node) *node {
	t := commonType(a, b)
	if !losesSign(a, b) {
		return newNode(opCall, t, name, convert(a, t), convert(b, t))
	}
	t = integerType(t.Size(), name == "min")
	n := newNode(opCall, t, name)
	for _, arg := range []*node{a, b} {
		if arg.t != t {
			arg = saturate(arg, t)
		}
		n.operands = append(n.operands, arg)
	}
	return n
}

// reinterpret types as_int(arg) and its kin.
func (c *checker) reinterpret(name token, typeName string, arg *node) (*node, *mistake) {
	t, bad := c.namedType(name, typeName)
	if bad != nil {
		return nil, bad
	}
	if arg.t.Size() != t.Size() {
		return nil, mistakeAt(name, "%s needs a value of %d bits, and got the %d of %s; cast the value first, or write (%s)x to convert it",
			name.text, bitsIn(t), bitsIn(arg.t), arg.t.C(), typeName)
	}
	if arg.t == dtype.Bool {
		return convert(arg, t), nil
	}
	return newNode(opReinterpret, t, "", arg), nil
}

// convertCall types convert_int(arg) and its kin.
func (c *checker) convertCall(name token, typeName string, saturates bool, rounding string, arg *node) (*node, *mistake) {
	t, bad := c.namedType(name, typeName)
	if bad != nil {
		return nil, bad
	}
	if saturates && t.IsFloat() {
		return nil, mistakeAt(name, "only a conversion to an integer saturates; write convert_%s%s", typeName, rounding)
	}
	if arg.t == dtype.Bool {
		arg = convert(arg, dtype.Int32)
	}
	n := newNode(opConvert, t, "", arg)
	n.saturates = saturates || arg.t.IsFloat() && t.IsInteger()
	if arg.t.IsFloat() || t.IsFloat() {
		n.rounding = rounding
	}
	return n, nil
}
