package main

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"

	wav "github.com/tphakala/go-wav"
	"github.com/tphakala/go-wav/pcm"
)

const (
	maxChannels = 256
	maxSample   = 1e12      // far beyond any sound, and its square still fits a float32
	maxTrailer  = 256 << 10 // more bytes than this after the sound may be sound too, and not tags

	howToConvert = "convert it, as with: ffmpeg -i FILE out.wav"
)

// A recording is a WAV file that is being read. Lengths and positions count the samples of one channel.
type recording struct {
	wav.StreamInfo
	file    io.Reader
	decoder *pcm.Decoder
	decode  func(sample []byte) float64
	raw     []byte

	length   int   // read so far
	bad      int   // samples that were replaced by zero
	firstBad int   // the position of the first of them
	trailer  int64 // bytes after the sound, but for those that the decoder has read ahead
}

// newRecording reads a WAV file's header.
func newRecording(file io.Reader, ignoreLength bool) (*recording, error) {
	var opts []pcm.Option
	if ignoreLength {
		opts = append(opts, pcm.WithIgnoreLength())
	}
	decoder, err := pcm.NewDecoder(file, opts...)
	switch {
	case errors.Is(err, wav.ErrNotRIFF):
		return nil, fmt.Errorf("it is not a WAV file (%w); if it is MP3 or other sound, %s", err, howToConvert)
	case errors.Is(err, wav.ErrUnsupported):
		return nil, fmt.Errorf("its samples are compressed or of an unusual size (%w); %s", err, howToConvert)
	case errors.Is(err, wav.ErrCorruptStream):
		return nil, fmt.Errorf("its header is damaged or cut short (%w)", err)
	case err != nil:
		return nil, err
	}
	info := decoder.Info()
	if info.Channels > maxChannels {
		return nil, fmt.Errorf("its header gives %d channels, and the limit is %d", info.Channels, maxChannels)
	}
	return &recording{StreamInfo: info, file: file, decoder: decoder, decode: sampleDecoder(info)}, nil
}

// sampleDecoder returns the function that makes a number of a sample's bytes, with full scale at ±1.
// The library's own conversion gives integers, and so would clip floats beyond full scale.
func sampleDecoder(info wav.StreamInfo) func([]byte) float64 {
	order := binary.LittleEndian
	switch {
	case info.Format == wav.SampleFormatFloat && info.BitDepth == 32:
		return func(b []byte) float64 { return float64(math.Float32frombits(order.Uint32(b))) }
	case info.Format == wav.SampleFormatFloat:
		return func(b []byte) float64 { return math.Float64frombits(order.Uint64(b)) }
	case info.BitDepth == 8:
		return func(b []byte) float64 { return float64(b[0])/(1<<7) - 1 }
	case info.BitDepth == 16:
		return func(b []byte) float64 { return float64(int16(order.Uint16(b))) / (1 << 15) }
	case info.BitDepth == 24:
		return func(b []byte) float64 { return float64(int32(int8(b[2]))<<16|int32(order.Uint16(b))) / (1 << 23) }
	default:
		return func(b []byte) float64 { return float64(int32(order.Uint32(b))) / (1 << 31) }
	}
}

// fill appends samples, with the channels taking turns, until the slice is full or the sound ends.
func (r *recording) fill(samples []float32) ([]float32, error) {
	size := r.BytesPerSample()
	if r.raw == nil {
		r.raw = make([]byte, cap(samples)*size)
	}
	n, err := io.ReadFull(r.decoder, r.raw[:(cap(samples)-len(samples))*size])
	length := n / r.BytesPerFrame()
	for i := range length * r.Channels {
		sample := r.decode(r.raw[i*size:])
		if !(math.Abs(sample) <= maxSample) {
			if r.bad == 0 {
				r.firstBad = r.length + i/r.Channels
			}
			r.bad++
			sample = 0
		}
		samples = append(samples, float32(sample))
	}
	r.length += length
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		r.trailer, err = io.Copy(io.Discard, r.file)
	}
	return samples, err
}

func (r *recording) seconds(length int) float64 {
	return float64(length) / float64(r.SampleRate)
}

// warnings says what was wrong with a recording that has been read to its end.
func (r *recording) warnings() []string {
	var all []string
	if r.TotalFrames > uint64(r.length) {
		all = append(all, fmt.Sprintf("the header gives %.3f s, but the sound ends after %.3f s; "+
			"the file was cut short, or written to a pipe", r.Duration().Seconds(), r.seconds(r.length)))
	}
	if r.trailer > maxTrailer {
		all = append(all, fmt.Sprintf("over %d KiB follow the %.3f s that the header gives; "+
			"if they are sound too, pass -ignore-length", r.trailer>>10, r.seconds(r.length)))
	}
	if r.bad > 0 {
		all = append(all, fmt.Sprintf("samples that are NaN, infinite or beyond ±%g count as zero: %d, the first at %.3f s",
			maxSample, r.bad, r.seconds(r.firstBad)))
	}
	return all
}

func (r *recording) String() string {
	channels := "mono"
	if r.Channels > 1 {
		channels = fmt.Sprintf("%d channels", r.Channels)
	}
	return fmt.Sprintf("%.3f s at %d Hz, %s, %d-bit %s", r.seconds(r.length), r.SampleRate, channels, r.SourceBitDepth, r.SourceFormat)
}
