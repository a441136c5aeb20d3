package nn_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/clgo-dev/clgo/cl/array"
	"github.com/clgo-dev/clgo/cl/internal/conform/plain"
	"github.com/clgo-dev/clgo/cl/internal/engine"
	"github.com/clgo-dev/clgo/cl/internal/enginetest"
	"github.com/clgo-dev/clgo/cl/nn"
	"github.com/clgo-dev/clgo/internal/check"
)

// On Hopper, halves that get only a bias take a way of their own to the result. The sizes have whole
// tiles and cut ones, for each size of tile.
func TestABiasAloneOnHopper(t *testing.T) {
	if !enginetest.Target().IsHopper() {
		t.Skip("the device has no wgmma")
	}
	under(t, "float16", func(b bench[half]) {
		for _, size := range [][3]int{{1, 384, 384}, {37, 384, 200}, {1001, 64, 1160}, {4099, 128, 776}, {8200, 512, 520}} {
			rows, inputs, outputs := size[0], size[1], size[2]
			x, values := b.normal(0, 1, rows, inputs)
			weight, weights := b.normal(0, 0.05, outputs, inputs)
			bias, biases := b.normal(0, 1, outputs)
			want := plain.Linear(values, weights, biases, rows, inputs, outputs)
			b.near(size, nn.Linear(b.s, x, weight, bias, nn.GELU()), plain.Each(want, plain.GELU), 256, 1)

			own := array.Then(array.Define[float32]("sum, bias", "sum + bias"), array.Convert[float32](b.s, bias))
			b.near(fmt.Sprint(size, " with a formula"), array.MatMul(b.s, x, weight.T(), own), want, 256, 1)
		}
	})
}

func TestAttentionFallsBackIfTensorCoresGetItWrong(t *testing.T) {
	if enginetest.Target().NVIDIA < 80 {
		t.Skip("the device has no tensor cores")
	}
	e := check.Own(array.NewEngine(engine.EngineOf(enginetest.Shared()).Context))(t)
	compile := engine.EngineOf(e).Compile
	engine.EngineOf(e).Compile = func(p engine.Program, target engine.Target) (engine.Kernels, error) {
		if p.Prober != nil {
			p.Macros += " get_group_id(axis)=0" // it then leaves tasks out, and stays within its buffers
		}
		return compile(p, target)
	}
	s := check.Must(e.Begin(t.Context()))
	defer s.End()
	newBench[half](t, s).attendsAtRandom(oneHead(200, 200, 32))
	check.Equal(t, strings.Contains(e.Stats().LastFallback, "groups stood in for tensor cores"), true)
	check.Equal(t, strings.Contains(e.Stats().LastFallback, "a wrong result"), true)
}
