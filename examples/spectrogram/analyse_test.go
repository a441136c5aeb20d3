package main

import (
	"bytes"
	"math"
	"math/cmplx"
	"math/rand/v2"
	"testing"

	"github.com/clgo-dev/clgo/cl/array"
	"github.com/clgo-dev/clgo/cl/cltest"
	"github.com/clgo-dev/clgo/internal/check"
	"gonum.org/v1/gonum/dsp/fourier"
	"gonum.org/v1/gonum/dsp/window"
)

// size is the window of every test, so that only one transform is compiled.
const size = 1024

// amplitudes returns the spectrum of each frame by gonum, for whichever channel is the strongest.
func amplitudes(samples []float32, channels int) [][]float64 {
	transform := fourier.NewFFT(size)
	var frames [][]float64
	for start := 0; (start+size)*channels <= len(samples); start += size / 4 {
		strongest := make([]float64, size/2+1)
		for channel := range channels {
			frame := make([]float64, size+1) // gonum's window is symmetric, and so one longer
			for i := range size {
				frame[i] = float64(samples[(start+i)*channels+channel])
			}
			for i, z := range transform.Coefficients(nil, window.Hann(frame)[:size]) {
				strongest[i] = max(strongest[i], cmplx.Abs(z)*4/size)
			}
		}
		frames = append(frames, strongest)
	}
	return frames
}

func TestLevelsAgreeWithGonumInBoundedMemory(t *testing.T) {
	const blockBytes = 4 * blockSamples
	engine := check.Own(array.NewEngine(cltest.Open(t).Context(), array.WithMemoryLimit(6*blockBytes)))(t)
	random := rand.New(rand.NewPCG(1, 2))
	for _, c := range []struct{ channels, frames, width, framesPerColumn int }{
		{1, 1, 10, 1},
		{1, 100, 100, 1},
		{2, 101, 100, 2},
		{3, 1024, 33, 32}, // four whole blocks
		{6, 1300, 3, 512}, // a column spans blocks, and all of them would not fit the limit
	} {
		samples := make([]float32, (size+(c.frames-1)*size/4+c.frames%7)*c.channels)
		for i := range samples {
			samples[i] = 2*random.Float32() - 1
		}
		sound := check.Must(newRecording(bytes.NewReader(floatWave(samples, uint16(c.channels))), false))
		g, err := analyse(t.Context(), engine, sound, size, c.width)
		check.OK(t, err)

		var want [][]float64
		for i, frame := range amplitudes(samples, c.channels) {
			if i%c.framesPerColumn == 0 {
				want = append(want, frame)
			}
			column := want[len(want)-1]
			for place, amplitude := range frame {
				column[place] = max(column[place], amplitude)
			}
		}
		check.Equal(t, len(g.columns), len(want))
		for x, column := range want {
			for place, amplitude := range column {
				got := math.Pow(10, float64(g.columns[x][place])/20)
				if !(math.Abs(got-amplitude) < 1e-6) {
					t.Fatalf("%+v: column %d has %v at %d, want %v", c, x, got, place, amplitude)
				}
			}
		}
	}
}
