// Spectrogram draws a WAV file's frequencies over time as a PNG, on the best OpenCL device. With no
// file it makes a sound of its own, and with "-" it reads standard input.
//
//	spectrogram [-o spectrogram.png] [-window 1024] [-width 2000] [-range 90] [-ignore-length] [in.wav]
//	ffmpeg -i song.mp3 -f wav - | spectrogram -
//
// # The picture
//
// Time runs to the right. Frequency runs upwards in even steps, from 0 to half the sample rate. The
// strongest level is pale yellow, and all that is -range decibels weaker is black. A sine at full
// scale has 0 dB. The program prints the range of each axis, and where the strongest level is.
//
// The sound is cut into frames of -window samples, which start a quarter of a window apart. Samples
// after the last whole frame are left out. Each frame is multiplied by a Hann window and transformed.
//
// A column shows 1, 2, 4 or more frames: the fewest that keep the picture within -width. A pixel has
// the strongest level of those frames in any channel. So a click still shows in an hour of sound, and
// channels in opposite phase do not cancel. The file is read once, a block at a time, so a longer one
// takes no more memory.
//
// # The file
//
// It may be RIFF, RF64 or BW64, plain or extensible, with up to 256 channels. Its samples may be
// integers of 8, 16, 24 or 32 bits, floats of 32 or 64 bits, A-law or µ-law. Floats beyond full scale
// are not clipped. Other encodings, such as ADPCM and MP3, are refused, and so is a sound that is
// shorter than one window.
//
// If the header gives no length, as from a pipe, all the rest of the file counts as sound. These are
// drawn with a warning:
//
//   - A file that ends before its header says. The picture has what there is.
//   - A file that goes on long after its header says, as when a recorder has crashed. The picture has
//     what the header counts, or with -ignore-length all of it.
//   - Samples that are NaN, infinite or beyond ±1e12. They count as zero.
//
// The PNG appears only once it is whole, and never in place of the input.
package main

import (
	"bytes"
	"context"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/clgo-dev/clgo/cl"
	"github.com/clgo-dev/clgo/cl/array"
)

const (
	minWindow, maxWindow = 16, 16384
	maxWidth             = 8192
	maxRange             = 200
)

// options holds the command line.
type options struct {
	input, output string
	window, width int
	decibels      float64
	ignoreLength  bool
}

func main() {
	var o options
	flag.StringVar(&o.output, "o", "spectrogram.png", "the PNG to write")
	flag.IntVar(&o.window, "window", 1024, "the samples in a frame; more give finer frequencies and coarser times")
	flag.IntVar(&o.width, "width", 2000, "the most columns in the picture")
	flag.Float64Var(&o.decibels, "range", 90, "the decibels from the brightest colour down to black")
	flag.BoolVar(&o.ignoreLength, "ignore-length", false, "read to the end of the file, whatever length its header gives")
	flag.Parse()
	if flag.NArg() > 1 {
		fmt.Fprintln(os.Stderr, "usage: spectrogram [flags] [in.wav]; flags go first, and -h lists them")
		os.Exit(2)
	}
	o.input = flag.Arg(0)
	if err := run(os.Stdout, os.Stderr, o); err != nil {
		fmt.Fprintln(os.Stderr, "spectrogram:", err)
		os.Exit(1)
	}
}

func run(report, warnings io.Writer, o options) error {
	if err := o.check(); err != nil {
		return err
	}
	file, err := open(o.input, o.output)
	if err != nil {
		return err
	}
	defer file.Close()
	sound, err := newRecording(file, o.ignoreLength)
	if err != nil {
		return fmt.Errorf("%s: %w", o.input, err)
	}

	q, err := cl.Open()
	if err != nil {
		return err
	}
	defer q.Release()
	engine, err := array.NewEngine(q.Context())
	if err != nil {
		return err
	}
	defer engine.Release()
	g, err := analyse(context.Background(), engine, sound, o.window, o.width)
	if err != nil {
		return err
	}

	for _, warning := range sound.warnings() {
		fmt.Fprintln(warnings, "spectrogram: warning:", warning)
	}
	picture := g.draw(o.decibels)
	if err := save(o.output, picture); err != nil {
		return err
	}
	_, err = fmt.Fprintf(report, "device     %s\nsound      %s\n%swrote      %s (%d×%d)\n",
		q.Device().Name(), sound, g.legend(o.decibels), o.output, picture.Rect.Dx(), picture.Rect.Dy())
	return err
}

func (o options) check() error {
	switch {
	case o.window < minWindow || o.window > maxWindow:
		return fmt.Errorf("-window %d is not between %d and %d", o.window, minWindow, maxWindow)
	case o.width < 1 || o.width > maxWidth:
		return fmt.Errorf("-width %d is not between 1 and %d", o.width, maxWidth)
	case !(o.decibels >= 1 && o.decibels <= maxRange):
		return fmt.Errorf("-range %v is not between 1 and %d", o.decibels, maxRange)
	case !strings.EqualFold(filepath.Ext(o.output), ".png"):
		return fmt.Errorf("-o %s does not end in .png", o.output)
	}
	if _, err := os.Stat(filepath.Dir(o.output)); err != nil {
		return fmt.Errorf("-o %s has no folder to go in: %w", o.output, err)
	}
	return nil
}

// open returns the bytes of a WAV file, unless that file is the output too.
func open(input, output string) (io.ReadCloser, error) {
	if input == "" {
		wav, err := chirp()
		return io.NopCloser(bytes.NewReader(wav)), err
	}
	if input == "-" {
		return os.Stdin, nil
	}
	in, err := os.Stat(input)
	if err != nil {
		return nil, err
	}
	if out, err := os.Stat(output); err == nil && os.SameFile(in, out) {
		return nil, fmt.Errorf("-o %s is the input; choose another name", output)
	}
	return os.Open(input)
}
