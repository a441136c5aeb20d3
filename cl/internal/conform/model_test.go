package conform

import (
	"maps"
	"math"
	"slices"
	"testing"

	"github.com/x448/float16"

	"github.com/clgo-dev/clgo/cl/array"
	"github.com/clgo-dev/clgo/internal/check"
)

func TestTheModelGivesWhatNumPyDoes(t *testing.T) {
	m := dense(2, 3)
	for name, test := range map[string]struct{ got, want model }{
		"m[:, 1:3]":                 {m.slice(1, 1, 3), model{[]int{2, 2}, []int{1, 2, 4, 5}}},
		"m[:, ::-2]":                {m.step(1, -2), model{[]int{2, 2}, []int{2, 0, 5, 3}}},
		"m[:, 1]":                   {m.index(1, 1), model{[]int{2}, []int{1, 4}}},
		"m.T":                       {m.transpose(), model{[]int{3, 2}, []int{0, 3, 1, 4, 2, 5}}},
		"m.diagonal(1)":             {m.diagonal(1), model{[]int{2}, []int{1, 5}}},
		"m.diagonal(-1)":            {m.diagonal(-1), model{[]int{1}, []int{3}}},
		"broadcast_to(m[:, :1])":    {m.slice(1, 0, 1).broadcast([]int{1, 2, 2}), model{[]int{1, 2, 2}, []int{0, 0, 3, 3}}},
		"sliding_window_view(m, 2)": {m.windows(0, 2, 1), model{[]int{1, 3, 2}, []int{0, 3, 1, 4, 2, 5}}},
		"cube.transpose(1, 2, 0)":   {dense(2, 1, 3).permute([]int{1, 2, 0}), model{[]int{1, 3, 2}, []int{0, 3, 1, 4, 2, 5}}},
	} {
		t.Run(name, func(t *testing.T) { check.Equal(t, test.got, test.want) })
	}
	check.Equal(t, m.step(1, -1).reshape(2, 1, 3).evenlySpaced(), true)
	check.Equal(t, m.transpose().reshape(6).evenlySpaced(), false)
}

// traits names what is notable about a chain.
func traits(c chain, m model) []string {
	var names []string
	for _, s := range c.steps {
		names = append(names, s.name)
	}
	for name, holds := range map[string]bool{
		"dense":                   len(c.steps) == 0 && c.offset == 0,
		"odd offset":              len(m.at) > 0 && m.at[0]%2 == 1,
		"no axes":                 len(m.shape) == 0,
		"size 0":                  slices.Contains(m.shape, 0),
		"size 1":                  slices.Contains(m.shape, 1),
		"long":                    len(m.shape) > 0 && slices.Max(m.shape) > 50_000,
		"backwards":               len(m.at) > 1 && slices.Min(m.distances()) < 0,
		"8 axes that do not join": len(m.shape) == maxRank && !canJoinAxes(m),
	} {
		if holds {
			names = append(names, name)
		}
	}
	return names
}

// canJoinAxes reports whether a view could do with fewer axes.
func canJoinAxes(m model) bool {
	for axis := range len(m.shape) - 1 {
		joined := slices.Concat(m.shape[:axis], []int{m.shape[axis] * m.shape[axis+1]}, m.shape[axis+2:])
		if m.reshape(joined...).evenlySpaced() {
			return true
		}
	}
	return false
}

func TestChainsReachEveryKindOfView(t *testing.T) {
	seen := map[string]bool{}
	for round := range 4 * fullRounds {
		trial := newTrial("chains", Settings{Seed: 1}, round)
		shape := trial.shape(0, maxRank)
		options := chainOptions{writable: trial.oneIn(2), ofParts: wantsParts[float32](trial)}
		c, m := trial.chainTo(shape, options)
		check.Equal(t, slices.Equal(m.shape, shape), true)
		if distinct := slices.Compact(slices.Sorted(slices.Values(m.at))); options.writable && len(distinct) != len(m.at) {
			t.Errorf("%v repeats an element, but is meant to be writable", c)
		}
		for _, name := range traits(c, m) {
			seen[name] = true
		}
	}
	check.Equal(t, slices.Sorted(maps.Keys(seen)), []string{
		"8 axes that do not join", "Broadcast", "Diagonal", "Imag", "Index", "NewAxis", "Permute", "Real", "Reshape", "Rows",
		"Slice", "Step", "T", "Windows", "backwards", "dense", "long", "no axes", "odd offset", "size 0", "size 1",
	})
}

func TestNumbersConvertByTheRules(t *testing.T) {
	check.Equal(t, narrow[int8](fromInt(200)), -56)
	check.Equal(t, narrow[int8](fromFloat(200)), 127)
	check.Equal(t, narrow[int8](fromFloat(-1.9)), -1)
	check.Equal(t, narrow[uint64](fromFloat(-1)), 0)
	check.Equal(t, narrow[int64](fromFloat(0x1p63)), math.MaxInt64)
	check.Equal(t, narrow[int32](fromFloat(math.NaN())), 0)
	check.Equal(t, narrow[array.Bool](fromComplex(1i)), 1)
	check.Equal(t, narrow[float16.Float16](fromFloat(2049)).Float32(), 2048)
	check.Equal(t, narrow[float16.Float16](fromFloat(2049+1e-9)).Float32(), 2050)
}

// The answers are those that Random123 publishes for philox4x32 with 10 rounds.
func TestPhiloxGivesThePublishedAnswers(t *testing.T) {
	check.Equal(t, philox([4]uint32{}, [2]uint32{}), [4]uint32{0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8})
	check.Equal(t, philox([4]uint32{0x243f6a88, 0x85a308d3, 0x13198a2e, 0x03707344}, [2]uint32{0xa4093822, 0x299f31d0}),
		[4]uint32{0xd16cfe09, 0x94fdcceb, 0x5001e420, 0x24126ea1})
}
