package cl

import (
	"math"
	"testing"

	"github.com/x448/float16"
)

func TestHalfBitsAgreesWithAnotherImplementation(t *testing.T) {
	for bits := uint64(0); bits < 1<<32; bits += 1<<12 + bits%2 {
		x := math.Float32frombits(uint32(bits))
		got, fits := halfBits(float64(x))
		want := float16.Fromfloat32(x)
		overflows := want.IsInf(0) && !math.IsInf(float64(x), 0)
		if fits == overflows || fits && !want.IsNaN() && got != uint64(want.Bits()) {
			t.Fatalf("%g: got %#x, %v; want %#x", x, got, fits, want.Bits())
		}
	}
}
