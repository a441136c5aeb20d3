package expr

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/clgo-dev/clgo/cl/internal/dtype"
)

// maxDepth is how deeply nodes nest in one statement. Compilers allow 256 brackets and recurse for
// every operator, and a node prints as no more than three levels of either.
const maxDepth = 32

// A code is C for a value. It can be the operand of any operator without more parentheses.
type code struct {
	text  string
	depth int // of the nodes in it
}

// A printer writes nodes as scalar OpenCL C. A node that is too deep or is used twice becomes a
// variable. That computes it even where a condition would skip it, which is safe as no node can fail.
type printer struct {
	statements []string
	uses       map[*node]int
	variables  map[*node]code
}

func newPrinter(root *node) *printer {
	p := &printer{uses: map[*node]int{}, variables: map[*node]code{}}
	p.countUses(root)
	return p
}

func printBody(root *node) string {
	p := newPrinter(root)
	value := p.value(root)
	return strings.Join(append(p.statements, "return "+value.text+";"), " ")
}

func (p *printer) countUses(n *node) {
	p.uses[n]++
	if p.uses[n] > 1 {
		return
	}
	for _, operand := range n.operands {
		p.countUses(operand)
	}
}

func (p *printer) value(n *node) code {
	if variable, ok := p.variables[n]; ok {
		return variable
	}
	var operands []string
	depth := 0
	for _, operand := range n.operands {
		c := p.value(operand)
		isShared := p.uses[operand] > 1 && c.depth > 0
		if isShared || c.depth >= maxDepth && !mayFuse(n, operand) {
			c = p.declare(operand, c)
		}
		operands = append(operands, c.text)
		depth = max(depth, c.depth+1)
	}
	return code{spell(n, operands), depth}
}

// declare puts the value of n into a new variable.
func (p *printer) declare(n *node, value code) code {
	variable := code{text: fmt.Sprintf("v%d", len(p.statements))}
	p.statements = append(p.statements, fmt.Sprintf("const %s %s = %s;", spellType(n.t), variable.text, value.text))
	p.variables[n] = variable
	return variable
}

// mayFuse reports whether operand is a product, perhaps negated, on its way into a sum. A compiler
// rounds the two once instead of twice, but only within one statement.
func mayFuse(n, operand *node) bool {
	isProduct := func(n *node) bool { return n.op == opBinary && n.name == "*" }
	isSum := n.op == opBinary && (n.name == "+" || n.name == "-")
	switch {
	case !n.t.IsFloat():
		return false
	case isSum && operand.op == opUnary:
		return isProduct(operand.operands[0])
	}
	return (isSum || n.op == opUnary) && isProduct(operand)
}

// spell writes one node, given the code of its operands.
func spell(n *node, operands []string) string {
	switch n.op {
	case opParam:
		return fmt.Sprintf("p%d", n.index)
	case opConstant:
		return spellConstant(n)
	case opCast:
		return spellCast(n.t, operands[0])
	case opConvert:
		return spellConvert(n, operands[0])
	case opReinterpret:
		return spellCall("as_"+n.t.C(), operands...)
	case opUnary, opNot:
		if n.name == "-" && narrowed(n.t).IsSigned() {
			return spellWrapping(n.t, "0", "-", operands[0])
		}
		return "(" + n.name + operands[0] + ")"
	case opBinary:
		return spellBinary(n, operands[0], operands[1])
	case opCompare, opLogical:
		return spellInfix(operands[0], n.name, operands[1])
	case opChoose:
		choice := fmt.Sprintf("(%s ? %s : %s)", operands[0], operands[1], operands[2])
		if promoted(n.t) != n.t {
			return spellCast(n.t, choice) // C has promoted it
		}
		return choice
	case opComplex:
		return fmt.Sprintf("(%s)(%s, %s)", n.t.C(), operands[0], spellFloat(n.t.Part(), 0))
	}
	return spellCall(n.name, operands...)
}

func spellType(t dtype.Type) string {
	switch t {
	case longLong:
		return "long long"
	case ulongLong:
		return "unsigned long long"
	}
	return t.C()
}

func spellCast(t dtype.Type, operand string) string { return "(" + spellType(t) + ")" + operand }
func spellInfix(a, operator, b string) string       { return "(" + a + " " + operator + " " + b + ")" }

func spellCall(name string, args ...string) string {
	return name + "(" + strings.Join(args, ", ") + ")"
}

func spellConvert(n *node, operand string) string {
	name := "convert_" + n.t.C()
	if n.saturates {
		name += "_sat"
	}
	if from := n.operands[0].t; n.saturates && from.IsFloat() {
		operand = spellCall("expr_without_nan_"+from.C(), operand)
	}
	return spellCall(name+n.rounding, operand)
}

func spellBinary(n *node, a, b string) string {
	needsGuard := !isWide(n.t) && mayTrap(n.operands[1]) // divideWide has made its divisor safe
	switch n.name {
	case "+", "-", "*", "<<":
		if narrowed(n.t).IsSigned() {
			return spellWrapping(n.t, a, n.name, b)
		}
	case "/":
		if needsGuard {
			return spellCall("expr_divide_"+n.t.C(), a, b)
		}
	case "%":
		if needsGuard {
			return spellCall("expr_remainder_"+n.t.C(), a, b)
		}
	}
	return spellInfix(a, n.name, b)
}

// spellWrapping computes with signed integers as unsigned ones, whose overflow is defined.
func spellWrapping(t dtype.Type, a, operator, b string) string {
	unsigned := ulongLong
	if !isWide(t) {
		unsigned = t.Bits()
	}
	return spellCast(t, spellInfix(spellCast(unsigned, a), operator, spellCast(unsigned, b)))
}

// mayTrap reports whether divisor is an integer that can be 0 or -1.
func mayTrap(divisor *node) bool {
	if divisor.t.IsFloat() {
		return false
	}
	return divisor.op != opConstant || divisor.whole == 0 || divisor.t.IsSigned() && int64(divisor.whole) == -1
}

var integerSuffixes = map[dtype.Type]string{dtype.Uint32: "u", dtype.Int64: "L", dtype.Uint64: "UL"}

// spellConstant writes a constant so that it has exactly its type.
func spellConstant(n *node) string {
	if n.t.IsFloat() {
		return spellFloat(n.t, n.real)
	}
	suffix := integerSuffixes[n.t]
	var text string
	switch {
	case !n.mayBeNegative():
		text = fmt.Sprintf("%d%s", n.whole, suffix)
	case n.whole == ^greatestOf(n.t): // without its sign, the least integer needs a wider type
		text = fmt.Sprintf("(-%d%s - 1)", greatestOf(n.t), suffix)
	default:
		text = fmt.Sprintf("(%d%s)", int64(n.whole), suffix)
	}
	if promoted(n.t) != n.t {
		return spellCast(n.t, text)
	}
	return text
}

func spellFloat(t dtype.Type, value float64) string {
	switch {
	case math.IsNaN(value):
		return spellCast(t, "NAN")
	case math.Signbit(value):
		return "(-" + spellFloat(t, -value) + ")"
	case math.IsInf(value, 1):
		return spellCast(t, "INFINITY")
	}
	text := strconv.FormatFloat(value, 'g', -1, bitsIn(t))
	if !strings.ContainsAny(text, ".e") {
		text += ".0"
	}
	if t == dtype.Float32 {
		text += "f"
	}
	return text
}
