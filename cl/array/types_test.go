package array

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/clgo-dev/clgo/cl/internal/algo/topk"
	"github.com/clgo-dev/clgo/cl/internal/dtype"
)

// The sample is a matrix whose rows are long enough for the methods that use a whole group.
const sampleRows, sampleLength = 3, 2101

// A sample is the input of one type's checks. Its arrays start at an offset in their buffers.
type sample[T Number] struct {
	s *Scope
	// wild has any bits at all. tame is the same for integers, which wrap around, but small whole
	// numbers for floats, so that a sum does not depend on its order.
	wild, tame []T
	w, x       *Array[T]
}

func newSample[T Number](t *testing.T, e *Engine) sample[T] {
	const skip, n = 4, sampleRows * sampleLength
	s, wild := begin(t, e), sortInput[T](skip+n)
	tame := wild
	if typeOf[T]().IsFloat() {
		tame = randomInts[T](rand.New(rand.NewPCG(8, 8)), skip+n)
		for i, x := range wild[:skip+sampleLength] { // one row has no NaN to decide its extremes
			if math.IsNaN(float64(x)) {
				wild[i] = tame[i]
			}
		}
	}
	matrix := func(data []T) *Array[T] { return From(s, data).Rows(skip, skip+n).Reshape(sampleRows, -1) }
	return sample[T]{s, wild[skip:], tame[skip:], matrix(wild), matrix(tame)}
}

// Matrix products and normals have tests for all their types already.
// Each type is a test of its own, so that they can run in separate processes.

func TestEveryOperationInInt32(t *testing.T) {
	everyOperationIn[int32, uint64](t, math.MinInt32, math.MaxInt32)
}

func TestEveryOperationInUint32(t *testing.T) {
	everyOperationIn[uint32, int32](t, 0, math.MaxUint32)
}

func TestEveryOperationInInt64(t *testing.T) {
	everyOperationIn[int64, float32](t, math.MinInt64, math.MaxInt64)
}

func TestEveryOperationInUint64(t *testing.T) {
	if hasFloat64() {
		everyOperationIn[uint64, float64](t, 0, math.MaxUint64)
	} else {
		everyOperationIn[uint64, float32](t, 0, math.MaxUint64)
	}
}

func TestEveryOperationInFloat32(t *testing.T) {
	everyOperationIn[float32, int64](t, float32(math.Inf(-1)), float32(math.Inf(1)))
}

func TestEveryOperationInFloat64(t *testing.T) {
	everyOperationIn[float64, uint32](t, math.Inf(-1), math.Inf(1))
}

// everyOperationIn checks type T, whose extremes are given. V is the second type where there is one.
func everyOperationIn[T, V Number](t *testing.T, lowest, highest T) {
	if testing.Short() || !*exhaustive {
		t.Skip("it compiles some thirty programs for each strategy, and needs -exhaustive")
	}
	eachStrategyIn[T](t, func(t *testing.T, e *Engine) {
		run := func(name string, test func(sample[T], *testing.T)) {
			t.Run(name, func(t *testing.T) { test(newSample[T](t, e), t) })
		}
		run("making", sample[T].checkMaking)
		run("arithmetic", sample[T].checkArithmetic)
		run("converting", checkConversion[V, T])
		run("folding", func(p sample[T], t *testing.T) { p.checkFolding(t, lowest, highest) })
		run("arg-extremes", sample[T].checkArgExtremes)
		run("sorting", checkSorting[T, V])
		run("indexing", sample[T].checkIndexing)
		run("histogram", func(p sample[T], t *testing.T) { p.checkHistogram(t, []T{lowest, 1, 3, 1 << 24, highest}) })
		checkTopK(t, e, sortInput[T](2*topk.MaxDirectRow+6), 2, 7)
	})
}

func (p sample[T]) checkMaking(t *testing.T) {
	const n = 1001
	s, start, step := p.s, T(math.MaxInt32), T(1<<30+129) // 32 bits wrap around, or round
	same(t, read(t, s, Full(s, start, n)), slices.Repeat([]T{start}, n))
	same(t, read(t, s, Range(s, start, step, n)), topKInput(n, func(i int) T { return start + T(T(i)*step) }))
	same(t, read(t, s, Uniform[T](s, Seed{Key: 6, Stream: 7}, n)), topKInput(n, func(i int) T {
		words := typeOf[T]().Size() / 4
		block := philox([4]uint32{uint32(i * words / 4), 0, 7}, [2]uint32{6})
		bits := uint64(block[i*words%4]) | uint64(block[(i*words+1)%4])<<32
		switch typeOf[T]() {
		case dtype.Float32:
			return T(float64(uint32(bits)>>8) / (1 << 24))
		case dtype.Float64:
			return T(float64(bits>>11) / (1 << 53))
		}
		return T(bits)
	}))
	same(t, read(t, s, Copy(s, p.w.T())), topKInput(len(p.wild), func(i int) T {
		return p.wild[i%sampleRows*sampleLength+i/sampleRows]
	}))
	Assign(s, p.w.Rows(1, 3), p.w.Rows(0, 2))
	same(t, read(t, s, p.w), slices.Concat(p.wild[:sampleLength], p.wild[:2*sampleLength]))
}

func (p sample[T]) checkArithmetic(t *testing.T) {
	s, last, isFloat := p.s, p.w.Rows(sampleRows-1, sampleRows), typeOf[T]().IsFloat()
	withLast := func(f func(x, y T) T) []T {
		return topKInput(len(p.wild), func(i int) T { return f(p.wild[i], p.wild[(sampleRows-1)*sampleLength+i%sampleLength]) })
	}
	same(t, read(t, s, Add(s, p.w, last)), withLast(func(x, y T) T { return x + y }))
	same(t, read(t, s, Sub(s, p.w, last)), withLast(func(x, y T) T { return x - y }))
	same(t, read(t, s, Mul(s, p.w, last)), withLast(func(x, y T) T { return x * y }))

	divisors := slices.Clone(p.tame)
	slices.Reverse(divisors)
	for i, y := range divisors {
		if isFloat && y*y == 9 { // OpenCL lets a quotient be inexact, so keep to powers of two
			divisors[i] = y / 3
		}
	}
	same(t, read(t, s, Div(s, p.x, From(s, divisors, sampleRows, sampleLength))), topKInput(len(divisors), func(i int) T {
		if !isFloat && divisors[i] == 0 {
			return 0
		}
		return p.tame[i] / divisors[i]
	}))

	want := topKInput(len(p.wild), func(i int) T { return min(p.tame[i], 2) })
	Define[T]("x, most", "x < most ? x : most").MapInto(s, p.x, p.x, 2)
	same(t, read(t, s, p.x), want)
}

// converted is Go's conversion, except that floats saturate as integers, and NaN becomes 0.
func converted[To, From Number](x From) To {
	to, exact := typeOf[To](), float64(x)
	if to.IsFloat() || !typeOf[From]().IsFloat() {
		return To(x)
	}
	bits := 8 * to.Size()
	lowest, highest := uint64(0), ^uint64(0)>>(64-bits)
	if to == dtype.Int32 || to == dtype.Int64 {
		lowest, highest = 1<<(bits-1), highest>>1
	}
	switch {
	case math.IsNaN(exact):
		return 0
	case exact <= float64(To(lowest)):
		return To(lowest)
	case exact >= float64(highest):
		return To(highest)
	}
	return To(x)
}

func checkConversion[To, From Number](p sample[From], t *testing.T) {
	same(t, read(t, p.s, Convert[To](p.s, p.w)), topKInput(len(p.wild), func(i int) To { return converted[To](p.wild[i]) }))
}

func (p sample[T]) checkFolding(t *testing.T, lowest, highest T) {
	s := p.s
	fold := func(op Op, data []T, identity T, combine func(a, b T) T) {
		t.Helper()
		a := From(s, data, sampleRows, sampleLength)
		expect := func(from, to int) []T {
			return along(data, sampleRows, sampleLength, 1, func(line []T) []T { return running(line, identity, combine)[from:to] })
		}
		same(t, read(t, s, Reduce(s, op, a)), expect(sampleLength, sampleLength+1))
		same(t, read(t, s, Scan(s, op, a)), expect(1, sampleLength+1))
		same(t, read(t, s, Scan(s, op, a, Exclusive())), expect(0, sampleLength))
	}
	// Odd integers never multiply to zero, and signs stay exact as floats.
	factors := topKInput(len(p.tame), func(i int) T {
		if typeOf[T]().IsFloat() {
			return T(cmp.Or(cmp.Compare(p.tame[i], 0), 1))
		}
		return 2*p.tame[i] + 1
	})
	fold(OpSum, p.tame, 0, func(a, b T) T { return a + b })
	fold(OpProduct, factors, 1, func(a, b T) T { return a * b })
	fold(OpMin, p.wild, highest, func(a, b T) T { return min(a, b) })
	fold(OpMax, p.wild, lowest, func(a, b T) T { return max(a, b) })
	fold(NewOp("b != 0 ? b : a", "0"), p.tame, 0, func(a, b T) T { return cmp.Or(b, a) })
	same(t, read(t, s, Dot(s, p.x, p.x)), along(p.tame, sampleRows, sampleLength, 1, func(line []T) []T {
		return running(line, 0, func(sum, x T) T { return sum + x*x })[sampleLength:]
	}))
}

func (p sample[T]) checkArgExtremes(t *testing.T) {
	first := func(pick func([]T) T) []int32 {
		return along(p.wild, sampleRows, sampleLength, 1, func(line []T) []int32 {
			best := pick(line)
			return []int32{int32(slices.IndexFunc(line, func(x T) bool { return cmp.Compare(x, best) == 0 }))}
		})
	}
	same(t, read(t, p.s, ArgMin(p.s, p.w)), first(slices.Min))
	same(t, read(t, p.s, ArgMax(p.s, p.w)), first(slices.Max))
}

func checkSorting[K, V Number](p sample[K], t *testing.T) {
	s, payload := p.s, sortInput[V](len(p.wild))
	for _, length := range []int{sampleRows, sampleLength} {
		for _, direction := range []OpOption{Ascending(), Descending()} {
			a, order := p.w.Reshape(-1, length), stableOrder(p.wild, length, direction == Descending())
			inOrder(t, read(t, s, Sort(s, a, direction)), p.wild, order, length)
			same(t, read(t, s, ArgSort(s, a, direction)), order)
			keys, values := SortByKey(s, a, From(s, payload, a.Shape()...), direction)
			inOrder(t, read(t, s, keys), p.wild, order, length)
			inOrder(t, read(t, s, values), payload, order, length)
		}
	}
}

func (p sample[T]) checkIndexing(t *testing.T) {
	s, n := p.s, len(p.wild)
	shuffled := rand.New(rand.NewPCG(9, 9)).Perm(n)
	order := topKInput(n, func(i int) int32 { return int32(shuffled[i]) })
	gathered := Gather(s, p.w.Reshape(n), From(s, order))
	inOrder(t, read(t, s, gathered), p.wild, order, n)

	var kept []T
	for i, mask := range p.wild {
		if mask != 0 {
			kept = append(kept, p.tame[i])
		}
	}
	same(t, read(t, s, Filter(s, p.x, p.w)), kept)

	Scatter(s, p.x.Reshape(n), From(s, order), gathered)
	same(t, read(t, s, p.x), p.wild)
}

func (p sample[T]) checkHistogram(t *testing.T, edges []T) {
	want := make([]int64, len(edges)-1)
	for _, x := range p.wild {
		for bin := range want {
			if x >= edges[bin] && (x < edges[bin+1] || x == edges[bin+1] && bin == len(want)-1) {
				want[bin]++
			}
		}
	}
	same(t, read(t, p.s, Histogram(p.s, p.w, edges)), want)
}
