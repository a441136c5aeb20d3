package fft_test

import (
	"context"
	"fmt"
	"log"
	"math"

	"github.com/clgo-dev/clgo/cl"
	"github.com/clgo-dev/clgo/cl/array"
	"github.com/clgo-dev/clgo/cl/fft"
)

// This finds the strongest frequency in each frame of a signal.
func ExampleReal() {
	const rate, frame = 8000, 400
	samples := make([]float32, 2*frame)
	for i := range samples {
		hertz := 440 * (1 + i/frame)
		samples[i] = float32(math.Sin(2 * math.Pi * float64(hertz*i) / rate))
	}

	q, err := cl.Open()
	if err != nil {
		log.Fatal(err)
	}
	e, err := array.NewEngine(q.Context())
	if err != nil {
		log.Fatal(err)
	}
	defer e.Release()
	s, err := e.Begin(context.Background())
	if err != nil {
		log.Fatal(err)
	}
	defer s.End()

	spectra := fft.Real[complex64](s, array.From(s, samples, -1, frame))
	power := array.Define[float32]("re, im", "re*re + im*im").Map(s, array.Real[float32](spectra), array.Imag[float32](spectra))
	hertz := fft.RealFrequencies[float32](s, frame, 1.0/rate)
	fmt.Println(array.Gather(s, hertz, array.ArgMax(s, power)).Read(s))
	// Output: [440 880] <nil>
}
