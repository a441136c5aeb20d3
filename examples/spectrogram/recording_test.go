package main

import (
	"bytes"
	"math"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/clgo-dev/clgo/internal/check"
)

// readAll returns a file's samples and its warnings. The bytes come in short reads, as from a pipe.
func readAll(t *testing.T, file []byte, ignoreLength bool) ([]float32, string) {
	t.Helper()
	sound, err := newRecording(iotest.HalfReader(bytes.NewReader(file)), ignoreLength)
	check.OK(t, err)
	samples, err := sound.fill(make([]float32, 0, len(file)))
	check.OK(t, err)
	return samples, strings.Join(sound.warnings(), "\n")
}

func TestEveryKindOfFileGivesTheSameSamples(t *testing.T) {
	want := []float32{0, 0.5, -0.5, -1, 127.0 / 128, -1.0 / 128, 0.25, 0.75, -0.75}
	var doubles []float64
	for _, sample := range want {
		doubles = append(doubles, float64(sample))
	}
	mono, data := format(formatPCM, 1, 16), integers(want, 16)
	tags := chunk("LIST", []byte("INFOINAM\x03\x00\x00\x00odd"))
	ds64 := chunk("ds64", pack(uint64(0), uint64(len(data)), uint64(len(want)), uint32(0)))
	for name, file := range map[string][]byte{
		"8 bits":           wave(format(formatPCM, 1, 8), chunk("data", integers(want, 8)), tags),
		"16 bits":          wave(mono, chunk("data", data)),
		"24 bits":          wave(format(formatPCM, 1, 24), chunk("data", integers(want, 24))),
		"32 bits":          wave(format(formatPCM, 1, 32), chunk("data", integers(want, 32))),
		"float32":          floatWave(want, 1),
		"float64":          wave(format(formatFloat, 1, 64), chunk("fact", pack(uint32(len(want)))), chunk("data", pack(doubles))),
		"extensible":       wave(extensible(formatPCM, 3, 24), chunk("data", integers(want, 24))),
		"extensible float": wave(extensible(formatFloat, 1, 32), chunk("data", pack(want))),
		"other chunks":     wave(chunk("JUNK", make([]byte, 27)), chunk("bext", make([]byte, 603)), mono, tags, chunk("data", data), tags),
		"sizes of 0":       sized("RIFF", 0, pack([]byte("WAVE"), mono, sized("data", 0, data))),
		"sizes of all 1s":  sized("RIFF", math.MaxUint32, pack([]byte("WAVE"), mono, sized("data", math.MaxUint32, data))),
		"RF64":             sized("RF64", math.MaxUint32, pack([]byte("WAVE"), ds64, mono, sized("data", math.MaxUint32, data), tags)),
	} {
		t.Run(name, func(t *testing.T) {
			samples, warnings := readAll(t, file, false)
			check.Equal(t, samples, want)
			check.Equal(t, warnings, "")
		})
	}
}

func TestTelephoneCodesExpandToTheLimitsOfG711(t *testing.T) {
	samples, _ := readAll(t, wave(format(formatMuLaw, 1, 8), chunk("data", []byte{0x80, 0x00})), false)
	check.Equal(t, samples, []float32{8031.0 / 8192, -8031.0 / 8192})
	samples, _ = readAll(t, wave(format(formatALaw, 1, 8), chunk("data", []byte{0xAA, 0x2A})), false)
	check.Equal(t, samples, []float32{4032.0 / 4096, -4032.0 / 4096})
}

func TestLoudFloatsAreKeptAndBrokenOnesAreZero(t *testing.T) {
	broken := []float32{float32(math.NaN()), float32(math.Inf(-1)), 1e30}
	samples, warnings := readAll(t, floatWave(slices.Concat(slices.Repeat([]float32{30000}, rate+1), broken), 2), false)
	check.Equal(t, samples[rate:], []float32{30000, 0, 0, 0})
	check.Equal(t, strings.HasSuffix(warnings, "count as zero: 3, the first at 0.500 s"), true)
}

func TestAFileThatEndsEarlyGivesItsWholeSamples(t *testing.T) {
	data := integers(make([]float32, rate+1), 16) // half a second, and a left channel without its right
	samples, warnings := readAll(t, wave(format(formatPCM, 2, 16), sized("data", 4e9, data)), false)
	check.Equal(t, len(samples), rate)
	check.Equal(t, strings.HasPrefix(warnings, "the header gives 125000.000 s, but the sound ends after 0.500 s"), true)
}

func TestSoundBeyondTheHeadersLengthCanBeRead(t *testing.T) {
	file := wave(format(formatPCM, 1, 16), sized("data", 200, make([]byte, 2*maxTrailer)))
	samples, warnings := readAll(t, file, false)
	check.Equal(t, len(samples), 100)
	check.Equal(t, strings.HasSuffix(warnings, "pass -ignore-length"), true)
	samples, warnings = readAll(t, file, true)
	check.Equal(t, len(samples), maxTrailer)
	check.Equal(t, warnings, "")
}

func TestOtherFilesAreRefusedWithTheirCause(t *testing.T) {
	mono, data := format(formatPCM, 1, 16), chunk("data", make([]byte, 100))
	for _, c := range []struct {
		file []byte
		want string
	}{
		{nil, "not a WAV file"},
		{pack([]byte("ID3\x04"), make([]byte, 100)), "if it is MP3"},
		{wave(format(formatADPCM, 1, 4), data), "compressed"},
		{wave(format(formatPCM, 1, 64), data), "unusual size"},
		{wave(mono, data)[:30], "cut short"},
		{wave(mono), "no data chunk"},
		{wave(sized("fmt ", 4e9, mono[8:]), data), "damaged"},
		{wave(mono, sized("LIST", 4e9, nil), data), "damaged"},
		{wave(format(formatPCM, 0, 16), data), "damaged"},
		{wave(format(formatPCM, 30000, 16), data), "30000 channels"},
	} {
		check.Fails(t, check.Err(newRecording(bytes.NewReader(c.file), false)), nil, c.want)
	}
}
