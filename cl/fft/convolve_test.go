package fft_test

import (
	"context"
	"fmt"
	"log"
	"math"
	"testing"

	"github.com/clgo-dev/clgo/cl"
	"github.com/clgo-dev/clgo/cl/array"
	"github.com/clgo-dev/clgo/cl/fft"
	"github.com/clgo-dev/clgo/cl/internal/enginetest"
	"github.com/clgo-dev/clgo/internal/check"
)

// The sums of three neighbours, for each of two signals.
func ExampleConvolve() {
	queue, err := cl.Open()
	if err != nil {
		log.Fatal(err)
	}
	e, err := array.NewEngine(queue.Context())
	if err != nil {
		log.Fatal(err)
	}
	defer e.Release()
	s, err := e.Begin(context.Background())
	if err != nil {
		log.Fatal(err)
	}
	defer s.End()

	signals := array.From(s, []float32{1, 2, 3, 4, 0, 10, 0, 0}, 2, 4)
	filter := array.From(s, []float32{1, 1, 1})
	fmt.Println(fft.Convolve(s, signals, filter, fft.Same).Read(s))
	fmt.Println(fft.Convolve(s, signals, filter, fft.Valid).Read(s))
	// Output:
	// [3 6 9 7 10 10 10 0] <nil>
	// [6 9 10 10] <nil>
}

// The values are those of scipy.signal.convolve. They also check the other tests' reference.
func TestConvolveHasSciPysSizesAndCentres(t *testing.T) {
	type values = []float32
	s := enginetest.Begin(t)
	for _, c := range []struct {
		sizes     convSizes
		x, filter values
		byMode    []values
	}{
		{convSizes{convOf(5), convOf(3)}, values{1, 2, 3, 4, 5}, values{1, 10, 100}, []values{
			{1, 12, 123, 234, 345, 450, 500}, {12, 123, 234, 345, 450}, {123, 234, 345}}},
		{convSizes{convOf(5), convOf(4)}, values{1, 2, 3, 4, 5}, values{1, 10, 100, 1000}, []values{
			{1, 12, 123, 1234, 2345, 3450, 4500, 5000}, {12, 123, 1234, 2345, 3450}, {1234, 2345}}},
		{convSizes{convOf(2), convOf(5)}, values{1, 10}, values{1, 2, 3, 4, 5}, []values{
			{1, 12, 23, 34, 45, 50}, {23, 34}, {12, 23, 34, 45}}},
		{convSizes{convOf(3), convOf(6)}, values{1, 10, 100}, values{1, 2, 3, 4, 5, 6}, []values{
			{1, 12, 123, 234, 345, 456, 560, 600}, {123, 234, 345}, {123, 234, 345, 456}}},
		{convSizes{convOf(2, 3), convOf(2, 2)}, values{1, 2, 3, 4, 5, 6}, values{1, 10, 100, 1000}, []values{
			{1, 12, 23, 30, 104, 1245, 2356, 3060, 400, 4500, 5600, 6000}, {1, 12, 23, 104, 1245, 2356}, {1245, 2356}}},
		{convSizes{convOf(2, 2), convOf(3, 4)}, values{1, 10, 100, 1000}, values{1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12}, []values{
			{1, 12, 23, 34, 40, 105, 1256, 2367, 3478, 4080, 509, 5700, 6811, 7922, 8120, 900, 10000, 11100, 12200, 12000},
			{1256, 2367, 5700, 6811}, {1256, 2367, 3478, 5700, 6811, 7922}}},
		{convSizes{convOf(1, 3), convOf(4, 1)}, values{1, 10, 100}, values{1, 2, 3, 4}, []values{
			{1, 10, 100, 2, 20, 200, 3, 30, 300, 4, 40, 400}, {2, 20, 200}}},
	} {
		x, filter := array.From(s, c.x, c.sizes.x...), array.From(s, c.filter, c.sizes.filter...)
		for i, want := range c.byMode {
			plain, shape := convPlainly(c.x, c.filter, c.sizes, convModes[i])
			check.Equal(t, plain, want)
			convCompare(t, s, c.sizes, fft.Convolve(s, x, filter, convModes[i]), want, shape, 0)
		}
	}
}

// convOnes needs no program, and hardly any memory.
func convOnes(s *array.Scope, shape ...int) *array.Array[float32] {
	return array.From(s, []float32{1}).Index(0, 0).Broadcast(shape...)
}

func TestConvolveRefusesBadInput(t *testing.T) {
	for _, c := range []struct {
		kind      error
		words     string
		x, filter []int
		mode      fft.Mode
	}{
		{array.ErrArgument, "the mode is 3", convOf(4), convOf(2), 3},
		{array.ErrArgument, "the mode is -1", convOf(4), convOf(2), -1},
		{array.ErrShape, "one or two axes", convOf(4), convOf(), fft.Full},
		{array.ErrShape, "one or two axes", convOf(4, 4, 4), convOf(2, 2, 2), fft.Full},
		{array.ErrShape, "fewer axes than the filter", convOf(4), convOf(2, 2), fft.Full},
		{array.ErrShape, "fewer axes than the filter", convOf(), convOf(2), fft.Same},
		{array.ErrShape, "the filter is [2 0]", convOf(4, 4), convOf(2, 0), fft.Same},
		{array.ErrShape, "x is [3 0]", convOf(3, 0), convOf(2), fft.Full},
		{array.ErrShape, "x is [0 3]", convOf(0, 3), convOf(2, 2), fft.Valid},
		{array.ErrShape, "at least as large on both axes", convOf(2, 5), convOf(3, 3), fft.Valid},
		{array.ErrShape, "the limit is 2^29", convOf(1 << 30), convOf(1 << 30), fft.Valid},
		{array.ErrShape, "too large", convOf(1<<40, 1), convOf(1, 1<<40), fft.Full},
	} {
		t.Run(c.words, func(t *testing.T) {
			s := enginetest.Begin(t)
			result := fft.Convolve(s, convOnes(s, c.x...), convOnes(s, c.filter...), c.mode)
			check.Fails(t, s.Err(), c.kind, "convolve", c.words)
			check.Equal(t, result.Len(), 0)
		})
	}

	s := enginetest.Begin(t)
	check.Fails(t, check.Err(fft.Convolve(s, convOnes(s, 3), nil, fft.Full).Read(s)), array.ErrScope, "parameter filter")
	s = enginetest.Begin(t)
	check.Fails(t, check.Err(fft.Convolve(nil, convOnes(s, 3), convOnes(s, 3), fft.Full).Read(s)), array.ErrScope)
}

func TestConvolveTakesAnEmptyBatch(t *testing.T) {
	test := func(t *testing.T, s *array.Scope) {
		convCheckSizes[float32](t, s, 0, convSizes{convOf(0, 9), convOf(3)}, convSizes{convOf(2, 0, 4, 5), convOf(2, 3)})
	}
	convBy(t, "direct", nil, test)
	convBy(t, "fourier", nil, test)
}

func TestConvolveDirectlyKeepsANaNToItsWindow(t *testing.T) {
	convDirectly(t, func(t *testing.T, s *array.Scope) {
		for _, sizes := range []convSizes{
			{convOf(3, 200), convOf(3)}, {convOf(3, 200), convOf(21)}, {convOf(2, 30, 41), convOf(5, 2)}, {convOf(2, 30, 41), convOf(2, 11)},
		} {
			values, taps := convWhole[float32](sizes.x), convWhole[float32](sizes.filter)
			values[0], values[199] = float32(math.NaN()), float32(math.Inf(1))
			values[len(values)/2], values[len(values)-60] = float32(math.Inf(-1)), float32(math.NaN())
			convCheck(t, s, array.From(s, values, sizes.x...), array.From(s, taps, sizes.filter...), values, taps, 0)
		}
	})
}
