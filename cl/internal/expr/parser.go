package expr

import "slices"

// A form is a kind of syntax.
type form uint8

const (
	formNumber      form = iota
	formName             // a parameter or a constant
	formCall             // the token is the function's name
	formCast             // the token is the type's name
	formUnary            // the token is the operator
	formBinary           // the token is the operator, which may be a comma
	formConditional      // three operands, or two for x ?: y
)

// A syntax is a part of the expression as it was written, without types.
type syntax struct {
	form     form
	token    token
	operands []*syntax
}

// precedence is how tightly each binary operator binds, as in C.
var precedence = map[string]int{
	"||": 1,
	"&&": 2,
	"|":  3,
	"^":  4,
	"&":  5,
	"==": 6, "!=": 6,
	"<": 7, ">": 7, "<=": 7, ">=": 7,
	"<<": 8, ">>": 8,
	"+": 9, "-": 9,
	"*": 10, "/": 10, "%": 10,
}

// A parser descends C's grammar of expressions. It needs the parameters because they hide the
// names of types and functions.
type parser struct {
	rest   []token
	params []Param
}

func parse(tokens []token, params []Param) (*syntax, *mistake) {
	p := parser{tokens, params}
	return p.sequenceUntil("")
}

// peek returns a token that is not yet taken, or the last one, which ends the expression.
func (p *parser) peek(ahead int) token { return p.rest[min(ahead, len(p.rest)-1)] }

func (p *parser) take() token {
	t := p.peek(0)
	if !t.isEnd() {
		p.rest = p.rest[1:]
	}
	return t
}

func (p *parser) takeIf(text string) bool {
	if p.peek(0).text != text {
		return false
	}
	p.take()
	return true
}

// expect takes the token that must follow a complete value.
func (p *parser) expect(text string) *mistake {
	if p.takeIf(text) {
		return nil
	}
	return mistakeAt(p.peek(0), "needs an operator or %v before %v", token{text: text}, p.peek(0))
}

func (p *parser) isParam(t token) bool    { return indexOf(p.params, t.text) >= 0 }
func (p *parser) isType(t token) bool     { return !p.isParam(t) && isTypeName(t.text) }
func (p *parser) isFunction(t token) bool { return !p.isParam(t) && isFunctionName(t.text) }

// sequenceUntil parses values joined by the comma operator, and takes the closing token.
func (p *parser) sequenceUntil(closing string) (*syntax, *mistake) {
	left, bad := p.conditional()
	if bad != nil {
		return nil, bad
	}
	for p.peek(0).text == "," {
		comma := p.take()
		right, bad := p.conditional()
		if bad != nil {
			return nil, bad
		}
		left = &syntax{formBinary, comma, []*syntax{left, right}}
	}
	return left, p.expect(closing)
}

func (p *parser) conditional() (*syntax, *mistake) {
	condition, bad := p.binary(1)
	if bad != nil || p.peek(0).text != "?" {
		return condition, bad
	}
	s := &syntax{formConditional, p.take(), []*syntax{condition}}
	if !p.takeIf(":") {
		then, bad := p.sequenceUntil(":")
		if bad != nil {
			return nil, bad
		}
		s.operands = append(s.operands, then)
	}
	otherwise, bad := p.conditional()
	s.operands = append(s.operands, otherwise)
	return s, bad
}

// binary parses operators whose precedence is at least lowest.
func (p *parser) binary(lowest int) (*syntax, *mistake) {
	left, bad := p.unary()
	if bad != nil {
		return nil, bad
	}
	for precedence[p.peek(0).text] >= lowest {
		operator := p.take()
		right, bad := p.binary(precedence[operator.text] + 1)
		if bad != nil {
			return nil, bad
		}
		left = &syntax{formBinary, operator, []*syntax{left, right}}
	}
	return left, nil
}

func (p *parser) unary() (*syntax, *mistake) {
	if name, ok := p.takeFunction(); ok {
		return p.call(name)
	}
	t := p.take()
	switch t.text {
	case "+", "-", "~", "!":
		operand, bad := p.unary()
		return &syntax{formUnary, t, []*syntax{operand}}, bad
	case "*", "&", "&&":
		return nil, usesPointer(t)
	case "(":
		if p.isType(p.peek(0)) && p.peek(1).text != "(" {
			return p.cast()
		}
		return p.sequenceUntil(")")
	}
	return p.leaf(t)
}

func usesPointer(at token) *mistake {
	return mistakeAt(at, "uses a pointer; if a power is meant, write pow(x, y)")
}

// leaf accepts t as a number, a parameter or a constant.
func (p *parser) leaf(t token) (*syntax, *mistake) {
	_, isConstant := constants[t.text]
	switch {
	case t.isNumber():
		return &syntax{form: formNumber, token: t}, nil
	case !t.isName():
		return nil, mistakeAt(t, "needs a value before %v", t)
	case p.isType(t):
		return nil, mistakeAt(t, "%v is a type; to convert a value, write (%s)x", t, t.text)
	case p.isFunction(t):
		return nil, mistakeAt(t, "%v is a function; call it, as in %s(x)", t, t.text)
	case !p.isParam(t) && !isConstant:
		return nil, mistakeAt(t, "cannot have %v, which is no parameter, and no built-in function or constant of values%s",
			t, adviseOnName(t.text))
	case p.peek(0).text == "(" && p.isParam(t):
		return nil, mistakeAt(t, "%v is a parameter, which cannot be called; rename it, or put an operator after it", t)
	}
	return &syntax{form: formName, token: t}, nil
}

// takeFunction takes the start of a call, up to its opening parenthesis. C allows parentheses
// around the name, as in (sin)(x).
func (p *parser) takeFunction() (name token, ok bool) {
	depth := 0
	for p.peek(depth).text == "(" {
		depth++
	}
	name = p.peek(depth)
	for i := range depth {
		if p.peek(depth+1+i).text != ")" {
			return name, false
		}
	}
	opening := 2*depth + 1
	if p.peek(opening).text != "(" || !p.isFunction(name) {
		return name, false
	}
	p.rest = p.rest[opening+1:]
	return name, true
}

func (p *parser) call(name token) (*syntax, *mistake) {
	s := &syntax{form: formCall, token: name}
	if p.takeIf(")") {
		return s, nil
	}
	for {
		argument, bad := p.conditional()
		if bad != nil {
			return nil, bad
		}
		s.operands = append(s.operands, argument)
		if !p.takeIf(",") {
			return s, p.expect(")")
		}
	}
}

// cast parses what follows the opening parenthesis of a cast.
func (p *parser) cast() (*syntax, *mistake) {
	name := p.peek(0)
	var words []string
	for p.isType(p.peek(0)) {
		words = append(words, p.take().text)
	}
	if p.peek(0).text == "*" {
		return nil, usesPointer(p.peek(0))
	}
	slices.Sort(words)
	name.text = typeNamedBy(words)
	if name.text == "" || !p.takeIf(")") {
		return nil, mistakeAt(name, "a cast is one type in parentheses, as in (int)x")
	}
	operand, bad := p.unary()
	return &syntax{formCast, name, []*syntax{operand}}, bad
}
