package main

import (
	"encoding/binary"
	"math"
	"slices"

	"github.com/clgo-dev/clgo/internal/check"
)

// These helpers write WAV files byte by byte, so that no test relies on the library that reads them.

const rate = 8000

// The format tags of Microsoft's mmreg.h.
const (
	formatPCM        = 0x0001
	formatADPCM      = 0x0002
	formatFloat      = 0x0003
	formatALaw       = 0x0006
	formatMuLaw      = 0x0007
	formatExtensible = 0xFFFE
)

func pack(values ...any) []byte {
	var packed []byte
	for _, value := range values {
		packed = check.Must(binary.Append(packed, binary.LittleEndian, value))
	}
	return packed
}

// sized is a chunk that claims a size of its own.
func sized(id string, size uint32, body []byte) []byte {
	return pack([]byte(id), size, body)
}

func chunk(id string, body []byte) []byte {
	return pack(sized(id, uint32(len(body)), body), make([]byte, len(body)%2))
}

func wave(chunks ...[]byte) []byte {
	return chunk("RIFF", pack([]byte("WAVE"), slices.Concat(chunks...)))
}

func format(tag, channels, bits uint16) []byte {
	frame := channels * (bits / 8)
	return chunk("fmt ", pack(tag, channels, uint32(rate), rate*uint32(frame), frame, bits))
}

func extensible(tag uint32, channels, bits uint16) []byte {
	const extraBytes, speakers = uint16(22), uint32(0)
	guid := pack(tag, []byte("\x00\x00\x10\x00\x80\x00\x00\xaa\x00\x38\x9b\x71"))
	return chunk("fmt ", pack(format(formatExtensible, channels, bits)[8:], extraBytes, bits, speakers, guid))
}

// integers encodes samples as PCM, which is unsigned if it has 8 bits.
func integers(samples []float32, bits int) []byte {
	var data []byte
	for _, sample := range samples {
		if bits == 8 {
			sample++
		}
		value := uint64(int64(math.Ldexp(float64(sample), bits-1)))
		data = append(data, binary.LittleEndian.AppendUint64(nil, value)[:bits/8]...)
	}
	return data
}

func floatWave(samples []float32, channels uint16) []byte {
	return wave(format(formatFloat, channels, 32), chunk("data", pack(samples)))
}

func tone(hertz, amplitude float64, length int) []float32 {
	samples := make([]float32, length)
	for i := range samples {
		samples[i] = float32(amplitude * math.Sin(2*math.Pi*hertz*float64(i)/rate))
	}
	return samples
}
