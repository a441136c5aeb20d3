package nn_test

import (
	"context"
	"testing"

	"github.com/clgo-dev/clgo/cl/array"
	"github.com/clgo-dev/clgo/cl/internal/enginetest"
	"github.com/clgo-dev/clgo/cl/nn"
	"github.com/clgo-dev/clgo/internal/check"
)

type floats = *array.Array[float32]

// ones needs no program, and hardly any memory.
func ones(s *array.Scope, shape ...int) floats {
	return array.From(s, []float32{1}).Index(0, 0).Broadcast(shape...)
}

func TestBadInputIsAnErrorThatNamesTheCause(t *testing.T) {
	attention := func(q, k, v []int, opts ...nn.Option) func(*array.Scope) floats {
		return func(s *array.Scope) floats {
			return nn.Attention(s, ones(s, q...), ones(s, k...), ones(s, v...), opts...)
		}
	}
	softmax := func(opts ...nn.Option) func(*array.Scope) floats {
		return func(s *array.Scope) floats { return nn.Softmax(s, ones(s, 3), opts...) }
	}
	norm := func(epsilon float64) func(*array.Scope) floats {
		return func(s *array.Scope) floats { return nn.LayerNorm(s, ones(s, 3), nil, nil, epsilon) }
	}
	head, other := []int{2, 4, 5, 8}, enginetest.Begin(t)

	for _, c := range []struct {
		kind  error
		words string
		call  func(*array.Scope) floats
	}{
		{array.ErrScope, "parameter x", func(s *array.Scope) floats { return nn.Softmax[float32](s, nil) }},
		{array.ErrScope, "another scope", func(s *array.Scope) floats { return nn.RMSNorm(s, ones(s, 3), ones(other, 3), 0) }},
		{array.ErrShape, "single value", func(s *array.Scope) floats { return nn.LogSoftmax(s, ones(s)) }},
		{array.ErrArgument, "Causal does not apply", softmax(nn.Causal())},
		{array.ErrArgument, "an Option is zero", softmax(nn.Option{})},
		{array.ErrArgument, "Scale is given twice", softmax(nn.Scale(1), nn.Scale(2))},
		{array.ErrArgument, "the scale is 0", softmax(nn.Scale(0))},
		{array.ErrArgument, "the scale is NaN", softmax(nn.Scale(nan))},
		{array.ErrArgument, "epsilon is -1", norm(-1)},
		{array.ErrArgument, "epsilon is NaN", norm(nan)},
		{array.ErrShape, "gain is [2], and must be [3]", func(s *array.Scope) floats { return nn.RMSNorm(s, ones(s, 3), ones(s, 2), 0) }},
		{array.ErrShape, "bias is [1 3]", func(s *array.Scope) floats { return nn.LayerNorm(s, ones(s, 3), nil, ones(s, 1, 3), 0) }},
		{array.ErrShape, "the residual is [2 3]", func(s *array.Scope) floats {
			return nn.RMSNorm(s, ones(s, 3), nil, 0, nn.Residual(ones(s, 2, 3)))
		}},
		{array.ErrArgument, "the residual holds float16", func(s *array.Scope) floats {
			return nn.RMSNorm(s, ones(s, 1), nil, 0, nn.Residual(array.From(s, []half{0})))
		}},
		{array.ErrScope, "parameter Residual", func(s *array.Scope) floats {
			return nn.Linear(s, ones(s, 3), ones(s, 2, 3), nil, nn.Residual[float32](nil))
		}},
		{array.ErrScope, "parameter weight", func(s *array.Scope) floats { return nn.Linear(s, ones(s, 3), nil, nil) }},
		{array.ErrShape, "outputs × 3, and is [3 2]", func(s *array.Scope) floats { return nn.Linear(s, ones(s, 3), ones(s, 3, 2), nil) }},
		{array.ErrShape, "bias is [3], and must be [2]", func(s *array.Scope) floats {
			return nn.Linear(s, ones(s, 3), ones(s, 2, 3), ones(s, 3))
		}},
		{array.ErrArgument, "SiLU is a second activation", func(s *array.Scope) floats {
			return nn.Linear(s, ones(s, 3), ones(s, 2, 3), nil, nn.GELU(), nn.SiLU())
		}},
		{array.ErrScope, "parameter v", func(s *array.Scope) floats { return nn.Attention(s, ones(s, head...), ones(s, head...), nil) }},
		{array.ErrShape, "batch × heads × length × depth", attention(head[1:], head, head)},
		{array.ErrShape, "differ only in depth", attention(head, head, []int{2, 4, 6, 8})},
		{array.ErrShape, "batches differ", attention([]int{3, 4, 5, 8}, head, head)},
		{array.ErrShape, "must divide", attention([]int{2, 6, 5, 8}, head, head)},
		{array.ErrShape, "q and k differ in depth", attention([]int{2, 4, 5, 7}, head, head)},
		{array.ErrShape, "from 1 to 128", attention(head, head, []int{2, 4, 5, 129})},
		{array.ErrShape, "from 1 to 128", attention(head, head, []int{2, 4, 5, 0})},
		{array.ErrShape, "at most 2^30", attention([]int{2, 4, 1<<30 + 1, 8}, head, head)},
		{array.ErrScope, "parameter KeyLengths", attention(head, head, head, nn.KeyLengths(nil))},
		{array.ErrShape, "one length for each of the batch", func(s *array.Scope) floats {
			return attention(head, head, head, nn.KeyLengths(array.From(s, []int32{1, 2, 3})))(s)
		}},
	} {
		t.Run(c.words, func(t *testing.T) {
			s := enginetest.Begin(t)
			result := c.call(s)
			check.Fails(t, s.Err(), c.kind, c.words)
			check.Equal(t, result.Len(), 0)
		})
	}
}

func TestAScopeThatHasFailedOrEndedKeepsItsError(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancelled := check.Must(enginetest.Shared().Begin(ctx))
	defer cancelled.End()
	x := ones(cancelled, 1, 1, 2, 2)
	cancel()
	for s, kind := range map[*array.Scope]error{nil: array.ErrScope, cancelled: context.Canceled} {
		for _, result := range []floats{
			nn.Softmax(s, x), nn.LayerNorm(s, x, nil, nil, 0), nn.Linear(s, x, x.Index(0, 0).Index(0, 0), nil), nn.Attention(s, x, x, x),
		} {
			check.Fails(t, check.Err(result.Read(s)), kind)
		}
	}
}
