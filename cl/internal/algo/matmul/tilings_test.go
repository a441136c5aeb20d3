package matmul

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"

	"github.com/clgo-dev/clgo/cl"
	"github.com/clgo-dev/clgo/cl/internal/algo/elementwise"
	"github.com/clgo-dev/clgo/cl/internal/dtype"
	"github.com/clgo-dev/clgo/cl/internal/engine"
	"github.com/clgo-dev/clgo/internal/check"
)

var (
	exhaustive  = flag.Bool("exhaustive", false, "test every type and layout, which compiles for much longer")
	ownStrategy = flag.Bool("own-strategy", false, "leave out the kernels of GPUs on other devices")
)

var shared = sync.OnceValue(func() *engine.Engine {
	return check.Must(engine.New(check.Must(cl.Open()).Context(), 1, 1<<40))
})

// These run each tiling by itself, since which one a product gets depends on the device.

func TestTilingsOfFloat32(t *testing.T)       { checkTilings(t, dtype.Float32, Full, portableOnes) }
func TestTilingsOfFloat64(t *testing.T)       { checkTilings(t, dtype.Float64, Full, portableOnes) }
func TestTilingsOfFloat16(t *testing.T)       { checkTilings(t, dtype.Float16, Full, portableOnes) }
func TestTensorTilingsOfTF32(t *testing.T)    { checkTilings(t, dtype.Float32, TF32, tensorOnes) }
func TestTensorTilingsOfFloat64(t *testing.T) { checkTilings(t, dtype.Float64, Full, tensorOnes) }
func TestTensorTilingsOfFloat16(t *testing.T) { checkTilings(t, dtype.Float16, Full, tensorOnes) }
func TestWgmmaTilingsOfTF32(t *testing.T)     { checkTilings(t, dtype.Float32, TF32, wgmmaOnes) }
func TestWgmmaTilingsOfSplit(t *testing.T)    { checkTilings(t, dtype.Float32, Split, wgmmaOnes) }
func TestWgmmaTilingsOfFloat16(t *testing.T)  { checkTilings(t, dtype.Float16, Full, wgmmaOnes) }

// A family is a strategy's tilings, and what they need of a device.
type family struct {
	needs  string
	serves func(engine.Target) bool
	of     func(*menu) []tiling
	run    func(*engine.Call, *gemm)
}

var (
	portableOnes = family{"groups", func(t engine.Target) bool { return !t.Serial }, func(m *menu) []tiling { return m.portable }, portably}
	tensorOnes   = family{"tensor cores", func(t engine.Target) bool { return t.NVIDIA >= 80 }, func(m *menu) []tiling { return m.tensor }, onTensorCores}
	wgmmaOnes    = family{"wgmma", engine.Target.IsHopper, func(m *menu) []tiling { return m.wgmma }, byWgmma}
)

func checkTilings(t *testing.T, element dtype.Type, precision Precision, f family) {
	target, layouts := shared().Target, [][2]bool{{true, false}, {false, true}, {true, true}, {false, false}}
	if target.Serial && !*ownStrategy {
		target, _ = target.Forcing(engine.Groups)
	}
	switch {
	case !f.serves(target):
		t.Skip("the device has no", f.needs)
	case element == dtype.Float64 && !target.Float64:
		t.Skip("the device has no float64")
	case !*exhaustive && element != dtype.Float32 && target.NVIDIA == 0:
		t.Skip("it needs -exhaustive")
	case !*exhaustive:
		layouts = layouts[:2-engine.Bit(testing.Short())]
	}
	for _, along := range layouts {
		form := form{element, precision, along[0], along[1], true}
		for _, shape := range f.of(menuOf(target, form)) {
			for _, p := range trialsOf(&shape, form) {
				check.OK(t, shared().Aside(t.Context(), "test", func(c *engine.Call) {
					c.Target = target
					p.run(c, form, shape, f.run)
				}))
			}
		}
	}
}

// A trial is a batch of products, on a device that has so many compute units.
type trial struct {
	batch, m, n, k, units int
	beta                  float64
}

// trialsOf has whole tiles and edges, aligned and not, with k whole and in parts.
func trialsOf(shape *tiling, f form) []trial {
	rows, columns, deep := 2*shape.rows, 2*shape.columns, 1000
	if testing.Short() {
		rows, columns, deep = shape.rows, shape.columns, 136
	}
	var all []trial
	for batch := 1 + engine.Bit(shape.source != wgmmaSource); batch <= 2; batch++ { // wgmma loads a single one otherwise
		all = append(all,
			trial{batch, rows, columns, 72, 1, 0},
			trial{batch, rows + 8, columns + 8, 136, 3, 2},
			trial{batch, rows + 24, columns + 24, 200, 2, 0},
			trial{batch, rows + 3, columns + 5, 67, 1, 0},
			trial{batch, min(rows, 23), min(columns, 41), deep, 1 << 12, -1})
	}
	if f.aAlong && !f.bAlong { // A single row or column has no other form.
		all = append(all, trial{1, rows, columns + 1, 1, 1, 0})
	}
	for i := range all {
		p := &all[i]
		if shape.source == thinSource {
			p.m = max(shape.rows-i%2, 1)
		}
		if shape.turned {
			p.m, p.n = p.n, p.m
		}
	}
	return all
}

// run multiplies small whole numbers, which every type holds exactly.
func (p trial) run(c *engine.Call, f form, shape tiling, strategy func(*engine.Call, *gemm)) {
	batch := p.batch
	random := rand.New(rand.NewPCG(1, 2))
	matrices := func(rows, columns int, transposed bool) (engine.View, func(matrix, row, column int) int32) {
		values := make([]int32, batch*rows*columns)
		for i := range values {
			values[i] = random.Int32N(3) - 1
		}
		v := c.Alloc(f.t, batch, rows, columns)
		upload(c, v, values)
		if transposed {
			v = v.As(batch, columns, rows)
			v = v.With(v.Transpose())
		}
		strides := v.Strides()
		return v, func(matrix, row, column int) int32 { return values[matrix*strides[0]+row*strides[1]+column*strides[2]] }
	}
	a, x := matrices(p.m, p.k, !f.aAlong)
	b, y := matrices(p.k, p.n, f.bAlong)
	out, old := matrices(p.m, p.n, false)
	var want []float32
	for i := range out.Len() {
		matrix, row, column := i/(p.m*p.n), i/p.n%p.m, i%p.n
		var sum int32
		for step := range p.k {
			sum += x(matrix, row, step) * y(matrix, step, column)
		}
		want = append(want, float32(2*sum+int32(p.beta)*old(matrix, row, column)))
	}

	g := newGemm(c, &Product{Out: out, A: a, B: b, Alpha: 2, Beta: p.beta, Precision: f.precision})
	c.Require(g.form == f || shape.rows == 1, engine.ErrArgument, "%+v has another form than %s", p, shape.macros)
	only := []tiling{shape}
	g.menu, c.Units = &menu{portable: only, tensor: only, wgmma: only}, p.units
	strategy(c, g)
	got := make([]float32, len(want))
	engine.Download(c, elementwise.Convert(c, dtype.Float32, out), got)
	if !slices.Equal(got, want) {
		c.Check(fmt.Errorf("%+v is wrong with %s %s", p, shape.source.Name, shape.macros))
	}
}
