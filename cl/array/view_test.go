package array

import (
	"fmt"
	"math/bits"
	"slices"
	"strings"
	"testing"

	"github.com/clgo-dev/clgo/internal/check"
)

func TestStringDoesNotWait(t *testing.T) {
	s := begin(t, anyEngine())
	z := From(s, make([]complex64, 6), 2, 3)
	if !testing.Short() { // Oclgrind blocks in a flush
		gate := check.Gate(t, s.Queue())
		defer func() { check.OK(t, gate.SetUserEventStatus(0)) }()
	}
	check.Equal(t, fmt.Sprint(z, Imag[float32](z).T(), z.Index(0, 1).Index(0, 2), (*Array[Bool])(nil)),
		"complex64[2 3] float32[3 2] complex64[] Bool[nil]")
	check.Equal(t, strings.HasPrefix(z.Index(5, 0).String(), "complex64[failed: array: index: bad shape"), true)
	check.Equal(t, []int{z.Size(0), z.Size(-1), z.Size(2), z.Size(-3)}, []int{2, 3, 0, 0})
}

func TestArraysOfMoreThanEightAxesWorkIfTheirAxesMerge(t *testing.T) {
	s := begin(t, anyEngine())
	x := From(s, slices.Repeat([]float32{1, 2}, 512), slices.Repeat([]int{2}, 10)...)
	same(t, read(t, s, axpy.Map(s, 2, x.T(), From(s, []float32{10, 20}))), slices.Repeat([]float32{12, 22, 14, 24}, 256))
	same(t, read(t, s, Reduce(s, OpSum, x, Axis(4))), slices.Repeat([]float32{2, 4}, 256))
	same(t, read(t, s, Scan(s, OpSum, x, Axis(0)).Index(0, 1)), slices.Repeat([]float32{2, 4}, 256))
}

// This is the most that a kernel is ever passed, and OpenCL promises only 1,024 bytes.
func TestSixteenViewsOfEightAxes(t *testing.T) {
	names := strings.Split("a b c d e f g h i j k l m n o p", " ")
	sum := Define[float32](strings.Join(names, ","), strings.Join(names, "+"))
	want := make([]float32, 256)
	for i := range want {
		want[i] = float32(i + 15*int(bits.Reverse8(uint8(i))))
	}
	eachStrategy(t, func(t *testing.T, e *Engine) {
		s := begin(t, e)
		x := From(s, check.Count[float32](256), slices.Repeat([]int{2}, 8)...)
		args := append(slices.Repeat([]any{x.Permute(7, 6, 5, 4, 3, 2, 1, 0)}, 15), x)
		same(t, read(t, s, sum.Map(s, args...)), want)
		same(t, read(t, s, sum.Reduce(s, OpSum, append(args, Axes(1, 2, 3, 4, 5, 6, 7))...)),
			[]float32{127*64 + 15*127*128, 383*64 + 15*128*128})
	})
}

func TestAMaskBroadcastsOverTheHeadsOfAProjection(t *testing.T) {
	s := begin(t, anyEngine())
	mask := From(s, []Bool{1, 1, 0, 0, 1, 7, 1, 0}, 2, 1, 1, 4)
	scores := Full[float32](s, 5, 2, 3, 2, 4)
	want := slices.Concat(slices.Repeat([]float32{5, 5, -1, -1}, 6), slices.Repeat([]float32{5, 5, 5, -1}, 6))
	same(t, read(t, s, Where(s, mask, scores, -1)), want)
}

func TestThePartsOfAComplexArrayAreViews(t *testing.T) {
	s := begin(t, anyEngine())
	z := From(s, []complex64{1 + 2i, 3 + 4i})
	Assign(s, Real[float32](z), Imag[float32](z).Step(0, -1))
	check.Equal(t, read(t, s, Mul(s, z, 1i)), []complex64{-2 + 4i, -4 + 2i})
	same(t, read(t, s, Imag[float32](z).Index(0, 1)), []float32{4})
	check.Holds(t, s.Queue(), Real[float32](z.Rows(0, 1)).Buffer(s), 4)
}
