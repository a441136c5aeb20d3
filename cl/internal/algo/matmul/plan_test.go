package matmul

import (
	"fmt"
	"testing"

	"github.com/clgo-dev/clgo/cl/internal/dtype"
	"github.com/clgo-dev/clgo/cl/internal/engine"
	"github.com/clgo-dev/clgo/cl/internal/layout"
	"github.com/clgo-dev/clgo/internal/check"
)

var (
	h100 = engine.Target{NVIDIA: 90, Release: 580, Units: 132}
	a100 = engine.Target{NVIDIA: 80, Release: 580, Units: 108}
)

// A request is a batch of dense products, in which b is transposed.
type request struct {
	t              dtype.Type
	precision      Precision
	batch, m, k, n int
}

func (r request) on(t engine.Target) *gemm {
	dense := func(lines int) engine.View { return engine.View{Layout: layout.Dense(r.batch, lines, r.k), Type: r.t} }
	g := &gemm{batch: r.batch, m: r.m, n: r.n, k: r.k, room: 1 << 40}
	g.a, _ = describe(dense(r.m))
	g.b, _ = describe(dense(r.n).With(dense(r.n).Transpose()))
	g.form = form{r.t, r.precision, !g.a.transposed, g.b.transposed, true}
	g.menu, g.noDepth = menuOf(t, g.form), r.k == 0
	return g
}

func strategyFor(t engine.Target, g *gemm) string {
	for _, s := range algorithm.Strategies {
		if s.Serves(t, g.kind) && (s.Suits == nil || s.Suits(t, g)) {
			return s.Name
		}
	}
	return ""
}

func TestAProductGetsAStrategyThatSuitsIt(t *testing.T) {
	const half, single, double = dtype.Float16, dtype.Float32, dtype.Float64
	for r, want := range map[request][2]string{ // on Hopper, and on Ampere
		{half, Full, 1, 4096, 4096, 4096}:    {warpgroups, tensorCores},
		{half, Full, 1, 16, 4096, 4096}:      {warpgroups, tensorCores},
		{half, Full, 1, 1, 4096, 4096}:       {warpgroups, engine.Groups},
		{half, Full, 1, 256, 65536, 256}:     {warpgroups, tensorCores},
		{half, Full, 1, 4001, 3999, 4003}:    {warpgroups, tensorCores},
		{half, Full, 1, 100, 100, 100}:       {ordinaryCores, engine.Groups}, // which is not aligned
		{half, Full, 1, 1, 4097, 4099}:       {ordinaryCores, engine.Groups},
		{half, Full, 65536, 3, 3, 3}:         {ordinaryCores, engine.Groups},
		{half, Full, 1, 128, 0, 128}:         {engine.Groups, engine.Groups},
		{single, Full, 1, 4096, 4096, 4096}:  {engine.Groups, engine.Groups},
		{single, TF32, 1, 4096, 4096, 4096}:  {warpgroups, tensorCores},
		{single, TF32, 1, 256, 256, 256}:     {tensorCores, tensorCores},
		{single, Split, 1, 4096, 4096, 4096}: {warpgroups, engine.Groups},
		{single, Split, 1, 8192, 128, 8192}:  {engine.Groups, engine.Groups}, // which would be less accurate
		{single, Split, 1, 512, 512, 512}:    {engine.Groups, engine.Groups},
		{double, Full, 1, 1024, 1024, 1024}:  {tensorCores, tensorCores},
	} {
		if got := [2]string{strategyFor(h100, r.on(h100)), strategyFor(a100, r.on(a100))}; got != want {
			t.Errorf("%+v: got %v; want %v", r, got, want)
		}
	}
}

func TestCopiesThatWouldNotFitRuleAStrategyOut(t *testing.T) {
	for r, want := range map[request]string{
		{dtype.Float32, Split, 1, 4096, 4096, 4096}: engine.Groups,
		{dtype.Float32, TF32, 2, 4096, 4096, 4096}:  tensorCores,
		{dtype.Float16, Full, 1, 4001, 3999, 4003}:  ordinaryCores,
	} {
		g := r.on(h100)
		g.room = 1 << 20
		check.Equal(t, strategyFor(h100, g), want)
	}
}

func TestTilesSuitTheShape(t *testing.T) {
	for _, c := range []struct {
		batch, m, k, n int
		want           string
	}{
		{1, 4096, 4096, 4096, "256×128 in 1"},
		{1, 512, 512, 512, "32×64 in 1"},
		{1, 1 << 20, 64, 64, "128×64 in 1"},
		{1, 64, 768, 1 << 20, "64×512 in 1"},
		{1, 2, 768, 1 << 20, "8×64 in 1"},
		{1, 1, 768, 1 << 20, "1×16 in 1"},
		{1, 1, 3 << 30, 1 << 20, "1×16 in 3"},
		{16384, 16, 16, 16, "4×4 in 1"},
		{1, 1 << 20, 3, 3, "4×4 in 1"},
	} {
		g := request{dtype.Float32, Full, c.batch, c.m, c.k, c.n}.on(h100)
		p := g.fastest(h100, g.menu.portable)
		if got := fmt.Sprintf("%d×%d in %d", p.rows, p.columns, p.parts); got != c.want {
			t.Errorf("%+v: got %s", c, got)
		}
	}
}

func TestADeepProductFillsTheDevice(t *testing.T) {
	g := request{dtype.Float32, Full, 1, 64, 1 << 20, 64}.on(h100)
	check.Equal(t, g.fastest(h100, g.menu.portable).tasks() >= h100.Units, true)
}
