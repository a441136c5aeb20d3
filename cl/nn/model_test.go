package nn_test

import (
	"testing"

	"github.com/clgo-dev/clgo/cl/array"
	"github.com/clgo-dev/clgo/cl/internal/engine"
	"github.com/clgo-dev/clgo/cl/internal/enginetest"
	"github.com/clgo-dev/clgo/cl/nn"
	"github.com/clgo-dev/clgo/internal/check"
)

// block has each kind of operation.
func block(s *array.Scope, batch, length, heads int) floats {
	width := 8 * heads
	zeros := func(n int, shape ...int) floats { return array.From(s, make([]float32, n), shape...) }
	x, row := zeros(batch*length*width, batch, length, width), zeros(width)
	h := nn.Linear(s, x, zeros(width*width, width, width), row, nn.GELU(), nn.Residual(x))
	h = h.Reshape(batch, length, heads, -1).Permute(0, 2, 1, 3)
	h = nn.Attention(s, h, h, h, nn.Causal()).Permute(0, 2, 1, 3).Reshape(batch, length, width)
	return nn.Softmax(s, nn.LayerNorm(s, h, row, row, epsilon, nn.Residual(x)))
}

func TestOneSmallRequestWarmsAllSizes(t *testing.T) {
	e := check.Own(array.NewEngine(engine.EngineOf(enginetest.Shared()).Context))(t)
	check.OK(t, e.Warm(t.Context(), func(s *array.Scope) { block(s, 1, 1, 1) }))
	programs := e.Stats().Programs

	s := check.Must(e.Begin(t.Context()))
	defer s.End()
	block(s, 3, 7, 5)
	block(s, 2, 300, 12)
	check.OK(t, s.Wait())
	check.Equal(t, e.Stats().Programs, programs)
}

func TestRowsAreOneLaunchForAnyView(t *testing.T) {
	s := enginetest.Begin(t)
	x := array.From(s, make([]float32, 4*6*10), 4, 6, 10).Permute(2, 0, 1).Step(2, -2)
	before := enginetest.Shared().Stats().Launches
	nn.Softmax(s, x)
	nn.LayerNorm(s, x, ones(s, 3), ones(s, 3), epsilon, nn.Residual(x.Index(0, 1)))
	check.OK(t, s.Wait())
	check.Equal(t, enginetest.Shared().Stats().Launches-before, 2)
}

// The scores would take 16 MiB.
func TestAttentionNeedsNoMemoryForItsScores(t *testing.T) {
	if testing.Short() {
		t.Skip("a simulator takes too long")
	}
	const length, depth, scratchOfACore = 2048, 8, 512 << 10
	limit := 2*length*depth*4 + min(enginetest.Target().Units*scratchOfACore, 8<<20)
	e := check.Own(array.NewEngine(engine.EngineOf(enginetest.Shared()).Context, array.WithMemoryLimit(int64(limit))))(t)
	s := check.Must(e.Begin(t.Context()))
	defer s.End()
	x := ones(s, 1, 1, length, depth)
	got := check.Must(nn.Attention(s, x, x, x).Read(s))
	check.Equal(t, got[len(got)-1], 1)
}
