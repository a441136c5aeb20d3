package vectors

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/x448/float16"

	"github.com/clgo-dev/clgo/internal/check"
)

var little, big = binary.LittleEndian, binary.BigEndian

// npy makes a file in a version of NumPy's format.
func npy(version byte, header string, order binary.ByteOrder, values any) []byte {
	header = fmt.Sprintf("%-117s\n", header)
	file := append([]byte("\x93NUMPY"), version, 0)
	if version == 1 {
		file = little.AppendUint16(file, uint16(len(header)))
	} else {
		file = little.AppendUint32(file, uint32(len(header)))
	}
	return check.Must(binary.Append(append(file, header...), order, values))
}

// dictionary is a header as NumPy writes it.
func dictionary(descr, fortran, shape string) string {
	return fmt.Sprintf("{'descr': '%s', 'fortran_order': %s, 'shape': %s, }", descr, fortran, shape)
}

// plain is a file of little-endian float32.
func plain(shape string, values ...float32) []byte {
	return npy(1, dictionary("<f4", "False", shape), little, values)
}

func open(file []byte) (*File, error) {
	return newFile(io.NewSectionReader(bytes.NewReader(file), 0, int64(len(file))), "test.npy")
}

// load reads a whole file, a piece at a time.
func load(file []byte) (Set, error) {
	f, err := open(file)
	if err != nil {
		return Set{}, err
	}
	return readAll(f)
}

// These are one matrix in both orders, and its rows with length one.
var (
	byRow    = []float32{3, 4, 0, 2, -5, 0}
	byColumn = []float32{3, 0, -5, 4, 2, 0}
	unitRows = Set{[]float32{0.6, 0.8, 0, 1, -1, 0}, 3, 2}
)

// inEveryType is keyed by descr, without its byte order.
func inEveryType(values []float32) map[string]any {
	halves := make([]float16.Float16, len(values))
	doubles := make([]float64, len(values))
	for i, x := range values {
		halves[i] = float16.Fromfloat32(x)
		doubles[i] = float64(x)
	}
	return map[string]any{"f2": halves, "f4": values, "f8": doubles}
}

func everyLayout() (files [][]byte) {
	for _, version := range []byte{1, 2, 3} {
		for mark, order := range map[string]binary.ByteOrder{"<": little, ">": big} {
			for fortran, values := range map[string][]float32{"False": byRow, "True": byColumn} {
				for kind, typed := range inEveryType(values) {
					files = append(files, npy(version, dictionary(mark+kind, fortran, "(3, 2)"), order, typed))
				}
			}
		}
	}
	return files
}

func TestReadsEveryLayoutOfFloats(t *testing.T) {
	for _, file := range everyLayout() {
		check.Equal(t, check.Must(load(file)), unitRows)
	}
}

func TestReadsEverySpellingOfTheHeader(t *testing.T) {
	for _, header := range []string{
		"{'descr': '<f4', 'fortran_order': False, 'shape': (3, 2)}",
		"{'shape': (3, 2), 'fortran_order': False, 'descr': '<f4'}",
		"{'descr':'<f4','fortran_order':False,'shape':(3,2,),}",
		"{'descr': '<f4', 'fortran_order': False, 'shape': (3L, 2L), }",
		`{"descr": "<f4", "fortran_order": False, "shape": [3, 2]}`,
	} {
		check.Equal(t, check.Must(load(npy(1, header, little, byRow))), unitRows)
	}
}

func TestIgnoresWhatFollowsTheMatrix(t *testing.T) {
	twoArrays := append(plain("(3, 2)", byRow...), plain("(1,)", 7)...)
	check.Equal(t, check.Must(load(twoArrays)), unitRows)
}

func TestTheScaleOfARowDoesNotMatter(t *testing.T) {
	want := Set{[]float32{0.6, -0.8}, 1, 2}
	for _, scale := range []float64{math.SmallestNonzeroFloat64, 1e-200, 1e-44, 1e60, 1e200, math.MaxFloat64 / 4} {
		file := npy(1, dictionary("<f8", "False", "(1, 2)"), little, []float64{3 * scale, -4 * scale})
		check.Equal(t, check.Must(load(file)), want)
	}
	for _, scale := range []float32{math.SmallestNonzeroFloat32, 0x1p-100, 0x1p125} {
		check.Equal(t, check.Must(load(plain("(1, 2)", 3*scale, -4*scale))), want)
	}
}

func TestNamesWhatIsWrong(t *testing.T) {
	records := "{'descr': [('x', '<f4')], 'fortran_order': False, 'shape': (3, 2), }"
	for want, file := range map[string][]byte{
		"are <i4; save them as float32":  npy(1, dictionary("<i4", "False", "(1, 1)"), little, []int32{1}),
		"are [[x <f4]]; save them":       npy(1, records, little, byRow),
		"the shape is [1]":               plain("(1,)", 1),
		"the shape is []":                plain("()", 1),
		"the shape is [0 2]":             plain("(0, 2)"),
		"the shape is [-3 -2]":           plain("(-3, -2)", byRow...),
		"too short":                      plain("(4294967296, 4294967296)", 1),
		"is damaged":                     plain("(99999999999999999999, 1)", 1),
		"needs descr, fortran_order":     npy(1, "{'descr': '<f4', 'shape': (3, 2)}", little, byRow),
		"row 1: the vector is zero":      plain("(2, 1)", 1, 0),
		"not finite: element 1 is NaN":   plain("(1, 2)", 1, float32(math.NaN())),
		"not finite: element 0 is -Inf":  plain("(1, 2)", float32(math.Inf(-1)), 1),
		"version is 4":                   npy(4, "", little, byRow),
		"claims 4294967295 bytes":        []byte("\x93NUMPY\x02\x00\xff\xff\xff\xff"),
		"zip archive":                    []byte("PK\x03\x04 and so on"),
		"not a valid NumPy file; save a": []byte("0.1,0.2,0.3\n"),
	} {
		check.Fails(t, check.Err(load(file)), nil, want)
	}
}

func TestAFileCutAnywhereIsRefused(t *testing.T) {
	file := plain("(3, 2)", byRow...)
	for length := range len(file) {
		want := "too short for the shape [3 2]"
		if length < len(file)-4*len(byRow) {
			want = "ends inside its header"
		}
		check.Fails(t, check.Err(load(file[:length])), nil, want)
	}
}

func TestNewFileNamesTheFile(t *testing.T) {
	folder := t.TempDir()
	path := filepath.Join(folder, "empty.npy")
	check.OK(t, os.WriteFile(path, nil, 0o666))
	for name, want := range map[string]string{path: "empty.npy: the file ends", folder: "not a regular file"} {
		file := check.Must(os.Open(name))
		check.Fails(t, check.Err(NewFile(file)), nil, want)
		check.OK(t, file.Close())
	}
}

func TestStreamsALargeFileInLittleMemory(t *testing.T) {
	// Row i is zero except in column i % dim. The last piece is a short one.
	const dim, rows = 100, 4*pieceElements/100 + 7
	for fortran, step := range map[string]struct{ row, column int }{"False": {dim, 1}, "True": {1, rows}} {
		values := make([]float32, rows*dim)
		for row := range rows {
			values[row*step.row+row%dim*step.column] = 5
		}
		f := check.Must(open(npy(1, dictionary("<f4", fortran, fmt.Sprintf("(%d, %d)", rows, dim)), little, values)))

		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		right := 0
		check.OK(t, Stream(f, 0, rows, func(first int, piece Set) error {
			for row := range piece.Rows {
				if piece.Row(row)[(first+row)%dim] == 1 {
					right++
				}
			}
			return nil
		}))
		runtime.ReadMemStats(&after)

		check.Equal(t, right, rows)
		if used := after.TotalAlloc - before.TotalAlloc; used > 4*rows*dim*2/3 {
			t.Errorf("reading %d bytes of vectors allocated %d", 4*rows*dim, used)
		}
	}
}

// Any bytes give either an error, or vectors of length one that the file has room for.
func FuzzFile(f *testing.F) {
	for _, file := range everyLayout() {
		f.Add(file)
	}
	f.Fuzz(func(t *testing.T, file []byte) {
		set, err := load(file)
		if err != nil {
			return
		}
		if len(set.Data) == 0 || 2*len(set.Data) > len(file) {
			t.Fatalf("%d bytes gave %d elements", len(file), len(set.Data))
		}
		for row := range set.Rows {
			if square := dot(set.Row(row), set.Row(row)); !near(square, 1, float32Tolerance) {
				t.Fatalf("row %d has the squared length %v", row, square)
			}
		}
	})
}

func TestLoadReadsAWholeFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "rows.npy")
	check.OK(t, os.WriteFile(path, plain("(3, 2)", byRow...), 0o666))
	all := check.Must(Load(path))
	check.Equal(t, all, unitRows)
	check.OK(t, all.Verify([]float32{0, 1}, 1, []Match{{1, 1}}))
	check.Fails(t, all.Verify([]float32{0, 1}, 1, []Match{{0, 0.8}}), nil, "match 0 is wrong")
	check.OK(t, os.WriteFile(path, plain("(3, 2)", 1, 1, 0, 0, 1, 1), 0o666))
	check.Fails(t, check.Err(Load(path)), nil, "rows.npy", "row 1", "zero")
}

// A test of examples/embed checks that it writes exactly this file.
func TestTheOutputOfEmbedLoads(t *testing.T) {
	want := NewSet(2, 3)
	check.OK(t, NormalizeInto(want.Row(0), []float64{97, 98, 2}))
	check.OK(t, NormalizeInto(want.Row(1), []float64{120, 122, 3}))
	check.Equal(t, check.Must(Load("testdata/from_embed.npy")), want)
}
