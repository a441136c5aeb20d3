package array

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/x448/float16"

	"github.com/clgo-dev/clgo/cl/internal/algo/nearest"
	"github.com/clgo-dev/clgo/internal/check"
)

// withBlocksOf has MatMulTopK hold so many bytes of a product at once, until the function that it returns is called.
func withBlocksOf(bytes int) (restore func()) {
	before := nearest.BlockBytes
	nearest.BlockBytes = bytes
	return func() { nearest.BlockBytes = before }
}

// A searchCase has so few distinct scores that most are ties. Every 97th vector has a NaN.
type searchCase struct{ queries, vectors, k, blockBytes int }

func checkSearch[T Float](t *testing.T, e *Engine, p searchCase, sign float64, biased bool) {
	t.Helper()
	defer withBlocksOf(p.blockBytes)()
	const dim = 8
	random := rand.New(rand.NewPCG(3, 4))
	x, y, bias := randomInts[float32](random, p.queries*dim), randomInts[float32](random, p.vectors*dim), make([]float32, p.vectors)
	for i := 0; i < p.vectors; i += 97 {
		y[i*dim] = float32(math.NaN())
	}
	s := begin(t, e)
	defer s.End()
	var opts []OpOption
	if sign > 0 {
		opts = append(opts, Ascending())
	}
	if biased {
		bias = randomInts[float32](random, p.vectors)
		opts = append(opts, Then(Define[float32]("score, bias", "score + bias"), From(s, bias)))
	}
	values, indices := MatMulTopK[float32](s, Convert[T](s, From(s, x, p.queries, dim)), Convert[T](s, From(s, y, p.vectors, dim)).T(), p.k, opts...)

	var wantValues []float32
	var wantIndices []int32
	wideX, wideY, scores := toFloat64(x), toFloat64(y), make([]float64, p.vectors)
	for query := range p.queries {
		for i := range scores {
			scores[i] = stridedDot(wideX, query*dim, wideY, i*dim, 1, dim) + float64(bias[i])
		}
		order := check.Count[int32](p.vectors)
		slices.SortStableFunc(order, func(i, j int32) int { return cmp.Compare(-sign*scores[j], -sign*scores[i]) })
		for _, i := range order[:min(p.k, p.vectors)] {
			wantValues, wantIndices = append(wantValues, float32(scores[i])), append(wantIndices, i)
		}
	}
	check.Equal(t, indices.Shape(), []int{p.queries, min(p.k, p.vectors)})
	same(t, read(t, s, indices), wantIndices)
	same(t, read(t, s, values), wantValues)
}

func TestMatMulTopKMergesItsBlocks(t *testing.T) {
	eachStrategy(t, func(t *testing.T, e *Engine) {
		for _, p := range []searchCase{{3, 700, 10, 1 << 20}, {5, 5001, 7, 2048}, {2, 900, 300, 1024}, {2, 300, 400, 1024}, {3, 600, 0, 1024}} {
			checkSearch[float32](t, e, p, -1, false)
			checkSearch[float32](t, e, p, 1, e == nativeEngine())
		}
	})
}

// On Hopper, the product finds the largest of each few scores for the selection.
func TestMatMulTopKOfFloat16(t *testing.T) {
	eachStrategyIn[float16.Float16](t, func(t *testing.T, e *Engine) {
		for _, p := range []searchCase{{20, large(1 << 15), 10, 1 << 28}, {17, large(40001), 33, 1 << 20}} {
			checkSearch[float16.Float16](t, e, p, -1, false)
		}
	})
}

func TestMatMulTopKTakesBoundedMemory(t *testing.T) {
	const queries, blockBytes, limit = 256, 256 << 10, 4 << 20
	defer withBlocksOf(blockBytes)()
	vectors := large(20000)
	e := coldEngine(t, anyEngine(), WithMemoryLimit(limit))
	e.inner.Target.Units = 1 // a CPU's product takes scratch memory for each
	s := begin(t, e)
	_, best := MatMulTopK[float32](s, Full[float32](s, 1, queries, 1), Range[float32](s, 0, 1, vectors).Reshape(1, -1), 1)
	same(t, read(t, s, best), slices.Repeat([]int32{int32(vectors - 1)}, queries))
}

// The last block could be a single row or column, which counts as another layout.
func TestMatMulTopKOfAnySizeIsWarmedByASmallOne(t *testing.T) {
	defer withBlocksOf(4096)()
	checkWarming(t, nativeEngine(), [][2]int{{2, 2}, {5, 513}, {9, 257}}, func(s *Scope, size [2]int) {
		halves := func(shape ...int) *Array[float16.Float16] { return Full(s, float16.Fromfloat32(1), shape...) }
		MatMulTopK[float32](s, halves(8, size[0]).T(), halves(8, size[1]), 3)
	})
}

func TestMatMulTopKShapes(t *testing.T) {
	s := begin(t, anyEngine())
	b := From(s, []float32{1, 5, 3, 2, 1, 4}, 3, 2).T()
	values, indices := MatMulTopK[float32](s, From(s, []float32{0, 1}), b, 2)
	check.Equal(t, []any{values.Shape(), read(t, s, values), read(t, s, indices)}, []any{[]int{2}, []float32{5, 4}, []int32{0, 2}})

	for message, request := range map[string]func(*Scope, *Array[float32]){
		"k is -1":                     func(s *Scope, x *Array[float32]) { MatMulTopK[float32](s, x, x, -1) },
		"pass a matrix or a vector":   func(s *Scope, x *Array[float32]) { MatMulTopK[float32](s, x, x.Index(0, 0), 1) },
		"cannot multiply [2 2] by [1": func(s *Scope, x *Array[float32]) { MatMulTopK[float32](s, x, x.Rows(0, 1), 1) },
		"Axis does not apply":         func(s *Scope, x *Array[float32]) { MatMulTopK[float32](s, x, x, 1, Axis(0)) },
		"int32 indices cannot hold":   func(s *Scope, x *Array[float32]) { MatMulTopK[float32](s, x, x.Slice(1, 0, 1).Broadcast(2, 1<<31), 1) },
	} {
		s := begin(t, anyEngine())
		request(s, From(s, make([]float32, 4), 2, 2))
		check.Fails(t, s.Wait(), nil, message)
		s.End()
	}
}
