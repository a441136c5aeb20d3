package conform

import (
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/clgo-dev/clgo/cl/array"
	"github.com/clgo-dev/clgo/cl/internal/engine"
	"github.com/clgo-dev/clgo/internal/check"
)

func caseOf(strategy string, run func(*trial)) Case {
	return Case{Operation: "wrong", Type: "float32", Strategy: strategy, run: run}
}

func matrix(t *trial) operand[float32] {
	return given(t, "a", []int{2, 3}, []float32{1, 2, 3, 4, 5, 6})
}

func TestWhatIsWrongIsReported(t *testing.T) {
	for name, test := range map[string]struct {
		run   func(*trial)
		words []string
	}{
		"an element": {func(t *trial) {
			expect(t, "the copy", array.Copy(t.s, matrix(t).array), []int{2, 3}, []float32{1, 2, 3, 4, 50, 60}, sameValue)
		}, []string{"the copy has 5 at [1 1]; want 50 (2 of 6 elements are wrong)"}},
		"a shape": {func(t *trial) {
			a := matrix(t)
			expect(t, "the copy", array.Copy(t.s, a.array), []int{3, 2}, a.data, sameValue)
		}, []string{"has the shape [2 3]; want [3 2]"}},
		"a stray write": {func(t *trial) {
			array.Assign(t.s, matrix(t).array.Index(0, 0), array.From(t.s, []float32{1, 2, 9}))
		}, []string{"afterwards, vector 1", "has 9 at", "want 3 (1 of"}},
		"a missing write": {func(t *trial) {
			matrix(t).shouldBecome([]float32{1, 2, 3, 4, 5, 9}, sameValue)
		}, []string{"afterwards, vector 1", "has 6 at", "want 9 (1 of"}},
		"an inaccurate sum": {func(t *trial) {
			expectAccurate(t, array.Copy(t.s, matrix(t).array), []int{2, 3}, []float64{1, 2, 3, 4, 5, 6.00001}, sumError)
		}, []string{"has 6 at [1 2]", "off by 1.7e-06"}},
		"an error": {func(t *trial) {
			array.Copy(t.s, matrix(t).array.Reshape(7))
		}, []string{array.ErrShape.Error()}},
		"a missing error": {func(t *trial) {
			matrix(t)
			t.expectError(array.ErrIndex)
		}, []string{"got the error <nil>"}},
		"a panic": {func(t *trial) {
			matrix(t)
			panic("lost")
		}, []string{"panic: lost", "suite_test.go"}},
	} {
		t.Run(name, func(t *testing.T) {
			result := shared().Run(t.Context(), caseOf(Default, test.run), Settings{Seed: 7})
			always := []string{"wrong/float32/default, seed 7, round 0: ", "a = vector 1 (", " . Slice(0, ", " . Reshape(", "[2 3]"}
			check.Fails(t, errors.New(result.Failure), nil, append(always, test.words...)...)
		})
	}
}

func TestASeedRepeatsAFailure(t *testing.T) {
	reversed := caseOf(Default, func(t *trial) {
		a := anyInput[float32](t)
		slices.Reverse(a.data)
		expect(t, "the copy", array.Copy(t.s, a.array), a.shape, a.data, sameBits)
	})
	run := func(seed uint64) string {
		failure := shared().Run(t.Context(), reversed, Settings{Seed: seed, Short: true}).Failure
		_, input, _ := strings.Cut(failure, "\n")
		return input
	}
	check.Equal(t, run(1), run(1))
	check.Equal(t, run(1) == run(2), false)
}

func TestAStrategyThatNeverRanIsNoPass(t *testing.T) {
	result := shared().Run(t.Context(), caseOf("sorting", func(*trial) {}), settings())
	check.Fails(t, errors.New(result.Skipped), nil, `"sorting"`)
}

func TestStrategiesThatEveryDeviceHasAreNotSkipped(t *testing.T) {
	for _, strategy := range []string{"sorting", engine.Serial} {
		c := caseOf(strategy, with(checkScatterReduce[float32, int32], sumOf[float32]()))
		check.Equal(t, shared().Run(t.Context(), c, Settings{Short: true}), Result{})
	}
}

func TestCasesHaveDistinctNamesAndComeByTier(t *testing.T) {
	seen := map[string]bool{}
	tier := 1
	for _, c := range shared().Cases() {
		if seen[c.Name()] || c.Tier < tier || c.Tier > 3 {
			t.Fatalf("%s, of tier %d, is repeated or out of order", c.Name(), c.Tier)
		}
		seen[c.Name()] = true
		tier = c.Tier
	}
}

func TestAgreementsTellNumbersApart(t *testing.T) {
	nan, inf, minusZero := math.NaN(), math.Inf(1), math.Copysign(0, -1)
	check.Equal(t, sameValue(nan, -nan) && sameValue(0, minusZero), true)
	check.Equal(t, sameBits(nan, -nan) || sameBits(0, minusZero), false)
	check.Equal(t, sameValue(nan, 1) || sameValue(1i, 2i) || sameValue[int64](1<<60, 1<<60+1), false)

	near := within[float64](2, 0)
	check.Equal(t, near(1+0x1p-51, 1) && near(inf, inf), true)
	check.Equal(t, near(1+0x1p-50, 1) || near(nan, 1) || near(1, nan) || near(1, inf) || near(inf, 1), false)
}
