package conform

import (
	"math"
	"slices"

	"github.com/clgo-dev/clgo/cl/array"
)

// A draw returns a random element each time it is called.
type draw[T any] func() T

func (d draw[T]) take(n int) []T { return generate(n, func(int) T { return d() }) }

func oneOf[T any](t *trial, values ...T) draw[T] {
	return func() T { return choose(t, values...) }
}

// anyBits draws every bit pattern, such as denormals and signalling NaNs. It is for operations that
// only move their elements.
func anyBits[T array.Value](t *trial) draw[T] {
	if typeOf[T]().name == "bool" {
		return whole[T](t, 0, 1)
	}
	return func() T { return fromBits[T]([2]uint64{t.Uint64(), t.Uint64()}) }
}

// whole draws whole numbers between two limits, and for a complex type two of them.
func whole[T array.Value](t *trial, least, most int) draw[T] {
	if typeOf[T]().class == complexValued {
		part := func() float64 { return float64(t.between(least, most)) }
		return func() T { return narrow[T](fromComplex(complex(part(), part()))) }
	}
	return oneOf(t, generate(most-least+1, func(i int) T { return narrow[T](fromInt(int64(least + i))) })...)
}

// summable draws numbers whose sums and products of two are the same in any order. Integers wrap
// around, so any will do.
func summable[T array.Value](t *trial) draw[T] {
	if typeOf[T]().class.isInteger() {
		return anyBits[T](t)
	}
	return whole[T](t, -4, 4)
}

// varied draws numbers of all magnitudes but the denormal. Depending on the round, few or nearly all
// of them repeat, and there may be extremes and NaNs among them.
func varied[T array.Value](t *trial) draw[T] {
	next := t.anyFloat
	switch typeOf[T]().class {
	case signed, unsigned:
		next = t.anyInteger
	case complexValued:
		next = func() number { return fromComplex(t.anyFloat().value + t.anyFloat().value*1i) }
	}
	values := generate(t.length(2, t.budget()), func(int) T { return narrow[T](next()) })
	if t.oneIn(2) {
		for _, x := range []float64{0, math.Copysign(0, -1), math.Inf(1), math.Inf(-1)} {
			values = append(values, narrow[T](fromFloat(x)))
		}
		values = append(values, narrow[T](fromInt(-1)))
	}
	if t.oneIn(3) {
		values = append(values, narrow[T](fromFloat(math.NaN())), narrow[T](fromFloat(-math.NaN())))
	}
	return oneOf(t, values...)
}

// anyInteger has any number of significant bits, and is often next to a power of two.
func (t *trial) anyInteger() number {
	if t.oneIn(4) {
		return fromInt(choose[int64](t, -1, 1)<<t.IntN(64) + int64(t.between(-1, 1)))
	}
	return fromInt(int64(t.Uint64()) >> t.IntN(64))
}

// anyFloat is far enough from zero that the product of two is no denormal float32.
func (t *trial) anyFloat() number {
	if t.oneIn(4) {
		return fromFloat(real(t.anyInteger().value) / 2)
	}
	fraction := choose(t, -1.0, 1.0) * (1 + t.Float64())
	return fromFloat(math.Ldexp(fraction, t.between(-26, choose(t, 10, 70))))
}

// withZeros mixes zeros into a draw. Depending on the round, they are rare or nearly all there is.
func withZeros[T array.Value](t *trial, d draw[T]) draw[T] {
	rarity := t.length(2, t.budget())
	zerosAreRare := t.oneIn(2)
	return func() T {
		if t.oneIn(rarity) == zerosAreRare {
			var zero T
			return zero
		}
		return d()
	}
}

// masks draws the elements of a mask.
func masks(t *trial) draw[array.Bool] {
	if t.oneIn(3) {
		return oneOf[array.Bool](t, 0, 1)
	}
	return withZeros(t, oneOf[array.Bool](t, 1))
}

// indices is n positions below a limit. Depending on the round they are spread evenly, or one of them
// is half of all, or only a few occur. Sometimes they are in order.
func (t *trial) indices(n, limit int) []int {
	if n == 0 {
		return nil
	}
	var spread draw[int] = func() int { return t.IntN(limit) }
	common := spread()
	next := spread
	switch t.IntN(3) {
	case 0:
		next = func() int { return choose(t, common, spread()) }
	case 1:
		next = oneOf(t, spread.take(t.length(1, 30))...)
	}
	list := next.take(n)
	if t.oneIn(4) {
		slices.Sort(list)
	}
	return list
}
