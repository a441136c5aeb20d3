package main

import (
	"bytes"
	"encoding/binary"
	"math"

	"github.com/tphakala/go-wav/pcm"
)

// chirp returns a WAV file of three sounds: a steady 440 Hz, a sweep from 0 to 8 kHz, and a tone that
// wavers around 6 kHz.
func chirp() ([]byte, error) {
	const rate, seconds = 22050, 12
	sine := func(turns float64) float64 { return math.Sin(2 * math.Pi * turns) }
	var samples []byte
	for i := range rate * seconds {
		t := float64(i) / rate
		steady := 0.5 * sine(440*t)
		sweep := 0.2 * sine(8000*t*t/(2*seconds))
		wavering := 0.02 * sine(6000*t+300*sine(t/2))
		sample := int16(math.Round((steady + sweep + wavering) * math.MaxInt16))
		samples = binary.LittleEndian.AppendUint16(samples, uint16(sample))
	}
	var file bytes.Buffer
	err := pcm.EncodeInterleaved(&file, pcm.Config{SampleRate: rate, BitDepth: 16, Channels: 1}, samples)
	return file.Bytes(), err
}
