package conform

import (
	"math"

	"github.com/clgo-dev/clgo/cl/array"
)

func functionChecks[T array.Number]() []entry {
	return []entry{
		{name: "map", run: checkMap[T], tier: 1},
		{name: "map-into", run: checkMapInto[T], tier: 1},
		{name: "map-to-typed", run: checkTypedParameters[T], tier: 1},
		{name: "map-to-mask", run: checkMapToMask[T], tier: 3},
		{name: "map-built-ins", run: checkBuiltIns[T], tier: 2},
	}
}

func mathChecks[T float32 | float64]() []entry {
	return []entry{{name: "map-math", run: checkMath[T], tier: 2}}
}

// scaleAndAdd is the function that most checks use, so that they share its programs.
func scaleAndAdd[T array.Number]() *array.Func[T] { return array.Define[T]("a, x, y", "a*x + y") }

// scaledAndAdded is the result of scaleAndAdd.
func scaledAndAdded[T array.Number](shape []int, a T, x, y operand[T]) []T {
	xs, ys := x.broadcastTo(shape), y.broadcastTo(shape)
	return generate(len(xs), func(i int) T { return a*xs[i] + ys[i] })
}

// smallPair is two inputs that broadcast, and the shape that they broadcast to. They are small, because
// in an expression a signed integer must not overflow.
func smallPair[T array.Number](t *trial) (x, y operand[T], shape []int) {
	shape = t.shape(0, maxRank)
	x = input(t, "x", t.maybeShrink(shape), whole[T](t, -4, 4))
	y = input(t, "y", t.maybeShrink(shape), whole[T](t, -4, 4))
	return x, y, broadcastShapes(x.shape, y.shape)
}

func checkMap[T array.Number](t *trial) {
	x, y, shape := smallPair[T](t)
	result := scaleAndAdd[T]().Map(t.s, 3, x.array, y.array)
	expect(t, "3*x + y", result, shape, scaledAndAdded(shape, 3, x, y), sameValue)
}

func checkMapInto[T array.Number](t *trial) {
	shape := t.shape(0, maxRank)
	dst, in := destination(t, whole[T](t, -99, 99), shape, t.maybeShrink(shape), t.maybeShrink(shape))
	scaleAndAdd[T]().MapInto(t.s, dst.array, 3, in[0].array, in[1].array)
	dst.shouldBecome(scaledAndAdded(shape, 3, in[0], in[1]), sameValue)
}

// checkTypedParameters uses keys that would be equal as float32s.
func checkTypedParameters[T array.Number](t *trial) {
	const wanted = 20260101
	shape := t.shape(0, maxRank)
	key := input(t, "key", shape, oneOf[int32](t, wanted-1, wanted, wanted+1))
	v := input(t, "v", t.maybeShrink(shape), varied[T](t))
	want := converted[int16](v.broadcastTo(shape))
	for i := range want {
		if key.data[i] != wanted {
			want[i] = 0
		}
	}
	f := array.Define[T]("int32 key, int32 want, v", "key == want ? v : 0")
	expect(t, "the result", array.MapTo[int16](t.s, f, key.array, wanted, v.array), shape, want, sameValue)
}

func checkMapToMask[T array.Number](t *trial) {
	shape := t.shape(0, maxRank)
	values := varied[T](t)
	x := input(t, "x", shape, values)
	y := input(t, "y", t.maybeShrink(shape), values)
	ys := y.broadcastTo(shape)
	want := generate(len(ys), func(i int) array.Bool { return toBool(x.data[i] > ys[i]) })
	f := array.Define[T]("x, y", "x > y")
	expect(t, "x > y", array.MapTo[array.Bool](t.s, f, x.array, y.array), shape, want, sameValue)
}

func checkBuiltIns[T array.Number](t *trial) {
	const text = "max(x, 0) + 10*clamp(y, 1, 3) + 100*abs(x) + (y ? 1000 : 0)"
	x, y, shape := smallPair[T](t)
	xs, ys := x.broadcastTo(shape), y.broadcastTo(shape)
	want := generate(len(xs), func(i int) T {
		magnitude := xs[i]
		if magnitude < 0 {
			magnitude = -magnitude
		}
		return max(xs[i], 0) + 10*min(max(ys[i], 1), 3) + 100*magnitude + 1000*T(toBool(ys[i] != 0))
	})
	expect(t, text, array.Define[T]("x, y", text).Map(t.s, x.array, y.array), shape, want, sameValue)
}

func checkMath[T float32 | float64](t *trial) {
	const text = "exp(x) + sqrt(x) + log(1 + x) + sin(x)"
	x := input(t, "x", t.shape(0, maxRank), func() T { return T(3 * t.Float64()) })
	want := generate(len(x.data), func(i int) T {
		v := float64(x.data[i])
		return T(math.Exp(v) + math.Sqrt(v) + math.Log(1+v) + math.Sin(v))
	})
	expect(t, text, array.Define[T]("x", text).Map(t.s, x.array), x.shape, want, within[T](8, 0))
}
