package conform

import (
	"errors"
	"fmt"
	"math"
	"math/cmplx"
	"slices"

	"github.com/clgo-dev/clgo/cl/array"
)

// An agreement says whether an element is right.
type agreement[T any] func(got, want T) bool

// sameBits is for elements that are only moved.
func sameBits[T array.Value](got, want T) bool { return bitsOf(got) == bitsOf(want) }

// sameValue is for elements that are computed. The two zeros are the same, and so are all NaNs.
func sameValue[T array.Value](got, want T) bool {
	if got == want {
		return true
	}
	a, b := widen(got), widen(want)
	same := func(x, y float64) bool { return x == y || math.IsNaN(x) && math.IsNaN(y) }
	return a.integer == b.integer && same(real(a.value), real(b.value)) && same(imag(a.value), imag(b.value))
}

// within allows a float to be off by so many epsilons of its own size plus a scale. The scale is for
// results that may be small beside the numbers that went into them.
func within[T array.Value](epsilons, scale float64) agreement[T] {
	element := typeOf[T]()
	if element.class.isInteger() {
		return sameValue[T]
	}
	return func(got, want T) bool {
		if sameValue(got, want) {
			return true
		}
		a, b := widen(got).value, widen(want).value
		return !cmplx.IsInf(b) && cmplx.Abs(a-b) <= epsilons*element.epsilon*(cmplx.Abs(b)+scale)
	}
}

// expect checks the result of an operation, which must be dense.
func expect[T array.Value](t *trial, name string, result *array.Array[T], shape []int, want []T, agree agreement[T]) {
	if got, ok := readResult(t, name, result, shape); ok {
		compare(t, name, shape, got, want, agree)
	}
}

// readResult checks the shape of a result, and returns its elements.
func readResult[T array.Value](t *trial, name string, result *array.Array[T], shape []int) ([]T, bool) {
	if !t.ok(t.s.Err()) {
		return nil, false
	}
	if !slices.Equal(result.Shape(), shape) {
		t.failf("%s has the shape %v; want %v", name, result.Shape(), shape)
		return nil, false
	}
	data, err := result.Reshape(product(shape)).Read(t.s)
	return data, t.ok(err)
}

// compare fails the trial at the first wrong element.
func compare[T array.Value](t *trial, name string, shape []int, got, want []T, agree agreement[T]) {
	if len(got) != len(want) {
		t.failf("%s has %d elements; want %d", name, len(got), len(want))
		return
	}
	var wrong []int
	for i := range want {
		if !agree(got[i], want[i]) {
			wrong = append(wrong, i)
		}
	}
	if len(wrong) == 0 {
		return
	}
	i := wrong[0]
	gotText, wantText := fmt.Sprint(got[i]), fmt.Sprint(want[i])
	if gotText == wantText {
		gotText += fmt.Sprintf(" with the bits %#x", bitsOf(got[i]))
		wantText += fmt.Sprintf(" with the bits %#x", bitsOf(want[i]))
	}
	t.failf("%s has %s at %v; want %s (%d of %d elements are wrong)",
		name, gotText, indexOf(i, shape), wantText, len(wrong), len(want))
}

// expectError checks that the scope has failed in a certain way. Nothing can be read from it after that.
func (t *trial) expectError(want error) {
	if err := t.s.Wait(); !errors.Is(err, want) {
		t.failf("got the error %v; want %v", err, want)
	}
	t.vectors = nil
}
