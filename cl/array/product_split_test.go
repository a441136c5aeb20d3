package array

import (
	"math"
	"math/rand/v2"
	"testing"
)

// splitError is the root of the mean square of the errors of a sample of a product, each relative to the sum
// of its terms' magnitudes.
//
//go:norace
func splitError(got, a, b []float32, n, k int) float64 {
	const samples = 1024
	var squares float64
	for sample := range samples {
		i := sample * 7919 % len(got)
		var sum, size float64
		for step := range k {
			term := float64(a[i/n*k+step]) * float64(b[i%n*k+step])
			sum, size = sum+term, size+math.Abs(term)
		}
		squares += math.Pow((float64(got[i])-sum)/size, 2)
	}
	return math.Sqrt(squares / samples)
}

func TestSplitTF32IsAsAccurateAsThePlainProduct(t *testing.T) {
	e := forcing(t, hopperEngine(t), "wgmma")
	random := rand.New(rand.NewPCG(1, 2))
	for name, draw := range map[string]func() float64{
		"normal":   random.NormFloat64,
		"positive": random.Float64,
		"mixed":    func() float64 { return math.Ldexp(random.NormFloat64(), random.IntN(25)-12) },
		"wide":     func() float64 { return math.Ldexp(random.NormFloat64(), random.IntN(101)-50) },
		"tiny":     func() float64 { return random.NormFloat64() * 1e-17 },
	} {
		for _, size := range [][2]int{{2048, 256}, {1024, 4096}, {32, 1 << 18}} {
			side, k := size[0], size[1]
			values := make([]float32, 2*side*k)
			for i := range values {
				values[i] = float32(draw())
			}
			s := begin(t, e)
			x, y := values[:side*k], values[side*k:]
			a, b := From(s, x, side, k), From(s, y, side, k).T()
			plain := splitError(read(t, s, MatMul(s, a, b)), x, y, side, k)
			split := splitError(read(t, s, MatMul(s, a, b, SplitTF32())), x, y, side, k)
			s.End()
			t.Logf("%s values, %d × %d × %d: %.2g plain, %.2g split", name, side, k, side, plain, split)
			if !(split <= 2*plain) {
				t.Errorf("that is over twice the plain product's error")
			}
		}
	}
}

// Each row of a has one value, and so has each column of b. All other terms are 1 × 1.
func TestSplitTF32TreatsExtremesLikeThePlainProduct(t *testing.T) {
	const k = 256
	inf, payload := float32(math.Inf(1)), math.Float32frombits(0x7f800001)
	extremes := []float32{inf, -inf, float32(math.NaN()), payload, 0, 1 + 0x1p-12, 1 - 0x1p-13, -3, math.MaxFloat32, -0x1p-100}
	var lines, want []float32
	for _, x := range extremes {
		lines = append(lines, x)
		for range k - 1 {
			lines = append(lines, 1)
		}
		for _, y := range extremes {
			want = append(want, float32(float64(x)*float64(y)+k-1))
		}
	}
	s := begin(t, forcing(t, nativeEngine(), "wgmma"))
	a := From(s, lines, len(extremes), k)
	for i, got := range read(t, s, MatMul(s, a, a.T(), SplitTF32())) {
		x, y := float64(got), float64(want[i])
		if x != y && !(math.IsNaN(x) && math.IsNaN(y)) && !(math.Abs(x/y-1) < 1e-5) {
			t.Errorf("%v × %v + %d is %v; want %v", extremes[i/len(extremes)], extremes[i%len(extremes)], k-1, got, want[i])
		}
	}
}
