package conform

import (
	"slices"

	"github.com/clgo-dev/clgo/cl/array"
)

func elementwiseChecks[T array.Value]() []entry {
	add := arithmetic[T]{'+', array.Add[T]}
	sub := arithmetic[T]{'-', array.Sub[T]}
	mul := arithmetic[T]{'*', array.Mul[T]}
	div := arithmetic[T]{'/', array.Div[T]}
	return []entry{
		{name: "add", run: add.checkArrays, tier: 1},
		{name: "sub", run: sub.checkArrays, tier: 1},
		{name: "mul", run: mul.checkArrays, tier: 1, everyType: true},
		{name: "div", run: div.checkArrays, tier: 1},
		{name: "sub-number", run: sub.checkNumber, tier: 2},
		{name: "add-int16", run: checkAddInt16[T], tier: 3},
		{name: "where", run: checkWhere[T], tier: 1},
		{name: "where-number", run: checkWhereNumber[T], tier: 3},
		{name: "convert-to-int32", run: checkConvert[int32, T], tier: 1},
		{name: "convert-to-float32", run: checkConvert[float32, T], tier: 3},
		{name: "convert-to-bool", run: checkConvert[array.Bool, T], tier: 3},
		{name: "convert-to-complex64", run: checkConvert[complex64, T], tier: 3},
		{name: "convert-from-float32", run: checkConvert[T, float32], tier: 3, everyType: true},
		{name: "convert-from-float64", run: checkConvert[T, float64], tier: 3, needsFloat64: true},
		{name: "convert-from-int64", run: checkConvert[T, int64], tier: 3},
	}
}

// An arithmetic is one of the four basic operations.
type arithmetic[T array.Value] struct {
	symbol rune
	call   func(s *array.Scope, x *array.Array[T], y any) *array.Array[T]
}

// operands draws what every device must get right, or nearly so in a division.
func (a arithmetic[T]) operands(t *trial) (x, y draw[T]) {
	switch class := typeOf[T]().class; {
	case class == complexValued:
		return whole[T](t, -9, 9), whole[T](t, 1, 9)
	case class == floating && a.symbol == '/':
		return whole[T](t, -99, 99), whole[T](t, -9, 9)
	}
	return varied[T](t), varied[T](t)
}

func (a arithmetic[T]) expect(t *trial, result *array.Array[T], shape []int, x, y []T) {
	want := generate(len(x), func(i int) T { return narrow[T](calculate(a.symbol, widen(x[i]), widen(y[i]))) })
	agree := sameValue[T]
	if a.symbol == '/' {
		agree = within[T](4, 0)
	}
	expect(t, "the result", result, shape, want, agree)
}

func (a arithmetic[T]) checkArrays(t *trial) {
	shape := t.shape(0, maxRank)
	drawX, drawY := a.operands(t)
	x := input(t, "x", t.maybeShrink(shape), drawX)
	y := input(t, "y", t.maybeShrink(shape), drawY)
	shape = broadcastShapes(x.shape, y.shape)
	a.expect(t, a.call(t.s, x.array, y.array), shape, x.broadcastTo(shape), y.broadcastTo(shape))
}

func (a arithmetic[T]) checkNumber(t *trial) {
	drawX, drawY := a.operands(t)
	x := input(t, "x", t.shape(0, maxRank), drawX)
	y := drawY()
	t.notef("y = %v", y)
	a.expect(t, a.call(t.s, x.array, y), x.shape, x.data, slices.Repeat([]T{y}, len(x.data)))
}

// checkAddInt16 checks that an array of another type is converted.
func checkAddInt16[T array.Value](t *trial) {
	shape := t.shape(0, maxRank)
	x := input(t, "x", shape, summable[T](t))
	y := input(t, "y", t.maybeShrink(shape), whole[int16](t, 0, 100))
	add := arithmetic[T]{symbol: '+'}
	add.expect(t, array.Add(t.s, x.array, y.array), shape, x.data, converted[T](y.broadcastTo(shape)))
}

// calculate works in the widest type of the numbers' class. For the four operations, rounding or
// wrapping that result gives what a narrower type would have.
func calculate(symbol rune, x, y number) number {
	switch {
	case x.class == complexValued:
		return fromComplex(operate(symbol, x.value, y.value))
	case x.class == floating:
		return fromFloat(operate(symbol, real(x.value), real(y.value)))
	case symbol == '/' && y.integer == 0:
		return fromInt(0)
	case x.class == signed:
		return fromInt(operate(symbol, int64(x.integer), int64(y.integer)))
	}
	return fromUint(operate(symbol, x.integer, y.integer))
}

func operate[T int64 | uint64 | float64 | complex128](symbol rune, x, y T) T {
	switch symbol {
	case '+':
		return x + y
	case '-':
		return x - y
	case '*':
		return x * y
	}
	return x / y
}

func checkWhere[T array.Value](t *trial) {
	shape := t.shape(0, maxRank)
	mask := input(t, "mask", t.maybeShrink(shape), masks(t))
	x := input(t, "x", t.maybeShrink(shape), varied[T](t))
	y := input(t, "y", t.maybeShrink(shape), varied[T](t))
	shape = broadcastShapes(mask.shape, x.shape, y.shape)
	want := selected(mask.broadcastTo(shape), x.broadcastTo(shape), y.broadcastTo(shape))
	expect(t, "the result", array.Where(t.s, mask.array, x.array, y.array), shape, want, sameValue)
}

func checkWhereNumber[T array.Value](t *trial) {
	shape := t.shape(0, maxRank)
	mask := input(t, "mask", shape, masks(t))
	x := input(t, "x", t.maybeShrink(shape), varied[T](t))
	y := varied[T](t)()
	t.notef("y = %v", y)
	want := selected(mask.data, x.broadcastTo(shape), slices.Repeat([]T{y}, len(mask.data)))
	expect(t, "the result", array.Where(t.s, mask.array, x.array, y), shape, want, sameValue)
}

func selected[T any](mask []array.Bool, x, y []T) []T {
	return generate(len(mask), func(i int) T {
		if mask[i] != 0 {
			return x[i]
		}
		return y[i]
	})
}

func checkConvert[To, From array.Value](t *trial) {
	a := input(t, "a", t.shape(0, maxRank), varied[From](t))
	result := array.Convert[To](t.s, a.array)
	if to := typeOf[To](); typeOf[From]().class == complexValued && to.class != complexValued && to.name != "bool" {
		t.expectError(array.ErrArgument)
		return
	}
	expect(t, "the result", result, a.shape, converted[To](a.data), sameValue)
}

func converted[To, From array.Value](data []From) []To {
	return generate(len(data), func(i int) To { return narrow[To](widen(data[i])) })
}
