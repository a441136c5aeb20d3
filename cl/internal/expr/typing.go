package expr

import (
	"fmt"

	"github.com/clgo-dev/clgo/cl/internal/dtype"
)

// A checker turns syntax into typed nodes, for one function on one kind of device.
type checker struct {
	params     []Param
	t          dtype.Type
	hasFloat64 bool
}

// checkSignature checks the types of the function and of its parameters.
func (c *checker) checkSignature() error {
	if conversionRank[c.t] == 0 {
		return fmt.Errorf("cannot compute in %v; use a number of 32 or 64 bits", c.t)
	}
	if c.t == dtype.Float64 && !c.hasFloat64 {
		return fmt.Errorf("computes in float64, and %w; use float32", ErrNeedsFloat64)
	}
	for _, p := range c.params {
		if goTypes[p.Type.String()] == dtype.None {
			return fmt.Errorf("parameter %s cannot be of %v; a type is %s", p.Name, p.Type, goTypeNames)
		}
		if p.Type == dtype.Float64 && !c.hasFloat64 {
			return fmt.Errorf("parameter %s is a float64, and %w; use float32", p.Name, ErrNeedsFloat64)
		}
	}
	return nil
}

func (c *checker) check(s *syntax) (*node, *mistake) {
	var operands []*node
	for _, operand := range s.operands {
		n, bad := c.check(operand)
		if bad != nil {
			return nil, bad
		}
		operands = append(operands, n)
	}
	switch s.form {
	case formNumber:
		return c.literal(s.token)
	case formName:
		return c.namedValue(s.token.text), nil
	case formCall:
		return c.call(s.token, operands)
	case formCast:
		return c.cast(s.token, operands[0])
	case formUnary:
		return checkUnary(s.token, operands[0])
	case formBinary:
		return checkBinary(s.token, operands[0], operands[1])
	}
	// In x ?: y, the condition is also the first of the two values.
	values := operands[len(operands)-2:]
	return choose(commonType(values...), operands[0], values[0], values[1]), nil
}

// namedValue is a parameter or a constant.
func (c *checker) namedValue(name string) *node {
	if i := indexOf(c.params, name); i >= 0 {
		return &node{op: opParam, t: computedAs(c.params[i].Type), index: i}
	}
	constant := constants[name]
	if constant.t == dtype.Float64 {
		return convert(constant, c.widestFloat())
	}
	return constant
}

// namedType is the type that a cast or a conversion asks for.
func (c *checker) namedType(at token, name string) (dtype.Type, *mistake) {
	if name == "T" {
		return c.t, nil
	}
	if cTypes[name] == dtype.Float64 && !c.hasFloat64 {
		return dtype.None, mistakeAt(at, "%v asks for a double, and %w; use float", at, ErrNeedsFloat64)
	}
	return cTypes[name], nil
}

func (c *checker) cast(name token, operand *node) (*node, *mistake) {
	t, bad := c.namedType(name, name.text)
	if bad != nil {
		return nil, bad
	}
	return convert(operand, t), nil
}

// asInt gives a Bool the type that C's comparisons and logical operators have.
func asInt(n *node) *node { return convert(n, dtype.Int32) }

func checkUnary(operator token, operand *node) (*node, *mistake) {
	if operator.text == "!" {
		return asInt(newNode(opNot, dtype.Bool, "!", truth(operand))), nil
	}
	operand = convert(operand, promoted(operand.t))
	if operator.text == "+" {
		return operand, nil
	}
	if operator.text == "~" && operand.t.IsFloat() {
		return nil, needsIntegers(operator, operand.t)
	}
	return unary(operator.text, operand), nil
}

func checkBinary(operator token, a, b *node) (*node, *mistake) {
	t := commonType(a, b)
	switch operator.text {
	case ",":
		return b, nil
	case "&&", "||":
		return asInt(newNode(opLogical, dtype.Bool, operator.text, truth(a), truth(b))), nil
	case "==", "!=", "<", "<=", ">", ">=":
		return asInt(compare(operator.text, t, a, b)), nil
	case "+", "-", "*", "/":
		return binary(operator.text, t, a, b), nil
	}
	if t.IsFloat() {
		return nil, needsIntegers(operator, t)
	}
	if operator.text == "<<" || operator.text == ">>" {
		// A shift has the type of its left operand, and OpenCL uses only the low bits of the count.
		// How many those are for a wide type is left to the driver.
		t = promoted(a.t)
		if !isWide(t) {
			b = binary("&", t, b, integer(t, uint64(bitsIn(t)-1)))
		}
	}
	return binary(operator.text, t, a, b), nil
}

func needsIntegers(operator token, got dtype.Type) *mistake {
	advice := "cast it, as in (int)x"
	switch operator.text {
	case "%":
		advice = "for the remainder of floats, write fmod(x, y)"
	case "^":
		advice = "if a power is meant, write pow(x, y)"
	case "&", "|":
		advice += ", or join conditions with " + operator.text + operator.text
	}
	return mistakeAt(operator, "%v needs integers, and got a %s; %s", operator, got.C(), advice)
}
