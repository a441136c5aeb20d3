package vectors

import (
	"testing"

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
