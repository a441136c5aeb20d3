package main

import (
	"strings"
	"testing"

	"github.com/clgo-dev/clgo/examples/search/vectors"
	"github.com/clgo-dev/clgo/internal/check"
)

func TestRoundedScoresPassOnlyWithFloat16(t *testing.T) {
	source := vectors.Set{Data: []float32{0.6, 0.8}, Rows: 1, Dim: 2}
	scoring := func(score float32) []vectors.Answer {
		return []vectors.Answer{{Query: []float32{0, 1}, K: 1, Matches: []vectors.Match{{Score: score}}}}
	}
	check.OK(t, compare(source, scoring(0.8), false))
	check.OK(t, compare(source, scoring(0.7998), true))
	check.Fails(t, compare(source, scoring(0.7998), false), nil, "match 0 is wrong", "-float16")
	for _, halves := range []bool{false, true} {
		err := compare(source, scoring(0.798), halves)
		check.Fails(t, err, nil, "match 0 is wrong")
		check.Equal(t, strings.Contains(err.Error(), "-float16"), false)
	}
}
