package vectors

import (
	"math"
	"testing"

	"github.com/x448/float16"

	"github.com/clgo-dev/clgo/internal/check"
)

func TestVerifyTakesOnlyTheRightAnswer(t *testing.T) {
	source := check.Must(open(plain("(3, 2)", byRow...)))
	verify := func(matches ...Match) error { return Verify(source, Answer{[]float32{0, 1}, 2, matches}) }
	check.OK(t, verify(Match{1, 1}, Match{0, 0.8}))
	check.Fails(t, verify(Match{1, 1}), nil, "2 matches are due")
	check.Fails(t, verify(Match{1, 1}, Match{1, 1}), nil, "row 1 is repeated")
	check.Fails(t, verify(Match{1, 1}, Match{3, 0.8}), nil, "out of range")
	check.Fails(t, verify(Match{1, 1}, Match{2, 0}), nil, "match 1 is wrong")
	check.Fails(t, verify(Match{1, 1}, Match{2, 0.8}), nil, "match 1 is wrong")
}

func TestVerifyFloat16AllowsRoundingAndNoMore(t *testing.T) {
	// The query's scores are the first column. Each of the first four is within the tolerance of the next.
	source := NewSet(5, 2)
	for row, score := range []float64{0.5024, 0.5016, 0.5008, 0.5, 0.4} {
		copy(source.Row(row), []float32{float32(score), float32(math.Sqrt(1 - score*score))})
	}
	verify := func(matches ...Match) error {
		return VerifyFloat16(source, Answer{[]float32{1, 0}, len(matches), matches})
	}
	check.OK(t, verify(Match{0, 0.5033}, Match{1, 0.5007}))
	check.OK(t, verify(Match{1, 0.5021}, Match{0, 0.5019}))
	check.OK(t, verify(Match{0, 0.5024}, Match{2, 0.5012}))
	check.Fails(t, verify(Match{0, 0.5034}), nil, "match 0 is wrong")
	check.Fails(t, verify(Match{4, 0.5024}), nil, "match 0 is wrong")
	check.Fails(t, verify(Match{0, 0.5024}, Match{3, 0.5}), nil, "match 1 is wrong")
	check.Fails(t, verify(Match{1, 0.5016}, Match{0, 0.5024}), nil, "match 1 is out of order")
	check.Fails(t, verify(Match{1, 0.5016}, Match{2, 0.5008}), nil, "row 0 is missing")
}

func TestTheFloat16ToleranceIsABoundAndNearlyReached(t *testing.T) {
	// All elements but the last lie just under halfway between two float16s, so they all round down.
	const element = 0x1p-5 * (1 + 0.999*0x1p-11)
	v := make([]float32, 1023)
	for i := range v {
		v[i] = element
	}
	v[len(v)-1] = float32(math.Sqrt(1 - 1022*element*element))
	var score float32
	for _, x := range v {
		half := float16.Fromfloat32(x).Float32()
		score += half * half
	}
	share := math.Abs(float64(score-dot(v, v))) / float16Tolerance(len(v))
	if share < 0.75 || share > 1 {
		t.Errorf("the error is %v of the tolerance", share)
	}
}
