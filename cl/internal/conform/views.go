package conform

import (
	"slices"

	"github.com/clgo-dev/clgo/cl"
	"github.com/clgo-dev/clgo/cl/array"
)

// viewChecks are of the ways in which a view's elements get to the host or to other memory.
func viewChecks[T array.Value]() []entry {
	return []entry{
		{name: "read", run: checkRead[T], tier: 1},
		{name: "copy", run: checkCopy[T], tier: 1},
		{name: "assign", run: checkAssign[T], tier: 1, everyType: true},
		{name: "temp", run: checkTemp[T], tier: 1},
		{name: "keep", run: checkKeep[T], tier: 1},
		{name: "share", run: checkShare[T], tier: 1},
		{name: "buffer", run: checkBuffer[T], tier: 1},
	}
}

var launchChecks = []entry{{name: "launch", run: checkLaunch, tier: 1}}

func anyInput[T array.Value](t *trial) operand[T] {
	return input(t, "a", t.shape(0, maxRank), anyBits[T](t))
}

func checkRead[T array.Value](t *trial) {
	a := anyInput[T](t)
	got, err := a.array.Read(t.s)
	if !t.ok(err) {
		return
	}
	rank := len(a.shape)
	sizes := generate(rank, func(axis int) int { return a.array.Size(t.spell(axis, rank)) })
	if !slices.Equal(a.array.Shape(), a.shape) || !slices.Equal(sizes, a.shape) || a.array.Len() != len(a.data) {
		t.failf("a has the shape %v, the sizes %v and the length %d", a.array.Shape(), sizes, a.array.Len())
	}
	compare(t, "a", a.shape, got, a.data, sameBits)
}

func checkCopy[T array.Value](t *trial) {
	a := anyInput[T](t)
	expect(t, "the copy", array.Copy(t.s, a.array), a.shape, a.data, sameBits)
}

func checkAssign[T array.Value](t *trial) {
	shape := t.shape(0, maxRank)
	dst, src := destination(t, anyBits[T](t), shape, t.maybeShrink(shape))
	array.Assign(t.s, dst.array, src[0].array)
	dst.shouldBecome(src[0].broadcastTo(shape), sameBits)
}

func checkTemp[T array.Value](t *trial) {
	a := anyInput[T](t)
	kept := array.Temp(t.s, func() *array.Array[T] { return array.Copy(t.s, array.Copy(t.s, a.array)) })
	array.From(t.s, make([]T, len(a.data))) // takes the place of what was freed
	expect(t, "the result", kept, a.shape, a.data, sameBits)
}

func checkKeep[T array.Value](t *trial) {
	a := anyInput[T](t)
	kept, err := a.array.Keep(t.s)
	if t.ok(err) {
		defer kept.Release()
		expect(t, "the kept array", kept, a.shape, a.data, sameBits)
	}
}

func checkShare[T array.Value](t *trial) {
	c, m := t.chainTo(t.shape(0, maxRank), chainOptions{})
	t.notef("a = the shared vector . %v", c)
	data := anyBits[T](t).take(c.end())
	shared, err := array.Share(t.ctx, t.suite.engine, data)
	if t.ok(err) {
		defer shared.Release()
		expect(t, "the copy", array.Copy(t.s, onArray(shared, c.allSteps())), m.shape, elementsAt(data, m.at), sameBits)
	}
}

func checkBuffer[T array.Value](t *trial) {
	a := anyInput[T](t)
	again := array.FromBuffer(t.s, a.array.Buffer(t.s))
	expect(t, "the buffer", again, []int{len(a.data)}, a.data, sameBits)
}

const launchSource = `
kernel void add_weighted(global float* dst, global const float* x, int n) {
  const int i = get_global_id(0);
  if (i < n) dst[i] += x[i] * (i % 7);
}`

// checkLaunch checks that a kernel of one's own sees views as dense arrays, and can write to them.
func checkLaunch(t *trial) {
	program, err := t.suite.build(t.ctx, launchSource)
	if !t.ok(err) {
		return
	}
	kernel, err := program.CreateKernel("add_weighted")
	if !t.ok(err) {
		return
	}
	defer kernel.Release()

	shape := t.shape(0, maxRank)
	n := product(shape)
	dst := given(t, "dst", shape, summable[float32](t).take(n))
	x := input(t, "x", shape, summable[float32](t))
	t.s.Launch(kernel, cl.Grid(n+1).Group(16).RoundUp(), dst.array, x.array, int32(n))
	dst.shouldBecome(generate(n, func(i int) float32 { return dst.data[i] + x.data[i]*float32(i%7) }), sameValue)
	t.ok(t.s.Wait())
}
