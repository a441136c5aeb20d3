package matmul

import (
	"testing"

	"github.com/clgo-dev/clgo/cl/internal/dtype"
	"github.com/clgo-dev/clgo/cl/internal/engine"
)

func divisionOf(t dtype.Type, cores, batch, m, k, n int) division {
	g := &gemm{batch: batch, m: m, k: k, n: n}
	g.t = t
	return g.divide(engine.Target{Serial: true, Units: cores}, &g.serialTilings()[0])
}

func TestLargeProductsKeepAllCoresBusy(t *testing.T) {
	shapes := [][4]int{
		{1, 1000, 1000, 1000}, {1, 1025, 1025, 1025}, {1, 4001, 3999, 4003}, {3, 700, 700, 700},
		{1, 1, 1 << 14, 1 << 14}, {1, 16, 4096, 8192}, {1, 1 << 16, 64, 64}, {1, 64, 1 << 20, 64}, {1 << 14, 16, 16, 16},
	}
	for _, element := range []dtype.Type{dtype.Float32, dtype.Float64} {
		for _, cores := range []int{1, 2, 3, 6, 16, 22, 64} {
			for _, s := range shapes {
				batch, m, k, n := s[0], s[1], s[2], s[3]
				d := divisionOf(element, cores, batch, m, k, n)
				busiest := engine.CeilDiv(d.tasks(), cores) * d.height * min(d.width, n) * min(d.partDepth, k)
				if use := float64(batch*m*k*n) / float64(cores*busiest); use < 0.75 || use > 1 {
					t.Errorf("%v %v on %d cores: %d tasks of %d × %d use %.2f of them", element, s, cores, d.tasks(), d.height, d.width, use)
				}
			}
		}
	}
}

func TestCubesAreNotCutAlongK(t *testing.T) {
	for _, cores := range []int{2, 4, 16} {
		for _, side := range []int{256, 257, 512, 2048} {
			if d := divisionOf(dtype.Float32, cores, 1, side, side, side); d.parts != 1 {
				t.Errorf("%d³ on %d cores has %d parts", side, cores, d.parts)
			}
		}
	}
}
