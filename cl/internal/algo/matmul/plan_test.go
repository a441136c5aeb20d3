package matmul

import (
	"testing"

	"github.com/clgo-dev/clgo/cl/internal/dtype"
	"github.com/clgo-dev/clgo/cl/internal/engine"
)

var h100 = engine.Target{NVIDIA: 90, Units: 132}

func TestProductPlansSuitTheShape(t *testing.T) {
	for _, c := range []struct{ m, n, k, rows, parts int }{
		{4096, 4096, 4096, 256, 1},
		{1024, 1024, 1024, 256, 4},
		{128, 1 << 20, 768, 128, 1},
		{64, 1 << 20, 768, 64, 1},
		{9, 1 << 20, 768, 32, 1},
		{2, 1 << 20, 768, 8, 1},
		{1, 1 << 20, 768, 1, 1},
		{1, 1 << 20, 3 << 30, 1, 3},
	} {
		p := fastestPlan(h100, tilings(h100, dtype.Float32, true, true), 1, c.m, c.n, c.k)
		if p.rows != c.rows || p.parts != c.parts {
			t.Errorf("%+v: got tiles of %d rows, and %d parts", c, p.rows, p.parts)
		}
	}
}

func TestTensorCoresTakeOnlyWhatSuitsThem(t *testing.T) {
	for _, p := range []struct {
		t              dtype.Type
		batch, m, n, k int
		want           bool
	}{
		{dtype.Float32, 1, 256, 256, 256, false}, // without TF32
		{dtype.Float16, 1, 32, 32, 32, false},
		{dtype.Float16, 1, 1, 1024, 1024, false},
		{dtype.Float16, 1, 1024, 1, 1024, false},
		{dtype.Float16, 1, 1024, 1024, 1, false},
		{dtype.Float16, 1, 128, 128, 0, false},
		{dtype.Float16, 1, 256, 256, 2048, true},
		{dtype.Float16, 1, 256, 256, 65536, false}, // a small, deep product is better shared out
		{dtype.Float16, 64, 256, 256, 65536, true},
		{dtype.Float16, 1, 512, 512, 16384, true},
		{dtype.Float64, 1, 512, 512, 16384, false},
		{dtype.Float64, 1, 4096, 4096, 4096, true},
	} {
		g := &gemm{kind: kind{t: p.t, noDepth: p.k == 0}, batch: p.batch, m: p.m, n: p.n, k: p.k}
		if got := hasTensorCores(h100, g.kind) && suitsTensorCores(h100, g); got != p.want {
			t.Errorf("%+v: got %t", p, got)
		}
	}
}
