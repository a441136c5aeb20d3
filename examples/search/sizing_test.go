package main

import (
	"math"
	"strings"
	"testing"

	"github.com/clgo-dev/clgo/examples/search/vectors"
	"github.com/clgo-dev/clgo/internal/check"
)

func TestABlockFillsABufferAsFarAsInt32Counts(t *testing.T) {
	for _, c := range []struct {
		largestBuffer int64
		format        format
		dim, want     int
	}{
		{1 << 34, asFloat32, 1024, 1 << 22},
		{1 << 34, asFloat16, 1024, 1 << 23},
		{1 << 34, asFloat16, 1017, 1 << 23}, // padded
		{1 << 34, asFloat32, 1, math.MaxInt32},
		{1 << 28, asFloat32, 4, 1 << 24},
		{1 << 27, asFloat32, 4, 1 << 19}, // 256 MiB of scores would not fit in a buffer
	} {
		check.Equal(t, device{largestBuffer: c.largestBuffer}.blockRows(c.format, c.dim), c.want)
	}
}

func TestScoresTakeAtMost256MiB(t *testing.T) {
	devices := []device{smallDevice(1 << 30)}
	const rows = 768<<20/32 - 1000 // all their scores for a batch would take 6 GiB
	check.OK(t, checkSizes(devices, asFloat32, rows, 8))
	check.OK(t, checkSizes(devices, asFloat16, rows, 16))
	check.Fails(t, checkSizes(devices, asFloat32, rows+1000, 8), nil, "has 1 GiB")
}

func TestSizesThatCannotFitAreRefused(t *testing.T) {
	devices := []device{smallDevice(1 << 28)}
	for _, c := range []struct {
		format    format
		rows, dim int
		want      string
	}{
		{asFloat32, 1 << 30, 1024, "1073741824 vectors of 1024 elements need 4096 GiB"},
		{asFloat16, 1 << 30, 1024, "1073741824 vectors of 1024 elements need 2048 GiB"},
		{asFloat32, 1 << 18, 1024, "has 1 GiB"}, // the vectors alone would just fit
		{asFloat16, 1 << 19, 1024, "has 1 GiB"},
		{asFloat32, math.MaxInt, 768, "use fewer vectors or more devices"},
		{asFloat32, 1, 1<<20 + 1, "the limit is 1048576"},
		{asFloat32, math.MaxInt, math.MaxInt, "too long"},
		{asFloat16, math.MaxInt, math.MaxInt, "too long"},
	} {
		source := vectors.RandomSource{Rows: c.rows, Dim: c.dim}
		check.Fails(t, check.Err(newIndex(t.Context(), devices, c.format, source)), nil, c.want)
	}
}

func TestARefusalSuggestsFloat16OnlyIfThatFits(t *testing.T) {
	d := smallDevice(1 << 28)
	smaller := device{d.Device, 1 << 28, 1 << 28}
	for _, c := range []struct {
		devices   []device
		format    format
		rows, dim int
		suggests  bool
	}{
		{[]device{d}, asFloat32, 1 << 18, 1024, true},
		{[]device{d, d}, asFloat32, 1 << 19, 1024, true},
		{[]device{d, smaller}, asFloat32, 1 << 19, 1024, false},
		{[]device{d}, asFloat32, 1 << 19, 1024, false},
		{[]device{d}, asFloat16, 1 << 19, 1024, false},
		{[]device{d}, asFloat32, 1 << 26, 4, false}, // padding takes what float16 saves
	} {
		err := checkSizes(c.devices, c.format, c.rows, c.dim)
		check.Fails(t, err, nil, "use fewer vectors")
		check.Equal(t, strings.Contains(err.Error(), "-float16"), c.suggests)
	}
}
