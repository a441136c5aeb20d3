package array

import (
	"math"
	"math/bits"
	"testing"

	"github.com/clgo-dev/clgo/internal/check"
)

func philox(c [4]uint32, k [2]uint32) [4]uint32 {
	for range 10 {
		hi0, lo0 := bits.Mul32(0xD2511F53, c[0])
		hi1, lo1 := bits.Mul32(0xCD9E8D57, c[2])
		c, k = [4]uint32{hi1 ^ c[1] ^ k[0], lo1, hi0 ^ c[3] ^ k[1], lo0}, [2]uint32{k[0] + 0x9E3779B9, k[1] + 0xBB67AE85}
	}
	return c
}

// The answers are those that Random123 publishes for philox4x32 with 10 rounds.
func TestTheReferenceGivesThePublishedAnswers(t *testing.T) {
	const ones = math.MaxUint32
	check.Equal(t, philox([4]uint32{}, [2]uint32{}), [4]uint32{0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8})
	check.Equal(t, philox([4]uint32{ones, ones, ones, ones}, [2]uint32{ones, ones}), [4]uint32{0x408f276d, 0x41c83b0e, 0xa20bc7c6, 0x6d5451fd})
	check.Equal(t, philox([4]uint32{0x243f6a88, 0x85a308d3, 0x13198a2e, 0x03707344}, [2]uint32{0xa4093822, 0x299f31d0}),
		[4]uint32{0xd16cfe09, 0x94fdcceb, 0x5001e420, 0x24126ea1})
}

func nearNormal[T float32 | float64](t *testing.T, got, uniform []T, tolerance float64) {
	t.Helper()
	for i, x := range got {
		sin, cos := math.Sincos(2 * math.Pi * float64(uniform[i|1]))
		if want := math.Sqrt(-2*math.Log(1-float64(uniform[i&^1]))) * [2]float64{cos, sin}[i%2]; !(math.Abs(float64(x)-want) <= tolerance/2) {
			t.Fatalf("element %d is %v; want %v", i, x, want)
		}
	}
}

func TestRandomNumbersMatchTheReference(t *testing.T) {
	seed, n := Seed{Key: 1<<32 | 2, Stream: 3<<32 | 4}, large(40001)
	var words []uint32
	for block := range uint32(n) {
		out := philox([4]uint32{block, 0, 4, 3}, [2]uint32{2, 1})
		words = append(words, out[:]...)
	}
	floats, longs, doubles := make([]float32, n+1), make([]int64, n+1), make([]float64, n+1)
	for i := range floats {
		wide := uint64(words[2*i+1])<<32 | uint64(words[2*i])
		floats[i], longs[i], doubles[i] = float32(words[i]>>8)/(1<<24), int64(wide), float64(wide>>11)/(1<<53)
	}
	eachStrategy(t, func(t *testing.T, e *Engine) {
		s := begin(t, e)
		same(t, read(t, s, Uniform[uint32](s, Seed{}, 3)), []uint32{0x6627e8d5, 0xe169c58d, 0xbc57ac4c})
		same(t, read(t, s, Uniform[uint32](s, seed, n)), words[:n])
		same(t, read(t, s, Uniform[int64](s, seed, n)), longs[:n])
		same(t, read(t, s, Uniform[float32](s, seed, n)), floats[:n])
		nearNormal(t, read(t, s, Normal[float32](s, seed, n)), floats, 1e-5)
		if hasFloat64() {
			same(t, read(t, s, Uniform[float64](s, seed, n)), doubles[:n])
			nearNormal(t, read(t, s, Normal[float64](s, seed, n)), doubles, 1e-13)
		}
	})
}
