package conform

import (
	"math"
	"math/bits"
	"unsafe"

	"github.com/clgo-dev/clgo/cl/array"
)

func makingChecks[T array.Value]() []entry {
	return []entry{
		{name: "full", run: checkFull[T], tier: 1},
		{name: "empty", run: checkEmpty[T], tier: 1},
	}
}

func sequenceChecks[T array.Number]() []entry {
	return []entry{
		{name: "range", run: checkRange[T], tier: 1},
		{name: "uniform", run: checkUniform[T], tier: 1},
	}
}

func normalChecks[T float32 | float64]() []entry {
	return []entry{{name: "normal", run: checkNormal[T], tier: 1}}
}

func checkFull[T array.Value](t *trial) {
	shape := t.shape(0, maxRank)
	value := varied[T](t)()
	t.notef("value = %v", value)
	want := generate(product(shape), func(int) T { return value })
	expect(t, "the result", array.Full(t.s, value, shape...), shape, want, sameValue)
}

func checkEmpty[T array.Value](t *trial) {
	a := anyInput[T](t)
	dst := array.Empty[T](t.s, a.shape...)
	array.Assign(t.s, dst, a.array)
	expect(t, "the filled array", dst, a.shape, a.data, sameBits)
}

func checkRange[T array.Number](t *trial) {
	n := t.shape(1, 1)[0]
	start, step := summable[T](t)(), summable[T](t)()
	t.notef("start = %v, step = %v", start, step)
	want := generate(n, func(i int) T { return start + T(i)*step })
	expect(t, "the result", array.Range(t.s, start, step, n), []int{n}, want, sameValue)
}

func (t *trial) randomSeed() array.Seed {
	seed := array.Seed{Key: t.Uint64(), Stream: t.Uint64()}
	t.notef("seed = %+v", seed)
	return seed
}

func checkUniform[T array.Number](t *trial) {
	shape := t.shape(0, maxRank)
	seed := t.randomSeed()
	want := generate(product(shape), func(i int) T { return uniform[T](seed, i) })
	expect(t, "the result", array.Uniform[T](t.s, seed, shape...), shape, want, sameBits)
}

func checkNormal[T float32 | float64](t *trial) {
	shape := t.shape(0, maxRank)
	seed := t.randomSeed()
	want := generate(product(shape), func(i int) T {
		pair := i - i%2
		radius := math.Sqrt(-2 * math.Log(1-float64(uniform[T](seed, pair))))
		angle := 2 * math.Pi * float64(uniform[T](seed, pair+1))
		if i == pair {
			return T(radius * math.Cos(angle))
		}
		return T(radius * math.Sin(angle))
	})
	tolerance := 1e-5
	if typeOf[T]().name == "float64" {
		tolerance = 1e-13
	}
	near := func(got, want T) bool { return math.Abs(float64(got-want)) <= tolerance }
	expect(t, "the result", array.Normal[T](t.s, seed, shape...), shape, want, near)
}

// uniform is element i of a seed's sequence. A float takes as many of the high bits as it can hold.
func uniform[T array.Number](seed array.Seed, i int) T {
	size := int(unsafe.Sizeof(T(0)) / 4) // in words
	number, first := uint64(i*size/4), i*size%4
	block := philox(
		[4]uint32{uint32(number), uint32(number >> 32), uint32(seed.Stream), uint32(seed.Stream >> 32)},
		[2]uint32{uint32(seed.Key), uint32(seed.Key >> 32)},
	)
	random := uint64(block[first])
	if size == 2 {
		random |= uint64(block[first+1]) << 32
	}
	switch any(T(0)).(type) {
	case float32:
		return T(float64(random>>8) / (1 << 24))
	case float64:
		return T(float64(random>>11) / (1 << 53))
	}
	return T(random)
}

// philox is the generator Philox4x32-10.
func philox(counter [4]uint32, key [2]uint32) [4]uint32 {
	for range 10 {
		high0, low0 := bits.Mul32(0xD2511F53, counter[0])
		high1, low1 := bits.Mul32(0xCD9E8D57, counter[2])
		counter = [4]uint32{high1 ^ counter[1] ^ key[0], low1, high0 ^ counter[3] ^ key[1], low0}
		key[0] += 0x9E3779B9
		key[1] += 0xBB67AE85
	}
	return counter
}
