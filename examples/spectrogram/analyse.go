package main

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/clgo-dev/clgo/cl/array"
	"github.com/clgo-dev/clgo/cl/fft"
)

type floats = array.Array[float32]

const (
	silence      = -300    // the level of no sound at all, in decibels
	blockSamples = 1 << 20 // the most that a block's frames hold together, unless one frame is larger
)

var (
	power    = array.Define[float32]("re, im", "re*re + im*im")
	decibels = array.Define[float32]("power, least", "fmax(10 * log10(power), least)")
)

// levels cuts length × channels samples into frames that start hop apart. For each group of frames it
// returns a row with the strongest level of each frequency. In NumPy:
//
//	frames = sliding_window_view(samples, len(window), axis=0)[::hop]
//	spectra = np.fft.rfft(frames * window).reshape(-1, group * channels, len(window)//2 + 1)
//	return 10 * np.log10((abs(spectra) ** 2).max(axis=1))
func levels(s *array.Scope, samples, window *floats, hop, group int) *floats {
	frames := samples.Windows(0, window.Len(), hop) // frames × channels × window
	spectra := fft.Real[complex64](s, array.Mul(s, frames, window))
	groups := spectra.Reshape(-1, group*samples.Size(1), spectra.Size(-1))
	strongest := power.Reduce(s, array.OpMax, array.Real[float32](groups), array.Imag[float32](groups), array.Axis(1))
	return decibels.Map(s, strongest, silence)
}

// hann is a Hann window, scaled so that a sine of amplitude 1 has a power of 1.
func hann(size int) []float32 {
	window := make([]float32, size)
	for i := range window {
		sine := math.Sin(math.Pi * float64(i) / float64(size))
		window[i] = float32(4 * sine * sine / float64(size))
	}
	return window
}

// analyse reads a recording to its end, a block at a time, and returns at most width columns of the
// levels in its frames of size samples.
func analyse(ctx context.Context, engine *array.Engine, sound *recording, size, width int) (*spectrogram, error) {
	s, err := engine.Begin(ctx)
	if err != nil {
		return nil, err
	}
	defer s.End()

	hop := size / 4
	g := &spectrogram{width: width, framesPerColumn: 1, secondsPerFrame: sound.seconds(hop), start: sound.seconds(size-hop) / 2}
	g.frequencies, err = fft.RealFrequencies[float32](s, size, sound.seconds(1)).Read(s)
	if err != nil {
		return nil, err
	}
	window := array.From(s, hann(size))

	// The frames of a block number a power of two, as those of a column do. So one divides the other.
	blockFrames := 1
	for 2*blockFrames*size*sound.Channels <= blockSamples {
		blockFrames *= 2
	}
	block := make([]float32, 0, (size+(blockFrames-1)*hop)*sound.Channels)
	for {
		block, err = sound.fill(block)
		if err != nil {
			return nil, err
		}
		length := len(block) / sound.Channels
		if length < size {
			break
		}
		frames := (length-size)/hop + 1
		group := min(g.framesPerColumn, blockFrames)
		if frames < blockFrames {
			group = 1 // the last block may end within a group
		}
		result := array.Temp(s, func() *floats {
			return levels(s, array.From(s, block, length, sound.Channels), window, hop, group)
		})
		rows, err := result.Read(s)
		result.Release()
		if err != nil {
			return nil, err
		}
		for row := range slices.Chunk(rows, len(g.frequencies)) {
			g.add(row, group)
		}
		block = slices.Delete(block, 0, frames*hop*sound.Channels) // the next frame needs the rest
	}

	switch {
	case sound.length == 0:
		return nil, errors.New("the file has a header, but no samples")
	case sound.length < size:
		return nil, fmt.Errorf("the sound has %d samples, fewer than one window of %d; -window can be as low as %d",
			sound.length, size, minWindow)
	}
	return g, nil
}
