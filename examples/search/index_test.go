package main

import (
	"encoding/binary"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/x448/float16"

	"github.com/clgo-dev/clgo/cl"
	"github.com/clgo-dev/clgo/examples/search/vectors"
	"github.com/clgo-dev/clgo/internal/check"
)

// smallDevice is the best device, with a GiB of memory and a limit on its buffers.
func smallDevice(largestBuffer int64) device {
	return device{check.Must(cl.FindDevice("")), 1 << 30, largestBuffer}
}

// rounded is the vectors as float16 holds them.
func rounded(set vectors.Set) vectors.Set {
	result := vectors.NewSet(set.Shape())
	for i, x := range set.Data {
		result.Data[i] = float16.Fromfloat32(x).Float32()
	}
	return result
}

func answersOf(queries vectors.Set, k int, matches [][]vectors.Match) (answers []vectors.Answer) {
	for i := range queries.Rows {
		answers = append(answers, vectors.Answer{Query: queries.Row(i), K: k, Matches: matches[i]})
	}
	return answers
}

// checkSearch compares with brute force. For float16 it does so twice: with the vectors as they are,
// within the bound, and with rounded ones, as closely as for float32.
func checkSearch(t *testing.T, x *index, f format, all, queries vectors.Set, k int) {
	t.Helper()
	matches := check.Must(x.search(t.Context(), queries, k))
	if f == asFloat16 {
		check.OK(t, vectors.VerifyFloat16(all, answersOf(queries, k, matches)...))
		all, queries = rounded(all), rounded(queries)
	}
	check.OK(t, vectors.Verify(all, answersOf(queries, k, matches)...))
}

func TestAnIndexLargerThanABufferIsSearchedInBlocks(t *testing.T) {
	for _, c := range []struct {
		format         format
		dim, blockRows int
	}{
		{asFloat32, 3, 250}, // a batch's scores outgrow a buffer first
		{asFloat32, 100, 160},
		{asFloat16, 160, 200},
		{asFloat16, 153, 200}, // its rows are padded to 160
	} {
		all := vectors.Random(1, 2*(2*c.blockRows+3), c.dim)
		d := smallDevice(64000)
		x := check.Must(newIndex(t.Context(), []device{d, d}, c.format, all))
		for _, sh := range x.shards {
			var sizes []int
			for _, b := range sh.blocks {
				sizes = append(sizes, b.rows)
			}
			check.Equal(t, sizes, []int{c.blockRows, c.blockRows, 3})
		}
		checkSearch(t, x, c.format, all, vectors.Random(2, maxBatch, c.dim), 10)
		checkSearch(t, x, c.format, all, vectors.Random(2, maxBatch, c.dim), 300)
		checkSearch(t, x, c.format, all, vectors.Random(2, 1, c.dim), 1)
	}
}

func TestABlockIsFilledInSeveralPieces(t *testing.T) {
	const rows, dim = 1100, 1001 // a piece is 1,047 rows
	all := vectors.Random(1, rows, dim)
	lastRows := vectors.Set{Data: all.Data[1040*dim:], Rows: rows - 1040, Dim: dim}
	for _, f := range []format{asFloat32, asFloat16} {
		x := check.Must(newIndex(t.Context(), []device{smallDevice(1 << 28)}, f, all))
		for i, matches := range check.Must(x.search(t.Context(), lastRows, 1)) {
			check.Equal(t, matches[0].Index, 1040+i)
		}
	}
}

func TestOfEqualScoresTheEarlierRowWins(t *testing.T) {
	// Every 100th row is the query, but for a difference that float16 cannot hold.
	all := vectors.NewSet(1200, 2)
	var want []vectors.Match
	for row := range all.Rows {
		copy(all.Row(row), []float32{0, 1})
		if row%100 == 99 {
			copy(all.Row(row), []float32{1 - float32(all.Rows-row)*1e-7, 0})
			want = append(want, vectors.Match{Index: row, Score: 1})
		}
	}
	want = append(want, vectors.Match{Index: 0}, vectors.Match{Index: 1})
	d := smallDevice(64000) // three blocks to a shard
	x := check.Must(newIndex(t.Context(), []device{d, d}, asFloat16, all))
	query := vectors.Set{Data: []float32{1, 0}, Rows: 1, Dim: 2}
	for _, k := range []int{1, 4, 7, len(want)} {
		check.Equal(t, check.Must(x.search(t.Context(), query, k))[0], want[:k])
	}
}

// halfFile saves the rows (3, 4), (0, 2) and (-5, 0) in float16, as NumPy does.
func halfFile(t *testing.T, descr, fortran string, order binary.ByteOrder) string {
	const three, four, two, minusFive = 0x4200, 0x4400, 0x4000, 0xc500
	elements := []uint16{three, four, 0, two, minusFive, 0}
	if fortran == "True" {
		elements = []uint16{three, 0, minusFive, four, two, 0}
	}
	header := fmt.Sprintf("{'descr': '%s', 'fortran_order': %s, 'shape': (3, 2), }", descr, fortran)
	start := fmt.Appendf(nil, "\x93NUMPY\x01\x00\x76\x00%-117s\n", header)
	path := filepath.Join(t.TempDir(), "halves.npy")
	check.OK(t, os.WriteFile(path, check.Must(binary.Append(start, order, elements)), 0o666))
	return path
}

func TestAFloat16FileLoadsWithAndWithoutTheFlag(t *testing.T) {
	t.Cleanup(func() { *file, *halves = "", false })
	query := vectors.Set{Data: []float32{0, 1}, Rows: 1, Dim: 2}
	for descr, order := range map[string]binary.ByteOrder{"<f2": binary.LittleEndian, ">f2": binary.BigEndian} {
		for _, fortran := range []string{"False", "True"} {
			for flagged, score := range map[bool]float32{false: 0.8, true: 1638.0 / 2048} {
				*file, *halves = halfFile(t, descr, fortran, order), flagged
				x := check.Must(load(t.Context()))
				want := []vectors.Match{{Index: 1, Score: 1}, {Index: 0, Score: score}, {Index: 2, Score: 0}}
				check.Equal(t, check.Must(x.search(t.Context(), query, 3))[0], want)
			}
		}
	}
}
