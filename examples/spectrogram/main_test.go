package main

import (
	"bytes"
	"image"
	"image/png"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/clgo-dev/clgo/internal/check"
)

// withFile returns the usual options, for a file in a folder of its own.
func withFile(t *testing.T, file []byte) options {
	folder := t.TempDir()
	o := options{input: filepath.Join(folder, "in.wav"), output: filepath.Join(folder, "out.png"), window: size, width: 2000, decibels: 90}
	check.OK(t, os.WriteFile(o.input, file, 0o666))
	return o
}

// drawn runs the program, checks that it printed each of the words, and returns its picture.
func drawn(t *testing.T, o options, words ...string) *image.Paletted {
	t.Helper()
	var printed strings.Builder
	check.OK(t, run(&printed, &printed, o))
	for _, want := range words {
		if !strings.Contains(printed.String(), want) {
			t.Errorf("%q is not in:\n%s", want, &printed)
		}
	}
	return check.Must(png.Decode(bytes.NewReader(check.Must(os.ReadFile(o.output))))).(*image.Paletted)
}

func TestTimeRunsRightAndFrequencyUp(t *testing.T) {
	sound := slices.Concat(tone(500, 0.01, rate), tone(3000, 0.1, rate))
	p := drawn(t, withFile(t, floatWave(sound, 1)),
		"2.000 s at 8000 Hz, mono, 32-bit float", "0.048 to 1.936 s", "0 to 4000 Hz",
		"-110.0 to -20.0 dB", "strongest  3000 Hz, at 1.", "(59×513)")
	const low, high = 512 - 64, 512 - 384 // the rows of the two tones
	const weaker = 198                    // 70 of the 90 dB
	check.Equal(t, []uint8{p.ColorIndexAt(0, low), p.ColorIndexAt(0, high)}, []uint8{weaker, 0})
	check.Equal(t, []uint8{p.ColorIndexAt(58, low), p.ColorIndexAt(58, high)}, []uint8{0, 255})
}

func TestChannelsInOppositePhaseDoNotCancel(t *testing.T) {
	var stereo []float32
	for _, sample := range tone(1000, 1, rate) {
		stereo = append(stereo, sample/2, -sample/2)
	}
	drawn(t, withFile(t, floatWave(stereo, 2)), "2 channels", "to -6.0 dB", "strongest  1000 Hz")
}

func TestSilenceIsBlack(t *testing.T) {
	file := floatWave(make([]float32, rate), 1)
	p := drawn(t, withFile(t, file[:len(file)/2]), "the sound is silent", "warning: the header gives 1.000 s")
	check.Equal(t, slices.Max(p.Pix), 0)
}

func TestWithNoFileItDrawsItsOwnSound(t *testing.T) {
	o := withFile(t, nil)
	o.input = ""
	drawn(t, o, "12.000 s at 22050 Hz", "(1030×513)")
}

func TestAFailureLeavesTheFolderAsItWas(t *testing.T) {
	sound := floatWave(tone(500, 1, size), 1)
	for _, c := range []struct {
		file   []byte
		change func(*options)
		want   string
	}{
		{sound, func(o *options) { o.window = 15 }, "-window 15"},
		{sound, func(o *options) { o.width = 0 }, "-width 0"},
		{sound, func(o *options) { o.decibels = 0 }, "-range 0"},
		{sound, func(o *options) { o.input += ".missing" }, "in.wav.missing"},
		{sound, func(o *options) { o.output = o.input }, "does not end in .png"},
		{sound, func(o *options) { check.OK(t, os.Link(o.input, o.output)) }, "is the input"},
		{sound, func(o *options) { o.output = filepath.Join(o.output, "inner.png") }, "has no folder"},
		{sound, func(o *options) { check.OK(t, os.Mkdir(o.output, 0o777)) }, "out.png"},
		{sound, func(o *options) { o.window++ }, "1024 samples, fewer than one window of 1025"},
		{floatWave(nil, 1), func(*options) {}, "no samples"},
		{[]byte("hello"), func(*options) {}, "in.wav: it is not a WAV file"},
	} {
		o := withFile(t, c.file)
		input := o.input
		everything := filepath.Join(filepath.Dir(input), "*")
		c.change(&o)
		before := check.Must(filepath.Glob(everything))
		check.Fails(t, run(io.Discard, io.Discard, o), nil, c.want)
		check.Equal(t, check.Must(filepath.Glob(everything)), before)
		check.Equal(t, check.Must(os.ReadFile(input)), c.file)
	}
}
