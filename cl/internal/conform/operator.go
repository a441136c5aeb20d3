package conform

import (
	"cmp"
	"math"

	"github.com/clgo-dev/clgo/cl/array"
)

// An operator is an array.Op, the same in Go, and operands for which its result is exact.
type operator[T array.Number] struct {
	op       array.Op
	identity T
	combine  func(a, b T) T
	operands func(*trial) draw[T]
}

func (o operator[T]) fold(line []T) T {
	result := o.identity
	for _, x := range line {
		result = o.combine(result, x)
	}
	return result
}

func sumOf[T array.Number]() operator[T] {
	return operator[T]{array.OpSum, 0, func(a, b T) T { return a + b }, summable[T]}
}

// productOf multiplies odd integers, which never come to zero, and floats that are only signs.
func productOf[T array.Number]() operator[T] {
	operands := func(t *trial) draw[T] {
		if typeOf[T]().class == floating {
			return oneOf(t, 1, narrow[T](fromInt(-1)))
		}
		return func() T { return T(t.Uint64() | 1) }
	}
	return operator[T]{array.OpProduct, 1, func(a, b T) T { return a * b }, operands}
}

func minOf[T array.Number]() operator[T] {
	highest := narrow[T](fromFloat(math.Inf(1)))
	return operator[T]{array.OpMin, highest, func(a, b T) T { return min(a, b) }, varied[T]}
}

func maxOf[T array.Number]() operator[T] {
	lowest := narrow[T](fromFloat(math.Inf(-1)))
	return operator[T]{array.OpMax, lowest, func(a, b T) T { return max(a, b) }, varied[T]}
}

// lastOf finds the last element that is not zero, so it shows when elements are combined out of order.
func lastOf[T array.Number]() operator[T] {
	operands := func(t *trial) draw[T] {
		return withZeros(t, func() T { return T(t.between(1, 1<<20)) })
	}
	return operator[T]{array.NewOp("b != 0 ? b : a", "0"), 0, func(a, b T) T { return cmp.Or(b, a) }, operands}
}
