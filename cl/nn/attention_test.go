package nn_test

import (
	"math"
	"slices"
	"testing"

	"github.com/clgo-dev/clgo/cl/array"
	"github.com/clgo-dev/clgo/cl/internal/conform/plain"
	"github.com/clgo-dev/clgo/cl/internal/enginetest"
	"github.com/clgo-dev/clgo/cl/nn"
	"github.com/clgo-dev/clgo/internal/check"
)

// oneHead is attention with the usual scale, for a batch of one.
func oneHead(queries, keys, depth int) plain.Attention {
	return plain.Attention{
		Batch: 1, Heads: 1, KeyHeads: 1, Queries: queries, Keys: keys, Depth: depth, ValueDepth: depth,
		Scale: 1 / math.Sqrt(float64(depth)),
	}
}

func (b bench[T]) optionsOf(a plain.Attention) (opts []nn.Option) {
	if a.Causal {
		opts = append(opts, nn.Causal())
	}
	if a.KeyLengths != nil {
		opts = append(opts, nn.KeyLengths(array.From(b.s, a.KeyLengths)))
	}
	if a.Scale != 1/math.Sqrt(float64(a.Depth)) {
		opts = append(opts, nn.Scale(a.Scale))
	}
	return opts
}

// attends compares with the reference. Tensor cores round each weight to a half.
func (b bench[T]) attends(a plain.Attention, q, k, v []float64) {
	b.Helper()
	qShape, kShape, vShape, shape := a.Shapes()
	got := nn.Attention(b.s, b.from(q, qShape...), b.from(k, kShape...), b.from(v, vShape...), b.optionsOf(a)...)
	check.OK(b, b.s.Err())
	check.Equal(b, got.Shape(), shape)
	b.near(a, got, a.Of(q, k, v), b.byType(8192, 32, 32), 1)
}

func (b bench[T]) randomHeads(a plain.Attention) (q, k, v []float64) {
	qShape, kShape, vShape, _ := a.Shapes()
	_, q = b.normal(0, 1.5, qShape...)
	_, k = b.normal(0, 1, kShape...)
	_, v = b.normal(0, 1, vShape...)
	return q, k, v
}

func (b bench[T]) attendsAtRandom(a plain.Attention) {
	b.Helper()
	q, k, v := b.randomHeads(a)
	b.attends(a, q, k, v)
}

// Each bound on the depth has a program of its own on a GPU.
func TestAttentionUpToDepth32(t *testing.T)  { checkDepths(t, 32, 1, 8, 26) }
func TestAttentionUpToDepth64(t *testing.T)  { checkDepths(t, 64, 33, 48) }
func TestAttentionUpToDepth128(t *testing.T) { checkDepths(t, 128, 80, 127) }

func checkDepths(t *testing.T, depths ...int) {
	eachWay(t, ofEveryLength[half](depths), ofEveryLength[float32](depths), ofEveryLength[float64](depths))
}

func ofEveryLength[T array.Float](depths []int) func(bench[T]) {
	lengths := [][2]int{{1, 1}, {65, 70}, {9, 3}, {3, 0}, {0, 3}}
	if !testing.Short() {
		lengths = append(lengths, [][2]int{{1, 700}, {64, 64}, {128, 128}, {129, 257}, {300, 100}}...)
	}
	return func(b bench[T]) {
		for i, length := range lengths {
			for j, depth := range []int{depths[0], depths[1+i%(len(depths)-1)]} {
				a := oneHead(length[0], length[1], depth)
				a.Causal = j == 1
				b.attendsAtRandom(a)
				a.Causal = !a.Causal
				b.attendsAtRandom(a)
			}
		}
	}
}

func TestAttentionNeverReadsPadding(t *testing.T) { eachWay(t, padded, padded, padded) }

func padded[T array.Float](b bench[T]) {
	for _, causal := range []bool{false, true} {
		a := oneHead(70, 70, 8)
		a.Batch, a.Causal, a.KeyLengths = 5, causal, []int32{0, 1, 64, 65, 70}
		q, k, v := b.randomHeads(a)
		for i := range k {
			if i/a.Depth%a.Keys >= int(a.KeyLengths[i/a.Depth/a.Keys]) {
				k[i], v[i] = nan, inf
			}
		}
		b.attends(a, q, k, v)
	}
}

// All keys match equally, so each query gets the mean of the values that it sees.
func TestCausalQueriesGoWithTheLastKeysThatAreNoPadding(t *testing.T) {
	b := newBench[float32](t, enginetest.Begin(t))
	k, v := b.from(make([]float64, 4), 1, 1, 4, 1), b.from([]float64{0, 6, 12, 18}, 1, 1, 4, 1)
	for _, c := range []struct {
		what   string
		length int32
		want   []float64
	}{
		{"a full cache", 4, []float64{6, 9}},
		{"a cache with room", 3, []float64{3, 6}},
		{"a padded prompt", 2, []float64{0, 3, 3, 3}},
		{"more queries than keys", 4, []float64{0, 3, 6, 9, 9}},
	} {
		q := b.from(make([]float64, len(c.want)), 1, 1, -1, 1)
		b.near(c.what, nn.Attention(b.s, q, k, v, nn.Causal(), nn.KeyLengths(array.From(b.s, []int32{c.length}))), c.want, 4, 0)
	}
}

// Equal terms are the worst for a sum's rounding.
func TestAttentionToManyKeysStaysAccurate(t *testing.T) { eachWay(t, manyKeys, manyKeys, manyKeys) }

func manyKeys[T array.Float](b bench[T]) {
	if testing.Short() {
		b.Skip("a simulator takes too long")
	}
	const keys, depth = 32768, 8
	values := slices.Repeat([]float64{0.1}, depth)
	zeros, v := b.from(make([]float64, depth), 1, 1, 1, depth), b.from(values)
	got := nn.Attention(b.s, zeros, zeros.Broadcast(1, 1, keys, depth), v.Broadcast(1, 1, keys, depth))
	b.near("the mean", got, values, b.byType(4096, 256, 256), 0)
}

func TestAttentionWithSharedHeadsAndAnotherDepthOfValues(t *testing.T) {
	eachWay(t, sharedHeads, sharedHeads, sharedHeads)
}

func sharedHeads[T array.Float](b bench[T]) {
	b.attendsAtRandom(plain.Attention{Batch: 2, Heads: 6, KeyHeads: 2, Queries: 5, Keys: 9, Depth: 16, ValueDepth: 24, Scale: 0.5})
	b.attendsAtRandom(plain.Attention{Batch: 2, Heads: 3, KeyHeads: 1, Queries: 5, Keys: 9, Depth: 20, ValueDepth: 3, Scale: 0.1})
}

// The scores are exact, and so far apart that one key has all the weight. It lies in the last tile for
// the first query, and in the first for the second.
func TestAttentionOfExtremeScores(t *testing.T) {
	eachWay(t, extremeAttention, extremeAttention, extremeAttention)
}

func extremeAttention[T array.Float](b bench[T]) {
	a := oneHead(2, 100, 8)
	q, k, v := b.randomHeads(a)
	for i := range q {
		q[i] = []float64{32768, -32768}[i/a.Depth]
	}
	for i := range k {
		k[i] = float64(256 * (i/a.Depth + 1))
	}
	b.attends(a, q, k, v)
	check.Equal(b, a.Of(q, k, v), slices.Concat(v[len(v)-a.Depth:], v[:a.Depth]))
}

func TestHeadsAreViewsOfOneProjection(t *testing.T) { eachWay(t, projected, projected, projected) }

func projected[T array.Float](b bench[T]) {
	a := oneHead(10, 10, 16)
	a.Batch, a.Heads, a.KeyHeads = 2, 3, 3
	q, k, v := b.randomHeads(a)
	joined := func(parts ...[]float64) (rows []float64) {
		for row := range a.Batch * a.Queries {
			for _, part := range parts {
				for head := range a.Heads {
					rows = append(rows, part[((row/a.Queries*a.Heads+head)*a.Queries+row%a.Queries)*a.Depth:][:a.Depth]...)
				}
			}
		}
		return rows
	}
	qkv := b.from(joined(q, k, v), a.Batch, a.Queries, 3, a.Heads, a.Depth).Permute(2, 0, 3, 1, 4)

	before := enginetest.Shared().Stats().Launches
	got := nn.Attention(b.s, qkv.Index(0, 0), qkv.Index(0, 1), qkv.Index(0, 2))
	b.near("the joined heads", got.Permute(0, 2, 1, 3).Reshape(a.Batch, a.Queries, -1), joined(a.Of(q, k, v)), b.byType(8192, 32, 32), 1)
	check.Equal(b, enginetest.Shared().Stats().Launches-before, 1)
}

func TestAKeyLengthOutOfRangeIsAnError(t *testing.T) {
	for _, length := range []int32{-1, 4} {
		s := enginetest.Begin(t)
		x := array.From(s, make([]float32, 2*3*8), 2, 1, 3, 8)
		_, err := nn.Attention(s, x, x, x, nn.KeyLengths(array.From(s, []int32{3, length}))).Read(s)
		check.Fails(t, err, array.ErrIndex, "attention", "KeyLengths", "at 1", "3 keys")
	}
}
